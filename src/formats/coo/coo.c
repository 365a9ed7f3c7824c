#include "formats/coo/coo.h"

#include "backend/primitives.h"
#include "formats/coo/coo_kernels.h"
#include "formats/cpu/products.h"

/* Counts what each row has beyond the skipped entries, and takes the prefix sum. */
static spf_status find_offsets(spf_matrix *a, spfi_coo *coo)
{
    coo->offsets = a->offsets;
    coo->nnz = a->nnz;
    if (coo->skipped == 0)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_indices(&a->memory, a->rows + 1, a->nnz, &coo->offsets));
    SPFI_TRY(run_count_overflow(a->ctx, a->rows,
                                &(count_overflow_args){a->offsets, coo->offsets, coo->skipped}));
    SPFI_TRY(spfi_scan(a->ctx, coo->offsets, a->rows, &coo->nnz));
    if (coo->nnz == 0) {
        spfi_free(&a->memory, coo->offsets.data);
        coo->offsets.data = NULL;
    }
    return SPF_OK;
}

spf_status spfi_coo_build(spf_matrix *a, const spfi_csr *source, int64_t skipped, spfi_coo *coo)
{
    coo->skipped = skipped;
    SPFI_TRY(find_offsets(a, coo));
    if (coo->nnz == 0)
        return SPF_OK;
    /* The product loads row indices a lane's run at a time, so the last run is filled up. */
    const int64_t padded = spfi_round_up(coo->nnz, SPFI_LANE_ENTRIES);
    SPFI_TRY(spfi_alloc(&a->memory, padded, sizeof *coo->rows, &coo->rows));
    SPFI_TRY(spfi_alloc(&a->memory, coo->nnz, sizeof *coo->columns, &coo->columns));
    SPFI_TRY(spfi_alloc(&a->memory, coo->nnz, spf_type_size(a->type), &coo->values));
    SPFI_TRY(spfi_fill_bytes(a->ctx, coo->rows + coo->nnz, 0,
                             (padded - coo->nnz) * (int64_t)sizeof *coo->rows));
    SPFI_TRY(
        run_coo_fill(a->ctx, coo->offsets, a->rows, coo->nnz, &(coo_fill_args){*coo, *source}));
    coo->scattered = spfi_cpu_is_scattered(a, coo->columns, coo->nnz);
    if (!spfi_is_gpu(a->ctx))
        return SPF_OK;
    const spfi_workload work = {coo->offsets, a->rows, coo->nnz, 1, a->type};
    SPFI_TRY(spfi_schedule_build(&a->memory, &work, &coo->schedule, NULL));
    return spfi_has_empty_rows(a->ctx, &work, &coo->has_empty_rows);
}

spf_status spfi_coo_multiply(const spf_matrix *a, const spfi_coo *coo, const spfi_product *product)
{
    return SPFI_DISPATCH(a->ctx, spfi_coo_multiply_cuda(a, coo, product),
                         spfi_coo_multiply_cpu(a, coo, product));
}

spf_status spfi_coo_visit(const spf_matrix *a, const spfi_coo *coo, const spfi_visit *visit)
{
    return run_coo_visit(a->ctx, coo->nnz, &(coo_visit_args){*visit, *coo, a->offsets});
}

static spf_status from_csr(spf_matrix *a, const spfi_csr *source, int64_t width)
{
    (void)width;
    return spfi_coo_build(a, source, 0, spfi_coo_of(a));
}

static spf_status multiply(const spf_matrix *a, const spfi_product *product)
{
    return spfi_coo_multiply(a, spfi_coo_of(a), product);
}

static spf_status visit(const spf_matrix *a, const spfi_visit *action)
{
    return spfi_coo_visit(a, spfi_coo_of(a), action);
}

const spfi_format spfi_coo_format = {sizeof(spfi_coo), from_csr, multiply, visit};
