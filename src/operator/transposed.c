#include "operator/transposed.h"

#include "operator/collective.h"
#include "operator/composite.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/vector.h>

static spf_status original(spf_operator *op, spf_operator **out)
{
    *out = spfi_operator_retain(op->parts[0]);
    return SPF_OK;
}

/* An operator with a's shape transposed, whose own transpose is `a`. */
static spf_status new_transposed(spf_operator *a, spf_apply_function apply, spf_operator **out)
{
    SPFI_TRY(spfi_operator_new(a->ctx, a->cols, a->rows, a->type, apply, out));
    (*out)->parts[0] = spfi_operator_retain(a);
    (*out)->transpose = original;
    (*out)->microseconds = a->microseconds;
    return SPF_OK;
}

/* The caller may drop or replace the copy, so it is looked up each time and no graph holds it. */
static spf_status multiply_by_copy(const spf_operator *op, bool conjugates, spf_array x,
                                   spf_array y)
{
    const spf_matrix *copy = NULL;
    SPFI_TRY(spfi_keep_transpose(op->parts[0]->matrix, &copy));
    return spfi_run_spmv(copy, &(spfi_spmv){x.type, {1, 0}, x.data, {0, 0}, y.data, conjugates});
}

static spf_status apply_copy(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    (void)ctx;
    return multiply_by_copy(data, false, x, y);
}

spf_status spfi_transpose_matrix_operator(spf_operator *a, spf_operator **out)
{
    return new_transposed(a, apply_copy, out);
}

/* conj(A) x = conj(A conj(x)), but SpMV can conjugate A as it reads it. */
static spf_status apply_conjugate(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    const spf_operator *op = data;
    const spf_array work = {op->work, x.size, x.type};
    if (op->parts[0]->apply == apply_copy)
        return multiply_by_copy(op->parts[0], true, x, y);
    SPFI_TRY(spf_vector_axpby(ctx, 1, x, 0, work));
    SPFI_TRY(spf_vector_conjugate(ctx, work));
    SPFI_TRY(spfi_operator_apply(op->parts[0], work.data, y.data));
    return spf_vector_conjugate(ctx, y);
}

static spf_status transpose_conjugate(spf_operator *op, spf_operator **out);

/* The conjugate of parts[0]. */
static spf_status conjugate(spf_operator *const *parts, spf_operator **out)
{
    spf_operator *a = parts[0];
    if (spfi_is_complex(a->type) && a->apply != apply_conjugate) {
        const int64_t work = a->apply == apply_copy ? 0 : a->cols;
        return spfi_compose(
            &(spfi_composite){a->rows, a->cols, apply_conjugate, transpose_conjugate, {a}, work},
            out);
    }
    *out = spfi_operator_retain(a->apply == apply_conjugate ? a->parts[0] : a);
    return SPF_OK;
}

static spf_status transpose_conjugate(spf_operator *op, spf_operator **out)
{
    return spfi_transpose_parts(op, conjugate, out);
}

static spf_status transpose_callback(spf_operator *a, spf_operator **out)
{
    SPFI_TRY(new_transposed(a, a->apply_transposed, out));
    (*out)->data = a->data;
    return SPF_OK;
}

static spf_status conjugate_original(spf_operator *op, spf_operator **out)
{
    return conjugate(op->parts, out);
}

/* The transpose is the conjugate of the adjoint. */
static spf_status conjugate_callback(spf_operator *a, spf_operator **out)
{
    spf_operator *adjoint = NULL;
    SPFI_TRY(transpose_callback(a, &adjoint));
    adjoint->transpose = conjugate_original;
    const spf_status status = conjugate(&adjoint, out);
    spf_operator_destroy(adjoint);
    return status;
}

static spf_status set_callback(spf_operator *op, spf_apply_function apply, bool conjugates)
{
    SPFI_REQUIRE(op);
    SPFI_REQUIRE(apply);
    if (op->data == op || op->parts[0] != NULL)
        return SPFI_INVALID("only an operator from spf_operator_create takes a transpose callback");
    op->apply_transposed = apply;
    op->transpose = conjugates ? conjugate_callback : transpose_callback;
    return SPF_OK;
}

spf_status spf_operator_set_transpose(spf_operator *op, spf_apply_function apply)
{
    return set_callback(op, apply, false);
}

spf_status spf_operator_set_adjoint(spf_operator *op, spf_apply_function apply)
{
    return set_callback(op, apply, true);
}

spf_status spfi_transpose_operator(spf_operator *a, spf_operator **out)
{
    SPFI_TRY(spfi_check_not_split(a, "the transpose"));
    if (a->is_diagonal) {
        *out = spfi_operator_retain(a);
        return SPF_OK;
    }
    if (a->transpose != NULL)
        return a->transpose(a, out);
    return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "%s",
                     a->data != a
                         ? "a callback has no transpose until spf_operator_set_transpose "
                           "or spf_operator_set_adjoint gives it one"
                         : "only matrices, diagonals, callbacks, and their products and "
                           "blocks have a transpose, not solvers or other preconditioners");
}

spf_status spfi_adjoint_operator(spf_operator *a, spf_operator **out)
{
    spf_operator *transposed = NULL;
    SPFI_TRY(spfi_transpose_operator(a, &transposed));
    const spf_status status = conjugate(&transposed, out);
    spf_operator_destroy(transposed);
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the caller has nested operators. */
spf_status spfi_keep_transposed_copies(const spf_operator *op)
{
    const spf_matrix *copy = NULL;
    if (op == NULL)
        return SPF_OK;
    if (op->apply == apply_copy)
        return spfi_keep_transpose(op->parts[0]->matrix, &copy);
    for (size_t i = 0; i < SPFI_COUNT(op->parts); i++)
        SPFI_TRY(spfi_keep_transposed_copies(op->parts[i]));
    return SPF_OK;
}

static spf_status transpose(spf_operator *a, bool conjugates, spf_operator **out)
{
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    spf_status status =
        conjugates ? spfi_adjoint_operator(a, out) : spfi_transpose_operator(a, out);
    if (status == SPF_OK)
        status = spfi_keep_transposed_copies(*out);
    return spfi_operator_keep_if(spfi_leave(&call, status), out);
}

spf_status spf_operator_transposed(spf_operator *a, spf_operator **out)
{
    return transpose(a, false, out);
}

spf_status spf_operator_adjoint(spf_operator *a, spf_operator **out)
{
    return transpose(a, true, out);
}
