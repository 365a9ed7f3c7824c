/* A failed pivot is met with Manteuffel's shift (1980), which is doubled until none fails. */
#include "precond/factor/elimination.h"

#include "backend/primitives.h"
#include "precond/factor/elimination_kernels.h"
#include "precond/factor/triangle.h"

/* Scaled to a unit diagonal, a definite matrix of any order is diagonally dominant by the last. */
static const double first_shift = 1e-3;
static const double last_shift = 0x1p31;

/* Renumbering unsorts the rows. A stable sort of the upper triangle by column gives the lower one
 * with them sorted. */
static spf_status transpose_upper(spfi_pool *pool, spfi_csr *upper, spfi_csr *lower)
{
    spf_context *ctx = pool->ctx;
    const int64_t n = upper->rows;
    const int64_t nnz = upper->nnz;
    spfi_indices rows;
    *lower = (spfi_csr){.rows = n, .cols = n, .nnz = nnz, .type = upper->type};
    SPFI_TRY(spfi_alloc_indices(pool, n + 1, nnz, &lower->offsets));
    SPFI_TRY(spfi_alloc(pool, nnz, sizeof *lower->columns, &lower->columns));
    const spf_array columns = {lower->columns, nnz, SPF_I32};
    /* The sort counts its elements in the payload's width. */
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, nnz, nnz, &rows));
    SPFI_TRY(spfi_expand_offsets(ctx, upper->offsets, n, nnz, lower->columns));
    SPFI_TRY(spfi_transfer(ctx, columns, spfi_array_of(rows, nnz)));
    SPFI_TRY(spfi_sort(ctx, nnz, n, &upper->columns, &rows));
    SPFI_TRY(spfi_transfer(ctx, spfi_array_of(rows, nnz), columns));
    return spfi_group_offsets(ctx, upper->columns, nnz, n, lower->offsets);
}

static spf_status make_pattern(spfi_pool *pool, const spfi_csr *graph, spfi_elimination *e)
{
    const spfi_triangle_kind kind = {
        .upper = e->schedule.renumbers, .after_renumbering = true, .with_diagonal = true};
    spfi_csr upper;
    if (!e->schedule.renumbers)
        return spfi_triangle_pattern(pool, graph, &e->schedule, kind, &e->pattern);
    SPFI_TRY(spfi_triangle_pattern(&pool->ctx->temporaries, graph, &e->schedule, kind, &upper));
    return transpose_upper(pool, &upper, &e->pattern);
}

/* The levels of a symmetric pattern leave each entry on its side of the diagonal, so they change
 * nothing in the factors, and serve both substitutions. */
spf_status spfi_elimination_analyze(spfi_pool *pool, const spfi_csr *graph, spfi_elimination *e)
{
    spfi_call scope;
    SPFI_TRY(e->options.ordering == SPF_FACTOR_MULTICOLOR
                 ? spfi_schedule_by_color(pool, graph, &e->schedule)
                 : spfi_schedule_by_level(pool, graph, SPF_PART_LOWER, &e->schedule));
    /* The sort's arrays go before the factors' are allocated. */
    SPFI_TRY(spfi_enter(pool->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_leave(&scope, make_pattern(pool, graph, e));
}

/* Of both factors and the pivots, which share an allocation. */
static int64_t count_values(const spfi_csr *pattern)
{
    return 2 * pattern->nnz + pattern->rows;
}

static spf_status allocate_work(spf_context *ctx, eliminate_entry_args *k)
{
    const spfi_csr *p = &k->pattern;
    const size_t size = spf_type_size(p->type);
    SPFI_TRY(spfi_alloc(&ctx->temporaries, p->nnz, sizeof *k->rows, &k->rows));
    SPFI_TRY(spfi_expand_offsets(ctx, p->offsets, p->rows, p->nnz, k->rows));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, count_values(p), size, &k->pairs));
    k->pivots = (char *)k->pairs + 2 * (size_t)p->nnz * size;
    return SPF_OK;
}

/* Factorizes with k->shift, and sets k->failed_row. */
static spf_status attempt(spf_context *ctx, const spfi_schedule *schedule, eliminate_entry_args *k)
{
    const spfi_csr *p = &k->pattern;
    const int64_t calls = spfi_teams_for(ctx, p->nnz);
    const int64_t window = spfi_schedule_window(schedule, calls, SPFI_LEVELS_TO_ELIMINATE);
    SPFI_TRY(spfi_fill_bytes(ctx, k->pairs, SPFI_PENDING_BYTE,
                             count_values(p) * (int64_t)spf_type_size(p->type)));
    SPFI_TRY(run_eliminate_entry(ctx, p->type, calls, window, k));
    SPFI_TRY(run_pivot_has_failed(ctx, p->type, p->rows, k, &k->failed_row));
    if (k->failed_row < 0)
        return SPF_OK;
    return spfi_read_index(ctx, spfi_narrow_indices(k->order), k->failed_row, &k->failed_row);
}

/* Refuses a matrix whose failure no shift can repair. */
static spf_status check_repairable(spf_context *ctx, const eliminate_entry_args *k)
{
    int64_t row = -1;
    SPFI_TRY(run_row_is_not_finite(ctx, k->a.type, k->a.rows, k, &row));
    if (row >= 0)
        return SPFI_INVALID("row %" PRId64 " has an Inf or NaN, so A cannot be factorized", row);
    SPFI_TRY(run_defeats_shift(ctx, k->a.type, k->a.rows, k, &row));
    if (row < 0)
        return SPF_OK;
    if (k->is_cholesky)
        return SPFI_FAIL(SPF_ERROR_ZERO_DIAGONAL,
                         "IC(0) needs a definite matrix, but the diagonal entry of row %" PRId64
                         " is zero or missing, or differs in sign from those before it",
                         row);
    return SPFI_FAIL(SPF_ERROR_ZERO_DIAGONAL,
                     "the pivot of row %" PRId64 " fails, and no shift repairs it, since that "
                     "row's diagonal entry is zero or missing",
                     row);
}

static spf_status raise_shift(spf_context *ctx, bool is_fixed, eliminate_entry_args *k)
{
    SPFI_TRY(check_repairable(ctx, k));
    if (is_fixed || k->shift >= last_shift)
        return SPFI_FAIL(SPF_ERROR_ZERO_DIAGONAL,
                         "the pivot of row %" PRId64 " is %s or not finite %s shift of %g",
                         k->failed_row, k->is_cholesky ? "zero, of the wrong sign" : "zero",
                         is_fixed ? "at the fixed" : "even at a", k->shift);
    k->shift = fmax(2 * k->shift, first_shift);
    return SPF_OK;
}

/* Only one triangle is read, so the diagonal is all that can show a matrix not to be Hermitian. */
static spf_status check_real_diagonal(spf_context *ctx, const eliminate_entry_args *k)
{
    int64_t row = -1;
    SPFI_TRY(run_has_complex_diagonal(ctx, k->a.type, k->a.rows, k, &row));
    if (row < 0)
        return SPF_OK;
    return SPFI_INVALID("IC(0) needs a Hermitian matrix, but the diagonal entry of row %" PRId64
                        " is not real; ILU(0) takes any matrix",
                        row);
}

spf_status spfi_eliminate(spf_context *ctx, const spfi_elimination *e, const spfi_csr *a,
                          spfi_incomplete_factors *out)
{
    eliminate_entry_args args = {.a = *a,
                                 .pattern = e->pattern,
                                 .order = e->schedule.order,
                                 .shift = e->options.shift,
                                 .is_cholesky = e->is_cholesky};
    if (e->is_cholesky && spfi_is_complex(a->type))
        SPFI_TRY(check_real_diagonal(ctx, &args));
    SPFI_TRY(allocate_work(ctx, &args));
    SPFI_TRY(attempt(ctx, &e->schedule, &args));
    const int64_t first_failure = args.failed_row;
    while (args.failed_row >= 0) {
        SPFI_TRY(raise_shift(ctx, e->options.fixed_shift != 0, &args));
        SPFI_TRY(attempt(ctx, &e->schedule, &args));
    }
    *out = (spfi_incomplete_factors){e->pattern, args.pivots, args.shift, first_failure};
    out->pairs.values = args.pairs;
    return SPF_OK;
}
