/* The public views of each format's arrays. */
#include "core/sized.h"
#include "formats/csr/csr.h"
#include "formats/hyb/hyb.h"
#include "formats/packed/packed.h"

#include <sparsefmt/layout.h>

static spf_status check_format(const spf_matrix *a, spf_format format)
{
    SPFI_REQUIRE(a);
    if (a->format != format)
        return SPFI_INVALID("the matrix is stored as %s, not %s", spf_format_name(a->format),
                            spf_format_name(format));
    return SPF_OK;
}

static spf_status check_ell_view(const spf_ell_view *view)
{
    return spfi_sized_check("ELL view", view, SPFI_SIZE_THROUGH(spf_ell_view, values));
}

static spf_status check_coo_view(const spf_coo_view *view)
{
    return spfi_sized_check("COO view", view, SPFI_SIZE_THROUGH(spf_coo_view, values));
}

static void fill_ell_view(const spf_matrix *a, const spfi_ell *ell, spf_ell_view *view)
{
    const int64_t slots = ell->width * ell->stride;
    const spf_ell_view known = {0,
                                ell->width,
                                ell->stride,
                                spf_array_i32(ell->columns, slots),
                                {ell->values, slots, a->type}};
    spfi_sized_write(view, &known, sizeof known);
}

static void fill_coo_view(const spf_matrix *a, const spfi_coo *coo, spf_coo_view *view)
{
    const spf_coo_view known = {0,
                                spf_array_i32(coo->rows, coo->nnz),
                                spf_array_i32(coo->columns, coo->nnz),
                                {coo->values, coo->nnz, a->type}};
    spfi_sized_write(view, &known, sizeof known);
}

spf_status spf_matrix_csr_view(const spf_matrix *a, spf_csr_view *view)
{
    SPFI_TRY(check_format(a, SPF_FORMAT_CSR));
    SPFI_TRY(spfi_sized_check("CSR view", view, SPFI_SIZE_THROUGH(spf_csr_view, values)));
    const spfi_csr_storage *csr = spfi_csr_storage_of(a);
    const spf_csr_view known = {0,
                                spfi_array_of(a->offsets, a->rows + 1),
                                spf_array_i32(csr->columns, a->nnz),
                                {csr->values, a->nnz, a->type}};
    spfi_sized_write(view, &known, sizeof known);
    return SPF_OK;
}

spf_status spf_matrix_ell_view(const spf_matrix *a, spf_ell_view *view)
{
    SPFI_TRY(check_format(a, SPF_FORMAT_ELL));
    SPFI_TRY(check_ell_view(view));
    fill_ell_view(a, spfi_ell_of(a), view);
    return SPF_OK;
}

spf_status spf_matrix_coo_view(const spf_matrix *a, spf_coo_view *view)
{
    SPFI_TRY(check_format(a, SPF_FORMAT_COO));
    SPFI_TRY(check_coo_view(view));
    fill_coo_view(a, spfi_coo_of(a), view);
    return SPF_OK;
}

spf_status spf_matrix_hyb_view(const spf_matrix *a, spf_ell_view *ell, spf_coo_view *coo)
{
    SPFI_TRY(check_format(a, SPF_FORMAT_HYB));
    SPFI_TRY(check_ell_view(ell));
    SPFI_TRY(check_coo_view(coo));
    fill_ell_view(a, &spfi_hyb_of(a)->ell, ell);
    fill_coo_view(a, &spfi_hyb_of(a)->coo, coo);
    return SPF_OK;
}

spf_status spf_matrix_encoding(const spf_matrix *a, int index, const char **name, int64_t *entries)
{
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(name);
    SPFI_REQUIRE(entries);
    *name = NULL;
    *entries = 0;
    if (index < 0)
        return SPFI_INVALID("the encoding number %d is negative", index);
    if (a->format != SPF_FORMAT_PACKED)
        return SPF_OK;
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave(&call, spfi_packed_encoding(a, index, name, entries));
}
