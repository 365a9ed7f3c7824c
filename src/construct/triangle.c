/* SPF_SYMMETRIC and SPF_HERMITIAN: one triangle is given, and mirrored before it is assembled. */
#include "backend/primitives.h"
#include "construct/triangle_kernels.h"
#include "construct/triangle_values_kernels.h"

/* The first triplet on one side of the diagonal, with the caller's indices. */
typedef struct {
    int64_t entry, row, column;
} witness;

static spf_status find_witness(spf_context *ctx, const spfi_triplets *t, index_is_greater_args side,
                               witness *w)
{
    SPFI_TRY(run_index_is_greater(ctx, t->count, &side, &w->entry));
    if (w->entry < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_index(ctx, t->row_indices, w->entry, &w->row));
    SPFI_TRY(spfi_read_index(ctx, t->columns, w->entry, &w->column));
    return t->sources.data != NULL ? spfi_read_index(ctx, t->sources, w->entry, &w->entry) : SPF_OK;
}

static spf_status check_one_sided(spf_context *ctx, bool hermitian, const spfi_triplets *t)
{
    witness above = {0};
    witness below = {0};
    SPFI_TRY(find_witness(ctx, t, (index_is_greater_args){t->columns, t->row_indices}, &above));
    SPFI_TRY(find_witness(ctx, t, (index_is_greater_args){t->row_indices, t->columns}, &below));
    if (above.entry < 0 || below.entry < 0)
        return SPF_OK;
    return SPFI_INVALID("%s takes one triangle, but entry %" PRId64 ", at (%" PRId64 ", %" PRId64
                        "), is above the diagonal and entry %" PRId64 ", at (%" PRId64 ", %" PRId64
                        "), below it",
                        spfi_triangle_flag(hermitian), above.entry, above.row, above.column,
                        below.entry, below.row, below.column);
}

spf_status spfi_mirror_triplets(spf_context *ctx, bool hermitian, spfi_triplets *triplets)
{
    spfi_pool *pool = &ctx->temporaries;
    const int64_t given = triplets->count;
    mirror_triplet_args args = {.given = *triplets, .conjugates = hermitian};
    int64_t count = 0;
    SPFI_TRY(check_one_sided(ctx, hermitian, triplets));
    SPFI_TRY(spfi_alloc_indices(pool, given + 1, given, &args.mirrors_before));
    SPFI_TRY(run_flag_off_diagonal(ctx, given, &args));
    SPFI_TRY(spfi_scan(ctx, args.mirrors_before, given, &count));
    count += given;

    SPFI_TRY(spfi_alloc(pool, count, sizeof *args.rows, &args.rows));
    SPFI_TRY(spfi_alloc(pool, count, sizeof *args.columns, &args.columns));
    SPFI_TRY(spfi_alloc_indices(pool, count, triplets->inputs, &args.sources));
    SPFI_TRY(run_mirror_triplet(ctx, given, &args));
    spfi_free(pool, args.mirrors_before.data);
    triplets->count = count;
    triplets->base = 0;
    triplets->row_indices = spfi_narrow_indices(args.rows);
    triplets->columns = spfi_narrow_indices(args.columns);
    triplets->sources = args.sources;
    return SPF_OK;
}

spf_status spfi_check_real_diagonal(const spf_matrix *a)
{
    const diagonal_is_not_real_args args = {spfi_format_of(a->format)->rows(a)};
    int64_t row = -1;
    if (spfi_is_complex(a->type))
        SPFI_TRY(run_diagonal_is_not_real(a->ctx, a->type, a->rows, &args, &row));
    if (row >= 0)
        return SPFI_INVALID(
            "SPF_HERMITIAN needs a real diagonal, but that of row %" PRId64
            " has an imaginary part; a complex symmetric matrix takes SPF_SYMMETRIC",
            row);
    return SPF_OK;
}
