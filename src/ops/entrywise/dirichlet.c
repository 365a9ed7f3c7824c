/* Zeroing rows, or rows and columns, as for a Dirichlet condition. */
#include "backend/primitives.h"
#include "ops/calls.h"
#include "ops/diagonal.h"
#include "ops/entrywise/dirichlet_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

#include <stdlib.h>

struct spf_dirichlet {
    spf_matrix *columns; /* the entries that the listed columns had */
    uint32_t *mask;
    double diagonal;
    spfi_pool memory;
};

typedef struct {
    bool zeroes_columns;
    spf_array rows;
    double diagonal;
    spf_array x, b;      /* empty if there is no right-hand side */
    spf_dirichlet *kept; /* receives what is eliminated, or NULL */
} condition;

/* b -= A known, and then b[i] = diagonal x[i] in the marked rows. */
static spf_status lift(const spf_matrix *a, void *known, const uint32_t *mask, double diagonal,
                       spf_array x, spf_array b)
{
    SPFI_TRY(spfi_matrix_spmv(-1, a, (spf_array){known, a->cols, a->type}, 1, b.data));
    return run_take_marked(a->ctx, a->type, a->rows,
                           &(take_marked_args){mask, diagonal, x.data, b.data, false});
}

static spf_status correct_right_hand_side(const spf_matrix *a, const condition *c,
                                          const uint32_t *mask)
{
    take_marked_args known = {mask, 1, c->x.data, NULL, true};
    SPFI_TRY(spfi_alloc(&a->ctx->temporaries, a->cols, spf_type_size(a->type), &known.to));
    SPFI_TRY(run_take_marked(a->ctx, a->type, a->cols, &known));
    return lift(a, known.to, mask, c->diagonal, c->x, c->b);
}

static spf_status copy_columns(const spf_matrix *a, const uint32_t *mask, spf_matrix **out)
{
    flag_free_column_args args = {.mask = mask};
    return spfi_filter(a, flag_free_column_with(&args, SPFI_NEEDS_COLUMN), &args.dropped,
                       SPF_FORMAT_CSR, out);
}

static spf_status mark_rows(spf_matrix *a, const condition *c, uint32_t **mask)
{
    spf_context *ctx = a->ctx;
    SPFI_TRY(spfi_alloc_zeroed(c->kept != NULL ? &c->kept->memory : &ctx->temporaries,
                               spfi_ceil_div(a->rows, SPFI_WORD_BITS), sizeof **mask, mask));
    if (c->rows.size == 0)
        return SPF_OK;
    SPFI_TRY(spfi_check_index_range(ctx, "rows", c->rows, "row", a->rows));
    SPFI_TRY(spfi_set_bits(ctx, spfi_indices_of(c->rows), c->rows.size, *mask));
    return c->diagonal != 0 ? spfi_require_diagonal(a, *mask) : SPF_OK;
}

static spf_status impose(spf_matrix *a, const condition *c)
{
    uint32_t *mask = NULL;
    if (c->rows.size == 0 && c->kept == NULL)
        return SPF_OK;
    SPFI_TRY(mark_rows(a, c, &mask));
    if (c->kept != NULL) {
        c->kept->mask = mask;
        c->kept->diagonal = c->diagonal;
        SPFI_TRY(copy_columns(a, mask, &c->kept->columns));
    }
    if (c->b.size > 0)
        SPFI_TRY(correct_right_hand_side(a, c, mask));
    const zero_marked_args own = {mask, c->zeroes_columns ? mask : NULL, c->diagonal};
    const zero_marked_args of_copy = {own.columns, own.rows, c->diagonal};
    return spfi_update(a, zero_marked_with(&own, SPFI_NEEDS_INDICES),
                       zero_marked_with(&of_copy, SPFI_NEEDS_INDICES));
}

static spf_status check_and_impose(spf_matrix *a, condition c)
{
    spfi_call call;
    if (c.rows.size != 0)
        SPFI_TRY(spfi_check_index_vector(a->ctx, "rows", c.rows, c.rows.size));
    spf_complex diagonal = spfi_real_scalar(c.diagonal);
    SPFI_TRY(spfi_check_scalar(a, "the diagonal value", &diagonal));
    c.diagonal = diagonal.re;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, impose(a, &c));
}

spf_status spf_matrix_zero_rows(spf_matrix *a, spf_array rows, double diagonal)
{
    SPFI_REQUIRE(a);
    return check_and_impose(a, (condition){.rows = rows, .diagonal = diagonal});
}

static spf_status check_square(const spf_matrix *a)
{
    SPFI_REQUIRE(a);
    if (a->rows != a->cols)
        return SPFI_INVALID("zeroing rows and columns needs a square matrix, not %" PRId64
                            " x %" PRId64,
                            a->rows, a->cols);
    return SPF_OK;
}

static spf_status check_vectors(const spf_matrix *a, spf_array x, spf_array b)
{
    SPFI_TRY(spfi_check_vector(a->ctx, "x", x, a->type, a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "b", b, a->type, a->rows));
    return spfi_check_disjoint("x", x, "b", b);
}

spf_status spf_matrix_zero_rows_columns(spf_matrix *a, spf_array rows, double diagonal, spf_array x,
                                        spf_array b)
{
    SPFI_TRY(check_square(a));
    if (x.size != 0 || b.size != 0)
        SPFI_TRY(check_vectors(a, x, b));
    return check_and_impose(a, (condition){true, rows, diagonal, x, b, NULL});
}

spf_status spf_dirichlet_create(spf_matrix *a, spf_array rows, double diagonal, spf_dirichlet **out)
{
    condition c = {.zeroes_columns = true, .rows = rows, .diagonal = diagonal};
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_TRY(check_square(a));
    SPFI_TRY(spfi_host_alloc(1, sizeof *c.kept, &c.kept));
    c.kept->memory.ctx = a->ctx;
    const spf_status status = check_and_impose(a, c);
    if (status == SPF_OK)
        *out = c.kept;
    else
        spf_dirichlet_destroy(c.kept);
    return status;
}

spf_status spf_dirichlet_apply(const spf_dirichlet *dirichlet, spf_array x, spf_array b)
{
    spfi_call call;
    SPFI_REQUIRE(dirichlet);
    const spf_matrix *columns = dirichlet->columns;
    SPFI_TRY(check_vectors(columns, x, b));
    SPFI_TRY(spfi_enter(columns->ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, lift(columns, x.data, dirichlet->mask, dirichlet->diagonal, x, b));
}

void spf_dirichlet_destroy(spf_dirichlet *dirichlet)
{
    if (dirichlet == NULL)
        return;
    /* The columns hold the context, so they go last. */
    spfi_pool_release(&dirichlet->memory);
    spf_matrix_destroy(dirichlet->columns);
    free(dirichlet);
}
