/* SpMV and SpMM in each format, for complex matrices and for real ones with complex vectors. */
#include "suites.h"

#include <math.h>

/* The copy takes the cell's format, so that each format's kernels conjugate. */
static void expect_each_op(test_cell cell, test_reference r)
{
    const spf_convert_options same_format = {.size = sizeof same_format,
                                             .ell_padding_limit = (double)INFINITY,
                                             .allowed_formats = SPF_FORMAT_BIT(cell.format)};
    test_cell as_csr = cell;
    as_csr.format = SPF_FORMAT_CSR;
    const spf_matrix *a = test_matrix(as_csr, test_transposed(r));
    expect_complex_products(SPF_NO_TRANSPOSE, test_matrix(cell, r), r);
    EXPECT_OK(spf_matrix_prepare_transpose(a, &same_format));
    expect_complex_products(SPF_TRANSPOSE, a, r);
    expect_complex_products(SPF_CONJUGATE_TRANSPOSE, a, test_conjugated(r));
}

/* A GPU is slow to wait for, so it gets only the shapes that reach other kernels. */
static void for_shapes(test_cell cell, void (*check)(test_cell, test_reference))
{
    static const char *const names[] = {"tall", "blocks", "gaps", "long rows"};
    if (cell.backend == SPF_BACKEND_CPU)
        for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);)
            check(cell, shapes.matrix);
    else
        for (int i = 0; i < TEST_COUNT(names); i++)
            check(cell, test_shape(names[i]));
}

static void check_complex(test_cell cell, test_reference r)
{
    expect_each_op(cell, test_with_imaginary_parts(r, 3));
}

START_TEST(complex_products_are_exact)
{
    for_shapes(test_grid_cell(_i), check_complex);
}
END_TEST

static void check_real(test_cell cell, test_reference r)
{
    expect_complex_products(SPF_NO_TRANSPOSE, test_matrix(cell, r), r);
}

START_TEST(a_real_matrix_multiplies_complex_vectors)
{
    const test_cell cell = test_grid_cell(_i);
    for_shapes(cell, check_real);
    expect_each_op(cell, test_shape("wide"));
}
END_TEST

static test_reference triangle(void)
{
    return Z_REFERENCE(2, 2, {0, 0, Z(0, 1)}, {0, 1, 2}, {1, 1, Z(1, 1)});
}

START_TEST(only_the_conjugate_transpose_conjugates)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, triangle());
    const spf_array x = Z_VECTOR(cell, 1, Z(0, 1));
    const spf_array y = test_zeros(cell.ctx, cell.type, 2);
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(0, 3), Z(-1, 1));
    EXPECT_OK(spf_spmv(SPF_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(0, 1), Z(1, 1));
    EXPECT_OK(spf_spmv(SPF_CONJUGATE_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(0, -1), Z(3, 1));
}
END_TEST

START_TEST(an_alpha_of_zero_reads_no_x_and_gaps_stay)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, triangle());
    const spf_dense x = {Z_VECTOR(cell, 1, 0, Z(NAN, NAN), Z(0, 1), 1), 2, 2, 3, SPF_ROW_MAJOR};
    const spf_dense y = {Z_VECTOR(cell, 1, 2, Z(7, 8), 3, 4), 2, 2, 3, SPF_ROW_MAJOR};
    const spf_complex zero = {0, 0};
    const spf_complex i = {0, 1};
    EXPECT_OK(spf_spmm_z(SPF_NO_TRANSPOSE, zero, a, x, i, y));
    EXPECT_OK(spf_spmv_z(SPF_CONJUGATE_TRANSPOSE, zero, a, spf_array_slice(x.values, 1, 2), i,
                         spf_array_slice(y.values, 0, 2)));
    EXPECT_Z_VALUES(cell.ctx, y.values, -1, -2, Z(7, 8), Z(0, 3), Z(0, 4));
    EXPECT_OK(spf_spmm(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_Z_VALUES(cell.ctx, y.values, Z(0, 3), 2, Z(7, 8), Z(-1, 1), Z(1, 1));
}
END_TEST

START_TEST(vectors_must_hold_the_matrixs_values)
{
    static const spf_type refused[][2] = {{SPF_C64, SPF_F32},
                                          {SPF_C64, SPF_F64},
                                          {SPF_C128, SPF_F64},
                                          {SPF_C128, SPF_C64},
                                          {SPF_F64, SPF_C64}};
    test_cell cell = test_backend_cell(_i);
    for (int i = 0; i < TEST_COUNT(refused); i++) {
        cell.type = refused[i][0];
        const spf_matrix *a = test_matrix(cell, triangle());
        cell.type = refused[i][1];
        const spf_dense x = {VECTOR(cell, 1, 2), 2, 1, 1, SPF_ROW_MAJOR};
        const spf_dense y = {VECTOR(cell, 3, 4), 2, 1, 1, SPF_ROW_MAJOR};
        EXPECT_INVALID(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x.values, 0, y.values),
                       spf_type_name(cell.type));
        EXPECT_INVALID(spf_spmm(SPF_NO_TRANSPOSE, 1, a, x, 0, y), spf_type_name(cell.type));
        EXPECT_VALUES(cell.ctx, y.values, 3, 4);
    }
}
END_TEST

START_TEST(real_types_take_no_imaginary_scalar)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_complex i = {0, 1};
    const spf_complex two = {2, 0};
    const test_reference r = REFERENCE(1, 1, {0, 0, 3});
    spf_matrix *a = test_matrix(cell, r);
    spf_matrix *sum = NULL;
    const spf_dense x = {VECTOR(cell, 1), 1, 1, 1, SPF_ROW_MAJOR};
    const spf_dense y = {VECTOR(cell, 5), 1, 1, 1, SPF_ROW_MAJOR};
    EXPECT_INVALID(spf_spmv_z(SPF_NO_TRANSPOSE, i, a, x.values, two, y.values),
                   "alpha has the imaginary");
    EXPECT_INVALID(spf_spmm_z(SPF_NO_TRANSPOSE, two, a, x, i, y), "beta has the imaginary");
    EXPECT_INVALID(spf_vector_fill_z(cell.ctx, i, y.values), "imaginary");
    EXPECT_INVALID(spf_vector_scale_z(cell.ctx, i, y.values), "imaginary");
    EXPECT_INVALID(spf_vector_axpby_z(cell.ctx, two, x.values, i, y.values), "imaginary");
    EXPECT_INVALID(spf_matrix_scale_z(a, SPF_PART_ALL, i), "imaginary");
    EXPECT_INVALID(spf_matrix_divide_z(a, i), "imaginary");
    EXPECT_INVALID(spf_matrix_add_scalar_z(a, SPF_PART_ALL, i), "imaginary");
    EXPECT_INVALID(spf_matrix_axpby_z(a, two, i, a), "imaginary");
    EXPECT_INVALID(spf_matrix_add_z(i, a, two, a, &sum), "imaginary");
    EXPECT_OK(spf_matrix_conjugate(a));
    EXPECT_MATRIX(a, r, 0);
    EXPECT_OK(spf_spmv_z(SPF_CONJUGATE_TRANSPOSE, two, a, x.values, two, y.values));
    EXPECT_OK(spf_vector_conjugate(cell.ctx, y.values));
    EXPECT_VALUES(cell.ctx, y.values, 16);
}
END_TEST

static void expect_bilinear_and_residual(const spf_matrix *a, test_reference r, spf_type type)
{
    spf_context *ctx = spf_matrix_context(a);
    const test_z *u = test_gaussian_integers(r.rows, 4);
    const test_z *v = test_gaussian_integers(r.cols, 5);
    test_z *av = test_multiply_z(r, v, 1);
    const spf_array left = test_upload_z(ctx, type, u, r.rows);
    const spf_array right = test_upload_z(ctx, type, v, r.cols);
    test_z wanted = 0;
    double square = 0;
    for (int64_t i = 0; i < r.rows; i++) {
        wanted += conj(u[i]) * av[i];
        av[i] = u[i] - av[i];
        square += creal(av[i] * conj(av[i]));
    }
    spf_complex got = {0, 0};
    EXPECT_OK(spf_bilinear_z(left, a, right, &got));
    EXPECT(Z(got.re, got.im) == wanted);
    EXPECT_INVALID(spf_bilinear(left, a, right, &got.re), "spf_bilinear_z");
    EXPECT_OK(spf_residual(a, right, left, left, &got.re));
    EXPECT_Z_ARRAY(ctx, left, av, r.rows, 0);
    EXPECT_CLOSE(got.re, sqrt(square), 1e-14);
}

START_TEST(a_bilinear_form_conjugates_its_first_vector)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r =
        test_is_complex(cell.type) ? complex_shape("tall") : test_shape("tall");
    const spf_matrix *a = test_matrix(cell, r);
    if (test_real_type(cell.type) == SPF_F32)
        expect_bilinear_and_residual(a, r, SPF_C64);
    expect_bilinear_and_residual(a, r, SPF_C128);
}
END_TEST

Suite *products_suite(void)
{
    Suite *suite = suite_create("products");
    test_add_complex_grid(suite, complex_products_are_exact);
    test_add_half_grid(suite, a_real_matrix_multiplies_complex_vectors);
    test_add_complex_grid(suite, only_the_conjugate_transpose_conjugates);
    test_add_complex_grid(suite, an_alpha_of_zero_reads_no_x_and_gaps_stay);
    test_add_backends(suite, vectors_must_hold_the_matrixs_values);
    test_add_backends(suite, real_types_take_no_imaginary_scalar);
    test_add_typed_grid(suite, a_bilinear_form_conjugates_its_first_vector);
    return suite;
}
