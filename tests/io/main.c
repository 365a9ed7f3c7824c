/* Reading and writing files. */
#include "suites.h"

int main(void)
{
    static Suite *(*const suites[])(void) = {
        numbers_suite, spellings_suite, refusals_suite, writing_suite, real_files_suite,
        complex_suite, archives_suite,  numpy_suite,    petsc_suite,   tables_suite,
        kinds_suite,   memory_suite,    windows_suite};
    return test_main(suites, TEST_COUNT(suites));
}
