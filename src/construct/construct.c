/* The constructors from triplets and from CSR: copying, borrowing or assembling. */
#include "construct/construct_kernels.h"
#include "construct/slots.h"
#include "formats/csr/csr.h"

static spf_status from_coo(spfi_input in, spf_array row_indices, spf_array columns,
                           spf_matrix **out)
{
    SPFI_TRY(spfi_stage(in.ctx, &row_indices));
    SPFI_TRY(spfi_stage(in.ctx, &columns));
    return spfi_from_triplets(in, spfi_indices_of(row_indices), spfi_indices_of(columns), out);
}

spf_status spf_matrix_from_coo(spf_context *ctx, int64_t rows, int64_t cols, spf_array row_indices,
                               spf_array columns, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values, flags};
    spfi_call call;
    SPFI_TRY(spfi_check_input(&in, "triplets", out));
    SPFI_TRY(spfi_check_indices("columns", columns, values.size));
    SPFI_TRY(spfi_check_indices("row_indices", row_indices, values.size));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_coo(in, row_indices, columns, out), out);
}

/* A caller's CSR, with zero-based offsets, in the context's memory. */
typedef struct {
    spfi_indices offsets, columns;
} pattern;

/* Whether the rows are sorted, without duplicates or entries to leave out. */
static spf_status rows_are_ordered(const spfi_input *in, pattern p, bool *answer)
{
    const check_row_order_args args = {p.offsets, p.columns, in->ctx->result};
    uint32_t disordered = 0;
    SPFI_TRY(spfi_fill_bytes(in->ctx, args.disordered, 0, sizeof disordered));
    SPFI_TRY(run_check_row_order(in->ctx, p.offsets, in->rows, in->values.size, &args));
    SPFI_TRY(spfi_read_back(in->ctx, &disordered, args.disordered, sizeof disordered));
    *answer = disordered == 0;
    return SPF_OK;
}

/* Other rows, and those that are to be mirrored or sifted, go the way of triplets. */
static spf_status from_disordered_rows(const spfi_input *in, pattern p, spf_matrix **out)
{
    const int64_t count = in->values.size;
    spfi_indices rows;
    int64_t entry = 0;
    int64_t row = 0;
    SPFI_TRY(spfi_lines_of(in, p.offsets, in->rows, count, &rows));
    if (!spfi_has_flag(in, SPF_BORROW))
        return spfi_from_triplets(*in, rows, p.columns, out);
    SPFI_TRY(run_breaks_row_order(in->ctx, count, &(breaks_row_order_args){rows.data, p.columns},
                                  &entry));
    SPFI_TRY(spfi_read_index(in->ctx, rows, entry, &row));
    return SPFI_INVALID("SPF_BORROW needs sorted rows without duplicates, but entry %" PRId64
                        " in row %" PRId64 " is out of order",
                        entry, row);
}

static spf_status from_ordered_rows(const spfi_input *in, pattern p, bool borrows, spf_matrix **out)
{
    spfi_csr csr = {in->rows,  in->cols,       in->values.size, in->values.type,
                    p.offsets, p.columns.data, in->values.data};
    if (borrows) {
        SPFI_TRY(spfi_csr_borrow(in->ctx, &csr, out));
    } else {
        SPFI_TRY(spfi_csr_start(in->ctx, &csr, out));
        const shift_index_args columns = {p.columns, spfi_narrow_indices(csr.columns),
                                          -spfi_base_of(in)};
        SPFI_TRY(
            run_shift_index(in->ctx, csr.rows + 1, &(shift_index_args){p.offsets, csr.offsets, 0}));
        SPFI_TRY(run_shift_index(in->ctx, csr.nnz, &columns));
        SPFI_TRY(
            spfi_copy_bytes(in->ctx, csr.values, in->values.data, spfi_array_bytes(in->values)));
        SPFI_TRY(spfi_csr_finish(*out));
    }
    const spfi_assembly assembly = {.inputs = csr.nnz};
    return spfi_keep_assembly(*out, spfi_has_flag(in, SPF_KEEP_ASSEMBLY) ? &assembly : NULL);
}

static spf_status from_csr(const spfi_input *in, spfi_given_offsets offsets, spf_array columns,
                           spf_matrix **out)
{
    const bool borrows = spfi_has_flag(in, SPF_BORROW) && offsets.given.size > 0;
    pattern p;
    bool ordered = false;
    SPFI_TRY(spfi_take_offsets(in, offsets, &p.offsets));
    SPFI_TRY(spfi_stage(in->ctx, &columns));
    p.columns = spfi_indices_of(columns);
    SPFI_TRY(spfi_check_range(in, (spfi_index_range){"column", columns, in->cols, {0}}));
    if (!spfi_has_flag(in, SPF_SYMMETRIC | SPF_HERMITIAN | SPF_SKIP_ZEROS))
        SPFI_TRY(rows_are_ordered(in, p, &ordered));
    return ordered ? from_ordered_rows(in, p, borrows, out) : from_disordered_rows(in, p, out);
}

static spf_status check_borrowable(const spfi_input *in, spf_array offsets, spf_array columns)
{
    if (spfi_base_of(in) != 0)
        return SPFI_INVALID(
            "SPF_BORROW needs zero-based indices, so it cannot go with SPF_ONE_BASED");
    if (spfi_has_flag(in, SPF_SKIP_NEGATIVE | SPF_SKIP_ZEROS))
        return SPFI_INVALID("%s leaves entries out, so it cannot go with SPF_BORROW",
                            spfi_has_flag(in, SPF_SKIP_ZEROS) ? "SPF_SKIP_ZEROS"
                                                              : "SPF_SKIP_NEGATIVE");
    if (columns.type != SPF_I32)
        return SPFI_INVALID("SPF_BORROW needs columns of type i32, not %s",
                            spf_type_name(columns.type));
    SPFI_TRY(spfi_check_resident(in->ctx, "the borrowed array of offsets", offsets));
    SPFI_TRY(spfi_check_resident(in->ctx, "the borrowed array of columns", columns));
    return spfi_check_resident(in->ctx, "the borrowed array of values", in->values);
}

spf_status spf_matrix_from_csr(spf_context *ctx, int64_t rows, int64_t cols, spf_array offsets,
                               spf_array columns, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values, flags};
    const spfi_given_offsets given = {offsets, "row", "values", rows, values.size};
    spfi_call call;
    SPFI_TRY(spfi_check_input(&in, NULL, out));
    SPFI_TRY(spfi_check_indices("columns", columns, values.size));
    SPFI_TRY(spfi_check_offsets(&given));
    if (spfi_has_flag(&in, SPF_BORROW))
        SPFI_TRY(check_borrowable(&in, offsets, columns));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_csr(&in, given, columns, out), out);
}
