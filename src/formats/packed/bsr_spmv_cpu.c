/* BSR SpMV on the CPU, by register blocking (Im, Yelick and Vuduc, 2004). Threads take runs of
 * block rows of equal work. A block's columns are added up as vectors, each times one element of x,
 * so nothing is gathered. Mirrors are not read: transposing one takes longer than reading the
 * block, on 16 cores too. */
#include "formats/cpu/row_sums.h"
#include "formats/packed/packed.h"

enum { QUADS = SPFI_LARGEST_BLOCK / QUAD_LANES };

/* Up to three values too many are loaded, and dropped with their lanes' sums. */
SPFI_KERNEL_INLINE void add_block(int size, const spfi_value *values, bool conjugates,
                                  const element *x, quad sums[QUADS])
{
    SPFI_UNROLL
    for (int r = 0; r < size; r += QUAD_LANES) {
        quad block = {0};
        SPFI_UNROLL
        for (int c = 0; c < size; c++) {
            quad_factors column;
            quad_of_values(values + (c * size + r), conjugates, &column);
            block = c == 0 ? column * x[c] : block + column * x[c];
        }
        sums[r / QUAD_LANES] += block;
    }
}

SPFI_KERNEL_INLINE void block_rows_of(int size, const spfi_bsr *bsr, const spfi_spmv *spmv,
                                      int64_t begin, int64_t end)
{
    const int32_t *columns = bsr->columns;
    const spfi_value *values = bsr->values;
    const element *x = spmv->x;
    const output out = output_of(spmv);
    const int64_t area = (int64_t)size * size;
    int64_t block = spfi_index(bsr->offsets, begin);
    for (int64_t block_row = begin; block_row < end; block_row++) {
        const int64_t stop = spfi_index(bsr->offsets, block_row + 1);
        quad sums[QUADS] = {0};
        for (; block < stop; block++) {
            SPFI_UNROLL
            for (int line = 0; line < area; line += LINE_ELEMENTS)
                prefetch_at((uintptr_t)(values + block * area + line),
                            ENTRIES_AHEAD * sizeof *values);
            add_block(size, values + block * area, spmv->conjugates, x + columns[block], sums);
        }
        SPFI_UNROLL
        for (int r = 0; r < size; r++) {
            const int64_t row = block_row * size + r;
            const element sum = LANE(sums[r / QUAD_LANES], r % QUAD_LANES);
            put_row(out, row,
                    spfi_is_finite(sum) ? sum
                                        : spfi_masked_row_sum(bsr, row, x, 1, spmv->conjugates));
        }
    }
}

SPFI_KERNEL void block_rows(const spfi_bsr *bsr, const spfi_spmv *spmv, int64_t begin, int64_t end)
{
    SPFI_UNROLL
    for (int size = 2; size <= SPFI_LARGEST_BLOCK; size++)
        if (size == bsr->size)
            block_rows_of(size, bsr, spmv, begin, end);
}

typedef struct {
    const spfi_bsr *bsr;
    const spfi_spmv *spmv;
    int64_t block_rows;
} job;

static int64_t work_before(const void *args, int64_t block_row)
{
    const spfi_bsr *bsr = ((const job *)args)->bsr;
    return bsr->size * spfi_cpu_work(block_row, spfi_index(bsr->offsets, block_row) * bsr->size);
}

static void spmv_share(void *args, int part, int parts)
{
    const job *j = args;
    block_rows(j->bsr, j->spmv, spfi_first_unit(j->block_rows, work_before, j, part, parts),
               spfi_first_unit(j->block_rows, work_before, j, part + 1, parts));
}

spf_status SPFI_SIMD_INSTANCE(spfi_bsr_spmv_cpu)(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_bsr *bsr = &spfi_packed_of(a)->bsr;
    job j = {bsr, spmv, a->rows / bsr->size};
    spfi_cpu_parallel(spfi_cpu_parts(a->ctx, work_before(&j, j.block_rows)), spmv_share, &j);
    return SPF_OK;
}
