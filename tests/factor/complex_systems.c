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

static spf_type type_of_parts(spf_type type)
{
    return type == SPF_C64 ? SPF_F32 : SPF_F64;
}

double epsilon_of_parts(spf_type type)
{
    return test_epsilon(type_of_parts(type));
}

double complex complex_from(double re, double im)
{
    const union {
        double parts[2];
        double complex value;
    } both = {{re, im}};
    return both.value;
}

double complex *random_elements(int64_t size, uint64_t seed)
{
    return (double complex *)test_reals(SPF_F32, 2 * size, seed);
}

double complex *random_phases(int64_t size, uint64_t seed)
{
    double complex *phases = random_elements(size, seed);
    for (int64_t i = 0; i < size; i++)
        phases[i] /= cabs(phases[i]);
    return phases;
}

spf_array elements_on_host(spf_type type, const double complex *values, int64_t size)
{
    const spf_array parts = test_host_array(type_of_parts(type), (const double *)values, 2 * size);
    return (spf_array){parts.data, size, type};
}

double complex *elements_of(spf_context *ctx, spf_array array)
{
    const spf_array parts = {array.data, 2 * array.size, type_of_parts(array.type)};
    return (double complex *)test_download(ctx, parts);
}

spf_matrix *matrix_of_system(test_cell cell, complex_system a)
{
    const test_reference p = a.pattern;
    spf_matrix *csr = NULL;
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, p.rows, p.cols, spf_array_i64(p.offsets, p.rows + 1),
                                  spf_array_i32(p.columns, p.nnz),
                                  elements_on_host(cell.type, a.values, p.nnz), 0, &csr));
    test_keep(csr);
    return cell.format == SPF_FORMAT_CSR ? csr : test_convert(csr, cell.format);
}

complex_system with_phases(test_reference a)
{
    double complex *values = random_phases(a.nnz, 7);
    for (int64_t k = 0; k < a.nnz; k++)
        values[k] *= a.values[k];
    return (complex_system){a, values};
}

complex_system with_hermitian_phases(test_reference a, double spread)
{
    const double *angles = test_reals(SPF_F64, a.nnz, 7);
    double complex *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const double angle = spread * (angles[k] - angles[test_find(a, a.columns[k], i)]) / 2;
            values[k] = a.values[k] * complex_from(cos(angle), sin(angle));
        }
    return (complex_system){a, values};
}

complex_system under_unitary(test_reference a, const double complex *u)
{
    double complex *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            values[k] = a.values[k] * (u[i] * conj(u[a.columns[k]]));
    return (complex_system){a, values};
}

complex_system system_times(complex_system a, double complex factor)
{
    double complex *values = test_alloc(a.pattern.nnz, sizeof *values);
    for (int64_t k = 0; k < a.pattern.nnz; k++)
        values[k] = factor * a.values[k];
    return (complex_system){a.pattern, values};
}

double complex *system_product(complex_system a, const double complex *x)
{
    double complex *y = test_alloc(a.pattern.rows, sizeof *y);
    for (int64_t i = 0; i < a.pattern.rows; i++)
        for (int64_t k = a.pattern.offsets[i]; k < a.pattern.offsets[i + 1]; k++)
            y[i] += a.values[k] * x[a.pattern.columns[k]];
    return y;
}

double complex *image_under(spf_operator *op, const double complex *x)
{
    spf_context *ctx = spf_operator_context(op);
    const spf_array host = elements_on_host(spf_operator_type(op), x, spf_operator_rows(op));
    const spf_array y = test_resident(ctx, host);
    EXPECT_OK(spf_operator_apply(op, test_resident(ctx, host), y));
    return elements_of(ctx, y);
}

void expect_elements_near(test_place place, const double complex *got, const double complex *wanted,
                          int64_t size, double tolerance)
{
    double largest = 0;
    for (int64_t i = 0; i < size; i++)
        largest = fmax(largest, cabs(wanted[i]));
    for (int64_t i = 0; i < size; i++)
        if (!(cabs(got[i] - wanted[i]) <= tolerance * largest))
            test_fail_at(place, "element %ld is %.17g%+.17gi, not %.17g%+.17gi", (long)i,
                         creal(got[i]), cimag(got[i]), creal(wanted[i]), cimag(wanted[i]));
}

static double complex inner_product(const double complex *x, const double complex *y, int64_t size)
{
    double complex sum = 0;
    for (int64_t i = 0; i < size; i++)
        sum += conj(x[i]) * y[i];
    return sum;
}

void expect_hermitian_and_definite(spf_operator *op, double sign, double tolerance)
{
    const int64_t n = spf_operator_rows(op);
    const double complex *x = random_elements(n, 1);
    const double complex *y = random_elements(n, 2);
    const double complex *op_x = image_under(op, x);
    const double complex *op_y = image_under(op, y);
    const double xx = sign * creal(inner_product(x, op_x, n));
    const double yy = sign * creal(inner_product(y, op_y, n));
    EXPECT(xx > 0 && yy > 0);
    const double skew =
        cabs(inner_product(x, op_y, n) - inner_product(op_x, y, n)) / (sqrt(xx) * sqrt(yy));
    EXPECT_MSG(skew <= tolerance, "the operator is %g from Hermitian", skew);
}
