/* cusparseSpMM in CSR, COO and BSR, with each of its algorithms. */
#include "bsr.h"
#include "cusparse_calls.h"

#include <stdio.h>

/* The first version with CUSPARSE_SPMM_BSR_ALG1: that of CUDA 12.5.1. */
#define CUSPARSE_WITH_BSR_SPMM 12501

static struct {
    __typeof__(cusparseCreateDnMat) *create_dense;
    __typeof__(cusparseDestroyDnMat) *destroy_dense;
    __typeof__(cusparseSpMM_bufferSize) *buffer_size;
    __typeof__(cusparseSpMM) *preprocess, *multiply;
} spmm;

/* Lists of these end with a zeroed element. The likely winners come first, since a variant that is
 * far behind an earlier one costs few calls. Preprocessing acts on CSR's ALG1 and ALG3 only. */
typedef struct {
    const char *name;
    cusparseSpMMAlg_t algorithm;
    bool preprocess;
} variant;

static const variant csr_variants[] = {{"csr_alg2", CUSPARSE_SPMM_CSR_ALG2, false},
                                       {"csr_alg3_preprocessed", CUSPARSE_SPMM_CSR_ALG3, true},
                                       {"csr_alg1_preprocessed", CUSPARSE_SPMM_CSR_ALG1, true},
                                       {"csr_alg1", CUSPARSE_SPMM_CSR_ALG1, false},
                                       {0}};

static const variant coo_variants[] = {{"coo_alg4", CUSPARSE_SPMM_COO_ALG4, false},
                                       {"coo_alg3", CUSPARSE_SPMM_COO_ALG3, false},
                                       {"coo_alg1", CUSPARSE_SPMM_COO_ALG1, false},
                                       {"coo_alg2", CUSPARSE_SPMM_COO_ALG2, false},
                                       {0}};

typedef struct {
    const spmm_problem *p;
    spf_status (*describe)(cusparse_product *a);
    cusparse_product a; /* only for its matrix and its buffer */
    variant variant;
    cusparseDnMatDescr_t x, y;
} product;

static bool load(void)
{
    const peer_symbol symbols[] = {{"cusparseCreateDnMat", &spmm.create_dense},
                                   {"cusparseDestroyDnMat", &spmm.destroy_dense},
                                   {"cusparseSpMM_bufferSize", &spmm.buffer_size},
                                   {"cusparseSpMM_preprocess", &spmm.preprocess},
                                   {"cusparseSpMM", &spmm.multiply},
                                   {0}};
    return peer_load(CUSPARSE_FILE, symbols) != NULL;
}

static spf_status describe_block(const spf_dense *block, cusparseDnMatDescr_t *dense)
{
    return cusparse_check(
        spmm.create_dense(dense, block->rows, block->cols, block->leading, block->values.data,
                          cusparse_type(block->values.type),
                          block->order == SPF_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
}

static spf_status call(const product *m, __typeof__(cusparseSpMM) *function)
{
    const spf_type type = m->p->x.values.type;
    return cusparse_check(function(
        cusparse.handle, cusparse_plain, cusparse_plain, peer_scalar(type, 1), m->a.matrix, m->x,
        peer_scalar(type, 0), m->y, cusparse_type(type), m->variant.algorithm, m->a.buffer.data));
}

static spf_status multiply(void *state)
{
    return call(state, spmm.multiply);
}

static spf_status open_product(product *m)
{
    const spf_type type = m->p->x.values.type;
    size_t bytes = 0;
    BENCH_TRY(m->describe(&m->a));
    BENCH_TRY(describe_block(&m->p->x, &m->x));
    BENCH_TRY(describe_block(&m->p->y, &m->y));
    BENCH_TRY(cusparse_check(spmm.buffer_size(
        cusparse.handle, cusparse_plain, cusparse_plain, peer_scalar(type, 1), m->a.matrix, m->x,
        peer_scalar(type, 0), m->y, cusparse_type(type), m->variant.algorithm, &bytes)));
    BENCH_TRY(cusparse_alloc(m->p->spmv->setup->ctx, bytes, &m->a.buffer));
    return m->variant.preprocess ? call(m, spmm.preprocess) : SPF_OK;
}

static void close_product(product *m)
{
    spf_array_free(m->p->spmv->setup->ctx, &m->a.buffer);
    if (m->x != NULL)
        (void)spmm.destroy_dense(m->x);
    if (m->y != NULL)
        (void)spmm.destroy_dense(m->y);
    if (m->a.matrix != NULL)
        (void)cusparse.destroy_matrix(m->a.matrix);
}

static product product_of(const spmm_problem *p, spf_status (*describe)(cusparse_product *a),
                          spf_csr_view arrays)
{
    return (product){.p = p, .describe = describe, .a = {.shape = p->spmv->a, .arrays = arrays}};
}

static void try_variants(product unopened, const variant *variants, peer_result *result)
{
    for (; variants->name != NULL; variants++) {
        product m = unopened;
        m.variant = *variants;
        const spf_status status = open_product(&m);
        peer_add(result, variants->name,
                 status == SPF_OK ? measure_spmm(m.p, multiply, &m, peer_fastest(result))
                                  : timing_from_error(status));
        close_product(&m);
    }
}

static void try_coo(const spmm_problem *p, peer_result *result)
{
    spf_csr_view coo = p->spmv->data.csr;
    coo.offsets = (spf_array)SPF_ARRAY_INIT;
    const spf_status status = cusparse_make_coo(p->spmv, &coo.offsets);
    if (status == SPF_OK)
        try_variants(product_of(p, cusparse_describe_coo, coo), coo_variants, result);
    else
        peer_add(result, "coo", timing_from_error(status));
    spf_array_free(p->spmv->setup->ctx, &coo.offsets);
}

#if CUSPARSE_VERSION >= CUSPARSE_WITH_BSR_SPMM

/* Leaves its arrays in `bsr`. cusparseSpMM takes only row-major blocks. */
static spf_status try_block_size(const spmm_problem *p, int size, const char *name,
                                 spf_csr_view *bsr, peer_result *result)
{
    const variant variants[] = {{name, CUSPARSE_SPMM_BSR_ALG1, false}, {0}};
    int64_t blocks = 0;
    BENCH_TRY(bsr_count_blocks(p->spmv, size, &blocks));
    if (blocks == 0)
        return SPF_OK;
    BENCH_TRY(bsr_allocate(p->spmv, size, blocks, bsr));
    product m = product_of(p, cusparse_describe_bsr, *bsr);
    m.a.block = (block_layout){.size = size};
    BENCH_TRY(bsr_fill(p->spmv, m.a.block, bsr));
    try_variants(m, variants, result);
    return SPF_OK;
}

static void try_bsr(const spmm_problem *p, peer_result *result)
{
    for (int size = LEAST_BLOCK; size <= LARGEST_BLOCK; size++) {
        spf_csr_view bsr = SPF_CSR_VIEW_INIT;
        char name[VARIANT_NAME_SIZE];
        snprintf(name, sizeof name, "bsr_%dx%d_alg1", size, size);
        const spf_status status = try_block_size(p, size, name, &bsr, result);
        if (status != SPF_OK)
            peer_add(result, name, timing_from_error(status));
        free_csr_arrays(p->spmv, &bsr);
    }
}

#endif

void cusparse_measure_spmm(const spmm_problem *p, peer_result *result)
{
    if (!load()) {
        peer_add(result, "any", timing_note(TIMING_REFUSED, "this cuSPARSE has no cusparseSpMM"));
        return;
    }
    try_variants(product_of(p, cusparse_describe_csr, p->spmv->data.csr), csr_variants, result);
    try_coo(p, result);
#if CUSPARSE_VERSION >= CUSPARSE_WITH_BSR_SPMM
    if (cusparse.version >= CUSPARSE_WITH_BSR_SPMM)
        try_bsr(p, result);
#endif
}
