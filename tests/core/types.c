/* Code that is compiled for each type refuses any other. */
#include "suites.h"

#include "formats/matrix.h"
#include "vector/vector.h"

START_TEST(an_unknown_type_is_never_run_as_another)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, REFERENCE(1, 1, {0, 0, 2}));
    const spf_array x = VECTOR(cell, 3);
    const spf_array y = VECTOR(cell, 5);
    const spfi_spmv spmv = {SPF_I32, {1, 0}, x.data, {0, 0}, y.data, false};
    EXPECT_ERROR(spfi_format_of(cell.format)->spmv(a, &spmv), SPF_ERROR_UNSUPPORTED,
                 "vectors of type i32");
    EXPECT_ERROR(
        spfi_scale_vector(cell.ctx, spfi_real_scalar(2), (spf_array){y.data, 1, (spf_type)99}),
        SPF_ERROR_UNSUPPORTED, "type unknown");
    EXPECT_VALUES(cell.ctx, y, 5);
}
END_TEST

Suite *types_suite(void)
{
    Suite *suite = suite_create("types");
    test_add_grid(suite, an_unknown_type_is_never_run_as_another);
    return suite;
}
