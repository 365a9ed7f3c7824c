/* GMRES between two restarts (Saad and Schultz, 1986), preconditioned on the right so that its
 * residual is that of A x = b. The basis comes from classical Gram-Schmidt done twice, which is as
 * orthogonal as the modified form and needs three reductions in an iteration, not one for each
 * column.
 *
 * Flexible GMRES (Saad, 1993) also keeps each preconditioned vector, and forms x from those, so the
 * preconditioner may differ from one iteration to the next. */
#include "operator/collective.h"
#include "solve/gmres_kernels.h"
#include "solve/solver.h"

/* Columns start on a GPU's cache lines, an odd number apart so that they spread over a CPU's. */
enum { COLUMN_ALIGNMENT = 32 };

spf_status spfi_alloc_basis(const spf_solver *s, spfi_pool *pool, int64_t count,
                            spfi_arnoldi *arnoldi)
{
    arnoldi->stride = (spfi_ceil_div(s->a->rows, COLUMN_ALIGNMENT) | 1) * COLUMN_ALIGNMENT;
    return spfi_alloc_zeroed(pool, count * arnoldi->stride, spf_type_size(s->a->type),
                             &arnoldi->basis);
}

void *spfi_basis_vector(const spf_solver *s, const spfi_arnoldi *arnoldi, int64_t column)
{
    return (char *)arnoldi->basis + column * arnoldi->stride * (int64_t)spf_type_size(s->a->type);
}

static spf_status allocate_arnoldi(spf_solver *s)
{
    spfi_arnoldi *arnoldi = &s->k.arnoldi;
    const int64_t m = s->basis_size = s->options.restart;
    const size_t wide_size = spfi_work_element(s->a->type);
    void **const columns[] = {&arnoldi->projections[0], &arnoldi->projections[1], &arnoldi->cosines,
                              &arnoldi->rhs};
    char *dense = NULL;
    SPFI_TRY(spfi_alloc_basis(s, &s->memory, m, arnoldi));
    SPFI_TRY(spfi_alloc_zeroed(&s->memory, (int64_t)SPFI_COUNT(columns) * m + m * (m + 1) / 2,
                               wide_size, &dense));
    for (size_t i = 0; i < SPFI_COUNT(columns); i++, dense += m * (int64_t)wide_size)
        *columns[i] = dense;
    arnoldi->triangle = dense;
    return spfi_alloc_zeroed(&s->memory, m, sizeof *arnoldi->sines, &arnoldi->sines);
}

static spf_status allocate(spf_solver *s)
{
    SPFI_TRY(allocate_arnoldi(s));
    return s->preconditioner != NULL ? spfi_solver_vector(s, &s->k.z) : SPF_OK;
}

static spf_status project(const spf_solver *s, spfi_krylov k, int round)
{
    spfi_arnoldi *arnoldi = &k.arnoldi;
    const int parts = spfi_solver_parts(s);
    arnoldi->output = arnoldi->projections[round];
    for (arnoldi->first = 0; arnoldi->first <= arnoldi->column;
         arnoldi->first += SPFI_MAX_SUMS / parts)
        SPFI_TRY(run_gmres_project(s->ctx, s->a->type, s->a->rows, &k));
    return spfi_sum_resident(s->a, arnoldi->output, (arnoldi->column + 1) * parts, s->host_sums);
}

spf_status spfi_orthogonalize(const spf_solver *s, const spfi_arnoldi *arnoldi, void *v)
{
    const spfi_krylov k = {.r = v, .arnoldi = *arnoldi};
    SPFI_TRY(project(s, k, 0));
    return run_gmres_subtract(s->ctx, s->a->type, s->a->rows, &k);
}

/* Follows the product of the newest vector, which is in r. */
static spf_status complete(const spf_solver *s, const spfi_krylov *k)
{
    SPFI_TRY(spfi_orthogonalize(s, &k->arnoldi, k->r));
    SPFI_TRY(project(s, *k, 1));
    return spfi_solver_reduce(s, run_gmres_complete, k, SPFI_NORM_SUMS);
}

/* k.x = the combination of k's basis that has the least residual. */
static spf_status combine(const spf_solver *s, spfi_krylov k, int64_t iterations)
{
    k.arnoldi.column = iterations - 1;
    SPFI_TRY(run_gmres_substitute(s->ctx, s->a->type, 1, &k));
    return run_gmres_combine(s->ctx, s->a->type, s->a->rows, &k);
}

static spf_status step(spf_solver *s, int64_t iteration)
{
    spfi_krylov k = s->k;
    k.arnoldi.column = iteration;
    SPFI_TRY(run_gmres_extend(s->ctx, s->a->type, s->a->rows, &k));
    SPFI_TRY(spfi_solver_multiply(s, spfi_basis_vector(s, &k.arnoldi, iteration), k.r));
    return complete(s, &k);
}

static spf_status end(spf_solver *s, int64_t iterations)
{
    spfi_krylov k = s->k;
    if (s->preconditioner != NULL)
        k.x = k.q;
    SPFI_TRY(combine(s, k, iterations));
    return s->preconditioner != NULL ? spfi_operator_apply(s->preconditioner, k.q, s->k.x) : SPF_OK;
}

const spfi_method spfi_gmres = {allocate, NULL, step, end, .products = 1, .restarts = true};

static spf_status flexible_allocate(spf_solver *s)
{
    spfi_arnoldi second = {0};
    SPFI_TRY(allocate_arnoldi(s));
    SPFI_TRY(spfi_alloc_basis(s, &s->memory, s->basis_size, &second));
    s->k.arnoldi.preconditioned = second.basis;
    return SPF_OK;
}

static spfi_krylov with_preconditioned_basis(spfi_krylov k)
{
    k.arnoldi.basis = k.arnoldi.preconditioned;
    return k;
}

static spf_status flexible_step(spf_solver *s, int64_t iteration)
{
    const spfi_arnoldi second = with_preconditioned_basis(s->k).arnoldi;
    void *z = spfi_basis_vector(s, &second, iteration);
    spfi_krylov k = s->k;
    k.arnoldi.column = iteration;
    SPFI_TRY(run_gmres_extend(s->ctx, s->a->type, s->a->rows, &k));
    SPFI_TRY(spfi_solver_precondition(s, spfi_basis_vector(s, &k.arnoldi, iteration), z));
    SPFI_TRY(spfi_solver_apply(s, z, k.r));
    return complete(s, &k);
}

static spf_status flexible_end(spf_solver *s, int64_t iterations)
{
    return combine(s, with_preconditioned_basis(s->k), iterations);
}

const spfi_method spfi_fgmres = {flexible_allocate, NULL,          flexible_step,
                                 flexible_end,      .products = 1, .restarts = true};
