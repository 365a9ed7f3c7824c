/* C and C++ align a complex number only as its real part. A GPU needs more. */
#include "suites.h"

/* A copy that starts one real number past an element's boundary. */
static spf_array shifted(spf_context *ctx, spf_array array, bool on_host)
{
    const spf_array parts = test_parts(array);
    const spf_array room = on_host ? test_host_array(parts.type, NULL, parts.size + 1)
                                   : test_zeros(ctx, parts.type, parts.size + 1);
    const spf_array copy = {spf_array_slice(room, 1, parts.size).data, array.size, array.type};
    EXPECT_OK(spf_array_copy(ctx, array, copy));
    return copy;
}

START_TEST(values_come_and_go_through_such_arrays)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r = complex_shape("tall");
    const spf_array offsets = spf_array_i64(r.offsets, r.rows + 1);
    const spf_array columns = spf_array_i32(r.columns, r.nnz);
    for (int on_host = 0; on_host <= 1; on_host++) {
        const spf_array values = shifted(cell.ctx, test_values_of(cell.type, r), on_host);
        const spf_array exported =
            shifted(cell.ctx, test_host_array(cell.type, NULL, r.nnz), on_host);
        spf_matrix *a = NULL;
        EXPECT_OK(spf_matrix_from_csr(cell.ctx, r.rows, r.cols, offsets, columns, values, 0, &a));
        a = test_convert(test_keep(a), cell.format);
        EXPECT_MATRIX(a, r, 0);
        EXPECT_OK(spf_matrix_conjugate(a));
        EXPECT_OK(spf_matrix_set_values(a, values));
        EXPECT_OK(spf_matrix_to_csr(a, offsets, columns, exported));
        EXPECT_SAME_BITS(cell.ctx, exported, values);
    }
}
END_TEST

static void expect_products_on_the_cpu(const spf_matrix *a, test_reference r, int64_t width)
{
    spf_context *ctx = spf_matrix_context(a);
    const spf_type type = spf_matrix_type(a);
    const test_z *input = test_gaussian_integers(r.cols * width, 1);
    const spf_dense x = {shifted(ctx, test_host_z(type, input, r.cols * width), true), r.cols,
                         width, width, SPF_ROW_MAJOR};
    const spf_dense y = {shifted(ctx, test_host_array(type, NULL, r.rows * width), true), r.rows,
                         width, width, SPF_ROW_MAJOR};
    EXPECT_OK(spf_spmm(SPF_NO_TRANSPOSE, 1, a, x, 1, y));
    EXPECT_Z_ARRAY(ctx, y.values, test_multiply_z(r, input, width), y.values.size, 0);
}

START_TEST(only_the_cpu_computes_in_them)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r = complex_shape("blocks");
    const spf_array values = shifted(cell.ctx, test_values_of(cell.type, r), false);
    spf_matrix *a = NULL;
    const spf_status borrowed = spf_matrix_from_csr(
        cell.ctx, r.rows, r.cols, test_resident(cell.ctx, spf_array_i64(r.offsets, r.rows + 1)),
        test_resident(cell.ctx, spf_array_i32(r.columns, r.nnz)), values, SPF_BORROW, &a);
    test_keep(a);
    if (cell.backend == SPF_BACKEND_CUDA) {
        EXPECT_INVALID(borrowed, "as a GPU needs");
        EXPECT_INVALID(spf_vector_conjugate(cell.ctx, values), "as a GPU needs");
        EXPECT_INVALID(spf_spmv(SPF_NO_TRANSPOSE, 1, test_matrix(cell, r),
                                spf_array_slice(values, 0, r.cols), 0,
                                test_zeros(cell.ctx, cell.type, r.rows)),
                       "as a GPU needs");
        return;
    }
    EXPECT_OK(borrowed);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++)
        for (int64_t width = 1; width <= 5; width += 4)
            expect_products_on_the_cpu(format == SPF_FORMAT_CSR ? a : test_convert(a, format), r,
                                       width);
    EXPECT_OK(spf_matrix_conjugate(a));
    expect_matrix_and_copy(a, test_conjugated(r));
    EXPECT_INVALID(
        spf_vector_conjugate(cell.ctx, (spf_array){(char *)values.data + 2, 1, cell.type}),
        "real parts");
}
END_TEST

Suite *alignment_suite(void)
{
    Suite *suite = suite_create("alignment");
    test_add_complex_grid(suite, values_come_and_go_through_such_arrays);
    test_add_complex_csr_grid(suite, only_the_cpu_computes_in_them);
    return suite;
}
