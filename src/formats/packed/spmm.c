#include "formats/packed/spmm.h"

#include "formats/packed/spmm_kernels.h"

static spf_status plan_compressed(const spf_matrix *a, const spfi_compressed *compressed,
                                  spfi_spmm_plan *plan)
{
    spfi_pool *pool = &plan->attachment.memory;
    spfi_csr pattern = {.nnz = compressed->nnz, .offsets = compressed->offsets};
    SPFI_TRY(spfi_alloc(pool, compressed->nnz, sizeof *plan->columns, &plan->columns));
    pattern.columns = plan->columns;
    if (compressed->locality.column_blocks > 1) { /* which hold every entry */
        SPFI_TRY(spfi_alloc_indices(pool, a->nnz, a->nnz + SPFI_STEP_ENTRIES, &plan->slots));
        pattern.offsets = a->offsets;
    }
    SPFI_TRY(run_decode_pattern(
        a->ctx, compressed->offsets, spfi_segments_of(a, compressed), compressed->nnz,
        &(decode_pattern_args){{*compressed, (int32_t)a->rows, true}, plan->columns, plan->slots}));
    const spfi_rows rows = spfi_rows_of_csr(&pattern);
    return compressed->nnz == a->nnz ? spfi_plan_spmm_over(a, &rows, plan)
                                     : spfi_plan_long_rows(a, &rows, compressed->nnz, plan);
}

/* Diagonals read X in order, and so need no panel. */
spf_status spfi_packed_plan_spmm(const spf_matrix *a, spfi_spmm_plan *plan)
{
    const spfi_packed *packed = spfi_packed_of(a);
    if (packed->compressed.nnz > 0)
        SPFI_TRY(plan_compressed(a, &packed->compressed, plan));
    return packed->bsr.nnz > 0 && a->nnz > a->cols ? spfi_plan_panel(a, plan) : SPF_OK;
}

static spf_status structured_spmm(const spf_matrix *a, const spfi_spmm *spmm)
{
    return spfi_packed_of(a)->dia.nnz > 0 ? SPFI_CALL_SPMM(spfi_dia_spmm, a, spmm)
                                          : SPFI_CALL_SPMM(spfi_bsr_spmm, a, spmm);
}

spf_status spfi_packed_spmm(const spf_matrix *a, const spfi_spmm *spmm)
{
    const int64_t left = spfi_packed_of(a)->compressed.nnz;
    spfi_spmm rest = *spmm;
    if (spmm->plan->slots.data != NULL)
        return SPFI_CALL_SPMM(spfi_column_blocks_spmm, a, spmm);
    if (left < a->nnz) {
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(a->ctx, left > 0, structured_spmm(a, spmm)));
        rest.beta = spfi_real_scalar(1);
    }
    return left > 0 ? SPFI_CALL_SPMM(spfi_compressed_spmm, a, &rest) : SPF_OK;
}
