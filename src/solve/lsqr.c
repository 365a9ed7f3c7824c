/* LSQR (Paige and Saunders, 1982), which minimizes |b - A x| through the Golub-Kahan
 * bidiagonalization. A preconditioner M acts on the right: the method works on A M, and x is M
 * times its solution.
 *
 * The bidiagonalization starts by computing |A'r| / |r| from the true residual. So only the start
 * of a restart declares a least-squares solution, and the recurrence merely claims one. */
#include "operator/transposed.h"
#include "solve/lsqr_kernels.h"
#include "solve/solver.h"

#include <sparsefmt/compose.h>

static spf_status allocate(spf_solver *s)
{
    if (s->preconditioner != NULL)
        SPFI_TRY(spf_operator_product(s->a, s->preconditioner, &s->product));
    else
        s->product = spfi_operator_retain(s->a);
    SPFI_TRY(spfi_adjoint_operator(s->product, &s->adjoint));
    SPFI_TRY(spfi_solver_vector(s, &s->k.v));
    return spfi_solver_vector(s, &s->k.w);
}

/* The half of a step that works on vectors of x's size. */
static spf_status advance_v(const spf_solver *s, const spfi_krylov *k)
{
    SPFI_TRY(run_lsqr_normalize(s->ctx, s->a->type, s->a->rows, k));
    SPFI_TRY(spfi_operator_apply(s->adjoint, k->r, k->q));
    SPFI_TRY(run_lsqr_alpha(s->ctx, s->a->type, s->a->cols, k));
    return run_lsqr_direction(s->ctx, s->a->type, s->a->cols, k);
}

static spf_status begin(spf_solver *s)
{
    spfi_krylov k = s->k;
    k.starting = true;
    return advance_v(s, &k);
}

static spf_status step(spf_solver *s, int64_t iteration)
{
    (void)iteration;
    SPFI_TRY(spfi_operator_apply(s->product, s->k.v, s->k.q));
    SPFI_TRY(run_lsqr_beta(s->ctx, s->a->type, s->a->rows, &s->k));
    return advance_v(s, &s->k);
}

static spf_status end(spf_solver *s, int64_t iterations)
{
    (void)iterations;
    if (s->preconditioner == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_operator_apply(s->preconditioner, s->k.x, s->k.q));
    return spfi_copy_bytes(s->ctx, s->k.x, s->k.q, s->a->cols * (int64_t)spf_type_size(s->a->type));
}

const spfi_method spfi_lsqr = {allocate, begin, step, end, .products = 2, .least_squares = true};
