#include "measure.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CALLS_IN_BATCH = 20, WARM_UP_CALLS = 3, MOST_BATCHES = 1000, RUNS_OF_A_WAIT = 3 };

/* A batch is cut short where it would take longer than these; a product on a GPU never is. */
static const double cpu_batch_seconds = 0.05;
static const double gpu_launch_batch_seconds = 0.001;

static const double long_wait_seconds = 0.5;

/* For SpMM and SpGEMM: a batch's length on a GPU, and the call that is too long for batches. */
static const double gpu_long_batch_seconds = 0.005;
static const double slow_call_seconds = 0.01;

/* A variant that takes this much longer than its rival is not repeated, unless it is so short that
 * one call says little. */
static const double hopeless_factor = 1.5;
static const double telling_launch_seconds = 0.001;
static const double telling_wait_seconds = 0.02;

timing check_status(spf_status status)
{
    return status == SPF_OK ? (timing){.outcome = TIMING_MEASURED} : timing_from_error(status);
}

timing if_passed(timing check, timing t)
{
    return check.outcome == TIMING_MEASURED ? t : check;
}

spf_status run_elements(const bench_setup *setup, element_job job, const element_data *data,
                        int64_t n)
{
    int64_t count = 0;
    return machine_of(setup->ctx)->run(setup->ctx, job, data, n, &count);
}

timing check_elements(const bench_setup *setup, element_job job, const element_data *data,
                      int64_t n, const char *subject, const char *units)
{
    int64_t wrong = 0;
    const spf_status status = machine_of(setup->ctx)->run(setup->ctx, job, data, n, &wrong);
    if (status == SPF_OK && wrong > 0)
        return timing_note(TIMING_FAILED, "%s is wrong in %" PRId64 " of %" PRId64 " %s", subject,
                           wrong, n, units);
    return check_status(status);
}

spf_status fill_vector(const bench_setup *setup, spf_array v, double value)
{
    const element_data data = {.y = v, .value = value};
    return run_elements(setup, ELEMENT_FILL, &data, v.size);
}

spf_status problem_open(const bench_setup *setup, const spf_matrix *a, spf_type vectors, problem *p)
{
    const int64_t rows = spf_matrix_rows(a);
    *p = (problem){setup, a, {.csr = SPF_CSR_VIEW_INIT}};
    BENCH_TRY(spf_matrix_csr_view(a, &p->data.csr));
    BENCH_TRY(spf_array_alloc(setup->ctx, vectors, spf_matrix_cols(a), &p->data.x));
    BENCH_TRY(spf_array_alloc(setup->ctx, vectors, rows, &p->data.y));
    BENCH_TRY(spf_array_alloc(setup->ctx, type_in_double(vectors), rows, &p->data.expected));
    BENCH_TRY(spf_array_alloc(setup->ctx, SPF_F64, rows, &p->data.tolerance));
    BENCH_TRY(run_elements(setup, ELEMENT_RANDOM, &p->data, p->data.x.size));
    return run_elements(setup, ELEMENT_REFERENCE, &p->data, rows);
}

void problem_close(problem *p)
{
    spf_array_free(p->setup->ctx, &p->data.x);
    spf_array_free(p->setup->ctx, &p->data.y);
    spf_array_free(p->setup->ctx, &p->data.expected);
    spf_array_free(p->setup->ctx, &p->data.tolerance);
}

bool problem_is_mixed(const problem *p)
{
    return p->data.x.type != p->data.csr.values.type;
}

static int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

static timing median_of(double *samples, int64_t count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    return (timing){TIMING_MEASURED, (samples[count / 2] + samples[(count - 1) / 2]) / 2, ""};
}

static timing time_batches(const bench_setup *setup, bench_call call, void *state,
                           double gpu_batch_seconds)
{
    const machine *m = machine_of(setup->ctx);
    const double longest = setup_is_gpu(setup) ? gpu_batch_seconds : cpu_batch_seconds;
    const int64_t batches = setup->batches < MOST_BATCHES ? setup->batches : MOST_BATCHES;
    double samples[MOST_BATCHES] = {0};
    double seconds = 0;
    spf_status status = m->time(call, state, WARM_UP_CALLS, &seconds);
    const double fitting = fmin(CALLS_IN_BATCH, ceil(longest * WARM_UP_CALLS / seconds));
    const int64_t calls = setup->calls > 0 ? setup->calls : (int64_t)fmax(1, fitting);
    for (int64_t i = 0; i < batches && status == SPF_OK; i++) {
        status = m->time(call, state, calls, &seconds);
        samples[i] = seconds / (double)calls;
    }
    return status == SPF_OK ? median_of(samples, batches) : timing_from_error(status);
}

timing check_product(const problem *p, bench_call call, void *state)
{
    spf_status status = fill_vector(p->setup, p->data.y, (double)NAN);
    if (status == SPF_OK)
        status = call(state);
    if (status != SPF_OK)
        return timing_from_error(status);
    return check_elements(p->setup, ELEMENT_COMPARE, &p->data, p->data.y.size, "the product",
                          "rows");
}

timing measure_product(const problem *p, bench_call call, void *state)
{
    const timing checked = check_product(p, call, state);
    if (checked.outcome != TIMING_MEASURED)
        return checked;
    return time_batches(p->setup, call, state, (double)INFINITY);
}

typedef struct {
    const problem *p;
    spf_transpose op;
    const spf_matrix *a;
} spmv_call;

static spf_status spmv(void *state)
{
    const spmv_call *call = state;
    return spf_spmv(call->op, 1, call->a, call->p->data.x, 0, call->p->data.y);
}

timing check_spmv(const problem *p, spf_transpose op, const spf_matrix *a)
{
    return check_product(p, spmv, &(spmv_call){p, op, a});
}

timing measure_spmv(const problem *p, spf_transpose op, const spf_matrix *a)
{
    return measure_product(p, spmv, &(spmv_call){p, op, a});
}

timing measure_launch(const bench_setup *setup, bench_call call, void *state)
{
    /* The first call may prepare something. */
    const spf_status status = call(state);
    if (status != SPF_OK)
        return timing_from_error(status);
    return time_batches(setup, call, state, gpu_launch_batch_seconds);
}

static double hopeless_seconds(const timing *rival, double telling_seconds)
{
    if (rival == NULL || rival->outcome != TIMING_MEASURED)
        return (double)INFINITY;
    return fmax(hopeless_factor * rival->seconds, telling_seconds);
}

timing measure_long_launch(const bench_setup *setup, bench_call call, void *state,
                           const timing *rival)
{
    const machine *m = machine_of(setup->ctx);
    double samples[RUNS_OF_A_WAIT] = {0};
    spf_status status = setup->calls > 0 ? SPF_OK : m->time(call, state, 1, &samples[0]);
    if (status != SPF_OK)
        return timing_from_error(status);
    if (samples[0] > fmin(long_wait_seconds, hopeless_seconds(rival, telling_launch_seconds)))
        return median_of(samples, 1);
    if (samples[0] < slow_call_seconds)
        return time_batches(setup, call, state, gpu_long_batch_seconds);
    for (int i = 1; i < RUNS_OF_A_WAIT && status == SPF_OK; i++)
        status = m->time(call, state, 1, &samples[i]);
    return status == SPF_OK ? median_of(samples, RUNS_OF_A_WAIT) : timing_from_error(status);
}

static spf_status time_wait(spf_context *ctx, bench_call call, bench_call reset, void *state,
                            double *seconds)
{
    if (reset != NULL)
        BENCH_TRY(reset(state));
    BENCH_TRY(spf_context_synchronize(ctx));
    const double start = wall_seconds();
    BENCH_TRY(call(state));
    BENCH_TRY(spf_context_synchronize(ctx));
    *seconds = wall_seconds() - start;
    return SPF_OK;
}

static timing time_waits(const bench_setup *setup, bench_call call, bench_call reset, void *state,
                         double long_enough)
{
    double samples[RUNS_OF_A_WAIT];
    for (int i = 0; i < RUNS_OF_A_WAIT; i++) {
        const spf_status status = time_wait(setup->ctx, call, reset, state, &samples[i]);
        if (status != SPF_OK)
            return timing_from_error(status);
        if (samples[0] > long_enough)
            return median_of(samples, 1);
    }
    return median_of(samples, RUNS_OF_A_WAIT);
}

timing measure_wait(const bench_setup *setup, bench_call call, bench_call reset, void *state)
{
    return time_waits(setup, call, reset, state, (double)INFINITY);
}

timing measure_long_wait(const bench_setup *setup, bench_call call, bench_call reset, void *state)
{
    return time_waits(setup, call, reset, state, long_wait_seconds);
}

timing measure_rival_wait(const bench_setup *setup, bench_call call, bench_call reset, void *state,
                          const timing *rival)
{
    return time_waits(setup, call, reset, state,
                      fmin(long_wait_seconds, hopeless_seconds(rival, telling_wait_seconds)));
}

timing measure_one_wait(const bench_setup *setup, bench_call call, void *state)
{
    return time_waits(setup, call, NULL, state, -1);
}

typedef struct {
    spf_context *ctx;
    spf_array array;
} read_call;

static spf_status read_once(void *state)
{
    const read_call *call = state;
    return machine_of(call->ctx)->read(call->ctx, call->array);
}

spf_status measure_read_bandwidth(const bench_setup *setup, double *bandwidth)
{
    enum { PASSES = 8 };
    const machine *m = machine_of(setup->ctx);
    const int64_t bytes = m->uncached_bytes(setup->ctx);
    read_call call = {setup->ctx, SPF_ARRAY_INIT};
    spf_status status =
        spf_array_alloc(setup->ctx, SPF_I64, bytes / (int64_t)sizeof(int64_t), &call.array);
    *bandwidth = (double)NAN;
    /* Small matrices can still be measured where this array does not fit. */
    if (status == SPF_ERROR_OUT_OF_MEMORY)
        return SPF_OK;
    for (int pass = 0; pass < PASSES && status == SPF_OK; pass++) {
        double seconds = 0;
        status = m->time(read_once, &call, 1, &seconds);
        *bandwidth = fmax(*bandwidth, (double)bytes / seconds);
    }
    spf_array_free(setup->ctx, &call.array);
    return status;
}
