#include "complex_systems.h"

#include <math.h>

test_cell complex_grid_cell(int index)
{
    test_cell cell = test_grid_cell(index);
    cell.type = cell.type == SPF_F32 ? SPF_C64 : SPF_C128;
    test_label(TEST_LABEL_CELL, "%s %s %s%s", spf_backend_name(cell.backend),
               spf_format_name(cell.format), spf_type_name(cell.type), cell.wide ? " wide" : "");
    return cell;
}

test_z *random_elements(int64_t size, uint64_t seed)
{
    return (test_z *)test_reals(SPF_F32, 2 * size, seed);
}

test_z *random_phases(int64_t size, uint64_t seed)
{
    test_z *phases = random_elements(size, seed);
    for (int64_t i = 0; i < size; i++)
        phases[i] /= cabs(phases[i]);
    return phases;
}

spf_matrix *matrix_of_system(test_cell cell, complex_system a)
{
    test_reference parts = a.pattern;
    parts.values = test_alloc(parts.nnz, sizeof *parts.values);
    parts.imaginary = test_alloc(parts.nnz, sizeof *parts.imaginary);
    for (int64_t k = 0; k < parts.nnz; k++) {
        parts.values[k] = creal(a.values[k]);
        parts.imaginary[k] = cimag(a.values[k]);
    }
    return test_matrix(cell, parts);
}

complex_system with_phases(test_reference a)
{
    test_z *values = random_phases(a.nnz, 7);
    for (int64_t k = 0; k < a.nnz; k++)
        values[k] *= a.values[k];
    return (complex_system){a, values};
}

complex_system with_hermitian_phases(test_reference a, double spread)
{
    const double *angles = test_reals(SPF_F64, a.nnz, 7);
    test_z *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const double angle = spread * (angles[k] - angles[test_find(a, a.columns[k], i)]) / 2;
            values[k] = a.values[k] * Z(cos(angle), sin(angle));
        }
    return (complex_system){a, values};
}

complex_system under_unitary(test_reference a, const test_z *u)
{
    test_z *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            values[k] = a.values[k] * (u[i] * conj(u[a.columns[k]]));
    return (complex_system){a, values};
}

complex_system system_times(complex_system a, test_z factor)
{
    test_z *values = test_alloc(a.pattern.nnz, sizeof *values);
    for (int64_t k = 0; k < a.pattern.nnz; k++)
        values[k] = factor * a.values[k];
    return (complex_system){a.pattern, values};
}

test_z *system_product(complex_system a, const test_z *x)
{
    test_z *y = test_alloc(a.pattern.rows, sizeof *y);
    for (int64_t i = 0; i < a.pattern.rows; i++)
        for (int64_t k = a.pattern.offsets[i]; k < a.pattern.offsets[i + 1]; k++)
            y[i] += a.values[k] * x[a.pattern.columns[k]];
    return y;
}

test_z *image_under(spf_operator *op, const test_z *x)
{
    spf_context *ctx = spf_operator_context(op);
    const spf_array host = test_host_z(spf_operator_type(op), x, spf_operator_rows(op));
    const spf_array y = test_resident(ctx, host);
    EXPECT_OK(spf_operator_apply(op, test_resident(ctx, host), y));
    return test_download_z(ctx, y);
}

void expect_elements_near(test_place place, const test_z *got, const test_z *wanted, int64_t size,
                          double tolerance)
{
    double largest = 0;
    for (int64_t i = 0; i < size; i++)
        largest = fmax(largest, cabs(wanted[i]));
    for (int64_t i = 0; i < size; i++)
        if (!(cabs(got[i] - wanted[i]) <= tolerance * largest))
            test_fail_at(place, "element %ld is %.17g%+.17gi, not %.17g%+.17gi", (long)i,
                         creal(got[i]), cimag(got[i]), creal(wanted[i]), cimag(wanted[i]));
}

static test_z inner_product(const test_z *x, const test_z *y, int64_t size)
{
    test_z sum = 0;
    for (int64_t i = 0; i < size; i++)
        sum += conj(x[i]) * y[i];
    return sum;
}

void expect_hermitian_and_definite(spf_operator *op, double sign, double tolerance)
{
    const int64_t n = spf_operator_rows(op);
    const test_z *x = random_elements(n, 1);
    const test_z *y = random_elements(n, 2);
    const test_z *op_x = image_under(op, x);
    const test_z *op_y = image_under(op, y);
    const double xx = sign * creal(inner_product(x, op_x, n));
    const double yy = sign * creal(inner_product(y, op_y, n));
    EXPECT(xx > 0 && yy > 0);
    const double skew =
        cabs(inner_product(x, op_y, n) - inner_product(op_x, y, n)) / (sqrt(xx) * sqrt(yy));
    EXPECT_MSG(skew <= tolerance, "the operator is %g from Hermitian", skew);
}
