/* MKL's SpGEMM, with the sorting of the result's rows that it leaves to a second call. */
#include "mkl_calls.h"

typedef struct {
    const spgemm_problem *p;
    void *a, *b, *c;
} product;

static spf_status multiply_galerkin(product *m)
{
    void *inner = NULL;
    spf_status status = mkl_check(mkl.spgemm(OPERATION_NON_TRANSPOSE, m->a, m->b, &inner));
    if (status == SPF_OK)
        status = mkl_check(mkl.spgemm(OPERATION_WITH_TRANSPOSE, m->b, inner, &m->c));
    mkl_release(&inner);
    return status;
}

static spf_status multiply(void *state)
{
    product *m = state;
    BENCH_TRY(m->p->kind == SPGEMM_GALERKIN
                  ? multiply_galerkin(m)
                  : mkl_check(mkl.spgemm(OPERATION_NON_TRANSPOSE, m->a, m->b, &m->c)));
    return mkl_check(mkl.sort(m->c));
}

static spf_status discard(void *state)
{
    product *m = state;
    mkl_release(&m->c);
    return SPF_OK;
}

static spf_status view_result(const product *m, spf_csr_view *c)
{
    const spf_type type = spf_matrix_type(m->p->a);
    mkl_export_function *export_csr = mkl.export_csr[type];
    int base = 0, rows = 0, cols = 0;
    int *starts = NULL, *ends = NULL, *columns = NULL;
    void *values = NULL;
    BENCH_TRY(mkl_check(export_csr(m->c, &base, &rows, &cols, &starts, &ends, &columns, &values)));
    if (starts == NULL || ends != starts + 1 || base != INDEX_BASE_ZERO)
        return peer_refusal("MKL's result is not CSR in three arrays");
    c->offsets = spf_array_i32(starts, (int64_t)rows + 1);
    c->columns = spf_array_i32(columns, starts[rows]);
    c->values = (spf_array){values, starts[rows], type};
    return SPF_OK;
}

static timing measure(product *m, spf_csr_view *c)
{
    const spgemm_problem *p = m->p;
    spf_status status = mkl_describe(&p->a_csr, spf_matrix_cols(p->a), &m->a);
    if (status == SPF_OK)
        status = mkl_describe(&p->b_csr, spf_matrix_cols(p->b), &m->b);
    if (status != SPF_OK)
        return timing_from_error(status);
    const timing t = measure_long_wait(p->setup, multiply, discard, m);
    if (t.outcome != TIMING_MEASURED)
        return t;
    status = view_result(m, c);
    return status == SPF_OK ? if_passed(check_spgemm(p, c), t) : timing_from_error(status);
}

void mkl_measure_spgemm(const spgemm_problem *p, spgemm_result *result)
{
    product m = {.p = p};
    spf_csr_view c = SPF_CSR_VIEW_INIT;
    const timing t = measure(&m, &c);
    peer_add_spgemm(result, "sorted", t, c.columns.size, 0);
    mkl_release(&m.c);
    mkl_release(&m.b);
    mkl_release(&m.a);
}
