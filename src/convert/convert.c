#include "convert/convert.h"

#include "construct/assembly_map.h"
#include "convert/choose.h"
#include "convert/to_csr.h"
#include "vector/vector.h"

#include <string.h>

enum { REASON_BYTES = sizeof(((spf_matrix *)0)->reason) };

/* Settles the format and width, and refuses too much padding. Only AUTO reads more than the
 * offsets. */
static spf_status make_plan(const spf_matrix *a, spf_format format,
                            const spf_convert_options *options, spfi_plan *plan,
                            char reason[REASON_BYTES])
{
    spfi_statistics statistics;
    *plan = (spfi_plan){.format = format};
    if (format != SPF_FORMAT_AUTO && spfi_format_of(format)->split == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_gather_statistics(a, options, &statistics));
    if (format == SPF_FORMAT_AUTO)
        return spfi_recommend(a, &statistics, options, plan, reason, REASON_BYTES);
    SPFI_TRY(spfi_plan_format(a, &statistics, options, format, plan));
    return spfi_check_padding(&statistics, options, plan);
}

static spf_status read_out(spf_context *ctx, const spfi_fill_target *to, const void *matrix)
{
    (void)ctx;
    return spfi_to_csr(matrix, to->columns, to->values);
}

/* Gives the new matrix `b` the entries of `a`, through temporaries only where it must. */
static spf_status copy_entries(const spf_matrix *a, spf_matrix *b, spfi_split split)
{
    spfi_csr csr;
    spfi_row_runs whole_rows = {0};
    if (b->type == a->type && !spfi_own_csr(a, &csr)) {
        if (split.width == 0)
            return spfi_build(b, (spfi_row_source){.fill_in_order = read_out, .args = a}, split);
        if (spfi_own_rows(a, &whole_rows.from))
            return spfi_build(b, spfi_row_runs_source(&whole_rows), split);
    }
    SPFI_TRY(spfi_csr_of(a, &csr));
    spf_array values = {csr.values, a->nnz, a->type};
    SPFI_TRY(spfi_change_type(a->ctx, &values, b->type));
    csr.type = values.type;
    csr.values = values.data;
    return spfi_build(b, spfi_csr_source(&csr), split);
}

spf_status spfi_convert(const spf_matrix *a, spf_format format, const spf_convert_options *options,
                        spf_matrix **out)
{
    spfi_csr shape = spfi_csr_with(a, NULL, NULL);
    spfi_plan plan;
    char reason[REASON_BYTES] = "";
    SPFI_TRY(make_plan(a, format, options, &plan, reason));
    if (options->value_type != 0)
        shape.type = options->value_type;
    SPFI_TRY(spfi_matrix_start(a->ctx, plan.format, &shape, out));
    spf_matrix *b = *out;
    b->ell_padding_limit = options->ell_padding_limit;
    memcpy(b->reason, reason, sizeof reason);
    SPFI_TRY(spfi_transfer(a->ctx, spfi_array_of(a->offsets, a->rows + 1),
                           spfi_array_of(b->offsets, a->rows + 1)));
    SPFI_TRY(copy_entries(a, b, plan.split));
    return spfi_keep_assembly(b, spfi_assembly_of(a));
}

/* Takes the number of entries from the offsets, and narrows those if it lets them be. */
static spf_status settle_entries(spf_matrix *a)
{
    const spfi_indices counted = a->offsets;
    SPFI_TRY(spfi_read_index(a->ctx, counted, a->rows, &a->nnz));
    if (counted.wide == spfi_needs_wide(a->ctx, a->nnz))
        return SPF_OK;
    SPFI_TRY(spfi_alloc_indices(&a->memory, a->rows + 1, a->nnz, &a->offsets));
    SPFI_TRY(spfi_transfer(a->ctx, spfi_array_of(counted, a->rows + 1),
                           spfi_array_of(a->offsets, a->rows + 1)));
    spfi_free(&a->memory, counted.data);
    return SPF_OK;
}

spf_status spfi_split_like(const spf_matrix *model, spf_matrix *a, spfi_split *split)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spfi_plan plan;
    options.ell_padding_limit = a->ell_padding_limit = model->ell_padding_limit;
    SPFI_TRY(settle_entries(a));
    SPFI_TRY(make_plan(a, a->format, &options, &plan, a->reason));
    *split = plan.split;
    return SPF_OK;
}

spf_status spfi_convert_like(const spf_matrix *model, spf_matrix **result)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_matrix *csr = *result;
    options.ell_padding_limit = csr->ell_padding_limit = model->ell_padding_limit;
    if (model->format == SPF_FORMAT_CSR)
        return SPF_OK;
    *result = NULL;
    const spf_status status = spfi_convert(csr, model->format, &options, result);
    spfi_matrix_release(csr);
    return status;
}

spf_status spf_convert(const spf_matrix *a, spf_format format, const spf_convert_options *options,
                       spf_matrix **out)
{
    spf_convert_options checked;
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    if (format != SPF_FORMAT_AUTO && spfi_format_of(format) == NULL)
        return SPFI_INVALID("%d is not a format", (int)format);
    SPFI_TRY(spfi_read_options(a, options, &checked));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, spfi_convert(a, format, &checked, out), out);
}
