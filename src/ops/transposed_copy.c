#include "ops/transposed_copy.h"

#include "convert/choose.h"
#include "convert/convert.h"
#include "ops/calls.h"
#include "ops/transpose.h"

#include <sparsefmt/product.h>

static spf_status build_copy(const spf_matrix *a, const spf_convert_options *options,
                             spf_matrix **out)
{
    spf_matrix *csr = NULL;
    spfi_indices sources;
    spf_status status = spfi_transpose(a, &sources, &csr);
    if (status == SPF_OK)
        status = spfi_convert(csr, SPF_FORMAT_AUTO, options, out);
    spf_matrix_destroy(csr);
    SPFI_TRY(status);
    SPFI_TRY(spfi_alloc_indices(&(*out)->memory, a->nnz, a->nnz, &(*out)->sources));
    return spfi_transfer(a->ctx, spfi_array_of(sources, a->nnz),
                         spfi_array_of((*out)->sources, a->nnz));
}

static void replace_copy(const spf_matrix *a, spf_matrix *copy)
{
    spf_matrix_destroy(a->transposed);
    spfi_cache_of(a)->transposed = copy;
}

static spf_status make_copy(const spf_matrix *a, const spf_convert_options *options)
{
    spf_matrix *copy = NULL;
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    SPFI_TRY(spfi_leave_with(&call, build_copy(a, options, &copy), &copy));
    replace_copy(a, copy);
    return SPF_OK;
}

spf_status spf_matrix_prepare_transpose(const spf_matrix *a, const spf_convert_options *options)
{
    spf_convert_options checked;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_read_options(options, &checked));
    if (checked.value_type != 0 && checked.value_type != a->type)
        return SPFI_INVALID(
            "the options ask for %s, but a transposed copy has its matrix's type, %s",
            spf_type_name(checked.value_type), spf_type_name(a->type));
    SPFI_TRY(options != NULL || a->transposed == NULL ? make_copy(a, &checked)
                                                      : spfi_keep_transpose(a));
    spfi_cache_of(a)->copy_may_lag = false;
    return SPF_OK;
}

spf_status spfi_keep_transpose(const spf_matrix *a)
{
    const spf_convert_options defaults = SPF_CONVERT_OPTIONS_INIT;
    if (a->transposed != NULL)
        return a->copy_may_lag ? spfi_refresh_transposed(spfi_cache_of(a)) : SPF_OK;
    SPFI_TRY(spfi_check_first_use(a->ctx, "building the transposed copy",
                                  "spf_matrix_prepare_transpose"));
    return make_copy(a, &defaults);
}

spf_status spf_matrix_drop_transpose(const spf_matrix *a)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spf_context_synchronize(a->ctx));
    replace_copy(a, NULL);
    return SPF_OK;
}

static spf_status update_copy(spf_matrix *a, spfi_visit visit)
{
    if (a->transposed == NULL) {
        a->copy_may_lag = a->copy_may_lag || spfi_is_capturing(a->ctx);
        return SPF_OK;
    }
    visit.mirrored = true;
    visit.sources = a->transposed->sources;
    return spfi_matrix_visit(a->transposed, visit);
}

spf_status spfi_update(spf_matrix *a, spfi_visit visit)
{
    /* The copy goes first, since the action may read a's old values. */
    SPFI_TRY(update_copy(a, visit));
    return spfi_matrix_visit(a, visit);
}

static spf_status refresh_copy(spf_matrix *a)
{
    spfi_visit visit = {.action = SPFI_VISIT_COPY};
    SPFI_TRY(spfi_rows_of(a, &visit.other));
    /* Values that are stored in CSR order can be fetched without a search. */
    if (visit.other.width == 0) {
        visit.action = SPFI_VISIT_PUT;
        visit.vector = visit.other.tail_values;
    }
    return update_copy(a, visit);
}

spf_status spfi_refresh_transposed(spf_matrix *a)
{
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, spfi_has_rows(a) ? SPFI_LAUNCHES : SPFI_WAITS, &call));
    return spfi_leave(&call, refresh_copy(a));
}
