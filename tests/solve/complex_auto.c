/* The automatic solver on complex systems. */
#include "complex_systems.h"

#include <math.h>
#include <string.h>

enum { SIDE = 6, ORDER = SIDE * SIDE };

static void expect_choice(const spf_solver *solver, spf_method method, const char *preconditioner,
                          const char *words)
{
    const spf_auto_choice choice = choice_of(solver);
    EXPECT_MSG(choice.method == method && strcmp(choice.preconditioner, preconditioner) == 0 &&
                   choice.fallbacks == 0 && strstr(choice.reason, words) != NULL,
               "it chose %s with %s: %s", spf_method_name(choice.method), choice.preconditioner,
               choice.reason);
}

static void expect_solved_by(test_cell cell, dense_system a, spf_method method,
                             const char *preconditioner, const char *words)
{
    test_label(TEST_LABEL_STEP, "%s with %s", spf_method_name(method), preconditioner);
    spf_solver *solver = automatic_solver(complex_matrix(cell, a), AUTO_DEFAULTS);
    EXPECT_SOLUTION(cell, solver, a);
    expect_choice(solver, method, preconditioner, words);
}

/* The last two rows and columns become constraints. */
static dense_system saddle_point_system(void)
{
    const dense_system a = magnetic_system(SIDE, 0);
    for (int i = ORDER - 2; i < ORDER; i++)
        for (int j = ORDER - 2; j < ORDER; j++)
            a.values[i * ORDER + j] = 0;
    return a;
}

START_TEST(it_tells_hermitian_from_complex_symmetric)
{
    FOR_COMPLEX_TYPES (cell) {
        expect_solved_by(cell, magnetic_system(SIDE, 0), SPF_METHOD_CG, "amg", "A is Hermitian");
        expect_solved_by(cell, magnetic_system(SIDE, 2), SPF_METHOD_CG, "jacobi", "dominates");
        expect_solved_by(cell, dense_scaled(magnetic_system(SIDE, 0), -1), SPF_METHOD_CG, "amg",
                         "one sign");
        expect_solved_by(cell, dense_scaled(saddle_point_system(), -1), SPF_METHOD_MINRES,
                         "schur-amg", "saddle");
        expect_solved_by(cell, saddle_point_system(), SPF_METHOD_MINRES, "schur-amg", "saddle");
        expect_solved_by(cell, helmholtz_system(SIDE), SPF_METHOD_BICGSTAB, "ilu0",
                         "A is not Hermitian");
        expect_solved_by(cell, magnetic_system(SIDE, J / 8), SPF_METHOD_BICGSTAB, "ilu0",
                         "A is not Hermitian");
        expect_solved_by(cell, magnetic_system(SIDE, 5 * J), SPF_METHOD_BICGSTAB, "jacobi",
                         "dominates");
    }
}
END_TEST

START_TEST(it_solves_near_the_ends_of_the_range)
{
    FOR_COMPLEX_TYPES (cell) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const double scale = pow(cell.type == SPF_C64 ? 1e20 : 1e200, sign);
            expect_solved_by(cell, dense_scaled(magnetic_system(SIDE, 0), scale), SPF_METHOD_CG,
                             "amg", "A is Hermitian");
            expect_solved_by(cell, dense_scaled(helmholtz_system(SIDE), scale), SPF_METHOD_BICGSTAB,
                             "ilu0", "A is not Hermitian");
        }
    }
}
END_TEST

START_TEST(it_solves_the_small_rows_too)
{
    const dense_system a = helmholtz_system(SIDE);
    for (int j = 0; j < ORDER; j++)
        a.values[j] *= 1e12 * J;
    FOR_COMPLEX_TYPES (cell) {
        expect_solved_by(cell, a, SPF_METHOD_BICGSTAB, "ilu0", "scaled residual");
    }
}
END_TEST

START_TEST(it_chooses_again_when_only_imaginary_parts_change)
{
    FOR_COMPLEX_TYPES (cell) {
        spf_matrix *a = complex_matrix(cell, magnetic_system(SIDE, 0));
        spf_solver *solver = automatic_solver(a, AUTO_DEFAULTS);
        EXPECT_OK(spf_matrix_add_scalar_z(a, SPF_PART_DIAGONAL, (spf_complex){0, 0.125}));
        EXPECT_SOLUTION(cell, solver, magnetic_system(SIDE, J / 8));
        expect_choice(solver, SPF_METHOD_BICGSTAB, "ilu0", "A is not Hermitian");
    }
}
END_TEST

/* Each unknown of a real Laplacian gets a phase, which its smooth vectors then have too. */
START_TEST(it_passes_on_a_complex_near_null_space)
{
    const dense_system a = magnetic_system(24, -0.125);
    double complex *phases = complex_noise(a.rows, 3);
    for (int64_t i = 0; i < a.rows; i++) {
        phases[i] /= cabs(phases[i]);
        for (int64_t j = 0; j < i; j++) {
            a.values[i * a.cols + j] =
                a.values[i * a.cols + j] != 0 ? -phases[i] * conj(phases[j]) : 0;
            a.values[j * a.cols + i] = conj(a.values[i * a.cols + j]);
        }
    }
    FOR_COMPLEX_TYPES (cell) {
        const spf_matrix *matrix = complex_matrix(cell, a);
        const spf_dense modes = columns_of(complex_upload(cell, phases, a.rows), 1);
        const int64_t with = EXPECT_SOLUTION(
            cell, automatic_solver(matrix, AUTO_OPTIONS(.near_null_space = modes)), a);
        const int64_t without = EXPECT_SOLUTION(cell, automatic_solver(matrix, AUTO_DEFAULTS), a);
        EXPECT_MSG(with + 3 <= without, "%d iterations with the modes, and %d without", (int)with,
                   (int)without);
    }
}
END_TEST

Suite *complex_auto_suite(void)
{
    Suite *suite = suite_create("complex_auto");
    test_add_backends(suite, it_tells_hermitian_from_complex_symmetric);
    test_add_backends(suite, it_solves_near_the_ends_of_the_range);
    test_add_backends(suite, it_solves_the_small_rows_too);
    test_add_backends(suite, it_chooses_again_when_only_imaginary_parts_change);
    test_add_backends(suite, it_passes_on_a_complex_near_null_space);
    return suite;
}
