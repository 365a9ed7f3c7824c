/* Vector operations, operators and solvers. */
#include "systems.h"

int main(void)
{
    static Suite *(*const suites[])(void) = {vector_suite,         operator_suite,
                                             method_suite,         ending_suite,
                                             failure_suite,        minres_suite,
                                             lsqr_suite,           compose_suite,
                                             null_space_suite,     block_suite,
                                             auto_suite,           real_system_suite,
                                             complex_method_suite, complex_operator_suite,
                                             complex_auto_suite};
    return test_main(suites, TEST_COUNT(suites));
}
