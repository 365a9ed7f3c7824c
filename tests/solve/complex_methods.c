/* The Krylov methods on complex systems. */
#include "complex_systems.h"

#include <math.h>

enum { SIDE = 5, ORDER = SIDE * SIDE };

static bool needs_hermitian(spf_method method)
{
    return method == SPF_METHOD_CG || method == SPF_METHOD_MINRES;
}

static dense_system system_for(spf_method method)
{
    return magnetic_system(SIDE, needs_hermitian(method) ? 1 : 1 + J / 2);
}

static int record(int64_t iteration, double residual, double relative_residual, void *data)
{
    (void)residual;
    if (iteration < 4)
        ((double *)data)[iteration] = relative_residual;
    return 0;
}

START_TEST(gmres_has_the_least_residuals)
{
    const dense_system c = DENSE(3, 3, 2 + J, 1, 0, -J, 3, 1 + J, 0, 2 * J, 1 - 2 * J);
    FOR_COMPLEX_TYPES (cell) {
        double residuals[4] = {0};
        const spf_array x = complex_zeros(cell, 3);
        spf_solver *solver = solver_of(complex_matrix(cell, c), SPF_METHOD_GMRES, NO_PRECONDITIONER,
                                       OPTIONS(.monitor = record, .monitor_data = residuals));
        EXPECT(EXPECT_CONVERGED(solver, COMPLEX_VECTOR(cell, 2 + 2 * J, 3 + 3 * J, -2 - 5 * J), x)
                   .iterations == 3);
        EXPECT_CLOSE(residuals[1], 0.561483, 1e-5);
        EXPECT_CLOSE(residuals[2], 0.201554, 1e-5);
        EXPECT_NEAR(cell, x, COMPLEXES(1, J, 2 - J), 1);
    }
}
END_TEST

/* The sum of b's squares is 0, unless one factor is conjugated. */
START_TEST(dot_products_conjugate)
{
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, DENSE(2, 2, 2, J, -J, 3));
        for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_LSQR; method++) {
            const spf_array x = complex_zeros(cell, 2);
            spf_solver *solver = solver_of(a, method, NO_PRECONDITIONER, DEFAULTS);
            EXPECT(EXPECT_CONVERGED(solver, COMPLEX_VECTOR(cell, 1, J), x).iterations == 2);
            EXPECT_NEAR(cell, x, COMPLEXES(0.8, 0.6 * J), 1);
        }
    }
}
END_TEST

/* Restarts would hide a wrong recurrence, but for the iterations that they take. */
START_TEST(each_method_takes_each_preconditioner)
{
    FOR_COMPLEX_TYPES (cell) {
        for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_LSQR; method++) {
            const dense_system a = system_for(method);
            const spf_matrix *matrix = complex_matrix(cell, a);
            for (preconditioner_kind kind = NO_PRECONDITIONER; kind <= last_kind(method); kind++)
                EXPECT(EXPECT_SOLUTION(cell, solver_of(matrix, method, kind, DEFAULTS), a) <=
                       ORDER + (method == SPF_METHOD_LSQR ? 5 : 0));
        }
    }
}
END_TEST

/* Twice each sum, both parts of it, leaves every ratio as it was. */
START_TEST(processes_add_up_complex_sums)
{
    FOR_COMPLEX_TYPES (cell) {
        for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_MINRES; method++) {
            const dense_system a = system_for(method);
            const spf_matrix *matrix = complex_matrix(cell, a);
            spf_solver *split = new_solver(method, twin_operator(matrix), NULL, DEFAULTS);
            EXPECT(
                EXPECT_SOLUTION(cell, split, a) ==
                EXPECT_SOLUTION(cell, solver_of(matrix, method, NO_PRECONDITIONER, DEFAULTS), a));
        }
    }
}
END_TEST

START_TEST(minres_solves_an_indefinite_system)
{
    const dense_system a = magnetic_system(SIDE, -1.5);
    FOR_COMPLEX_TYPES (cell) {
        EXPECT_SOLUTION(cell,
                        solver_of(complex_matrix(cell, a), SPF_METHOD_MINRES, JACOBI, DEFAULTS), a);
    }
}
END_TEST

/* r'Ar = 0 for the first residual, so BiCGStab needs a shadow of noise. */
START_TEST(bicgstab_gets_past_a_breakdown)
{
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, DENSE(2, 2, 1, 2 * J, 1, 0));
        const spf_array x = complex_zeros(cell, 2);
        EXPECT_CONVERGED(solver_of(a, SPF_METHOD_BICGSTAB, NO_PRECONDITIONER, DEFAULTS),
                         COMPLEX_VECTOR(cell, 0, 1 + J), x);
        EXPECT_NEAR(cell, x, COMPLEXES(1 + J, (J - 1) / 2), 10);
    }
}
END_TEST

/* The residual (-i, 1, -i) is orthogonal to the columns only if they are conjugated. */
START_TEST(lsqr_finds_the_least_squares_solution)
{
    FOR_COMPLEX_TYPES (cell) {
        spf_operator *a = operator_of(complex_matrix(cell, DENSE(3, 2, 1, 0, -J, 1, 0, J)));
        spf_operator *const scalings[] = {NULL,
                                          diagonal_of(cell.ctx, COMPLEX_VECTOR(cell, J, 2 - J))};
        for (int i = 0; i < TEST_COUNT(scalings); i++) {
            const spf_array x = complex_zeros(cell, 2);
            const spf_solver_result result =
                EXPECT_CONVERGED(new_solver(SPF_METHOD_LSQR, a, scalings[i], DEFAULTS),
                                 COMPLEX_VECTOR(cell, 2 - J, 1 - J, -1 - J), x);
            EXPECT_CLOSE(result.residual, sqrt(3), 1e-5);
            EXPECT_NEAR(cell, x, COMPLEXES(2, J), 10);
        }
    }
}
END_TEST

START_TEST(helmholtz_is_solved_by_the_general_methods)
{
    static const spf_method methods[] = {SPF_METHOD_BICGSTAB, SPF_METHOD_GMRES};
    const dense_system a = helmholtz_system(test_is_quick() ? 4 : 8);
    FOR_COMPLEX_TYPES (cell) {
        for (int i = 0; i < TEST_COUNT(methods); i++)
            EXPECT_SOLUTION(cell, solver_of(complex_matrix(cell, a), methods[i], JACOBI, DEFAULTS),
                            a);
    }
}
END_TEST

START_TEST(cg_and_minres_say_why_they_fail_on_helmholtz)
{
    static const spf_method methods[] = {SPF_METHOD_CG, SPF_METHOD_MINRES};
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, helmholtz_system(SIDE));
        const spf_array b = complex_upload(cell, complex_noise(ORDER, 1), ORDER);
        for (int i = 0; i < TEST_COUNT(methods); i++) {
            spf_solver_result result = SPF_SOLVER_RESULT_INIT;
            spf_solver *solver =
                solver_of(a, methods[i], NO_PRECONDITIONER, OPTIONS(.max_iterations = 40));
            EXPECT_ERROR(spf_solver_solve(solver, b, complex_zeros(cell, ORDER), &result),
                         SPF_ERROR_NOT_CONVERGED, "complex symmetric rather than Hermitian");
            EXPECT(result.relative_residual > 1e-3 && isfinite(result.relative_residual));
        }
    }
}
END_TEST

START_TEST(an_imaginary_part_that_is_not_finite_is_noticed)
{
    double complex *b = COMPLEXES(1, 1);
    ((double *)b)[3] = INFINITY;
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, DENSE(2, 2, 2, J, -J, 3));
        EXPECT_SOLVE(solver_of(a, SPF_METHOD_BICGSTAB, JACOBI, DEFAULTS),
                     complex_upload(cell, b, 2), complex_zeros(cell, 2), SPF_REASON_NOT_FINITE);
    }
}
END_TEST

/* A power of two changes no rounding, so the iterations stay the same. */
static void expect_any_scale(test_cell cell, spf_method method, preconditioner_kind kind)
{
    const int exponent = cell.type == SPF_C64 ? 66 : 664;
    int64_t iterations[3];
    for (int i = 0; i < TEST_COUNT(iterations); i++) {
        const dense_system a = dense_scaled(magnetic_system(2, needs_hermitian(method) ? 1 : 1 + J),
                                            ldexp(1, (i - 1) * exponent));
        iterations[i] =
            EXPECT_SOLUTION(cell, solver_of(complex_matrix(cell, a), method, kind, DEFAULTS), a);
    }
    EXPECT(iterations[0] == iterations[1] && iterations[2] == iterations[1]);
}

START_TEST(systems_near_the_ends_of_the_range_are_solved)
{
    FOR_COMPLEX_TYPES (cell) {
        for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_LSQR; method++) {
            expect_any_scale(cell, method, NO_PRECONDITIONER);
            expect_any_scale(cell, method, method == SPF_METHOD_FGMRES ? CHEBYSHEV : JACOBI);
        }
    }
}
END_TEST

/* A v = 0 for v = (1, i), and b = A (1, -i) + i v. */
START_TEST(a_complex_null_space_is_projected_out)
{
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, DENSE(2, 2, 1, J, -J, 1));
        for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_MINRES; method++) {
            const spf_array x = COMPLEX_VECTOR(cell, 3, J);
            spf_solver *solver = new_solver(method, twin_operator(a), NULL, DEFAULTS);
            EXPECT_INVALID(
                spf_solver_set_null_space(solver, columns_of(COMPLEX_VECTOR(cell, 1, -J), 1)),
                "not in the null space");
            EXPECT_INVALID(
                spf_solver_set_null_space(solver, columns_of(COMPLEX_VECTOR(cell, 1, J, J, -1), 2)),
                "depends linearly");
            EXPECT_OK(spf_solver_set_null_space(solver, columns_of(COMPLEX_VECTOR(cell, 1, J), 1)));
            EXPECT_CONVERGED(solver, COMPLEX_VECTOR(cell, 2 + J, -1 - 2 * J), x);
            EXPECT_NEAR(cell, x, COMPLEXES(1, -J), 1);
        }
    }
}
END_TEST

START_TEST(a_row_major_block_is_solved)
{
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *a = complex_matrix(cell, DENSE(2, 2, 2, J, -J, 3));
        const spf_dense b = {COMPLEX_VECTOR(cell, 1, J, J, 3), 2, 2, 2, SPF_ROW_MAJOR};
        const spf_dense x = {complex_zeros(cell, 4), 2, 2, 2, SPF_ROW_MAJOR};
        EXPECT_OK(
            spf_solver_solve_block(solver_of(a, SPF_METHOD_CG, JACOBI, DEFAULTS), b, x, NULL));
        EXPECT_NEAR(cell, x.values, COMPLEXES(0.8, 0, 0.6 * J, 1), 1);
    }
}
END_TEST

Suite *complex_method_suite(void)
{
    Suite *suite = suite_create("complex_methods");
    test_add_backends(suite, gmres_has_the_least_residuals);
    test_add_backends(suite, dot_products_conjugate);
    test_add_backends(suite, each_method_takes_each_preconditioner);
    test_add_backends(suite, processes_add_up_complex_sums);
    test_add_backends(suite, minres_solves_an_indefinite_system);
    test_add_backends(suite, bicgstab_gets_past_a_breakdown);
    test_add_backends(suite, lsqr_finds_the_least_squares_solution);
    test_add_backends(suite, helmholtz_is_solved_by_the_general_methods);
    test_add_backends(suite, cg_and_minres_say_why_they_fail_on_helmholtz);
    test_add_backends(suite, an_imaginary_part_that_is_not_finite_is_noticed);
    test_add_backends(suite, systems_near_the_ends_of_the_range_are_solved);
    test_add_backends(suite, a_complex_null_space_is_projected_out);
    test_add_backends(suite, a_row_major_block_is_solved);
    return suite;
}
