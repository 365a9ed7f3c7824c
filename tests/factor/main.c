#include "fixtures.h"

int main(void)
{
    Suite *(*const suites[])(void) = {triangular_suite, incomplete_suite, pivots_suite,
                                      jacobi_suite,     promises_suite,   complex_suite};
    return test_main(suites, TEST_COUNT(suites));
}
