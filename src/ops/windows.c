/* The operations that keep one or two runs of each row: count, scan, fill. Only what is kept is
 * read, and the temporaries grow with the rows alone, except that PACKED passes through CSR. */
#include "backend/primitives.h"
#include "convert/convert.h"
#include "ops/calls.h"
#include "ops/windows_kernels.h"

#include <sparsefmt/operations.h>

static spf_status cut_rows(const spf_matrix *a, const spfi_csr *shape, measure_window_args *w,
                           spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    spfi_selection *selection = &w->selection;
    spfi_rows slots;
    SPFI_TRY(spfi_rows_of(a, &selection->from));
    SPFI_TRY(spfi_matrix_start(ctx, a->format, shape, out));
    spf_matrix *b = *out;
    w->counts = b->offsets;
    if (window_low(w, b->rows) > 0)
        SPFI_TRY(
            spfi_alloc(&ctx->temporaries, b->rows, sizeof *selection->before, &selection->before));
    SPFI_TRY(run_measure_window(ctx, b->rows, w));
    SPFI_TRY(spfi_scan(ctx, b->offsets, b->rows, NULL));

    SPFI_TRY(spfi_allocate_like(a, b, &slots));
    SPFI_TRY(spfi_fill(b, &slots, selection));
    return spfi_matrix_finish(b, &slots);
}

static spf_status cut(const spf_matrix *a, int64_t rows, int64_t cols, measure_window_args window,
                      spf_matrix **out)
{
    const int64_t most_entries = a->nnz + (window.selection.inserted != NULL ? rows : 0);
    const spfi_csr shape = {.rows = rows, .cols = cols, .nnz = most_entries, .type = a->type};
    spfi_call call;
    window.type = a->type;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, cut_rows(a, &shape, &window, out), out);
}

spf_status spf_matrix_extract(const spf_matrix *a, spf_part part, spf_matrix **out)
{
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_part(part));
    const bool outside = part == SPF_PART_OFF_DIAGONAL;
    const measure_window_args window = {.part = outside ? SPF_PART_DIAGONAL : part,
                                        .high = a->cols,
                                        .selection.keeps_outside = outside};
    return cut(a, a->rows, a->cols, window, out);
}

static spf_status check_span(const char *what, int64_t first, int64_t count, int64_t available)
{
    if (first < 0 || count < 0 || first > available || count > available - first)
        return SPFI_INVALID("a block of %" PRId64 " %ss from %s %" PRId64
                            " does not lie within the matrix's %" PRId64 " %ss",
                            count, what, what, first, available, what);
    return SPF_OK;
}

spf_status spf_matrix_submatrix(const spf_matrix *a, int64_t row, int64_t col, int64_t rows,
                                int64_t cols, spf_matrix **out)
{
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(check_span("row", row, rows, a->rows));
    SPFI_TRY(check_span("column", col, cols, a->cols));
    const measure_window_args window = {
        .selection = {.first_row = row, .first_column = (int32_t)col},
        .low = col,
        .high = col + cols};
    return cut(a, rows, cols, window, out);
}

spf_status spf_matrix_replace_column(const spf_matrix *a, int64_t j, spf_array v, spf_matrix **out)
{
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_index("column", j, a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "v", v, a->type, a->rows));
    const measure_window_args window = {
        .low = j,
        .high = j + 1,
        .selection = {.keeps_outside = true, .inserted = v.data, .inserted_column = (int32_t)j}};
    return cut(a, a->rows, a->cols, window, out);
}
