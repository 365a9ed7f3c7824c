/* The operator handle: its life, its getters, and operators from callbacks and matrices. */
#include "operator/operator.h"

#include "formats/matrix.h"
#include "operator/collective.h"
#include "operator/transposed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

spfi_saved_error spfi_save_error(void)
{
    spfi_saved_error saved;
    (void)snprintf(saved.text, sizeof saved.text, "%s", spf_last_error());
    return saved;
}

void spfi_restore_error(const spfi_saved_error *saved)
{
    spfi_set_error("%s", saved->text);
}

spf_status spf_set_error(spf_status status, const char *message)
{
    return SPFI_FAIL(status, "%s", message != NULL ? message : spf_status_name(status));
}

spf_status spfi_operator_new(spf_context *ctx, int64_t rows, int64_t cols, spf_type type,
                             spf_apply_function apply, spf_operator **out)
{
    SPFI_REQUIRE(ctx);
    SPFI_TRY(spfi_check_dimensions(rows, cols));
    SPFI_TRY(spfi_check_value_type("the operator", type));
    SPFI_TRY(spfi_host_alloc(1, sizeof **out, out));
    **out = (spf_operator){
        .ctx = spfi_context_retain(ctx),
        .type = type,
        .rows = rows,
        .cols = cols,
        .references = 1,
        .apply = apply,
        .data = *out,
        .microseconds =
            spfi_kernel_microseconds((double)(rows + cols) * (double)spfi_work_element(type)),
        .memory.ctx = ctx,
    };
    return SPF_OK;
}

spf_status spfi_preconditioner_new(const spf_matrix *a, spf_apply_function apply,
                                   size_t storage_size, spf_operator **out)
{
    SPFI_TRY(spfi_operator_new(a->ctx, a->rows, a->rows, a->type, apply, out));
    (*out)->matrix = spfi_matrix_retain(a);
    (*out)->replayable = true;
    return spfi_host_alloc(1, storage_size, &(*out)->storage);
}

spf_operator *spfi_operator_retain(spf_operator *op)
{
    if (op != NULL)
        op->references++;
    return op;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the caller has nested operators. */
void spf_operator_destroy(spf_operator *op)
{
    if (op == NULL || --op->references > 0)
        return;
    for (size_t i = 0; i < SPFI_COUNT(op->parts); i++)
        spf_operator_destroy(op->parts[i]);
    if (op->destroy != NULL)
        op->destroy(op);
    spfi_pool_release(&op->memory);
    spfi_matrix_release(op->matrix);
    spf_context_destroy(op->ctx);
    free(op->storage);
    free(op);
}

spf_status spfi_operator_keep_if(spf_status status, spf_operator **out)
{
    if (status != SPF_OK) {
        spf_operator_destroy(*out);
        *out = NULL;
    }
    return status;
}

spf_status spf_operator_create(spf_context *ctx, int64_t rows, int64_t cols, spf_type type,
                               spf_apply_function apply, void *data, spf_operator **out)
{
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(apply);
    SPFI_TRY(spfi_operator_new(ctx, rows, cols, type, apply, out));
    (*out)->data = data;
    return SPF_OK;
}

static spf_status apply_matrix(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    const spf_operator *op = data;
    (void)ctx;
    return spfi_matrix_spmv(1, op->matrix, x, 0, y.data);
}

spf_status spf_operator_from_matrix(const spf_matrix *a, spf_operator **out)
{
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_operator_new(a->ctx, a->rows, a->cols, a->type, apply_matrix, out));
    (*out)->matrix = spfi_matrix_retain(a);
    (*out)->transpose = spfi_transpose_matrix_operator;
    (*out)->replayable = true;
    (*out)->microseconds = spfi_kernel_microseconds((double)spf_matrix_bytes(a));
    return SPF_OK;
}

spf_status spfi_operator_apply(const spf_operator *op, void *x, void *y)
{
    const spf_array input = {x, op->cols, op->type};
    const spf_array output = {y, op->rows, op->type};
    if (op->data == op)
        return op->apply(op->ctx, input, output, op->data);
    /* A caller's callback may fail without leaving a message, and an old one would mislead. */
    const spfi_saved_error earlier = spfi_save_error();
    const spf_status status = op->apply(op->ctx, input, output, op->data);
    if (status == SPF_OK)
        return SPF_OK;
    const bool silent = strncmp(earlier.text, spf_last_error(), sizeof earlier.text - 1) == 0;
    return SPFI_FAIL(status, "an operator's callback failed: %s",
                     silent ? spf_status_name(status) : spf_last_error());
}

static spf_status check_vectors(const spf_operator *op, spf_array x, spf_array y)
{
    SPFI_TRY(spfi_check_vector(op->ctx, "x", x, op->type, op->cols));
    SPFI_TRY(spfi_check_vector(op->ctx, "y", y, op->type, op->rows));
    return spfi_check_disjoint("x", x, "y", y);
}

spf_status spf_operator_apply(spf_operator *op, spf_array x, spf_array y)
{
    spfi_call call;
    SPFI_REQUIRE(op);
    SPFI_TRY(spfi_agree(op, check_vectors(op, x, y)));
    SPFI_TRY(spfi_enter(op->ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_operator_apply(op, x.data, y.data));
}

/* Parts come first, and one that appears several times is updated once.
 * NOLINTNEXTLINE(misc-no-recursion) */
static spf_status update(spf_operator *op)
{
    op->is_updated = true;
    for (size_t i = 0; i < SPFI_COUNT(op->parts); i++) {
        spf_operator *part = op->parts[i];
        if (part != NULL && !part->is_updated && (op->is_composite || part->is_composite))
            SPFI_TRY(update(part));
    }
    return op->update != NULL ? op->update(op) : SPF_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void end_update(spf_operator *op)
{
    if (op == NULL || !op->is_updated)
        return;
    op->is_updated = false;
    for (size_t i = 0; i < SPFI_COUNT(op->parts); i++)
        end_update(op->parts[i]);
}

spf_status spf_operator_update(spf_operator *op)
{
    spfi_call call;
    SPFI_REQUIRE(op);
    SPFI_TRY(spfi_enter(op->ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status = update(op);
    end_update(op);
    return spfi_leave(&call, status);
}

spf_status spf_operator_set_sum(spf_operator *op, spf_sum_function sum, void *data)
{
    SPFI_REQUIRE(op);
    SPFI_REQUIRE(sum);
    if (op->references > 1)
        return SPFI_FAIL(
            SPF_ERROR_UNSUPPORTED,
            "set an operator's sum before making a solver or a preconditioner from it");
    op->sum = sum;
    op->sum_data = data;
    return SPF_OK;
}

spf_status spfi_check_alike(const char *name, const spf_operator *a, const char *other_name,
                            const spf_operator *other)
{
    if (other->ctx != a->ctx)
        return SPFI_INVALID("the %s and %s belong to different contexts", other_name, name);
    if (other->type != a->type)
        return SPFI_INVALID("the %s has type %s where %s is needed", other_name,
                            spf_type_name(other->type), spf_type_name(a->type));
    return SPF_OK;
}

spf_status spfi_check_square(int64_t rows, int64_t cols)
{
    if (rows != cols)
        return SPFI_INVALID("A is %" PRId64 " x %" PRId64 ", but must be square", rows, cols);
    return SPF_OK;
}

spf_status spfi_check_square_pair(const spf_operator *a, const char *other_name,
                                  const spf_operator *other)
{
    SPFI_TRY(spfi_check_square(a->rows, a->cols));
    if (other == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_check_alike("A", a, other_name, other));
    if (other->rows != a->rows || other->cols != a->cols)
        return SPFI_INVALID("the %s is %" PRId64 " x %" PRId64 ", but A has order %" PRId64,
                            other_name, other->rows, other->cols, a->rows);
    return SPF_OK;
}

int64_t spf_operator_rows(const spf_operator *op)
{
    return op != NULL ? op->rows : 0;
}

int64_t spf_operator_cols(const spf_operator *op)
{
    return op != NULL ? op->cols : 0;
}

spf_type spf_operator_type(const spf_operator *op)
{
    return op != NULL ? op->type : (spf_type)0;
}

spf_context *spf_operator_context(const spf_operator *op)
{
    return op != NULL ? op->ctx : NULL;
}
