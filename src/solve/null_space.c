/* A solver's null space. With P the orthogonal projection that removes it, the methods solve
 * P A x = P b for an x = P x. */
#include "operator/collective.h"
#include "solve/auto/auto.h"
#include "solve/column.h"
#include "solve/run_ahead.h"
#include "vector/noise_kernels.h"

#include <sparsefmt/vector.h>

spf_status spfi_remove_null_space(const spf_solver *s, void *v)
{
    return s->null_space.dimension > 0 ? spfi_orthogonalize(s, &s->null_space.vectors, v) : SPF_OK;
}

/* Gives the norm that v had. A v of 0, or one that is not finite, stays as it is. */
static spf_status normalize(const spf_solver *s, void *v, double *norm)
{
    const spf_array vector = {v, s->a->rows, s->a->type};
    SPFI_TRY(spfi_norm_over_processes(s->a, vector, norm));
    return *norm > 0 && isfinite(*norm) ? spf_vector_scale(s->ctx, 1 / *norm, vector) : SPF_OK;
}

/* |A v|. */
static spf_status gain(const spf_solver *s, void *v, double *norm)
{
    SPFI_TRY(spfi_operator_apply(s->a, v, s->k.q));
    return spfi_norm_over_processes(s->a, (spf_array){s->k.q, s->a->rows, s->a->type}, norm);
}

static spf_status typical_gain(const spf_solver *s, double *norm)
{
    SPFI_TRY(
        run_fill_with_noise(s->ctx, s->a->type, s->a->rows, &(fill_with_noise_args){1, s->k.r}));
    SPFI_TRY(normalize(s, s->k.r, norm));
    return gain(s, s->k.r, norm);
}

/* A wrong vector would hide a part of the residual. The bound is loose, since A and the vectors may
 * have been rounded to fewer digits than their type holds. */
static spf_status check_null_vector(const spf_solver *s, void *v, int64_t column, double typical)
{
    double norm = 0;
    SPFI_TRY(normalize(s, v, &norm));
    if (norm == 0 || !isfinite(norm))
        return SPFI_INVALID("column %" PRId64 " of the null space has the norm %g", column, norm);
    SPFI_TRY(gain(s, v, &norm));
    if (!(norm <= cbrt(spfi_value_type_of(s->a->type)->epsilon) * typical))
        return SPFI_INVALID("column %" PRId64 " is not in the null space of A: |A v| / |v| is "
                            "%.3g, and %.3g for a random vector",
                            column, norm, typical);
    return SPF_OK;
}

/* Makes the unit vector v, which follows the basis, its next column. */
static spf_status append(const spf_solver *s, spfi_null_space *space, void *v)
{
    double norm = 1;
    if (space->dimension > 0) {
        SPFI_TRY(spfi_orthogonalize(s, &space->vectors, v));
        SPFI_TRY(spfi_orthogonalize(s, &space->vectors, v));
        SPFI_TRY(normalize(s, v, &norm));
    }
    if (norm <= sqrt(spfi_value_type_of(s->a->type)->epsilon))
        return SPFI_INVALID("column %" PRId64 " of the null space depends linearly on those "
                            "before it",
                            space->dimension);
    space->vectors.column = space->dimension++;
    return SPF_OK;
}

/* All that one process can do alone. */
static spf_status prepare(spf_solver *s, spf_dense vectors, spfi_null_space *space)
{
    const int64_t count = vectors.cols;
    const size_t wide_size = spfi_work_element(s->a->type);
    if (s->method->least_squares)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "LSQR takes no null space: it solves singular and "
                                                "inconsistent systems as they are");
    SPFI_TRY(spfi_check_dense(s->ctx, "vectors", vectors, s->a->type, s->a->rows, count));
    if (count > (s->a->sum == NULL ? s->a->rows : INT32_MAX))
        return SPFI_INVALID("%" PRId64 " vectors of %" PRId64 " elements depend linearly on each "
                            "other",
                            count, s->a->rows);
    if (count > spfi_max(s->null_space.dimension, spfi_max(SPFI_MAX_SUMS, s->basis_size)))
        SPFI_TRY(spfi_host_resize(count, wide_size, &s->host_sums));
    SPFI_TRY(spfi_alloc_basis(s, &space->memory, count, &space->vectors));
    return spfi_alloc_zeroed(&space->memory, count, wide_size, &space->vectors.projections[0]);
}

static spf_status build(spf_solver *s, spf_dense vectors, spfi_null_space *space)
{
    const spfi_setting dimension = {"the null space's dimension", (double)vectors.cols};
    double typical = 0;
    SPFI_TRY(spfi_agree(s->a, prepare(s, vectors, space)));
    SPFI_TRY(spfi_agree_on(s->a, &dimension, 1));
    SPFI_TRY(typical_gain(s, &typical));
    for (int64_t j = 0; j < vectors.cols; j++) {
        void *v = spfi_basis_vector(s, &space->vectors, j);
        SPFI_TRY(spfi_load_column(s->ctx, spfi_dense_columns(spfi_dense_of(vectors), j, 1), v));
        SPFI_TRY(check_null_vector(s, v, j, typical));
        SPFI_TRY(append(s, space, v));
    }
    return SPF_OK;
}

/* Leaves in *space the one that the solver does not keep. */
static spf_status replace(spf_solver *s, spf_dense vectors, spfi_null_space *space)
{
    const spfi_null_space old = s->null_space;
    SPFI_TRY(build(s, vectors, space));
    s->null_space = *space;
    const spf_status status = s->automatic != NULL
                                  ? spfi_auto_renew(s)
                                  : SPFI_DISPATCH(s->ctx, spfi_run_ahead_recapture(s), SPF_OK);
    *(status == SPF_OK ? space : &s->null_space) = old;
    return status;
}

spf_status spf_solver_set_null_space(spf_solver *solver, spf_dense vectors)
{
    spfi_call call;
    SPFI_REQUIRE(solver);
    spfi_null_space space = {.memory.ctx = solver->ctx};
    spf_status status = spfi_enter(solver->ctx, SPFI_SYNCHRONOUS, &call);
    if (status != SPF_OK)
        return spfi_agree(solver->a, status);
    status = spfi_leave(&call, replace(solver, vectors, &space));
    spfi_pool_release(&space.memory);
    return status;
}
