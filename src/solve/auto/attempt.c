/* Setting up one of a plan's attempts: its preconditioner, its scaling and its solver. */
#include "precond/amg/amg.h"
#include "solve/auto/auto.h"
#include "solve/auto/refine_kernels.h"
#include "solve/auto/schur.h"

#include <sparsefmt/compose.h>
#include <sparsefmt/factor.h>

/* The operators that only the inner solver keeps. */
enum { PLAIN_A, SCALED_A, UNSCALING, SCALED_M, PARTS };

/* Of a matrix that spans processes, all but multigrid see only the local part. */
static spf_status make_preconditioner(const spfi_automatic *automatic, spf_operator **out)
{
    const spf_matrix *a = automatic->system.ordered;
    const spfi_remote *remote = spfi_remote_of(&automatic->system);
    const spfi_diagonal_statistics *diagonal = &automatic->statistics.diagonal;
    const double sign = diagonal->negative > diagonal->positive ? -1 : 1;
    switch (spfi_current_attempt(automatic)->preconditioner) {
    case SPFI_JACOBI:
        return spf_operator_jacobi(a, out);
    case SPFI_AMG:
        return remote != NULL ? spfi_distributed_amg(&remote->a, &automatic->system.multigrid, out)
                              : spf_operator_amg(a, &automatic->system.multigrid, out);
    case SPFI_IC0:
        return spf_operator_ic0(a, NULL, out);
    case SPFI_ILU0:
        return spf_operator_ilu0(a, NULL, out);
    case SPFI_SCHUR_JACOBI:
        return spfi_schur_jacobi(a, sign, out);
    case SPFI_SCHUR_AMG:
        return spfi_schur_amg(a, sign, out);
    case SPFI_PLAIN:
        break;
    }
    return SPF_OK;
}

/* Scaling the rows would spoil the symmetry that CG and MINRES need, and move the left null space.
 * An operator that spans processes cannot be composed. */
static bool scales_rows(const spf_solver *s)
{
    return spfi_is_badly_scaled(&s->automatic->statistics) && s->null_space.dimension == 0 &&
           s->name != SPF_METHOD_CG && s->name != SPF_METHOD_MINRES && s->a->sum == NULL;
}

/* W A, and M W^-1 to precondition it. */
static spf_status scale_rows(const spf_solver *s, spf_operator **parts)
{
    spfi_automatic *automatic = s->automatic;
    const spf_array w = spfi_auto_vector(s, s->k.q);
    SPFI_TRY(spfi_system_permute(&automatic->system, spfi_auto_vector(s, automatic->weights), w));
    SPFI_TRY(spf_operator_from_diagonal(s->ctx, w, &automatic->row_scaling));
    SPFI_TRY(spf_operator_product(automatic->row_scaling, parts[PLAIN_A], &parts[SCALED_A]));
    if (automatic->preconditioner == NULL)
        return SPF_OK;
    SPFI_TRY(run_auto_invert(s->ctx, w.type, w.size, &(auto_invert_args){w.data}));
    SPFI_TRY(spf_operator_from_diagonal(s->ctx, w, &parts[UNSCALING]));
    return spf_operator_product(automatic->preconditioner, parts[UNSCALING], &parts[SCALED_M]);
}

static spf_status pass_on_null_space(const spf_solver *s)
{
    const int64_t n = s->a->rows;
    const int64_t count = s->null_space.dimension;
    spf_array all = {NULL, n * count, s->a->type};
    SPFI_TRY(spfi_alloc(&s->ctx->temporaries, all.size, spf_type_size(all.type), &all.data));
    for (int64_t j = 0; j < count; j++)
        SPFI_TRY(spfi_system_permute(
            &s->automatic->system,
            spfi_auto_vector(s, spfi_basis_vector(s, &s->null_space.vectors, j)),
            spf_array_slice(all, j * n, n)));
    SPFI_TRY(spfi_meet(spfi_system_network(&s->automatic->system)));
    return spf_solver_set_null_space(s->automatic->inner,
                                     (spf_dense){all, n, count, n, SPF_COLUMN_MAJOR});
}

static spf_status make_inner(const spf_solver *s, spf_operator **parts)
{
    spfi_automatic *automatic = s->automatic;
    const spf_solver_options options = {.size = sizeof options, .restart = s->options.restart};
    const bool scales = scales_rows(s);
    if (automatic->preconditioner == NULL)
        SPFI_TRY(make_preconditioner(automatic, &automatic->preconditioner));
    if (s->a->sum != NULL)
        parts[PLAIN_A] = spfi_operator_retain(s->a);
    else
        SPFI_TRY(spf_operator_from_matrix(automatic->system.stored, &parts[PLAIN_A]));
    if (scales)
        SPFI_TRY(scale_rows(s, parts));
    SPFI_TRY(spfi_meet(spfi_system_network(&automatic->system)));
    SPFI_TRY(spf_solver_create(s->name, parts[scales ? SCALED_A : PLAIN_A],
                               scales ? parts[SCALED_M] : automatic->preconditioner, &options,
                               &automatic->inner));
    /* LSQR takes singular systems as they are. */
    return s->null_space.dimension > 0 && s->name != SPF_METHOD_LSQR ? pass_on_null_space(s)
                                                                     : SPF_OK;
}

static void drop_inner(spfi_automatic *automatic)
{
    spf_solver_destroy(automatic->inner);
    spf_operator_destroy(automatic->row_scaling);
    automatic->inner = NULL;
    automatic->row_scaling = NULL;
}

static spf_status set_up(spf_solver *s)
{
    spf_operator *parts[PARTS] = {NULL};
    s->name = spfi_current_attempt(s->automatic)->method;
    spfi_network *network = spfi_system_network(&s->automatic->system);
    spfi_begin_together(network);
    const spf_status status = spfi_end_together(network, make_inner(s, parts));
    for (int i = 0; i < PARTS; i++)
        spf_operator_destroy(parts[i]);
    if (status != SPF_OK)
        drop_inner(s->automatic);
    /* Some processes may have theirs, and would not join the others in making it again. */
    if (status != SPF_OK && network != NULL)
        spfi_auto_switch(s->automatic, s->automatic->attempt);
    return status;
}

void spfi_auto_switch(spfi_automatic *automatic, int attempt)
{
    drop_inner(automatic);
    spf_operator_destroy(automatic->preconditioner);
    automatic->preconditioner = NULL;
    automatic->is_reused = false;
    automatic->attempt = attempt;
}

void spfi_auto_give_up(spfi_automatic *automatic, const char *failure)
{
    automatic->failures[automatic->attempt] = failure;
    spfi_auto_switch(automatic, automatic->attempt + 1);
}

spf_status spfi_auto_prepare(spf_solver *s)
{
    spfi_automatic *automatic = s->automatic;
    const spf_solver *inner = automatic->inner;
    if (inner != NULL && inner->method->restarts && inner->basis_size < s->options.restart)
        drop_inner(automatic);
    while (automatic->inner == NULL) {
        const spfi_saved_error earlier = spfi_save_error();
        const spf_status status = set_up(s);
        if (!spfi_is_unsuited(status) || spfi_is_last_attempt(automatic))
            return status;
        spfi_restore_error(&earlier);
        spfi_auto_give_up(automatic, "could not be set up");
    }
    return SPF_OK;
}

spf_status spfi_auto_renew(spf_solver *s)
{
    drop_inner(s->automatic);
    return spfi_auto_prepare(s);
}
