/* MKL's inspector-executor SpMM. */
#include "mkl_calls.h"

typedef struct {
    const spmm_problem *p;
    int layout;
    void *a;
} product;

static spf_status multiply(void *state)
{
    const product *m = state;
    const spf_dense *x = &m->p->x;
    const spf_dense *y = &m->p->y;
    const spf_type tag = x->values.type;
#define MULTIPLY(type, scalar)                                                                     \
    mkl.spmm_##type(OPERATION_NON_TRANSPOSE, MKL_SCALAR(scalar, tag, 1), m->a, mkl_general,        \
                    m->layout, x->values.data, (int)x->cols, (int)x->leading,                      \
                    MKL_SCALAR(scalar, tag, 0), y->values.data, (int)y->leading)
    return mkl_check(MKL_FOR_TYPE(tag, MULTIPLY));
}

static spf_status prepare(product *m, bool optimize)
{
    const spf_dense *x = &m->p->x;
    BENCH_TRY(mkl_describe(&m->p->spmv->data.csr, x->rows, &m->a));
    if (!optimize)
        return SPF_OK;
    BENCH_TRY(mkl_check(mkl.spmm_hint(m->a, OPERATION_NON_TRANSPOSE, mkl_general, m->layout,
                                      (int)x->cols, EXPECTED_CALLS)));
    return mkl_check(mkl.optimize(m->a));
}

void mkl_measure_spmm(const spmm_problem *p, peer_result *result)
{
    for (int optimize = 0; optimize < 2; optimize++) {
        product m = {p, p->x.order == SPF_ROW_MAJOR ? LAYOUT_ROW_MAJOR : LAYOUT_COLUMN_MAJOR, NULL};
        const spf_status status = prepare(&m, optimize);
        peer_add(result, optimize ? "optimized" : "plain",
                 status == SPF_OK ? measure_spmm(p, multiply, &m, peer_fastest(result))
                                  : timing_from_error(status));
        mkl_release(&m.a);
    }
}
