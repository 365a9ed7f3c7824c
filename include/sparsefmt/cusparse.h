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

static inline spf_array spfi_cusparse_indices(const void *data, int64_t size,
                                              cusparseIndexType_t type)
{
    return type == CUSPARSE_INDEX_64I ? spf_array_i64((const int64_t *)data, size)
                                      : spf_array_i32((const int32_t *)data, size);
}

/* Whether the library has that type of values. If so, *out is the array. */
static inline int spfi_cusparse_values(const void *data, int64_t size, cudaDataType type,
                                       spf_array *out)
{
    switch (type) {
    case CUDA_R_32F:
        *out = spf_array_f32((const float *)data, size);
        return 1;
    case CUDA_R_64F:
        *out = spf_array_f64((const double *)data, size);
        return 1;
    case CUDA_C_32F:
        *out = spf_array_c64(data, size);
        return 1;
    case CUDA_C_64F:
        *out = spf_array_c128(data, size);
        return 1;
    default:
        return 0;
    }
}

/* spf_matrix_from_csr on the arrays of a cuSPARSE CSR descriptor, with the same flags; SPF_BORROW
 * avoids the copy. The index base is the descriptor's. Synchronous. Another format, 16-bit indices,
 * or values other than real or complex float and double give SPF_ERROR_UNSUPPORTED. */
static inline spf_status spf_matrix_from_cusparse(spf_context *ctx,
                                                  cusparseConstSpMatDescr_t descriptor,
                                                  unsigned flags, spf_matrix **out)
{
    int64_t rows = 0, cols = 0, nnz = 0;
    const void *offsets = NULL, *columns = NULL, *values = NULL;
    cusparseIndexType_t offset_type = CUSPARSE_INDEX_32I, column_type = CUSPARSE_INDEX_32I;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
    cudaDataType type = CUDA_R_64F;
    spf_array typed_values = SPF_ARRAY_INIT;
    if (out != NULL)
        *out = NULL;
    if (descriptor == NULL)
        return spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the argument `descriptor` is NULL");
    cusparseStatus_t status = cusparseSpMatGetFormat(descriptor, &format);
    if (format != CUSPARSE_FORMAT_CSR)
        return spf_set_error(SPF_ERROR_UNSUPPORTED, "the cuSPARSE descriptor is not CSR");
    if (status == CUSPARSE_STATUS_SUCCESS)
        status = cusparseConstCsrGet(descriptor, &rows, &cols, &nnz, &offsets, &columns, &values,
                                     &offset_type, &column_type, &base, &type);
    if (status != CUSPARSE_STATUS_SUCCESS)
        return spfi_cusparse_check(status);
    if (!spfi_cusparse_values(values, nnz, type, &typed_values))
        return spf_set_error(SPF_ERROR_UNSUPPORTED,
                             "the cuSPARSE descriptor's values are neither float nor double");
    if (offset_type == CUSPARSE_INDEX_16U || column_type == CUSPARSE_INDEX_16U)
        return spf_set_error(SPF_ERROR_UNSUPPORTED, "the cuSPARSE descriptor has 16-bit indices");
    flags &= ~(unsigned)SPF_ONE_BASED;
    return spf_matrix_from_csr(
        ctx, rows, cols,
        spfi_cusparse_indices(offsets, offsets != NULL ? rows + 1 : 0, offset_type),
        spfi_cusparse_indices(columns, nnz, column_type), typed_values,
        base == CUSPARSE_INDEX_BASE_ONE ? flags | SPF_ONE_BASED : flags, out);
}

SPF_END_DECLARATIONS

#endif
