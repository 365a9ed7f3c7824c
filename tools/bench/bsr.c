#include "bsr.h"

spf_status bsr_count_blocks(const problem *p, int size, int64_t *blocks)
{
    int64_t count = 0;
    *blocks = 0;
    if (spf_matrix_rows(p->a) % size != 0 || spf_matrix_cols(p->a) % size != 0)
        return SPF_OK;
    BENCH_TRY(spf_matrix_bsr_blocks(p->a, size, size, &count));
    const int64_t slots = count * size * size;
    if (100 * spf_matrix_nnz(p->a) >= LEAST_PERCENT_FILLED * slots && slots <= INT32_MAX)
        *blocks = count;
    return SPF_OK;
}

spf_status bsr_allocate(const problem *p, int size, int64_t blocks, spf_csr_view *bsr)
{
    spf_context *ctx = p->setup->ctx;
    BENCH_TRY(spf_array_alloc(ctx, SPF_I32, spf_matrix_rows(p->a) / size + 1, &bsr->offsets));
    BENCH_TRY(spf_array_alloc(ctx, SPF_I32, blocks, &bsr->columns));
    return spf_array_alloc(ctx, spf_matrix_type(p->a), blocks * size * size, &bsr->values);
}

spf_status bsr_fill(const problem *p, block_layout layout, const spf_csr_view *bsr)
{
    return spf_matrix_to_bsr(p->a, layout.size, layout.size,
                             layout.column_major ? SPF_COLUMN_MAJOR : SPF_ROW_MAJOR, bsr->offsets,
                             bsr->columns, bsr->values);
}

void free_csr_arrays(const problem *p, spf_csr_view *arrays)
{
    spf_array_free(p->setup->ctx, &arrays->offsets);
    spf_array_free(p->setup->ctx, &arrays->columns);
    spf_array_free(p->setup->ctx, &arrays->values);
}
