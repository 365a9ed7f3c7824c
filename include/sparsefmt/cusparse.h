/* Sharing matrices with cuSPARSE. <sparsefmt.h> leaves this header out, and its functions are
 * inline, so only a program that includes it needs CUDA's headers and -lcusparse. */
#ifndef SPARSEFMT_CUSPARSE_H
#define SPARSEFMT_CUSPARSE_H

#include <sparsefmt.h>

#include <stdio.h>

/* Compiled as C, cuSPARSE's header warns of its own use of the types that it deprecates. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <cusparse.h>
#pragma GCC diagnostic pop

SPF_BEGIN_DECLARATIONS

/* A cuSPARSE descriptor over a matrix's own arrays. The matrix must outlive it. */
typedef struct {
    cusparseSpMatDescr_t descriptor;
    /* Private: offsets that cuSPARSE needs and the matrix does not have. */
    spf_context *ctx;
    spf_array offsets;
} spf_cusparse_view;

/* Names that start with spfi_ are private to this header. */

static inline spf_status spfi_cusparse_check(cusparseStatus_t status)
{
    char message[160];
    if (status == CUSPARSE_STATUS_SUCCESS)
        return SPF_OK;
    (void)snprintf(message, sizeof message, "cuSPARSE refused the descriptor: %s",
                   cusparseGetErrorString(status));
    if (status == CUSPARSE_STATUS_ALLOC_FAILED)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, message);
    return spf_set_error(status == CUSPARSE_STATUS_NOT_SUPPORTED ? SPF_ERROR_UNSUPPORTED
                                                                 : SPF_ERROR_INVALID_ARGUMENT,
                         message);
}

static inline cudaDataType spfi_cusparse_value_type(const spf_matrix *a)
{
    switch (spf_matrix_type(a)) {
    case SPF_F32:
        return CUDA_R_32F;
    case SPF_C64:
        return CUDA_C_32F;
    case SPF_C128:
        return CUDA_C_64F;
    default:
        return CUDA_R_64F;
    }
}

static inline spf_status spfi_cusparse_own_offsets(spf_cusparse_view *view, spf_array offsets)
{
    const spf_status status = spf_array_alloc(view->ctx, SPF_I32, offsets.size, &view->offsets);
    return status != SPF_OK ? status : spf_array_copy(view->ctx, offsets, view->offsets);
}

static inline spf_status spfi_cusparse_csr(const spf_matrix *a, spf_cusparse_view *view)
{
    spf_csr_view csr = SPF_CSR_VIEW_INIT;
    spf_status status = spf_matrix_csr_view(a, &csr);
    /* cuSPARSE wants offsets as wide as the columns. */
    if (status == SPF_OK && csr.offsets.type != SPF_I32) {
        status = spfi_cusparse_own_offsets(view, csr.offsets);
        csr.offsets = view->offsets;
    }
    if (status != SPF_OK)
        return status;
    return spfi_cusparse_check(cusparseCreateCsr(
        &view->descriptor, spf_matrix_rows(a), spf_matrix_cols(a), spf_matrix_nnz(a),
        csr.offsets.data, csr.columns.data, csr.values.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_BASE_ZERO, spfi_cusparse_value_type(a)));
}

static inline spf_status spfi_cusparse_coo(const spf_matrix *a, spf_cusparse_view *view)
{
    spf_coo_view coo = SPF_COO_VIEW_INIT;
    const spf_status status = spf_matrix_coo_view(a, &coo);
    if (status != SPF_OK)
        return status;
    return spfi_cusparse_check(cusparseCreateCoo(
        &view->descriptor, spf_matrix_rows(a), spf_matrix_cols(a), spf_matrix_nnz(a),
        coo.row_indices.data, coo.columns.data, coo.values.data, CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_BASE_ZERO, spfi_cusparse_value_type(a)));
}

static inline spf_status spfi_cusparse_too_large(void)
{
    return spf_set_error(SPF_ERROR_SIZE_LIMIT, "with 32-bit columns, cuSPARSE takes at most "
                                               "2147483647 entries or ELL slots");
}

/* ELL is sliced ELL with one slice. */
static inline spf_status spfi_cusparse_ell(const spf_matrix *a, spf_cusparse_view *view)
{
    spf_ell_view ell = SPF_ELL_VIEW_INIT;
    int32_t slice[2] = {0, 0};
    spf_status status = spf_matrix_ell_view(a, &ell);
    if (status == SPF_OK && ell.values.size > INT32_MAX)
        return spfi_cusparse_too_large();
    slice[1] = (int32_t)ell.values.size;
    if (status == SPF_OK)
        status = spfi_cusparse_own_offsets(view, spf_array_i32(slice, 2));
    if (status != SPF_OK)
        return status;
    return spfi_cusparse_check(cusparseCreateSlicedEll(
        &view->descriptor, spf_matrix_rows(a), spf_matrix_cols(a), spf_matrix_nnz(a),
        ell.values.size, ell.stride > 0 ? ell.stride : 1, view->offsets.data, ell.columns.data,
        ell.values.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
        spfi_cusparse_value_type(a)));
}

static inline spf_status spfi_cusparse_describe(const spf_matrix *a, spf_cusparse_view *view)
{
    if (spf_context_backend(view->ctx) != SPF_BACKEND_CUDA)
        return spf_set_error(SPF_ERROR_UNSUPPORTED, "cuSPARSE needs a matrix on a GPU context");
    if (spf_matrix_nnz(a) > INT32_MAX)
        return spfi_cusparse_too_large();
    switch (spf_matrix_format(a)) {
    case SPF_FORMAT_CSR:
        return spfi_cusparse_csr(a, view);
    case SPF_FORMAT_COO:
        return spfi_cusparse_coo(a, view);
    case SPF_FORMAT_ELL:
        return spfi_cusparse_ell(a, view);
    default:
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "cuSPARSE has no HYB or PACKED; convert to CSR, COO or ELL");
    }
}

/* Destroys the descriptor and empties the view. Synchronous. A NULL or empty view is ignored. */
static inline void spf_cusparse_view_destroy(spf_cusparse_view *view)
{
    if (view == NULL)
        return;
    if (view->descriptor != NULL)
        (void)cusparseDestroySpMat(view->descriptor);
    spf_array_free(view->ctx, &view->offsets);
    view->descriptor = NULL;
    view->ctx = NULL;
}

/* Describes a CSR, COO or ELL matrix on the GPU to cuSPARSE, the last as sliced ELL, without
 * copying its entries. If cuSPARSE writes values, call spf_matrix_values_changed. Synchronous.
 *
 * Another format or a CPU context gives SPF_ERROR_UNSUPPORTED, and more than 2^31 - 1 entries or
 * slots SPF_ERROR_SIZE_LIMIT. A failure leaves the view empty. */
static inline spf_status spf_cusparse_view_create(const spf_matrix *a, spf_cusparse_view *view)
{
    const spf_cusparse_view empty = {NULL, NULL, SPF_ARRAY_INIT};
    if (view == NULL)
        return spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the argument `view` is NULL");
    *view = empty;
    if (a == NULL)
        return spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the argument `a` is NULL");
    view->ctx = spf_matrix_context(a);
    const spf_status status = spfi_cusparse_describe(a, view);
    if (status != SPF_OK)
        spf_cusparse_view_destroy(view);
    return status;
}

/* What a descriptor says of itself. `outer` is offsets, or COO's row indices. */
typedef struct {
    int64_t rows, cols, count;
    const void *outer, *inner, *values;
    cusparseIndexType_t outer_type, inner_type;
    cusparseIndexBase_t base;
    cudaDataType type;
    int64_t block_size, width; /* of blocked ELL */
} spfi_cusparse_fields;

static inline spf_status spfi_cusparse_get(cusparseConstSpMatDescr_t descriptor,
                                           cusparseFormat_t format, spfi_cusparse_fields *f)
{
    switch (format) {
    case CUSPARSE_FORMAT_CSR:
        return spfi_cusparse_check(
            cusparseConstCsrGet(descriptor, &f->rows, &f->cols, &f->count, &f->outer, &f->inner,
                                &f->values, &f->outer_type, &f->inner_type, &f->base, &f->type));
    case CUSPARSE_FORMAT_CSC:
        return spfi_cusparse_check(
            cusparseConstCscGet(descriptor, &f->rows, &f->cols, &f->count, &f->outer, &f->inner,
                                &f->values, &f->outer_type, &f->inner_type, &f->base, &f->type));
    case CUSPARSE_FORMAT_COO:
        return spfi_cusparse_check(cusparseConstCooGet(descriptor, &f->rows, &f->cols, &f->count,
                                                       &f->outer, &f->inner, &f->values,
                                                       &f->inner_type, &f->base, &f->type));
    case CUSPARSE_FORMAT_BLOCKED_ELL:
        return spfi_cusparse_check(
            cusparseConstBlockedEllGet(descriptor, &f->rows, &f->cols, &f->block_size, &f->width,
                                       &f->inner, &f->values, &f->inner_type, &f->base, &f->type));
    case CUSPARSE_FORMAT_BSR:
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "cuSPARSE does not give a BSR descriptor's "
                             "arrays back; pass them to spf_matrix_from_bsr");
    case CUSPARSE_FORMAT_SLICED_ELLPACK:
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "cuSPARSE does not give a sliced ELL descriptor's arrays back; pass "
                             "them to spf_matrix_from_sliced_ell");
    default:
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "the cuSPARSE descriptor is not CSR, CSC, COO or blocked ELL");
    }
}

static inline spf_array spfi_cusparse_indices(const void *data, int64_t size,
                                              cusparseIndexType_t type)
{
    return type == CUSPARSE_INDEX_64I ? spf_array_i64((const int64_t *)data, size)
                                      : spf_array_i32((const int32_t *)data, size);
}

static inline spf_status spfi_cusparse_values(const void *data, int64_t size, cudaDataType type,
                                              spf_array *out)
{
    switch (type) {
    case CUDA_R_32F:
        *out = spf_array_f32((const float *)data, size);
        return SPF_OK;
    case CUDA_R_64F:
        *out = spf_array_f64((const double *)data, size);
        return SPF_OK;
    case CUDA_C_32F:
        *out = spf_array_c64(data, size);
        return SPF_OK;
    case CUDA_C_64F:
        *out = spf_array_c128(data, size);
        return SPF_OK;
    default:
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "the cuSPARSE descriptor's values are neither float nor double");
    }
}

static inline spf_status spfi_cusparse_blocked_ell(spf_context *ctx, const spfi_cusparse_fields *f,
                                                   spf_array values, unsigned flags,
                                                   spf_matrix **out)
{
    const spf_dense block = {values, f->rows, f->width, f->width, SPF_ROW_MAJOR};
    const int64_t size = f->block_size > 0 ? f->block_size : 1;
    const spf_array columns =
        spfi_cusparse_indices(f->inner, f->rows / size * (f->width / size), f->inner_type);
    return spf_matrix_from_blocked_ell(ctx, f->cols, f->block_size, columns, block, flags, out);
}

static inline spf_status spfi_cusparse_construct(spf_context *ctx, cusparseFormat_t format,
                                                 const spfi_cusparse_fields *f, unsigned flags,
                                                 spf_matrix **out)
{
    const int64_t lines = format == CUSPARSE_FORMAT_CSC ? f->cols : f->rows;
    const spf_array offsets =
        spfi_cusparse_indices(f->outer, f->outer != NULL ? lines + 1 : 0, f->outer_type);
    const spf_array inner = spfi_cusparse_indices(f->inner, f->count, f->inner_type);
    const int64_t size = format == CUSPARSE_FORMAT_BLOCKED_ELL ? f->rows * f->width : f->count;
    spf_array values = SPF_ARRAY_INIT;
    const spf_status status = spfi_cusparse_values(f->values, size, f->type, &values);
    if (status != SPF_OK)
        return status;
    if (f->outer_type == CUSPARSE_INDEX_16U || f->inner_type == CUSPARSE_INDEX_16U)
        return spf_set_error(SPF_ERROR_UNSUPPORTED, "the cuSPARSE descriptor has 16-bit indices");
    switch (format) {
    case CUSPARSE_FORMAT_CSR:
        return spf_matrix_from_csr(ctx, f->rows, f->cols, offsets, inner, values, flags, out);
    case CUSPARSE_FORMAT_CSC:
        return spf_matrix_from_csc(ctx, f->rows, f->cols, offsets, inner, values, flags, out);
    case CUSPARSE_FORMAT_COO:
        return spf_matrix_from_coo(ctx, f->rows, f->cols,
                                   spfi_cusparse_indices(f->outer, f->count, f->inner_type), inner,
                                   values, flags, out);
    default:
        return spfi_cusparse_blocked_ell(ctx, f, values, flags, out);
    }
}

static inline spf_status spfi_cusparse_require(const void *descriptor, spf_matrix **out)
{
    if (out != NULL)
        *out = NULL;
    return descriptor != NULL
               ? SPF_OK
               : spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the argument `descriptor` is NULL");
}

/* Makes a matrix from a CSR, CSC, COO or blocked ELL descriptor, with the flags of that layout's
 * constructor; for CSR, SPF_BORROW avoids the copy. The index base is the descriptor's. Of a batch
 * it takes the first. Synchronous.
 *
 * 16-bit indices, and values other than real or complex float and double, give
 * SPF_ERROR_UNSUPPORTED. So do BSR and sliced ELL, whose arrays cuSPARSE has no call to give back:
 * pass those to the constructors in interchange.h. */
static inline spf_status spf_matrix_from_cusparse(spf_context *ctx,
                                                  cusparseConstSpMatDescr_t descriptor,
                                                  unsigned flags, spf_matrix **out)
{
    spfi_cusparse_fields fields = {0,
                                   0,
                                   0,
                                   NULL,
                                   NULL,
                                   NULL,
                                   CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO,
                                   CUDA_R_64F,
                                   0,
                                   0};
    cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
    spf_status status = spfi_cusparse_require(descriptor, out);
    if (status == SPF_OK)
        status = spfi_cusparse_check(cusparseSpMatGetFormat(descriptor, &format));
    if (status == SPF_OK)
        status = spfi_cusparse_get(descriptor, format, &fields);
    if (status != SPF_OK)
        return status;
    flags &= ~(unsigned)SPF_ONE_BASED;
    if (fields.base == CUSPARSE_INDEX_BASE_ONE)
        flags |= SPF_ONE_BASED;
    return spfi_cusparse_construct(ctx, format, &fields, flags, out);
}

/* spf_matrix_from_dense on a dense matrix's descriptor; otherwise the same. */
static inline spf_status spf_matrix_from_cusparse_dense(spf_context *ctx,
                                                        cusparseConstDnMatDescr_t descriptor,
                                                        unsigned flags, spf_matrix **out)
{
    spf_dense block = {SPF_ARRAY_INIT, 0, 0, 0, SPF_ROW_MAJOR};
    const void *values = NULL;
    cudaDataType type = CUDA_R_64F;
    cusparseOrder_t order = CUSPARSE_ORDER_ROW;
    spf_status status = spfi_cusparse_require(descriptor, out);
    if (status == SPF_OK)
        status = spfi_cusparse_check(cusparseConstDnMatGet(descriptor, &block.rows, &block.cols,
                                                           &block.leading, &values, &type, &order));
    block.order = order == CUSPARSE_ORDER_ROW ? SPF_ROW_MAJOR : SPF_COLUMN_MAJOR;
    const int64_t lines = order == CUSPARSE_ORDER_ROW ? block.rows : block.cols;
    if (status == SPF_OK)
        status = spfi_cusparse_values(values, values != NULL ? lines * block.leading : 0, type,
                                      &block.values);
    return status != SPF_OK ? status : spf_matrix_from_dense(ctx, block, flags, out);
}

SPF_END_DECLARATIONS

#endif
