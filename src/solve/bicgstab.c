/* BiCGStab (van der Vorst, 1992), preconditioned on the right so that its residual is that of A x =
 * b. After a breakdown it restarts with a new shadow residual. */
#include "solve/bicgstab_kernels.h"
#include "solve/solver.h"

static spf_status allocate(spf_solver *s)
{
    SPFI_TRY(spfi_solver_vector(s, &s->k.p));
    SPFI_TRY(spfi_solver_vector(s, &s->k.t));
    SPFI_TRY(spfi_solver_vector(s, &s->k.shadow));
    return s->preconditioner != NULL ? spfi_solver_vector(s, &s->k.z) : SPF_OK;
}

static spf_status begin(spf_solver *s)
{
    if (s->k.shadow_seed != 0)
        return spfi_solver_reduce(s, run_bicgstab_shadow, &s->k, spfi_solver_parts(s));
    return spfi_copy_bytes(s->ctx, s->k.shadow, s->k.r,
                           s->a->rows * (int64_t)spf_type_size(s->a->type));
}

static spf_status step(spf_solver *s, int64_t iteration)
{
    const spfi_krylov *k = &s->k;
    const int parts = spfi_solver_parts(s);
    (void)iteration;
    SPFI_TRY(run_bicgstab_direction(s->ctx, s->a->type, s->a->rows, k));
    SPFI_TRY(spfi_solver_multiply(s, k->p, k->q));
    SPFI_TRY(spfi_solver_reduce(s, run_bicgstab_alpha, k, parts));
    SPFI_TRY(run_bicgstab_half(s->ctx, s->a->type, s->a->rows, k));
    SPFI_TRY(spfi_solver_multiply(s, k->r, k->t));
    SPFI_TRY(spfi_solver_reduce(s, run_bicgstab_omega, k, 2 * parts));
    return spfi_solver_reduce(s, run_bicgstab_complete, k, 2 * parts);
}

const spfi_method spfi_bicgstab = {allocate, begin, step, .products = 2, .has_shadow = true};
