#include "complex_systems.h"

#include <math.h>

test_cell complex_cell(int backend)
{
    test_cell cell = test_backend_cell(backend);
    cell.type = SPF_C64;
    return cell;
}

static spf_type part_type(spf_type type)
{
    return type == SPF_C64 ? SPF_F32 : SPF_F64;
}

spf_array complex_upload(test_cell cell, const double complex *values, int64_t size)
{
    const spf_array parts =
        test_upload(cell.ctx, part_type(cell.type), (const double *)values, 2 * size);
    return (spf_array){parts.data, size, cell.type};
}

spf_array complex_zeros(test_cell cell, int64_t size)
{
    return complex_upload(cell, test_alloc(size, sizeof(double complex)), size);
}

double complex *complex_download(test_cell cell, spf_array array)
{
    return (double complex *)test_download(
        cell.ctx, (spf_array){array.data, 2 * array.size, part_type(array.type)});
}

double complex *complex_noise(int64_t size, uint64_t seed)
{
    return (double complex *)test_reals(SPF_F32, 2 * size, seed);
}

static void destroy_matrix(void *a)
{
    spf_matrix_destroy(a);
}

spf_matrix *complex_matrix(test_cell cell, dense_system a)
{
    int32_t *rows = test_alloc(a.rows * a.cols, sizeof *rows);
    int32_t *cols = test_alloc(a.rows * a.cols, sizeof *cols);
    double complex *values = test_alloc(a.rows * a.cols, sizeof *values);
    spf_matrix *matrix = NULL;
    int64_t count = 0;
    for (int64_t i = 0; i < a.rows * a.cols; i++)
        if (a.values[i] != 0) {
            rows[count] = (int32_t)(i / a.cols);
            cols[count] = (int32_t)(i % a.cols);
            values[count++] = a.values[i];
        }
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, a.rows, a.cols, spf_array_i32(rows, count),
                                  spf_array_i32(cols, count), complex_upload(cell, values, count),
                                  0, &matrix));
    test_defer(destroy_matrix, matrix);
    return matrix;
}

double complex *dense_multiply(dense_system a, spf_transpose op, const double complex *x)
{
    double complex *y = test_alloc(a.rows + a.cols, sizeof *y);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < a.cols; j++) {
            const double complex entry = a.values[i * a.cols + j];
            if (op == SPF_NO_TRANSPOSE)
                y[i] += entry * x[j];
            else
                y[j] += (op == SPF_TRANSPOSE ? entry : conj(entry)) * x[i];
        }
    return y;
}

dense_system dense_scaled(dense_system a, double complex factor)
{
    const dense_system scaled = {a.rows, a.cols, test_alloc(a.rows * a.cols, sizeof *a.values)};
    for (int64_t i = 0; i < a.rows * a.cols; i++)
        scaled.values[i] = factor * a.values[i];
    return scaled;
}

/* The five-point Laplacian, whose edges have phases of up to `twist`. */
static dense_system grid_system(int64_t side, double twist)
{
    const int64_t n = side * side;
    const dense_system a = {n, n, test_alloc(n * n, sizeof *a.values)};
    uint64_t state = 1;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i + 1; j < n; j++)
            if (j == i + side || (j == i + 1 && j % side != 0)) {
                a.values[i * n + j] = -cexp(J * twist * test_random_real(&state));
                a.values[j * n + i] = conj(a.values[i * n + j]);
                a.values[i * n + i] += 1;
                a.values[j * n + j] += 1;
            }
    return a;
}

dense_system magnetic_system(int64_t side, double complex shift)
{
    const dense_system a = grid_system(side, 1);
    for (int64_t i = 0; i < a.rows; i++)
        a.values[i * a.cols + i] += shift + (double)(i % 3) / 4;
    return a;
}

dense_system helmholtz_system(int64_t side)
{
    const double wavenumber = 0.625;
    const dense_system a = grid_system(side, 0);
    for (int64_t i = 0; i < a.rows; i++) {
        double complex *diagonal = a.values + i * a.cols + i;
        *diagonal -= wavenumber * wavenumber + J * wavenumber * (4 - *diagonal);
    }
    return a;
}

void expect_near(test_place place, test_cell cell, spf_array got, const double complex *wanted,
                 double tolerances)
{
    const double complex *values = complex_download(cell, got);
    double error = 0;
    double norm = 0;
    for (int64_t i = 0; i < got.size; i++) {
        error = hypot(error, cabs(values[i] - wanted[i]));
        norm = hypot(norm, cabs(wanted[i]));
    }
    if (!(error <= tolerances * (cell.type == SPF_C64 ? 1e-5 : 1e-8) * norm))
        test_fail_at(place, "in %s the relative error is %g", spf_type_name(cell.type),
                     error / norm);
}

int64_t expect_solution(test_place place, test_cell cell, spf_solver *solver, dense_system a)
{
    const double complex *wanted = complex_noise(a.cols, 2);
    const spf_array b = complex_upload(cell, dense_multiply(a, SPF_NO_TRANSPOSE, wanted), a.rows);
    const spf_array x = complex_zeros(cell, a.cols);
    const spf_solver_result result = expect_solve(place, solver, b, x, SPF_REASON_CONVERGED);
    expect_near(place, cell, x, wanted, 200);
    return result.iterations;
}
