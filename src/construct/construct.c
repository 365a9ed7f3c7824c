/* The public constructors: checking a caller's arrays, then copying, borrowing or assembling. */
#include "backend/primitives.h"
#include "construct/assemble.h"
#include "construct/construct_kernels.h"
#include "formats/csr/csr.h"

/* A constructor's arguments. `row_data` holds the offsets or the row indices. */
typedef struct {
    spf_context *ctx;
    int64_t rows, cols;
    spf_array row_data, columns, values;
    unsigned flags;
} input;

static int base_of(const input *in)
{
    return (in->flags & SPF_ONE_BASED) != 0;
}

static bool keeps_assembly(const input *in)
{
    return (in->flags & SPF_KEEP_ASSEMBLY) != 0;
}

static bool is_triangle(const input *in)
{
    return (in->flags & (SPF_SYMMETRIC | SPF_HERMITIAN)) != 0;
}

static bool is_hermitian(const input *in)
{
    return (in->flags & SPF_HERMITIAN) != 0;
}

static spf_status check_mirrorable(const input *in)
{
    const char *flag = spfi_triangle_flag(is_hermitian(in));
    if (is_hermitian(in) && (in->flags & SPF_SYMMETRIC) != 0)
        return SPFI_INVALID("SPF_SYMMETRIC and SPF_HERMITIAN cannot go together");
    if ((in->flags & SPF_BORROW) != 0)
        return SPFI_INVALID("%s adds entries, so it cannot go with SPF_BORROW", flag);
    if (in->rows != in->cols)
        return SPFI_INVALID("%s needs a square matrix, not one of %" PRId64 " x %" PRId64, flag,
                            in->rows, in->cols);
    return SPF_OK;
}

static spf_status check_common(const input *in, spf_matrix **out)
{
    const unsigned unknown =
        in->flags &
        ~(unsigned)(SPF_ONE_BASED | SPF_BORROW | SPF_KEEP_ASSEMBLY | SPF_SYMMETRIC | SPF_HERMITIAN);
    const spf_context *ctx = in->ctx;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(ctx);
    if (unknown != 0)
        return SPFI_INVALID("the flags have the unknown bits 0x%x", unknown);
    SPFI_TRY(spfi_check_dimensions(in->rows, in->cols));
    if (is_triangle(in))
        SPFI_TRY(check_mirrorable(in));
    SPFI_TRY(spfi_check_array("values", in->values));
    SPFI_TRY(spfi_check_value_type("values", in->values.type));
    return spfi_check_indices("columns", in->columns, in->values.size);
}

static spf_status check_range(const input *in, const char *what, spf_array indices, int64_t size)
{
    const out_of_range_args args = {spfi_indices_of(indices), base_of(in), size};
    int64_t first = -1;
    int64_t index = 0;
    SPFI_TRY(run_out_of_range(in->ctx, indices.size, &args, &first));
    if (first < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_index(in->ctx, args.indices, first, &index));
    const char *hint = "";
    if (index == size && args.base == 0)
        hint = " (one-based indices need SPF_ONE_BASED)";
    else if (index == 0 && args.base == 1)
        hint = " (SPF_ONE_BASED is set; are the indices zero-based?)";
    return SPFI_INVALID("entry %" PRId64 " has the %s index %" PRId64
                        ", outside the matrix's %" PRId64 " %ss%s",
                        first, what, index, size, what, hint);
}

static spf_status check_offsets(const input *in)
{
    const spfi_indices offsets = spfi_indices_of(in->row_data);
    int64_t value = 0;
    SPFI_TRY(spfi_read_index(in->ctx, offsets, 0, &value));
    if (value != base_of(in))
        return SPFI_INVALID("the offsets start at %" PRId64 " instead of %d%s", value, base_of(in),
                            value == 1 ? " (one-based arrays need SPF_ONE_BASED)" : "");
    SPFI_TRY(run_offsets_fall(in->ctx, in->rows, &(offsets_fall_args){offsets}, &value));
    if (value >= 0)
        return SPFI_INVALID("the offsets decrease: row %" PRId64 " ends before it starts", value);
    SPFI_TRY(spfi_read_index(in->ctx, offsets, in->rows, &value));
    if (value - base_of(in) != in->values.size)
        return SPFI_INVALID("the offsets cover %" PRId64 " entries, but there are %" PRId64
                            " values",
                            value - base_of(in), in->values.size);
    return SPF_OK;
}

static spf_status assemble(const input *in, spfi_indices row_indices, spf_matrix **out)
{
    spfi_triplets triplets = {.rows = in->rows,
                              .cols = in->cols,
                              .count = in->values.size,
                              .type = in->values.type,
                              .base = base_of(in),
                              .row_indices = row_indices,
                              .columns = spfi_indices_of(in->columns),
                              .values = in->values.data};
    if (is_triangle(in))
        SPFI_TRY(spfi_mirror_triplets(in->ctx, is_hermitian(in), &triplets));
    SPFI_TRY(spfi_assemble(in->ctx, &triplets, keeps_assembly(in), out));
    return is_hermitian(in) ? spfi_check_real_diagonal(*out) : SPF_OK;
}

static spf_status from_coo(input in, spf_matrix **out)
{
    SPFI_TRY(spfi_stage(in.ctx, &in.row_data));
    SPFI_TRY(spfi_stage(in.ctx, &in.columns));
    SPFI_TRY(spfi_stage(in.ctx, &in.values));
    SPFI_TRY(check_range(&in, "row", in.row_data, in.rows));
    SPFI_TRY(check_range(&in, "column", in.columns, in.cols));
    return assemble(&in, spfi_indices_of(in.row_data), out);
}

spf_status spf_matrix_from_coo(spf_context *ctx, int64_t rows, int64_t cols, spf_array row_indices,
                               spf_array columns, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const input in = {ctx, rows, cols, row_indices, columns, values, flags};
    spfi_call call;
    SPFI_TRY(check_common(&in, out));
    SPFI_TRY(spfi_check_indices("row_indices", row_indices, values.size));
    if ((flags & SPF_BORROW) != 0)
        return SPFI_INVALID("SPF_BORROW applies to CSR arrays, not to triplets");
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_coo(in, out), out);
}

static spf_status rows_are_ordered(const input *in, spfi_indices offsets, bool *answer)
{
    const check_row_order_args args = {offsets, spfi_indices_of(in->columns), in->ctx->result};
    uint32_t disordered = 0;
    SPFI_TRY(spfi_fill_bytes(in->ctx, args.disordered, 0, sizeof disordered));
    SPFI_TRY(run_check_row_order(in->ctx, offsets, in->rows, in->values.size, &args));
    SPFI_TRY(spfi_read_back(in->ctx, &disordered, args.disordered, sizeof disordered));
    *answer = disordered == 0;
    return SPF_OK;
}

/* CSR whose rows are unsorted, hold duplicates or are to be mirrored goes the way of triplets. */
static spf_status from_disordered_rows(input *in, spfi_indices offsets, spf_matrix **out)
{
    const int64_t count = in->values.size;
    int32_t *rows = NULL;
    SPFI_TRY(spfi_alloc(&in->ctx->temporaries, count, sizeof *rows, &rows));
    SPFI_TRY(spfi_expand_offsets(in->ctx, offsets, in->rows, count, rows));
    const spfi_indices row_indices = spfi_narrow_indices(rows);
    if ((in->flags & SPF_BORROW) != 0) {
        int64_t entry = 0;
        int64_t row = 0;
        SPFI_TRY(run_breaks_row_order(
            in->ctx, count, &(breaks_row_order_args){rows, spfi_indices_of(in->columns)}, &entry));
        SPFI_TRY(spfi_read_index(in->ctx, row_indices, entry, &row));
        return SPFI_INVALID("SPF_BORROW needs sorted rows without duplicates, but entry %" PRId64
                            " in row %" PRId64 " is out of order",
                            entry, row);
    }
    if (base_of(in) != 0)
        SPFI_TRY(run_shift_index(in->ctx, count, &(shift_index_args){row_indices, row_indices, 1}));
    SPFI_TRY(spfi_stage(in->ctx, &in->values));
    return assemble(in, row_indices, out);
}

static spf_status from_ordered_rows(const input *in, spfi_indices offsets, spf_matrix **out)
{
    spfi_csr csr = {in->rows, in->cols,         in->values.size, in->values.type,
                    offsets,  in->columns.data, in->values.data};
    if ((in->flags & SPF_BORROW) != 0 && in->row_data.size > 0) {
        SPFI_TRY(spfi_csr_borrow(in->ctx, &csr, out));
    } else {
        SPFI_TRY(spfi_csr_start(in->ctx, &csr, out));
        const shift_index_args columns = {spfi_indices_of(in->columns),
                                          spfi_narrow_indices(csr.columns), -base_of(in)};
        SPFI_TRY(
            run_shift_index(in->ctx, csr.rows + 1, &(shift_index_args){offsets, csr.offsets, 0}));
        SPFI_TRY(run_shift_index(in->ctx, csr.nnz, &columns));
        SPFI_TRY(
            spfi_copy_bytes(in->ctx, csr.values, in->values.data, spfi_array_bytes(in->values)));
        SPFI_TRY(spfi_csr_finish(*out));
    }
    return spfi_keep_assembly(*out,
                              keeps_assembly(in) ? &(spfi_assembly){.inputs = csr.nnz} : NULL);
}

/* The caller's offsets, checked, zero-based and in the context's memory. */
static spf_status take_offsets(input *in, spfi_indices *offsets)
{
    spfi_pool *temporaries = &in->ctx->temporaries;
    *offsets = spfi_indices_of(in->row_data);
    if (in->row_data.size == 0)
        return spfi_alloc_zeroed(temporaries, in->rows + 1, (size_t)spfi_index_size(*offsets),
                                 &offsets->data);
    SPFI_TRY(spfi_stage(in->ctx, &in->row_data));
    SPFI_TRY(check_offsets(in));
    *offsets = spfi_indices_of(in->row_data);
    if (base_of(in) == 0)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_indices(temporaries, in->rows + 1, in->values.size, offsets));
    return run_shift_index(in->ctx, in->rows + 1,
                           &(shift_index_args){spfi_indices_of(in->row_data), *offsets, -1});
}

static spf_status from_csr(input in, spf_matrix **out)
{
    spfi_indices offsets;
    bool ordered = false;
    SPFI_TRY(take_offsets(&in, &offsets));
    SPFI_TRY(spfi_stage(in.ctx, &in.columns));
    SPFI_TRY(check_range(&in, "column", in.columns, in.cols));
    if (!is_triangle(&in))
        SPFI_TRY(rows_are_ordered(&in, offsets, &ordered));
    return ordered ? from_ordered_rows(&in, offsets, out) : from_disordered_rows(&in, offsets, out);
}

static spf_status check_borrowable(const input *in)
{
    if (base_of(in) != 0)
        return SPFI_INVALID(
            "SPF_BORROW needs zero-based indices, so it cannot go with SPF_ONE_BASED");
    if (in->columns.type != SPF_I32)
        return SPFI_INVALID("SPF_BORROW needs columns of type i32, not %s",
                            spf_type_name(in->columns.type));
    SPFI_TRY(spfi_check_resident(in->ctx, "the borrowed array of offsets", in->row_data));
    SPFI_TRY(spfi_check_resident(in->ctx, "the borrowed array of columns", in->columns));
    return spfi_check_resident(in->ctx, "the borrowed array of values", in->values);
}

spf_status spf_matrix_from_csr(spf_context *ctx, int64_t rows, int64_t cols, spf_array offsets,
                               spf_array columns, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const input in = {ctx, rows, cols, offsets, columns, values, flags};
    spfi_call call;
    SPFI_TRY(check_common(&in, out));
    SPFI_TRY(spfi_check_indices("offsets", offsets,
                                offsets.size == 0 && values.size == 0 ? 0 : rows + 1));
    if ((flags & SPF_BORROW) != 0)
        SPFI_TRY(check_borrowable(&in));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_csr(in, out), out);
}
