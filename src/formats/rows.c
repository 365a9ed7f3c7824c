#include "formats/rows.h"

#include "formats/hyb/hyb.h"

bool spfi_has_rows(const spf_matrix *a)
{
    return spfi_format_of(a->format)->allocate != NULL;
}

static void set_heads(spfi_rows *rows, const spfi_ell *ell)
{
    rows->width = ell->width;
    rows->stride = ell->stride;
    rows->head_columns = ell->columns;
    rows->head_values = ell->values;
}

spf_status spfi_rows_of(const spf_matrix *a, spfi_rows *out)
{
    spfi_csr csr = {0};
    *out = (spfi_rows){.offsets = a->offsets};
    if (a->format == SPF_FORMAT_ELL) {
        set_heads(out, spfi_ell_of(a));
        return SPF_OK;
    }
    if (a->format == SPF_FORMAT_HYB) {
        const spfi_coo *coo = &spfi_hyb_of(a)->coo;
        set_heads(out, &spfi_hyb_of(a)->ell);
        out->tail_entries = coo->nnz;
        out->tail_offsets = coo->offsets;
        out->tail_columns = coo->columns;
        out->tail_values = coo->values;
        return SPF_OK;
    }
    SPFI_TRY(spfi_csr_of(a, &csr));
    *out = spfi_rows_of_csr(&csr);
    return SPF_OK;
}
