#include "formats/rows.h"

#include "formats/hyb/hyb.h"

bool spfi_has_rows(const spf_matrix *a)
{
    return a->format != SPF_FORMAT_PACKED;
}

static void set_heads(spfi_rows *rows, const spfi_ell *ell)
{
    rows->width = ell->width;
    rows->stride = ell->stride;
    rows->head_columns = ell->columns;
    rows->head_values = ell->values;
}

static void set_tails(spfi_rows *rows, int64_t entries, spfi_indices offsets,
                      const int32_t *columns, const void *values)
{
    rows->tail_entries = entries;
    rows->tail_offsets = offsets;
    rows->tail_columns = columns;
    rows->tail_values = values;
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
        set_tails(out, coo->nnz, coo->offsets, coo->columns, coo->values);
        return SPF_OK;
    }
    SPFI_TRY(spfi_csr_of(a, &csr));
    set_tails(out, a->nnz, a->offsets, csr.columns, csr.values);
    return SPF_OK;
}
