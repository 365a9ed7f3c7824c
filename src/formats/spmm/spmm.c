#include "formats/spmm/spmm.h"

static const spfi_attachment_kind kind = {.size = sizeof(spfi_spmm_plan)};

spf_status spfi_spmm_of_rows(const spf_matrix *a, const spfi_spmm *spmm)
{
    return spfi_format_of(a->format)->rows(a).width > 0 ? SPFI_CALL_SPMM(spfi_ell_spmm, a, spmm)
                                                        : SPFI_CALL_SPMM(spfi_csr_spmm, a, spmm);
}

static spf_status prepare(const spf_matrix *a)
{
    spfi_spmm_plan *plan = NULL;
    SPFI_TRY(spfi_attachment_new(a, &kind, &plan));
    return spfi_attach_if(spfi_format_of(a->format)->plan_spmm(a, plan), a, plan);
}

bool spfi_is_ready_for_spmm(const spf_matrix *a)
{
    return a->nnz == 0 || spfi_attached(a, &kind) != NULL;
}

static spf_status run_pass(const spf_matrix *a, spfi_spmm pass, bool copies)
{
    if (copies)
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(a->ctx, true,
                                        spfi_copy_to_panel(a->ctx, &pass.x, pass.plan->panel)));
    return spfi_format_of(a->format)->spmm(a, &pass);
}

/* Each column of a column-major X is a stream of its own, and the caches follow only so many. */
static int64_t pass_width(const spfi_spmm *all, bool copies)
{
    enum { MOST_STREAMS = 16 };
    const int64_t element = (int64_t)spf_type_size(all->type);
    if (copies)
        return all->plan->panel_bytes / element;
    return all->x.column_stride == 1 ? SPFI_PASS_BYTES / element : MOST_STREAMS;
}

static spf_status run_passes(const spf_matrix *a, const spfi_spmm *all)
{
    const bool copies = all->x.column_stride != 1 && all->plan->panel != NULL;
    const int64_t width = pass_width(all, copies);
    spfi_spmm pass = *all;
    for (int64_t first = 0; first < all->x.cols; first += width) {
        pass.x = spfi_dense_columns(all->x, first, width);
        pass.y = spfi_dense_columns(all->y, first, width);
        SPFI_TRY(
            SPFI_BEFORE_OWN_KERNEL(a->ctx, first + width < all->x.cols, run_pass(a, pass, copies)));
    }
    return SPF_OK;
}

spf_status spfi_run_spmm(const spf_matrix *a, spfi_spmm spmm)
{
    if (spfi_scalar_is(spmm.alpha, 0) || a->nnz == 0 || spmm.x.cols == 0)
        return spfi_scale_dense(a->ctx, spmm.beta, spmm.y);
    if (!spfi_is_ready_for_spmm(a))
        SPFI_TRY(prepare(a));
    if (spmm.x.cols == 1 && spmm.x.row_stride == 1 && spmm.y.row_stride == 1) {
        const spfi_spmv spmv = spfi_column_of_spmm(&spmm, 0);
        return spfi_run_spmv(a, &spmv);
    }
    spmm.plan = spfi_attached(a, &kind);
    return run_passes(a, &spmm);
}

spfi_spmv spfi_column_of_spmm(const spfi_spmm *spmm, int64_t j)
{
    return (spfi_spmv){spmm->type,
                       spmm->alpha,
                       spfi_dense_columns(spmm->x, j, 1).values,
                       spmm->beta,
                       spfi_dense_columns(spmm->y, j, 1).values,
                       spmm->conjugates};
}
