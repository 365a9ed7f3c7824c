/* Triangular solves, ILU(0) and IC(0) of complex matrices, against serial elimination. */
#include "complex_systems.h"
#include "fixtures.h"

#include <math.h>
#include <string.h>

static test_z *copy_of(const test_z *x, int64_t size)
{
    return memcpy(test_alloc(size, sizeof *x), x, (size_t)size * sizeof *x);
}

static test_z *substitute(complex_system a, spf_part part, spf_diagonal_kind diagonal,
                          const test_z *x)
{
    const test_reference p = a.pattern;
    test_z *y = copy_of(x, p.rows);
    for (int64_t step = 0; step < p.rows; step++) {
        const int64_t i = part == SPF_PART_LOWER ? step : p.rows - 1 - step;
        for (int64_t k = p.offsets[i]; k < p.offsets[i + 1]; k++)
            if (part == SPF_PART_LOWER ? p.columns[k] < i : p.columns[k] > i)
                y[i] -= a.values[k] * y[p.columns[k]];
        if (diagonal == SPF_STORED_DIAGONAL)
            y[i] /= a.values[test_find(p, i, i)];
    }
    return y;
}

/* The solution of L U y = x, with the factors of A + shift diag(A) from row-wise elimination. */
static test_z *eliminate_and_solve(complex_system a, double shift, const test_z *x)
{
    const test_reference p = a.pattern;
    test_z *lu = a.values = copy_of(a.values, p.nnz);
    for (int64_t i = 0; i < p.rows; i++) {
        lu[test_find(p, i, i)] *= 1 + shift;
        for (int64_t ik = p.offsets[i]; p.columns[ik] < i; ik++) {
            const int64_t k = p.columns[ik];
            lu[ik] /= lu[test_find(p, k, k)];
            for (int64_t ij = ik + 1; ij < p.offsets[i + 1]; ij++) {
                const int64_t kj = test_find(p, k, p.columns[ij]);
                lu[ij] -= kj >= 0 ? lu[ik] * lu[kj] : 0;
            }
        }
    }
    return substitute(a, SPF_PART_UPPER, SPF_STORED_DIAGONAL,
                      substitute(a, SPF_PART_LOWER, SPF_UNIT_DIAGONAL, x));
}

/* Entry (i, j) moves to (p[i], p[j]). Those for which `keeps` is false go. */
static complex_system moved(complex_system a, const double *p, bool (*keeps)(test_triplet))
{
    test_triplet *t = test_to_triplets(a.pattern);
    int64_t count = 0;
    for (int64_t k = 0; k < a.pattern.nnz; k++)
        if (keeps == NULL || keeps(t[k]))
            t[count++] =
                p == NULL ? (test_triplet){t[k].row, t[k].col, (double)k}
                          : (test_triplet){(int64_t)p[t[k].row], (int64_t)p[t[k].col], (double)k};
    const test_reference sources = test_from_triplets(a.pattern.rows, a.pattern.cols, t, count);
    test_z *values = test_alloc(count, sizeof *values);
    for (int64_t k = 0; k < count; k++)
        values[k] = a.values[(int64_t)sources.values[k]];
    return (complex_system){sources, values};
}

static test_z *solve_by_color(const spf_matrix *matrix, complex_system a, const test_z *x)
{
    spf_context *ctx = spf_matrix_context(matrix);
    const int64_t n = a.pattern.rows;
    const spf_array ordering = test_zeros(ctx, SPF_I32, n);
    EXPECT_OK(spf_matrix_ordering(matrix, SPF_ORDERING_COLOR, ordering));
    const double *p = test_download(ctx, ordering);
    test_z *z = test_alloc(n, sizeof *z);
    for (int64_t i = 0; i < n; i++)
        z[(int64_t)p[i]] = x[i];
    const test_z *y = eliminate_and_solve(moved(a, p, NULL), 0, z);
    for (int64_t i = 0; i < n; i++)
        z[i] = y[(int64_t)p[i]];
    return z;
}

#define EXPECT_IMAGE(op, x, wanted) expect_image(TEST_HERE, op, x, wanted)
static void expect_image(test_place place, spf_operator *op, const test_z *x, const test_z *wanted)
{
    expect_elements_near(place, image_under(op, x), wanted, spf_operator_rows(op),
                         200 * test_epsilon(spf_operator_type(op)));
}

static complex_system random_hermitian(int64_t n, int64_t row_length)
{
    return with_hermitian_phases(random_system(n, row_length, true), 3);
}

START_TEST(complex_triangles_match_serial_substitution)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system a = with_phases(random_system(200, 24, false));
    const spf_matrix *matrix = matrix_of_system(cell, a);
    const test_z *x = random_elements(200, 1);
    const spf_part parts[] = {SPF_PART_LOWER, SPF_PART_UPPER};
    for (int i = 0; i < TEST_COUNT(parts); i++)
        EXPECT_IMAGE(triangular_solve_of(matrix, parts[i], SPF_STORED_DIAGONAL), x,
                     substitute(a, parts[i], SPF_STORED_DIAGONAL, x));
    const complex_system chain = with_phases(bidiagonal(50));
    EXPECT_IMAGE(
        triangular_solve_of(matrix_of_system(cell, chain), SPF_PART_LOWER, SPF_UNIT_DIAGONAL), x,
        substitute(chain, SPF_PART_LOWER, SPF_UNIT_DIAGONAL, x));
}
END_TEST

static void expect_factors(test_cell cell, complex_system a,
                           spf_operator *(*make)(const spf_matrix *, const spf_factor_options *))
{
    const spf_matrix *matrix = matrix_of_system(cell, a);
    const test_z *x = random_elements(a.pattern.rows, 1);
    EXPECT_IMAGE(make(matrix, NULL), x, eliminate_and_solve(a, 0, x));
    EXPECT_IMAGE(make(matrix, MULTICOLOR), x, solve_by_color(matrix, a, x));
}

START_TEST(complex_factors_match_serial_elimination)
{
    const test_cell cell = complex_grid_cell(_i);
    expect_factors(cell, with_phases(random_system(200, 12, false)), ilu0_of);
    expect_factors(cell, random_hermitian(200, 12), ic0_of);
}
END_TEST

/* The colours are large enough for a launch each. */
START_TEST(large_complex_colors_match_serial_elimination)
{
    expect_factors(complex_grid_cell(_i),
                   with_hermitian_phases(dominant(test_laplacian(80), false), 3), ic0_of);
}
END_TEST

START_TEST(complex_factors_keep_extreme_scales)
{
    const test_cell cell = complex_grid_cell(_i);
    const double scale = cell.type == SPF_C64 ? 1e25 : 1e200;
    expect_factors(cell, system_times(with_phases(random_system(40, 8, false)), scale), ilu0_of);
    expect_factors(cell, system_times(random_hermitian(40, 8), -1 / scale), ic0_of);
}
END_TEST

static bool is_lower(test_triplet t)
{
    return t.row >= t.col;
}

static bool is_upper(test_triplet t)
{
    return t.row <= t.col;
}

START_TEST(either_hermitian_triangle_will_do)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system a = random_hermitian(100, 8);
    const test_z *x = random_elements(100, 1);
    const test_z *natural = eliminate_and_solve(a, 0, x);
    const test_z *colored = solve_by_color(matrix_of_system(cell, a), a, x);
    for (int upper = 0; upper <= 1; upper++) {
        const spf_matrix *half =
            matrix_of_system(cell, moved(a, NULL, upper ? is_upper : is_lower));
        EXPECT_IMAGE(ic0_of(half, NULL), x, natural);
        EXPECT_IMAGE(ic0_of(half, MULTICOLOR), x, colored);
    }
}
END_TEST

/* Kershaw's matrix is definite, but its last pivot is negative. */
START_TEST(a_hermitian_pivot_is_shifted)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system a = under_unitary(
        DENSE(4, 3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3), random_phases(4, 3));
    const test_z *x = random_elements(4, 1);
    spf_operator *op = ic0_of(matrix_of_system(cell, a), NULL);
    EXPECT(info_of(op).failed_row == 3 && info_of(op).shift > 0);
    EXPECT_IMAGE(op, x, eliminate_and_solve(a, info_of(op).shift, x));
    expect_hermitian_and_definite(op, 1, 200 * test_epsilon(cell.type));
}
END_TEST

/* The second pivot is i - i i / i. */
START_TEST(a_complex_pivot_that_cancels_is_shifted)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system ones = with_hermitian_phases(DENSE(2, 1, 1, 1, 1), 0);
    const spf_matrix *a = matrix_of_system(cell, system_times(ones, Z(0, 1)));
    spf_operator *op = NULL;
    EXPECT_ERROR(spf_operator_ilu0(a, FACTOR_OPTIONS(.fixed_shift = 1), &op),
                 SPF_ERROR_ZERO_DIAGONAL, "row 1");
    const spf_factor_info info = info_of(ilu0_of(a, NULL));
    EXPECT(info.failed_row == 1 && info.shift == 1e-3);
}
END_TEST

static void set_values(spf_matrix *matrix, complex_system a)
{
    const spf_array values = test_host_z(spf_matrix_type(matrix), a.values, a.pattern.nnz);
    EXPECT_OK(spf_matrix_set_values(matrix, test_resident(spf_matrix_context(matrix), values)));
}

START_TEST(complex_factors_follow_sound_updates)
{
    const test_cell cell = complex_grid_cell(_i);
    const test_reference real = random_system(60, 8, true);
    const complex_system a = with_hermitian_phases(real, 3);
    const test_z *x = random_elements(60, 1);
    const test_z *wanted = eliminate_and_solve(a, 0, x);
    spf_matrix *matrix = matrix_of_system(cell, with_hermitian_phases(real, 1));
    spf_operator *op = ic0_of(matrix, NULL);
    set_values(matrix, a);
    EXPECT_OK(spf_operator_update(op));
    EXPECT_IMAGE(op, x, wanted);

    a.values[test_find(real, 7, 7)] *= Z(1, 0.01);
    set_values(matrix, a);
    EXPECT_INVALID(spf_operator_update(op), "row 7 is not real");
    a.values[test_find(real, 7, 7)] = Z(1, (double)NAN);
    set_values(matrix, a);
    EXPECT_INVALID(spf_operator_update(op), "row 7 has an Inf or NaN");
    EXPECT_IMAGE(op, x, wanted);
}
END_TEST

/* A polled value with all bits set has not come yet. Here x has such parts. */
START_TEST(a_part_that_looks_pending_does_not_hang)
{
    const test_cell cell = complex_grid_cell(_i);
    const size_t part_size = spf_type_size(cell.type) / 2;
    spf_operator *op = triangular_solve_of(matrix_of_system(cell, with_phases(bidiagonal(40))),
                                           SPF_PART_LOWER, SPF_UNIT_DIAGONAL);
    const spf_array y = test_zeros(cell.ctx, cell.type, 40);
    for (size_t parts = 1; parts <= 3; parts++) {
        const spf_array x = test_host_z(cell.type, random_elements(40, 1), 40);
        for (size_t part = 0; part < 2; part++)
            if (parts >> part & 1)
                memset((char *)x.data + (2 * 5 + part) * part_size, 0xff, part_size);
        EXPECT_OK(spf_operator_apply(op, test_resident(cell.ctx, x), y));
        const test_z *got = test_download_z(cell.ctx, y);
        for (int i = 0; i < 40; i++)
            EXPECT((isnan(cabs(got[i])) != 0) == (i >= 5));
    }
}
END_TEST

Suite *complex_suite(void)
{
    Suite *suite = suite_create("complex");
    test_add_csr_grid(suite, complex_triangles_match_serial_substitution);
    test_add_grid(suite, complex_factors_match_serial_elimination);
    test_add_half_grid(suite, large_complex_colors_match_serial_elimination);
    test_add_half_grid(suite, a_complex_pivot_that_cancels_is_shifted);
    test_add_csr_grid(suite, a_part_that_looks_pending_does_not_hang);
    if (test_is_quick())
        return suite;
    test_add_half_grid(suite, complex_factors_keep_extreme_scales);
    test_add_half_grid(suite, either_hermitian_triangle_will_do);
    test_add_half_grid(suite, a_hermitian_pivot_is_shifted);
    test_add_half_grid(suite, complex_factors_follow_sound_updates);
    return suite;
}
