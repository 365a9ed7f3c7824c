/* CSC. It comes in as triplets in column-major order, and goes out as the transpose's CSR. */
#include "construct/slots.h"
#include "convert/export.h"
#include "ops/transpose.h"

#include <sparsefmt/interchange.h>

static spf_status from_csc(const spfi_input *in, spfi_given_offsets given, spf_array row_indices,
                           spf_matrix **out)
{
    spfi_indices offsets;
    spfi_indices columns;
    SPFI_TRY(spfi_take_offsets(in, given, &offsets));
    SPFI_TRY(spfi_lines_of(in, offsets, in->cols, given.count, &columns));
    SPFI_TRY(spfi_stage(in->ctx, &row_indices));
    return spfi_from_triplets(*in, spfi_indices_of(row_indices), columns, out);
}

spf_status spf_matrix_from_csc(spf_context *ctx, int64_t rows, int64_t cols, spf_array offsets,
                               spf_array row_indices, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values, flags};
    const spfi_given_offsets given = {offsets, "column", "values", cols, values.size};
    spfi_call call;
    SPFI_TRY(spfi_check_input(&in, "CSC", out));
    SPFI_TRY(spfi_check_indices("row_indices", row_indices, values.size));
    SPFI_TRY(spfi_check_offsets(&given));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_csc(&in, given, row_indices, out), out);
}

static spf_status to_csc(const spf_matrix *a, spfi_export to)
{
    spf_matrix *transposed = NULL;
    spf_status status = spfi_transpose(a, NULL, &transposed);
    if (status == SPF_OK)
        status = spfi_export_csr(transposed, to);
    spfi_matrix_release(transposed);
    return status;
}

spf_status spf_matrix_to_csc(const spf_matrix *a, spf_array offsets, spf_array row_indices,
                             spf_array values)
{
    const spfi_export to = {offsets, row_indices, values};
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_export(
        to, a->type, (spfi_export_sizes){a->cols, a->nnz, a->nnz, "row_indices", "entries"}));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, to_csc(a, to));
}
