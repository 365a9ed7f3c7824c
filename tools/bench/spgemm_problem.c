#include "spgemm_problem.h"

#include "prolongator.h"

#include <inttypes.h>

static void free_bounded(spf_context *ctx, bounded_vector *v)
{
    spf_array_free(ctx, &v->values);
    spf_array_free(ctx, &v->magnitudes);
    spf_array_free(ctx, &v->tolerances);
}

static spf_status apply_factor(const bench_setup *setup, const spf_matrix *factor, element_data *d)
{
    const int64_t rows = spf_matrix_rows(factor);
    BENCH_TRY(spf_matrix_csr_view(factor, &d->csr));
    BENCH_TRY(spf_array_alloc(setup->ctx, type_in_double(d->csr.values.type), rows, &d->to.values));
    BENCH_TRY(spf_array_alloc(setup->ctx, SPF_F64, rows, &d->to.magnitudes));
    BENCH_TRY(spf_array_alloc(setup->ctx, SPF_F64, rows, &d->to.tolerances));
    return run_elements(setup, ELEMENT_APPLY_FACTOR, d, rows);
}

/* expected = factor expected. */
static spf_status extend_reference(spgemm_problem *p, const spf_matrix *factor)
{
    element_data data = {.csr = SPF_CSR_VIEW_INIT, .from = p->expected};
    const spf_status status = apply_factor(p->setup, factor, &data);
    free_bounded(p->setup->ctx, &p->expected);
    p->expected = data.to;
    return status;
}

static spf_status make_b(const problem *spmv, spgemm_problem *p)
{
    const bool square = spf_matrix_rows(p->a) == spf_matrix_cols(p->a);
    if (p->kind == SPGEMM_SQUARE)
        return square ? SPF_OK : spf_matrix_transpose(p->a, &p->made_b);
    if (!square)
        return spf_set_error(SPF_ERROR_UNSUPPORTED, "not square");
    BENCH_TRY(make_prolongator(spmv, &p->made_b));
    return spf_matrix_transpose(p->made_b, &p->transposed);
}

spf_status spgemm_problem_open(const problem *spmv, spgemm_kind kind, spgemm_problem *p)
{
    *p = (spgemm_problem){.setup = spmv->setup,
                          .kind = kind,
                          .a = spmv->a,
                          .a_csr = spmv->data.csr,
                          .b_csr = SPF_CSR_VIEW_INIT};
    BENCH_TRY(make_b(spmv, p));
    p->b = p->made_b != NULL ? p->made_b : p->a;
    BENCH_TRY(spf_matrix_csr_view(p->b, &p->b_csr));
    BENCH_TRY(extend_reference(p, p->b));
    BENCH_TRY(extend_reference(p, p->a));
    return kind == SPGEMM_GALERKIN ? extend_reference(p, p->transposed) : SPF_OK;
}

void spgemm_problem_close(spgemm_problem *p)
{
    free_bounded(p->setup->ctx, &p->expected);
    spf_matrix_destroy(p->transposed);
    spf_matrix_destroy(p->made_b);
}

spf_status spgemm_multiply(spgemm_kind kind, const spf_matrix *a, const spf_matrix *b,
                           unsigned flags, spf_matrix **c)
{
    return kind == SPGEMM_GALERKIN ? spf_galerkin(a, b, flags, c) : spf_spgemm(a, b, flags, c);
}

timing check_spgemm(const spgemm_problem *p, const spf_csr_view *c)
{
    const element_data data = {.result = *c, .to = p->expected};
    const int64_t rows = p->expected.values.size;
    if (c->offsets.size != rows + 1)
        return timing_note(TIMING_FAILED, "C has %" PRId64 " rows, not %" PRId64,
                           c->offsets.size - 1, rows);
    return check_elements(p->setup, ELEMENT_COMPARE_SPGEMM, &data, rows, "C", "rows");
}
