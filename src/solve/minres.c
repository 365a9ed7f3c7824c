/* MINRES (Paige and Saunders, 1975), for a Hermitian A and a definite preconditioner M of either
 * sign. The Lanczos process reduces A to a real tridiagonal matrix, whose QR factorization is
 * updated by one reflection in each iteration.
 *
 * The method minimizes r'Mr, but the tolerance is on the 2-norm. So r is updated too, from the next
 * Lanczos vector: r = sine^2 r - cosine phi_bar v. */
#include "solve/minres_kernels.h"
#include "solve/solver.h"

static spf_status allocate(spf_solver *s)
{
    spfi_krylov *k = &s->k;
    SPFI_TRY(spfi_solver_vector(s, &k->v));
    SPFI_TRY(spfi_solver_vector(s, &k->old_v));
    SPFI_TRY(spfi_solver_vector(s, &k->w));
    SPFI_TRY(spfi_solver_vector(s, &k->old_w));
    k->z = k->v;
    return s->preconditioner != NULL ? spfi_solver_vector(s, &k->z) : SPF_OK;
}

/* z = M v, and the length of v. */
static spf_status measure(const spf_solver *s, const spfi_krylov *k)
{
    if (s->preconditioner != NULL && !s->preconditioner->is_diagonal)
        SPFI_TRY(spfi_solver_precondition(s, k->v, k->z));
    return spfi_solver_reduce(s, run_minres_beta, k, 1);
}

static spf_status begin(spf_solver *s)
{
    spfi_krylov k = s->k;
    k.starting = true;
    SPFI_TRY(run_minres_start(s->ctx, s->a->type, s->a->rows, &k));
    return measure(s, &k);
}

static spf_status step(spf_solver *s, int64_t iteration)
{
    const spfi_krylov *k = &s->k;
    (void)iteration;
    SPFI_TRY(spfi_solver_apply(s, k->z, k->q));
    SPFI_TRY(spfi_solver_reduce(s, run_minres_alpha, k, MINRES_SUMS));
    SPFI_TRY(run_minres_lanczos(s->ctx, s->a->type, s->a->rows, k));
    SPFI_TRY(measure(s, k));
    return spfi_solver_reduce(s, run_minres_move, k, 1);
}

const spfi_method spfi_minres = {allocate, begin, step, .products = 1};
