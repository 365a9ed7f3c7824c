/* Zeroing rows, or rows and columns, as for a Dirichlet condition. */
#include "ops/calls.h"
#include "ops/dirichlet_kernels.h"
#include "ops/lines.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

typedef struct {
    spfi_action action;
    spf_array rows;
    double diagonal;
    spf_array x, b; /* empty if there is no right-hand side */
} condition;

static spf_status correct_right_hand_side(const spf_matrix *a, const condition *c,
                                          const uint32_t *marks)
{
    take_marked_args known = {marks, 1, c->x, NULL, true};
    SPFI_TRY(spfi_alloc(&a->ctx->temporaries, a->cols, spf_type_size(a->type), &known.to));
    SPFI_TRY(run_take_marked(a->ctx, a->cols, &known));
    SPFI_TRY(spfi_multiply(-1, a, known.to, 1, c->b.data));
    return run_take_marked(a->ctx, a->rows,
                           &(take_marked_args){marks, c->diagonal, c->x, c->b.data, false});
}

static spf_status impose(spf_matrix *a, const condition *c)
{
    spf_context *ctx = a->ctx;
    uint32_t *marks = NULL;
    if (c->rows.size == 0)
        return SPF_OK;
    SPFI_TRY(spfi_check_index_range(ctx, "rows", c->rows, "row", a->rows));
    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, spfi_ceil_div(a->rows, SPFI_MARK_BITS),
                               sizeof *marks, &marks));
    SPFI_TRY(
        run_mark_listed(ctx, c->rows.size, &(mark_listed_args){spfi_indices_of(c->rows), marks}));
    if (c->diagonal != 0)
        SPFI_TRY(spfi_require_diagonal(a, marks));
    if (c->b.size > 0)
        SPFI_TRY(correct_right_hand_side(a, c, marks));
    return spfi_update(a, (spfi_visit){.action = c->action, .alpha = c->diagonal, .marks = marks});
}

static spf_status check_and_impose(spf_matrix *a, condition c)
{
    spfi_call call;
    if (c.rows.size != 0)
        SPFI_TRY(spfi_check_index_vector(a->ctx, "rows", c.rows, c.rows.size));
    SPFI_TRY(spfi_check_scalar(a, "the diagonal value", &c.diagonal));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave(&call, impose(a, &c));
}

spf_status spf_matrix_zero_rows(spf_matrix *a, spf_array rows, double diagonal)
{
    SPFI_REQUIRE(a);
    return check_and_impose(
        a, (condition){.action = SPFI_VISIT_ZERO_ROWS, .rows = rows, .diagonal = diagonal});
}

spf_status spf_matrix_zero_rows_columns(spf_matrix *a, spf_array rows, double diagonal, spf_array x,
                                        spf_array b)
{
    SPFI_REQUIRE(a);
    if (a->rows != a->cols)
        return SPFI_INVALID("zeroing rows and columns needs a square matrix, not %" PRId64
                            " x %" PRId64,
                            a->rows, a->cols);
    if (x.size != 0 || b.size != 0) {
        SPFI_TRY(spfi_check_vector(a->ctx, "x", x, a->type, a->cols));
        SPFI_TRY(spfi_check_vector(a->ctx, "b", b, a->type, a->rows));
        SPFI_TRY(spfi_check_disjoint("x", x, "b", b));
    }
    return check_and_impose(a, (condition){SPFI_VISIT_ZERO_ROWS_COLUMNS, rows, diagonal, x, b});
}
