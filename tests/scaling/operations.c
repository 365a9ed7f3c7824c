#include "operations.h"

#include "../watch/watch.h"

#include <math.h>
#include <time.h>

enum { RUNS = 2 };

typedef struct {
    const workload *w;
    measurements all;
    int run;
    double started;
    int64_t bytes_before;
    spf_matrix *out;
} meter;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void begin(meter *m, const char *name)
{
    EXPECT(m->all.count < MOST_MEASUREMENTS);
    test_label(TEST_LABEL_STEP, "%s", name);
    m->all.list[m->all.count++] = (measurement){name, (double)INFINITY, 0};
    m->run = 0;
}

static bool start(meter *m)
{
    EXPECT_OK(spf_matrix_drop_transpose(m->w->a));
    watch_restart(WATCH_NO_FAILURE);
    m->bytes_before = watch_read().live_bytes;
    m->started = now();
    return m->run++ < RUNS;
}

static void stop(meter *m, spf_status status)
{
    measurement *latest = &m->all.list[m->all.count - 1];
    EXPECT_OK(status);
    EXPECT_OK(spf_context_synchronize(m->w->ctx));
    latest->seconds = fmin(latest->seconds, now() - m->started);
    if (m->run == 1)
        latest->peak_bytes = watch_read().peak_bytes - m->bytes_before;
    spf_matrix_destroy(m->out);
    m->out = NULL;
}

#define MEASURE(m, name, call)                                                                     \
    for (begin(m, name); start(m);)                                                                \
    stop(m, call)

static void measure_building(meter *m, const workload *w)
{
    const spf_format format = spf_matrix_format(w->a);
    spf_csr_view csr = SPF_CSR_VIEW_INIT;
    if (format == SPF_FORMAT_CSR) {
        EXPECT_OK(spf_matrix_csr_view(w->a, &csr));
        MEASURE(m, "from_coo",
                spf_matrix_from_coo(w->ctx, w->order, w->order, w->rows, w->columns, w->values, 0,
                                    &m->out));
        MEASURE(m, "from_csr",
                spf_matrix_from_csr(w->ctx, w->order, w->order, csr.offsets, csr.columns,
                                    csr.values, 0, &m->out));
        MEASURE(m, "write", spf_matrix_write(w->a, w->path));
        MEASURE(m, "read", spf_matrix_read(w->ctx, w->path, w->values.type, &m->out));
    }
    MEASURE(m, "convert from CSR", spf_convert(w->csr, format, NULL, &m->out));
    MEASURE(m, "convert to CSR", spf_convert(w->a, SPF_FORMAT_CSR, NULL, &m->out));
    MEASURE(m, "prepare_transpose", spf_matrix_prepare_transpose(w->a, NULL));
}

/* The shapes lack diagonal entries. The call reads the whole diagonal before it says so. */
static spf_status invert_diagonal(const workload *w)
{
    const spf_status status = spf_matrix_inverse_diagonal(w->a, w->y);
    return status == SPF_ERROR_ZERO_DIAGONAL ? SPF_OK : status;
}

static void measure_reading(meter *m, const workload *w)
{
    const spf_array lengths = test_zeros(w->ctx, SPF_I32, w->order);
    double result = 0;
    MEASURE(m, "spmv", spf_spmv(SPF_NO_TRANSPOSE, 1, w->a, w->x, 0, w->y));
    MEASURE(m, "first A'x", spf_spmv(SPF_TRANSPOSE, 1, w->a, w->x, 0, w->y));
    MEASURE(m, "bilinear", spf_bilinear(w->x, w->a, w->x, &result));
    MEASURE(m, "residual", spf_residual(w->a, w->x, w->y, w->y, &result));
    MEASURE(m, "norm", spf_matrix_norm(w->a, SPF_NORM_FROBENIUS, &result));
    MEASURE(m, "row_norms", spf_matrix_row_norms(w->a, SPF_NORM_ONE, w->y));
    MEASURE(m, "column_norms", spf_matrix_column_norms(w->a, SPF_NORM_ONE, w->y));
    MEASURE(m, "diagonal", spf_matrix_diagonal(w->a, w->y));
    MEASURE(m, "inverse_diagonal", invert_diagonal(w));
    MEASURE(m, "row_lengths", spf_matrix_row_lengths(w->a, lengths));
    MEASURE(m, "row", spf_matrix_row(w->a, 0, w->y));
    MEASURE(m, "column", spf_matrix_column(w->a, 0, w->y));
}

static void measure_changing(meter *m, const workload *w)
{
    const spf_array one_row = spf_array_slice(w->permutation, 0, 1);
    MEASURE(m, "scale", spf_matrix_scale(w->a, SPF_PART_LOWER, 2));
    MEASURE(m, "divide", spf_matrix_divide(w->a, 2));
    MEASURE(m, "add_scalar", spf_matrix_add_scalar(w->a, SPF_PART_UPPER, 1));
    MEASURE(m, "scale_rows", spf_matrix_scale_rows(w->a, w->x));
    MEASURE(m, "scale_columns", spf_matrix_scale_columns(w->a, w->x));
    MEASURE(m, "axpby", spf_matrix_axpby(w->a, 1, 2, w->csr));
    MEASURE(m, "zero_rows", spf_matrix_zero_rows(w->a, one_row, 0));
    MEASURE(m, "zero_rows_columns", spf_matrix_zero_rows_columns(w->a, one_row, 0, w->x, w->y));
    MEASURE(m, "set_values",
            spf_matrix_set_values(w->a, spf_array_slice(w->values, 0, spf_matrix_nnz(w->a))));
    MEASURE(m, "assemble", spf_matrix_assemble(w->a, w->values));
}

static void measure_deriving(meter *m, const workload *w)
{
    /* As ELL, the transpose of a dense column would take the square of the order. */
    if (spf_matrix_format(w->a) != SPF_FORMAT_ELL)
        MEASURE(m, "transpose", spf_matrix_transpose(w->a, &m->out));
    MEASURE(m, "extract", spf_matrix_extract(w->a, SPF_PART_OFF_DIAGONAL, &m->out));
    MEASURE(m, "submatrix", spf_matrix_submatrix(w->a, 0, 0, w->order / 2, w->order, &m->out));
    MEASURE(m, "permute", spf_matrix_permute(w->a, w->permutation, w->permutation, &m->out));
    MEASURE(m, "add", spf_matrix_add(1, w->a, 2, w->csr, &m->out));
    MEASURE(m, "compress", spf_matrix_compress(w->a, 0.1, &m->out));
    MEASURE(m, "replace_column", spf_matrix_replace_column(w->a, 1, w->x, &m->out));
}

measurements measure_operations(const workload *w)
{
    meter m = {.w = w};
    measure_building(&m, w);
    measure_reading(&m, w);
    measure_changing(&m, w);
    measure_deriving(&m, w);
    return m.all;
}
