/* Complex operators: their transposes and adjoints, and the simple preconditioners. */
#include "complex_systems.h"

#include <math.h>

#define UPPER DENSE(2, 2, J, 2, 0, 1 + J)

static spf_operator *transposed(spf_operator *a, spf_transpose op)
{
    spf_operator *out = NULL;
    if (op == SPF_NO_TRANSPOSE)
        return a;
    EXPECT_OK(op == SPF_TRANSPOSE ? spf_operator_transposed(a, &out)
                                  : spf_operator_adjoint(a, &out));
    return keep_operator(out);
}

static spf_array applied(test_cell cell, spf_operator *op, const double complex *x)
{
    const spf_array y = complex_zeros(cell, spf_operator_rows(op));
    EXPECT_OK(spf_operator_apply(op, complex_upload(cell, x, spf_operator_cols(op)), y));
    return y;
}

/* Checks `op`, its transpose and its adjoint, and the transposes and adjoints of those. */
static void expect_transposes(test_cell cell, spf_operator *op, dense_system a)
{
    const double complex *x = complex_noise(a.rows + a.cols, 1);
    const dense_system conjugate = dense_scaled(a, 1);
    for (int64_t i = 0; i < a.rows * a.cols; i++)
        conjugate.values[i] = conj(a.values[i]);
    for (spf_transpose first = SPF_NO_TRANSPOSE; first <= SPF_CONJUGATE_TRANSPOSE; first++) {
        spf_operator *once = transposed(op, first);
        EXPECT_NEAR(cell, applied(cell, once, x), dense_multiply(a, first, x), 1);
        if (first == SPF_NO_TRANSPOSE)
            continue;
        for (spf_transpose second = SPF_TRANSPOSE; second <= SPF_CONJUGATE_TRANSPOSE; second++)
            EXPECT_NEAR(cell, applied(cell, transposed(once, second), x),
                        dense_multiply(first == second ? a : conjugate, SPF_NO_TRANSPOSE, x), 1);
    }
}

START_TEST(only_the_adjoint_conjugates)
{
    FOR_COMPLEX_TYPES (cell) {
        spf_operator *a = operator_of(complex_matrix(cell, UPPER));
        const double complex *x = COMPLEXES(1, J);
        EXPECT_NEAR(cell, applied(cell, a, x), COMPLEXES(3 * J, J - 1), 0);
        EXPECT_NEAR(cell, applied(cell, transposed(a, SPF_TRANSPOSE), x), COMPLEXES(J, 1 + J), 0);
        EXPECT_NEAR(cell, applied(cell, transposed(a, SPF_CONJUGATE_TRANSPOSE), x),
                    COMPLEXES(-J, 3 + J), 0);
    }
}
END_TEST

START_TEST(the_adjoint_of_a_real_operator_is_its_transpose)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_array y = VECTOR(cell, 0, 0);
    spf_operator *a = operator_of(test_matrix(cell, REFERENCE(1, 2, {0, 0, 2}, {0, 1, 3})));
    EXPECT_OK(spf_operator_apply(transposed(a, SPF_CONJUGATE_TRANSPOSE), VECTOR(cell, 5), y));
    EXPECT_VALUES(cell.ctx, y, 10, 15);
    EXPECT_INVALID(spf_operator_adjoint(NULL, &a), "NULL");
}
END_TEST

START_TEST(composed_operators_have_both_transposes)
{
    FOR_COMPLEX_TYPES (cell) {
        const dense_system row = DENSE(1, 2, 2 * J, 1 - J);
        spf_operator *a = operator_of(complex_matrix(cell, row));
        spf_operator *d = diagonal_of(cell.ctx, COMPLEX_VECTOR(cell, J, 1 + J));
        spf_operator *e = diagonal_of(cell.ctx, COMPLEX_VECTOR(cell, -J));
        spf_operator *op = NULL;
        expect_transposes(cell, a, row);
        expect_transposes(cell, d, DENSE(2, 2, J, 0, 0, 1 + J));
        EXPECT_OK(spf_operator_product(a, d, &op));
        expect_transposes(cell, keep_operator(op), DENSE(1, 2, -2, 2));
        EXPECT_OK(spf_operator_block_diagonal(2, (spf_operator *[]){a, e}, &op));
        expect_transposes(cell, keep_operator(op), DENSE(2, 3, 2 * J, 1 - J, 0, 0, 0, -J));
        EXPECT_OK(spf_operator_block_triangular(SPF_PART_LOWER, d, a, e, &op));
        expect_transposes(cell, keep_operator(op),
                          DENSE(3, 3, J, 0, 0, 0, 1 + J, 0, -2 * J, 2 * J, -J));
    }
}
END_TEST

static spf_status multiply(spf_context *ctx, spf_array x, spf_array y, void *a)
{
    (void)ctx;
    return spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y);
}

static spf_status multiply_transposed(spf_context *ctx, spf_array x, spf_array y, void *a)
{
    (void)ctx;
    return spf_spmv(SPF_TRANSPOSE, 1, a, x, 0, y);
}

static spf_status multiply_adjoint(spf_context *ctx, spf_array x, spf_array y, void *a)
{
    (void)ctx;
    return spf_spmv(SPF_CONJUGATE_TRANSPOSE, 1, a, x, 0, y);
}

START_TEST(either_callback_gives_both_transposes)
{
    const dense_system a = DENSE(3, 2, 1, 0, -J, 1, 2 + J, J);
    FOR_COMPLEX_TYPES (cell) {
        spf_operator *op = NULL;
        spf_operator *adjoint = NULL;
        spf_matrix *matrix = complex_matrix(cell, a);
        EXPECT_OK(spf_operator_create(cell.ctx, 3, 2, cell.type, multiply, matrix, &op));
        EXPECT_ERROR(spf_operator_adjoint(keep_operator(op), &adjoint), SPF_ERROR_UNSUPPORTED,
                     "spf_operator_set_adjoint");
        for (int conjugates = 0; conjugates < 2; conjugates++) {
            EXPECT_OK(conjugates ? spf_operator_set_adjoint(op, multiply_adjoint)
                                 : spf_operator_set_transpose(op, multiply_transposed));
            expect_transposes(cell, op, a);
            EXPECT(EXPECT_SOLUTION(cell, new_solver(SPF_METHOD_LSQR, op, NULL, DEFAULTS), a) == 2);
        }
        EXPECT_INVALID(spf_operator_set_adjoint(operator_of(matrix), multiply_adjoint),
                       "spf_operator_create");
    }
}
END_TEST

START_TEST(an_adjoint_follows_an_update)
{
    FOR_COMPLEX_TYPES (cell) {
        spf_matrix *a = complex_matrix(cell, UPPER);
        spf_operator *adjoint = transposed(preconditioner_of(a, JACOBI), SPF_CONJUGATE_TRANSPOSE);
        EXPECT_OK(spf_matrix_conjugate(a));
        EXPECT_OK(spf_operator_update(adjoint));
        EXPECT_NEAR(cell, applied(cell, adjoint, COMPLEXES(1, 2)), COMPLEXES(-J, 1 - J), 1);
    }
}
END_TEST

/* The first block needs a pivot, and its entries' squares are out of range. */
START_TEST(jacobi_and_block_jacobi_invert_at_any_scale)
{
    const double complex *x = COMPLEXES(1, J, 2 - J);
    FOR_COMPLEX_TYPES (cell) {
        for (int sign = -1; sign <= 1; sign++) {
            const double scale = pow(cell.type == SPF_C64 ? 1e25 : 1e200, sign);
            const dense_system a =
                dense_scaled(DENSE(3, 3, 0, 2 * J, 0, 1 + J, 3 - J, 0, 0, 0, J), scale);
            const spf_matrix *matrix = complex_matrix(cell, a);
            spf_operator *m = NULL;
            EXPECT_OK(spf_operator_block_jacobi(matrix, 2, &m));
            EXPECT_NEAR(cell,
                        applied(cell, keep_operator(m), dense_multiply(a, SPF_NO_TRANSPOSE, x)), x,
                        1);
            EXPECT_OK(spf_operator_jacobi_skip_zeros(matrix, &m));
            EXPECT_NEAR(cell, applied(cell, keep_operator(m), COMPLEXES(J, 10 * scale, scale)),
                        COMPLEXES(J, 3 + J, -J), 1);
        }
    }
}
END_TEST

START_TEST(a_singular_complex_block_is_refused)
{
    FOR_COMPLEX_TYPES (cell) {
        spf_operator *m = NULL;
        EXPECT_ERROR(
            spf_operator_block_jacobi(complex_matrix(cell, DENSE(2, 2, 1, J, J, -1)), 2, &m),
            SPF_ERROR_ZERO_DIAGONAL, "rows 0 to 1");
    }
}
END_TEST

START_TEST(an_inner_solver_preconditions_fgmres)
{
    const dense_system a = helmholtz_system(4);
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *matrix = complex_matrix(cell, a);
        spf_operator *inner = NULL;
        EXPECT_OK(spf_operator_from_solver(
            solver_of(matrix, SPF_METHOD_GMRES, JACOBI, OPTIONS(.relative_tolerance = 0.01)),
            &inner));
        EXPECT(EXPECT_SOLUTION(cell,
                               new_solver(SPF_METHOD_FGMRES, operator_of(matrix),
                                          keep_operator(inner), DEFAULTS),
                               a) <= 4);
    }
}
END_TEST

Suite *complex_operator_suite(void)
{
    Suite *suite = suite_create("complex_operators");
    test_add_backends(suite, only_the_adjoint_conjugates);
    test_add_backends(suite, the_adjoint_of_a_real_operator_is_its_transpose);
    test_add_backends(suite, composed_operators_have_both_transposes);
    test_add_backends(suite, either_callback_gives_both_transposes);
    test_add_backends(suite, an_adjoint_follows_an_update);
    test_add_backends(suite, jacobi_and_block_jacobi_invert_at_any_scale);
    test_add_backends(suite, a_singular_complex_block_is_refused);
    test_add_backends(suite, an_inner_solver_preconditions_fgmres);
    return suite;
}
