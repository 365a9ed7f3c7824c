#include "precond/factor/triangle.h"

#include "backend/primitives.h"
#include "precond/factor/triangle_kernels.h"

spf_status spfi_triangle_pattern(spfi_pool *pool, const spfi_csr *a, const spfi_schedule *schedule,
                                 spfi_triangle_kind kind, spfi_csr *out)
{
    spf_context *ctx = pool->ctx;
    const int64_t n = a->rows;
    *out = (spfi_csr){.rows = n, .cols = n, .type = a->type};
    SPFI_TRY(spfi_alloc_indices(pool, n + 1, a->nnz + n, &out->offsets));
    count_renumbered_row_args args = {*a, *out, schedule->order, schedule->numbers, kind};
    SPFI_TRY(run_count_renumbered_row(ctx, n, &args));
    SPFI_TRY(spfi_scan(ctx, out->offsets, n, &out->nnz));
    SPFI_TRY(spfi_alloc(pool, out->nnz, sizeof *out->columns, &out->columns));
    args.triangle = *out;
    return run_list_renumbered_row(ctx, n, &args);
}

spf_status spfi_triangle_start(spfi_pool *pool, const spfi_csr *a, const spfi_schedule *schedule,
                               spfi_triangle_kind kind, spfi_csr *out)
{
    SPFI_TRY(spfi_triangle_pattern(pool, a, schedule, kind, out));
    return spfi_alloc(pool, out->nnz, spf_type_size(out->type), &out->values);
}

static spf_status fill(spf_context *ctx, const fill_renumbered_entry_args *args)
{
    const spfi_csr *t = &args->triangle;
    return run_fill_renumbered_entry(ctx, t->offsets, t->rows, t->nnz, args);
}

spf_status spfi_triangle_fill(spf_context *ctx, const spfi_csr *a, const int32_t *order,
                              const spfi_csr *triangle)
{
    return fill(
        ctx, &(fill_renumbered_entry_args){*a, *triangle, order, 1, false, spf_type_size(a->type)});
}

spf_status spfi_triangles_fill(spf_context *ctx, const spfi_csr *pairs, const spfi_csr *lower,
                               const spfi_csr *upper)
{
    fill_renumbered_entry_args args = {*pairs, *lower, NULL, 2, false, spf_type_size(pairs->type)};
    SPFI_TRY(fill(ctx, &args));
    args.a.values = (char *)pairs->values + args.value_size;
    args.triangle = *upper;
    args.transposed = true;
    return fill(ctx, &args);
}
