#include "formats/hyb/hyb.h"

static spf_status from_csr(spf_matrix *a, const spfi_csr *source, int64_t width)
{
    spfi_hyb *hyb = spfi_hyb_of(a);
    SPFI_TRY(spfi_coo_build(a, source, width, &hyb->coo));
    return spfi_ell_build(a, source, width, &hyb->ell);
}

/* Whichever part runs first applies beta, and a part without entries does not run. */
static spf_status multiply(const spf_matrix *a, const spfi_product *product)
{
    const spfi_hyb *hyb = spfi_hyb_of(a);
    spfi_product tail = *product;
    if (hyb->ell.width > 0) {
        SPFI_TRY(spfi_ell_multiply(a, &hyb->ell, product));
        tail.beta = 1;
    }
    return hyb->coo.nnz > 0 ? spfi_coo_multiply(a, &hyb->coo, &tail) : SPF_OK;
}

static spf_status visit(const spf_matrix *a, const spfi_visit *action)
{
    SPFI_TRY(spfi_ell_visit(a, &spfi_hyb_of(a)->ell, action));
    return spfi_coo_visit(a, &spfi_hyb_of(a)->coo, action);
}

const spfi_format spfi_hyb_format = {sizeof(spfi_hyb), from_csr, multiply, visit};
