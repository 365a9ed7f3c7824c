#include "fixtures.h"

int main(void)
{
    Suite *(*const suites[])(void) = {convergence_suite, cycle_suite,  modes_suite,
                                      update_suite,      memory_suite, refusals_suite,
                                      hermitian_suite};
    return test_main(suites, TEST_COUNT(suites));
}
