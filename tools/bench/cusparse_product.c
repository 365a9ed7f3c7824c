/* cuSPARSE's product in CSR, COO, sliced ELL and BSR, on arrays made from the problem's on the GPU.
 */
#include "bsr.h"
#include "cusparse_calls.h"

#include <stdlib.h>

enum { MOST_SLOTS_PER_ENTRY = 3 };

static const cusparse_variant coo_variants[] = {
    {"alg1", &cusparse_spmv, CUSPARSE_SPMV_COO_ALG1, false},
    {"alg1_preprocessed", &cusparse_spmv, CUSPARSE_SPMV_COO_ALG1, true},
    {0}};

static const cusparse_variant ell_variants[] = {
    {"alg1", &cusparse_spmv, CUSPARSE_SPMV_SELL_ALG1, false},
    {"alg1_preprocessed", &cusparse_spmv, CUSPARSE_SPMV_SELL_ALG1, true},
    {0}};

static const cusparse_variant bsr_variants[] = {
#if CUSPARSE_VERSION >= CUSPARSE_WITH_BSR
    {"alg1", &cusparse_spmv, CUSPARSE_SPMV_BSR_ALG1, false},
    {"alg1_preprocessed", &cusparse_spmv, CUSPARSE_SPMV_BSR_ALG1, true},
#endif
    {"bsrmv", &cusparse_bsrmv, 0, false},
    {0}};

spf_status cusparse_make_coo(const problem *p, spf_array *rows)
{
    const int64_t nnz = spf_matrix_nnz(p->a);
    BENCH_TRY(spf_array_alloc(p->setup->ctx, SPF_I32, nnz, rows));
    return cusparse_check(cusparse.expand_rows(cusparse.handle, p->data.csr.offsets.data, (int)nnz,
                                               (int)spf_matrix_rows(p->a), rows->data,
                                               CUSPARSE_INDEX_BASE_ZERO));
}

/* `offsets` is on the host, with room for one more than the slices. */
static spf_status find_slice_offsets(const problem *p, int64_t slices, int64_t *offsets)
{
    spf_array slots = SPF_ARRAY_INIT;
    BENCH_TRY(spf_array_alloc(p->setup->ctx, SPF_I64, slices, &slots));
    spf_status status = gpu_count_slices(&p->data.csr, slots);
    if (status == SPF_OK)
        status = spf_array_copy(p->setup->ctx, slots, spf_array_i64(offsets + 1, slices));
    spf_array_free(p->setup->ctx, &slots);
    for (int64_t i = 0; i < slices; i++)
        offsets[i + 1] += offsets[i];
    return status;
}

static spf_status fill_sliced_ell(const problem *p, int64_t slices, int64_t *offsets,
                                  spf_csr_view *sliced)
{
    spf_context *ctx = p->setup->ctx;
    BENCH_TRY(find_slice_offsets(p, slices, offsets));
    const int64_t slots = offsets[slices];
    if (slots >= MOST_SLOTS_PER_ENTRY * spf_matrix_nnz(p->a) || slots > INT32_MAX)
        return peer_refusal("sliced ELL would hold %.1f slots per entry",
                            (double)slots / (double)spf_matrix_nnz(p->a));
    BENCH_TRY(spf_array_alloc(ctx, SPF_I32, slices + 1, &sliced->offsets));
    BENCH_TRY(spf_array_alloc(ctx, SPF_I32, slots, &sliced->columns));
    BENCH_TRY(spf_array_alloc(ctx, spf_matrix_type(p->a), slots, &sliced->values));
    BENCH_TRY(spf_array_copy(ctx, spf_array_i64(offsets, slices + 1), sliced->offsets));
    return gpu_fill_slices(&p->data.csr, sliced);
}

static spf_status make_sliced_ell(const problem *p, spf_csr_view *sliced)
{
    const int64_t slices = (spf_matrix_rows(p->a) + SLICE_ROWS - 1) / SLICE_ROWS;
    int64_t *offsets = calloc((size_t)slices + 1, sizeof *offsets);
    if (offsets == NULL)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    const spf_status status = fill_sliced_ell(p, slices, offsets, sliced);
    free(offsets);
    return status;
}

static cusparse_product product_of(const problem *p, spf_csr_view arrays)
{
    return (cusparse_product){
        .shape = p->a, .arrays = arrays, .op = CUSPARSE_OPERATION_NON_TRANSPOSE};
}

static void try_if_made(cusparse_trial trial, spf_status status, spf_csr_view arrays,
                        const cusparse_variant *variants, peer_result *result)
{
    if (status == SPF_OK)
        cusparse_try_variants(trial, product_of(trial.p, arrays), variants, result);
    else
        peer_add(result, "any", timing_from_error(status));
}

/* Leaves its arrays in `bsr`. */
static spf_status try_block_size(cusparse_trial trial, int size, spf_csr_view *bsr,
                                 peer_result *result)
{
    int64_t blocks = 0;
    BENCH_TRY(bsr_count_blocks(trial.p, size, &blocks));
    if (blocks == 0)
        return SPF_OK;
    BENCH_TRY(bsr_allocate(trial.p, size, blocks, bsr));
    cusparse_product product = product_of(trial.p, *bsr);
    for (int order = 0; order < 2; order++) {
        product.block = (block_layout){size, order == 1};
        BENCH_TRY(bsr_fill(trial.p, product.block, bsr));
        cusparse_try_variants(trial, product, bsr_variants, result);
    }
    return SPF_OK;
}

static void try_bsr(cusparse_trial trial, peer_result *result)
{
    timing left_out = timing_note(TIMING_REFUSED, "no blocks of order %d to %d are %d%% full",
                                  LEAST_BLOCK, LARGEST_BLOCK, LEAST_PERCENT_FILLED);
    bool failed = false;
    for (int size = LEAST_BLOCK; size <= LARGEST_BLOCK; size++) {
        spf_csr_view bsr = SPF_CSR_VIEW_INIT;
        const spf_status status = try_block_size(trial, size, &bsr, result);
        if (status != SPF_OK)
            left_out = timing_from_error(status);
        failed |= status != SPF_OK;
        free_csr_arrays(trial.p, &bsr);
    }
    if (failed || result->count == 0)
        peer_add(result, "any", left_out);
}

void cusparse_try_formats(cusparse_trial trial, peer_result results[PEERS])
{
    const problem *p = trial.p;
    spf_csr_view coo = p->data.csr;
    spf_csr_view sliced = SPF_CSR_VIEW_INIT;
    try_if_made(trial, SPF_OK, p->data.csr, cusparse_csr_variants, &results[PEER_CUSPARSE_CSR]);

    coo.offsets = (spf_array)SPF_ARRAY_INIT;
    spf_status status = cusparse_make_coo(p, &coo.offsets);
    try_if_made(trial, status, coo, coo_variants, &results[PEER_CUSPARSE_COO]);
    spf_array_free(p->setup->ctx, &coo.offsets);

    status = make_sliced_ell(p, &sliced);
    try_if_made(trial, status, sliced, ell_variants, &results[PEER_CUSPARSE_ELL]);
    free_csr_arrays(p, &sliced);

    try_bsr(trial, &results[PEER_CUSPARSE_BSR]);
    if (cusparse_has_spmv_op())
        try_if_made(trial, SPF_OK, p->data.csr, cusparse.spmv_op_variants,
                    &results[PEER_CUSPARSE_SPMV_OP]);
}

void cusparse_measure(const problem *p, peer_result results[PEERS])
{
    if (problem_is_mixed(p) && cusparse.version < CUSPARSE_WITH_MIXED)
        peer_add(&results[PEER_CUSPARSE_CSR], "any",
                 timing_note(TIMING_REFUSED,
                             "cuSPARSE takes an f32 matrix with f64 vectors from 12.8 on"));
    else
        cusparse_try_formats(cusparse_product_trial(p), results);
}
