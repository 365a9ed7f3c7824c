#include "suites.h"

int main(void)
{
    Suite *(*const suites[])(void) = {vectors_suite,  construct_suite, convert_suite,
                                      products_suite, packed_suite,    reading_suite,
                                      in_place_suite, derived_suite,   alignment_suite};
    return test_main(suites, TEST_COUNT(suites));
}
