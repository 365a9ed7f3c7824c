/* The matrix handle: its life, its getters and the dispatch to its format. */
#include "formats/matrix.h"

#include "formats/attachment.h"
#include "vector/vector.h"

#include <sparsefmt/layout.h>

#include <stdlib.h>

spf_status spfi_check_dimensions(int64_t rows, int64_t cols)
{
    if (rows < 0 || cols < 0)
        return SPFI_INVALID("the shape %" PRId64 " x %" PRId64 " has a negative dimension", rows,
                            cols);
    if (rows > INT32_MAX || cols > INT32_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT,
                         "the shape %" PRId64 " x %" PRId64 " has a dimension past the limit of %d",
                         rows, cols, INT32_MAX);
    return SPF_OK;
}

spf_status spfi_matrix_new(spf_context *ctx, spf_format format, const spfi_csr *shape,
                           spf_matrix **out)
{
    SPFI_TRY(spfi_host_alloc(1, sizeof **out, out));
    spf_matrix *a = *out;
    a->ctx = spfi_context_retain(ctx);
    a->references = 1;
    a->memory.ctx = ctx;
    a->format = format;
    a->type = shape->type;
    a->rows = shape->rows;
    a->cols = shape->cols;
    a->nnz = shape->nnz;
    return spfi_host_alloc(1, spfi_format_of(format)->storage_size, &a->storage);
}

spf_status spfi_matrix_start(spf_context *ctx, spf_format format, const spfi_csr *shape,
                             spf_matrix **out)
{
    SPFI_TRY(spfi_matrix_new(ctx, format, shape, out));
    return spfi_alloc_indices(&(*out)->memory, shape->rows + 1, shape->nnz, &(*out)->offsets);
}

spf_matrix *spfi_matrix_retain(const spf_matrix *a)
{
    spfi_mutable(a)->references++;
    return spfi_mutable(a);
}

void spfi_matrix_release(spf_matrix *a)
{
    if (a == NULL || --a->references > 0)
        return;
    if (a->borrowed_bytes > 0 || a->release.function != NULL)
        spfi_end_loan(a->ctx, a->release);
    while (a->attachments != NULL)
        spfi_detach(a, a->attachments->kind);
    spfi_pool_release(&a->memory);
    spf_context_destroy(a->ctx);
    free(a->storage);
    free(a);
}

spf_status spf_matrix_set_release(spf_matrix *a, spf_release_function release, void *data)
{
    SPFI_REQUIRE(a);
    return spfi_release_set(&a->release, release, data);
}

void spf_matrix_destroy(spf_matrix *a)
{
    /* The caller may free what it lent once this returns, whoever still refers to the matrix. */
    if (a != NULL && a->references > 1)
        spfi_await_work(a->ctx);
    spfi_matrix_release(a);
}

spf_status spfi_leave_with(const spfi_call *call, spf_status status, spf_matrix **out)
{
    status = spfi_leave(call, status);
    if (status != SPF_OK) {
        spf_matrix_destroy(*out);
        *out = NULL;
    }
    return status;
}

spf_status spfi_run_spmv(const spf_matrix *a, const spfi_spmv *spmv)
{
    if (spfi_scalar_is(spmv->alpha, 0) || a->nnz == 0)
        return spfi_scale_vector(a->ctx, spmv->beta, (spf_array){spmv->y, a->rows, spmv->type});
    return spfi_format_of(a->format)->spmv(a, spmv);
}

spf_status spfi_matrix_spmv(double alpha, const spf_matrix *a, spf_array x, double beta, void *y)
{
    return spfi_run_spmv(a, &(spfi_spmv){x.type,
                                         {spfi_scalar_in(x.type, alpha), 0},
                                         x.data,
                                         {spfi_scalar_in(x.type, beta), 0},
                                         y,
                                         false});
}

bool spfi_own_rows(const spf_matrix *a, spfi_rows *out)
{
    const spfi_format *format = spfi_format_of(a->format);
    if (format->rows != NULL)
        *out = format->rows(a);
    return format->rows != NULL;
}

spf_status spfi_check_format(const spf_matrix *a, spf_format format)
{
    SPFI_REQUIRE(a);
    if (a->format != format)
        return SPFI_INVALID("the matrix is stored as %s, not %s", spf_format_name(a->format),
                            spf_format_name(format));
    return SPF_OK;
}

spf_status spf_matrix_encoding(const spf_matrix *a, int index, const char **name, int64_t *entries)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(name);
    SPFI_REQUIRE(entries);
    *name = NULL;
    *entries = 0;
    if (index < 0)
        return SPFI_INVALID("the encoding number %d is negative", index);
    const spfi_format *format = spfi_format_of(a->format);
    if (format->encoding == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, format->encoding(a, index, name, entries));
}

int64_t spf_matrix_rows(const spf_matrix *a)
{
    return a != NULL ? a->rows : 0;
}

int64_t spf_matrix_cols(const spf_matrix *a)
{
    return a != NULL ? a->cols : 0;
}

int64_t spf_matrix_nnz(const spf_matrix *a)
{
    return a != NULL ? a->nnz : 0;
}

int64_t spf_matrix_bytes(const spf_matrix *a)
{
    return a != NULL ? a->memory.bytes + a->borrowed_bytes + spfi_attached_bytes(a) : 0;
}

spf_format spf_matrix_format(const spf_matrix *a)
{
    return a != NULL ? a->format : SPF_FORMAT_AUTO;
}

spf_type spf_matrix_type(const spf_matrix *a)
{
    return a != NULL ? a->type : (spf_type)0;
}

spf_context *spf_matrix_context(const spf_matrix *a)
{
    return a != NULL ? a->ctx : NULL;
}

const char *spf_matrix_format_reason(const spf_matrix *a)
{
    return a != NULL ? a->reason : "";
}
