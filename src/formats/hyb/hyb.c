#include "formats/hyb/hyb.h"

#include "formats/norms/norm.h"
#include "formats/spmm/spmm.h"

/* Whichever part runs first applies beta, and a part without entries does not run. */
static spf_status spmv(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_hyb *hyb = spfi_hyb_of(a);
    spfi_spmv overflow = *spmv;
    if (hyb->ell.width > 0) {
        SPFI_TRY(
            SPFI_BEFORE_OWN_KERNEL(a->ctx, hyb->coo.nnz > 0, spfi_ell_spmv(a, &hyb->ell, spmv)));
        overflow.beta = spfi_real_scalar(1);
    }
    return hyb->coo.nnz > 0 ? spfi_coo_spmv(a, &hyb->coo, &overflow) : SPF_OK;
}

static spf_status traverse(const spf_matrix *a, const struct spfi_entrywise *op)
{
    SPFI_TRY(spfi_ell_traverse(a, &spfi_hyb_of(a)->ell, op));
    return spfi_coo_traverse(a, &spfi_hyb_of(a)->coo, op);
}

static spfi_rows rows(const spf_matrix *a)
{
    spfi_rows both = spfi_ell_rows(a, &spfi_hyb_of(a)->ell);
    spfi_add_coo_rows(&spfi_hyb_of(a)->coo, &both);
    return both;
}

const spfi_format spfi_hyb_format = {
    .name = "hyb",
    .storage_size = sizeof(spfi_hyb),
    .cost = spfi_hyb_cost,
    .merit = "HYB keeps the regular part as ELL and the overflow as COO",
    .split = spfi_hyb_split,
    .title = "HYB",
    .remedy = "HYB's default width or CSR",
    .from_csr = spfi_csr_to_hyb,
    .plan_spmm = spfi_plan_spmm_of_rows,
    .spmv = spmv,
    .spmm = spfi_spmm_of_rows,
    .traverse = traverse,
    .row_norms = spfi_norms_of_rows,
    .rows = rows,
};

spf_status spf_matrix_hyb_view(const spf_matrix *a, spf_ell_view *ell, spf_coo_view *coo)
{
    SPFI_TRY(spfi_check_format(a, SPF_FORMAT_HYB));
    SPFI_TRY(spfi_check_ell_view(ell));
    SPFI_TRY(spfi_check_coo_view(coo));
    spfi_fill_ell_view(a, &spfi_hyb_of(a)->ell, ell);
    spfi_fill_coo_view(a, &spfi_hyb_of(a)->coo, coo);
    return SPF_OK;
}
