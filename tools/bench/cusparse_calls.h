/* cuSPARSE as loaded at run time, and one prepared product of it. */
#ifndef SPARSEFMT_TOOLS_BENCH_CUSPARSE_CALLS_H
#define SPARSEFMT_TOOLS_BENCH_CUSPARSE_CALLS_H

#include "bsr.h"
#include "gpu.h"
#include "peers.h"

#include <cusparse.h>

/* The first versions with the generic product in BSR, with cusparseSpMVOp and its buffer, and with
 * a product of an f32 matrix and f64 vectors: those of CUDA 13.0.1, 13.1.1 and 13.3. */
#define CUSPARSE_WITH_BSR 12603
#define CUSPARSE_WITH_SPMV_OP 12703
#define CUSPARSE_WITH_MIXED 12800

typedef struct cusparse_variant cusparse_variant;
typedef struct cusparse_product cusparse_product;

typedef struct {
    cusparseHandle_t handle;
    int version; /* of the library that was loaded, in the form of CUSPARSE_VERSION */
    const cusparse_variant *spmv_op_variants; /* NULL without cusparseSpMVOp */
    __typeof__(cusparseCreate) *create;
    __typeof__(cusparseDestroy) *destroy;
    __typeof__(cusparseSetStream) *set_stream;
    __typeof__(cusparseGetProperty) *get_property;
    __typeof__(cusparseGetErrorString) *error_string;
    __typeof__(cusparseCreateCsr) *create_csr;
    __typeof__(cusparseCreateCoo) *create_coo;
    __typeof__(cusparseCreateSlicedEll) *create_sliced_ell;
    __typeof__(cusparseCreateBsr) *create_bsr;
    __typeof__(cusparseDestroySpMat) *destroy_matrix;
    __typeof__(cusparseCreateDnVec) *create_vector;
    __typeof__(cusparseDnVecSetValues) *set_vector;
    __typeof__(cusparseDestroyDnVec) *destroy_vector;
    __typeof__(cusparseSpMV_bufferSize) *buffer_size;
    __typeof__(cusparseSpMV) *multiply;
    __typeof__(cusparseSpMV) *preprocess; /* NULL before CUDA 12.4 */
    __typeof__(cusparseXcsr2coo) *expand_rows;
    __typeof__(cusparseCsr2cscEx2_bufferSize) *transpose_buffer_size;
    __typeof__(cusparseCsr2cscEx2) *transpose;
} cusparse_library;

extern cusparse_library cusparse;

static const cusparseOperation_t cusparse_plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

spf_status cusparse_check(cusparseStatus_t status);

static inline cudaDataType cusparse_type(spf_type type)
{
    if (type_is_complex(type))
        return type == SPF_C64 ? CUDA_C_32F : CUDA_C_64F;
    return type == SPF_F32 ? CUDA_R_32F : CUDA_R_64F;
}

/* A work buffer of at least that many bytes. */
spf_status cusparse_alloc(spf_context *ctx, size_t bytes, spf_array *buffer);

/* One of cuSPARSE's families of calls for a product. All are NULL if its header lacks them. `close`
 * may be NULL, and also follows an `open` that failed. */
typedef struct {
    spf_status (*open)(cusparse_product *product);
    spf_status (*run)(const cusparse_product *product);
    void (*close)(cusparse_product *product);
} cusparse_interface;

extern const cusparse_interface cusparse_spmv, cusparse_bsrmv;

/* A list of these ends with a zeroed element. */
struct cusparse_variant {
    const char *name;
    const cusparse_interface *interface;
    int algorithm; /* the interface's own; cusparseSpMV's also tells the layout */
    bool preprocess;
};

extern const cusparse_variant cusparse_csr_variants[];

/* Loads cusparseSpMVOp. Returns NULL unless the header and the library have it in the same form. */
const cusparse_variant *cusparse_spmv_op_variants(void);

struct cusparse_product {
    /* Set by the caller. `offsets` holds COO's rows, or the slices' offsets. */
    const spf_matrix *shape;
    spf_csr_view arrays;
    block_layout block; /* of BSR, and otherwise zeroed */
    cusparseOperation_t op;
    cusparse_variant variant;
    /* Set by cusparse_product_open. */
    spf_array x, y;
    cusparseDnVecDescr_t dense_x, dense_y;
    /* Set by the interfaces that need them. */
    cusparseSpMatDescr_t matrix;
    spf_array buffer, zeros;
    cusparseDnVecDescr_t dense_zeros;
    void *descriptor, *plan;
};

spf_status cusparse_create_csr(const spf_csr_view *a, int64_t cols, cusparseSpMatDescr_t *matrix);
spf_status cusparse_describe_csr(cusparse_product *product);
spf_status cusparse_describe_coo(cusparse_product *product);
spf_status cusparse_describe_bsr(cusparse_product *product);
spf_status cusparse_describe_vector(spf_array v, cusparseDnVecDescr_t *dense);

/* The product must be closed even after a failure. */
spf_status cusparse_product_open(cusparse_product *product, spf_array x, spf_array y);
spf_status cusparse_product_set_x(cusparse_product *product, spf_array x);
spf_status cusparse_product_run(void *product);
void cusparse_product_close(cusparse_product *product);

/* What is measured with each of cuSPARSE's products. The product is open on the problem's x and y.
 */
typedef struct {
    const problem *p;
    timing (*measure)(cusparse_product *product, void *state);
    void *state;
} cusparse_trial;

/* Checks and times the product itself. */
cusparse_trial cusparse_product_trial(const problem *p);

/* Makes the trial in each variant of a product that is not yet open. */
void cusparse_try_variants(cusparse_trial trial, cusparse_product product,
                           const cusparse_variant *variants, peer_result *result);

/* Makes the trial in each variant of every format. */
void cusparse_try_formats(cusparse_trial trial, peer_result results[PEERS]);

/* Allocates and fills COO's row indices. They must be freed even after a failure. */
spf_status cusparse_make_coo(const problem *p, spf_array *rows);

/* to = from', in arrays that are there already, with a buffer of the bytes that the first gives. */
spf_status cusparse_transpose_bytes(const spf_csr_view *from, const spf_csr_view *to,
                                    size_t *bytes);
spf_status cusparse_transpose(const spf_csr_view *from, const spf_csr_view *to, void *buffer);

#define BENCH_QUOTE(word) #word
#define BENCH_LIBRARY_FILE(name, major) "lib" name ".so." BENCH_QUOTE(major)
#define CUSPARSE_FILE BENCH_LIBRARY_FILE("cusparse", CUSPARSE_VER_MAJOR)

#endif
