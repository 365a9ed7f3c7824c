/* Other libraries' layouts, in and out. */
#include "suites.h"

spf_matrix *made;

int main(void)
{
    static Suite *(*const suites[])(void) = {examples_suite, round_trips_suite, flags_suite,
                                             refusals_suite};
    return test_main(suites, TEST_COUNT(suites));
}
