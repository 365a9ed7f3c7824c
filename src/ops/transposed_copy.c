#include "ops/transposed_copy.h"

#include "convert/choose.h"
#include "convert/convert.h"
#include "formats/attachment.h"
#include "ops/calls.h"
#include "ops/entrywise/copy_transposed_kernels.h"
#include "ops/entrywise/set_values_kernels.h"
#include "ops/transpose.h"

#include <sparsefmt/operations.h>
#include <sparsefmt/product.h>

typedef struct {
    spfi_attachment attachment;
    spf_matrix *matrix;
    spfi_indices sources;
} kept_copy;

static void destroy(void *copy)
{
    spfi_matrix_release(((kept_copy *)copy)->matrix);
}

static int64_t bytes(const void *copy)
{
    return spf_matrix_bytes(((const kept_copy *)copy)->matrix);
}

static const spfi_attachment_kind kind = {sizeof(kept_copy), destroy, bytes};

const spf_matrix *spfi_transposed_copy(const spf_matrix *a)
{
    const kept_copy *copy = spfi_attached(a, &kind);
    return copy != NULL ? copy->matrix : NULL;
}

spfi_indices spfi_transposed_sources(const spf_matrix *a)
{
    const kept_copy *copy = spfi_attached(a, &kind);
    return copy != NULL ? copy->sources : (spfi_indices){0};
}

static spf_status build(const spf_matrix *a, const spf_convert_options *options, kept_copy *copy)
{
    spf_matrix *csr = NULL;
    spfi_indices sources;
    spf_status status = spfi_transpose(a, &sources, &csr);
    if (status == SPF_OK)
        status = spfi_convert(csr, SPF_FORMAT_AUTO, options, &copy->matrix);
    spfi_matrix_release(csr);
    SPFI_TRY(status);
    SPFI_TRY(spfi_alloc_indices(&copy->attachment.memory, a->nnz, a->nnz, &copy->sources));
    return spfi_transfer(a->ctx, spfi_array_of(sources, a->nnz),
                         spfi_array_of(copy->sources, a->nnz));
}

static spf_status make_copy(const spf_matrix *a, const spf_convert_options *options)
{
    kept_copy *copy = NULL;
    spfi_call call;
    SPFI_TRY(spfi_attachment_new(a, &kind, &copy));
    spf_status status = spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call);
    if (status == SPF_OK)
        status = spfi_leave(&call, build(a, options, copy));
    return spfi_attach_if(status, a, copy);
}

static spf_status change(const spf_matrix *a, spfi_entrywise op)
{
    op.needs |= SPFI_CHANGES_VALUES;
    return spfi_traverse(a, op);
}

static spf_status change_copy(const spf_matrix *a, spfi_entrywise op)
{
    const spf_matrix *copy = spfi_transposed_copy(a);
    if (copy != NULL)
        return change(copy, op);
    spfi_mutable(a)->changes_unseen = a->changes_unseen || spfi_is_capturing(a->ctx);
    return SPF_OK;
}

spf_status spfi_update(spf_matrix *a, spfi_entrywise on_a, spfi_entrywise on_copy)
{
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_ASYNCHRONOUS, &call));
    /* The copy goes first, since its operation may read a's old values. */
    const spf_status status = change_copy(a, on_copy);
    return spfi_leave(&call, status == SPF_OK ? change(a, on_a) : status);
}

static spf_status copy_values(const spf_matrix *a)
{
    copy_transposed_args args;
    SPFI_TRY(spfi_any_rows(a, &args.original));
    if (args.original.width > 0)
        return change_copy(a, copy_transposed_with(&args, SPFI_NEEDS_INDICES));
    /* Values that are stored in CSR order can be fetched without a search. */
    const set_values_args in_order = {args.original.coo_values,
                                      .sources = spfi_transposed_sources(a)};
    return change_copy(a, set_values_with(&in_order, SPFI_LOADS_IN_ORDER));
}

/* Gives the copy, if there is one, a's present values. Asynchronous, unless a's layout is private.
 */
static spf_status refresh(const spf_matrix *a)
{
    spfi_call call;
    SPFI_TRY(spfi_enter(
        a->ctx, spfi_format_of(a->format)->rows != NULL ? SPFI_ASYNCHRONOUS : SPFI_SYNCHRONOUS,
        &call));
    return spfi_leave(&call, copy_values(a));
}

spf_status spf_matrix_values_changed(spf_matrix *a)
{
    SPFI_REQUIRE(a);
    /* A private layout has no views through which its values could have changed. */
    return spfi_format_of(a->format)->rows != NULL ? refresh(a) : SPF_OK;
}

spf_status spfi_keep_transpose(const spf_matrix *a, const spf_matrix **out)
{
    const spf_convert_options defaults = SPF_CONVERT_OPTIONS_INIT;
    *out = spfi_transposed_copy(a);
    if (*out != NULL)
        return a->changes_unseen ? refresh(a) : SPF_OK;
    SPFI_TRY(spfi_check_first_use(a->ctx, "building the transposed copy",
                                  "spf_matrix_prepare_transpose"));
    SPFI_TRY(make_copy(a, &defaults));
    *out = spfi_transposed_copy(a);
    return SPF_OK;
}

spf_status spf_matrix_prepare_transpose(const spf_matrix *a, const spf_convert_options *options)
{
    spf_convert_options checked;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_read_options(a, options, &checked));
    if (checked.value_type != 0 && checked.value_type != a->type)
        return SPFI_INVALID(
            "the options ask for %s, but a transposed copy has its matrix's type, %s",
            spf_type_name(checked.value_type), spf_type_name(a->type));
    const spf_matrix *copy = spfi_transposed_copy(a);
    SPFI_TRY(options != NULL || copy == NULL ? make_copy(a, &checked)
                                             : spfi_keep_transpose(a, &copy));
    spfi_mutable(a)->changes_unseen = false;
    return SPF_OK;
}

void spfi_drop_transposed_copy(const spf_matrix *a)
{
    spfi_detach(a, &kind);
}

spf_status spf_matrix_drop_transpose(const spf_matrix *a)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spf_context_synchronize(a->ctx));
    spfi_drop_transposed_copy(a);
    return SPF_OK;
}
