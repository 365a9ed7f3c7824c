/* Contexts, arrays, construction, conversion and the product. */
#include "suites.h"

int main(void)
{
    static Suite *(*const suites[])(void) = {product_suite};
    return test_main(suites, TEST_COUNT(suites));
}
