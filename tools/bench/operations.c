/* The transposed product, and what a solver does to a matrix between products. */
#include "../progress.h"
#include "peers.h"
#include "suites.h"

/* Drops a tenth of a generated matrix's entries. */
static const double compress_tolerance = 0.1;

typedef struct {
    const problem *p;
    spf_matrix *a;
    operation_kind operation;
    spf_array diagonal, norm;
    spf_matrix *made;
} operation_call;

static spf_status operate(void *state)
{
    operation_call *c = state;
    switch (c->operation) {
    case OPERATION_SCALE:
        return spf_matrix_scale(c->a, SPF_PART_ALL, -1);
    case OPERATION_SET_VALUES:
        return spf_matrix_set_values(c->a, c->p->data.csr.values);
    case OPERATION_DIAGONAL:
        return spf_matrix_diagonal(c->a, c->diagonal);
    case OPERATION_NORM_ONE:
        return spf_matrix_norm(c->a, SPF_NORM_ONE, c->norm.data);
    case OPERATION_NORM_INF:
        return spf_matrix_norm(c->a, SPF_NORM_INF, c->norm.data);
    case OPERATION_NORM_FROBENIUS:
        return spf_matrix_norm(c->a, SPF_NORM_FROBENIUS, c->norm.data);
    case OPERATION_EXTRACT:
        return spf_matrix_extract(c->a, SPF_PART_LOWER, &c->made);
    case OPERATION_COMPRESS:
        return spf_matrix_compress(c->a, compress_tolerance, &c->made);
    default:
        return spf_matrix_transpose(c->a, &c->made);
    }
}

static spf_status discard(void *state)
{
    operation_call *c = state;
    spf_matrix_destroy(c->made);
    c->made = NULL;
    return SPF_OK;
}

static timing unless_wrong(timing measured, timing check)
{
    return check.outcome == TIMING_MEASURED ? measured : check;
}

/* New values come right after scaling, and so restore the matrix. Both come before the 1-norm,
 * whose transposed copy they would have to refresh too. */
static timing measure_operation(operation_call *c, const problem *transposed)
{
    const bench_setup *setup = c->p->setup;
    const timing t = c->operation < OPERATION_EXTRACT ? measure_launch(setup, operate, c)
                                                      : measure_wait(setup, operate, discard, c);
    if (t.outcome == TIMING_MEASURED && c->operation == OPERATION_SET_VALUES)
        return unless_wrong(t, check_spmv(c->p, SPF_NO_TRANSPOSE, c->a));
    if (t.outcome == TIMING_MEASURED && c->operation == OPERATION_TRANSPOSE)
        return unless_wrong(t, check_spmv(transposed, SPF_NO_TRANSPOSE, c->made));
    return t;
}

static spf_status prepare(operation_call *c, spf_format format)
{
    const element_data *d = &c->p->data;
    spf_context *ctx = c->p->setup->ctx;
    BENCH_TRY(spf_convert(c->p->a, format, NULL, &c->a));
    BENCH_TRY(spf_array_alloc(ctx, SPF_F64, 1, &c->norm));
    return spf_array_alloc(ctx, d->x.type, d->x.size < d->y.size ? d->x.size : d->y.size,
                           &c->diagonal);
}

static void measure_format(const problem *p, const problem *transposed, spf_format format,
                           timing timings[OPERATIONS])
{
    operation_call c = {.p = p};
    const spf_status status = prepare(&c, format);
    timings[OPERATION_PRODUCT] =
        status == SPF_OK ? measure_spmv(p, SPF_NO_TRANSPOSE, c.a) : timing_from_error(status);
    for (int i = OPERATION_PRODUCT + 1; i < OPERATIONS && status == SPF_OK; i++) {
        c.operation = (operation_kind)i;
        timings[i] = measure_operation(&c, transposed);
        discard(&c);
    }
    spf_array_free(p->setup->ctx, &c.diagonal);
    spf_array_free(p->setup->ctx, &c.norm);
    spf_matrix_destroy(c.a);
}

static void measure_all(const problem *p, const problem *transposed, bench_result *r)
{
    const bench_setup *setup = p->setup;
#if SPFI_HAVE_CUSPARSE
    if (setup->has_peer[PEER_CUSPARSE_CSR])
        cusparse_measure_transposes(p, transposed, &r->operations);
#endif
    /* The product that is checked prepares the copy, whose format does not depend on A's. */
    r->operations.transposed_product = measure_spmv(transposed, SPF_TRANSPOSE, p->a);
    (void)spf_matrix_drop_transpose(p->a);
    for (int i = 0; i < FORMATS; i++) {
        const spf_format format = format_order[i];
        const bool repeats =
            format == SPF_FORMAT_AUTO && setup->formats == SPF_FORMAT_BIT(FORMATS) - 1;
        if (!setup_has_format(setup, format) || repeats)
            continue;
        progress_announce("%s: operations in %s", r->name, spf_format_name(format));
        measure_format(p, transposed, format, r->operations.formats[format]);
    }
}

void suite_operations(const problem *p, bench_result *r)
{
    spf_matrix *transpose = NULL;
    problem transposed = {.setup = p->setup};
    progress_announce("%s: transposing", r->name);
    spf_status status = spf_matrix_transpose(p->a, &transpose);
    if (status == SPF_OK)
        status = problem_open(p->setup, transpose, &transposed);
    if (status == SPF_OK)
        measure_all(p, &transposed, r);
    else
        r->operations.transposed_product = timing_from_error(status);
    problem_close(&transposed);
    spf_matrix_destroy(transpose);
}
