/* The operations that keep one or two runs of each row: count, scan, fill. Only what is kept is
 * read, and the temporaries grow with the rows alone. */
#include "backend/primitives.h"
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/windows_kernels.h"

#include <sparsefmt/operations.h>

static spf_status cut_rows(const spf_matrix *a, measure_window_args *w, spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    const int64_t rows = w->result.rows;
    SPFI_TRY(spfi_rows_of(a, &w->source));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, rows, sizeof *w->before, &w->before));
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, rows + 1, a->nnz + rows, &w->counts));
    SPFI_TRY(run_measure_window(ctx, rows, w));
    SPFI_TRY(spfi_scan(ctx, w->counts, rows, &w->result.nnz));

    SPFI_TRY(spfi_csr_start(ctx, &w->result, out));
    SPFI_TRY(spfi_transfer(ctx, spfi_array_of(w->counts, rows + 1),
                           spfi_array_of(w->result.offsets, rows + 1)));
    SPFI_TRY(run_fill_window(ctx, w->result.offsets, rows, w->result.nnz, w));
    return spfi_finish_like(a, out);
}

static spf_status cut(const spf_matrix *a, int64_t rows, int64_t cols, measure_window_args window,
                      spf_matrix **out)
{
    spfi_call call;
    window.result = (spfi_csr){.rows = rows, .cols = cols, .type = a->type};
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, cut_rows(a, &window, out), out);
}

spf_status spf_matrix_extract(const spf_matrix *a, spf_part part, spf_matrix **out)
{
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_part(part));
    const bool outside = part == SPF_PART_OFF_DIAGONAL;
    const measure_window_args window = {
        .part = outside ? SPF_PART_DIAGONAL : part, .high = a->cols, .keeps_outside = outside};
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
        .first_row = row, .first_column = col, .low = col, .high = col + cols};
    return cut(a, rows, cols, window, out);
}

spf_status spf_matrix_replace_column(const spf_matrix *a, int64_t j, spf_array v, spf_matrix **out)
{
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_index("column", j, a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "v", v, a->type, a->rows));
    const measure_window_args window = {
        .low = j, .high = j + 1, .keeps_outside = true, .inserted = v.data};
    return cut(a, a->rows, a->cols, window, out);
}
