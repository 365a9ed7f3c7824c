/* Sliced DIA SpMM on the CPU. Column-major blocks take SpMV's kernel, on a few slices that stay in
 * the cache for all the columns. Otherwise a few rows go along the diagonals together. */
#include "formats/packed/dia_cpu.h"
#include "formats/packed/spmm.h"
#include "formats/spmm/columns_cpu.h"

enum { CACHED_SLICES = 8, SUM_VECTORS = 8, MOST_COLUMNS = SUM_VECTORS * LANES };

typedef struct {
    const spf_matrix *a;
    const spfi_spmm *spmm;
} job;

SPFI_INLINE element *element_of(const spfi_dense *block, int64_t row, int64_t j)
{
    return (element *)block->values + row * block->row_stride + j * block->column_stride;
}

static void multiply_by_columns(const job *j, int64_t begin, int64_t end)
{
    const spfi_spmm *spmm = j->spmm;
    for (int64_t index = begin; index < end; index += CACHED_SLICES)
        for (int64_t column = 0; column < spmm->x.cols; column++) {
            const spfi_spmv spmv = spfi_column_of_spmm(spmm, column);
            dia_slices(j->a, &spmv, index, spfi_min(index + CACHED_SLICES, end));
        }
}

SPFI_KERNEL_INLINE void put_vector(const spfi_spmm *spmm, element *y, int count, lanes sums)
{
    const element alpha = spfi_element_of(spmm->alpha);
    const element beta = spfi_element_of(spmm->beta);
    if (spmm->y.column_stride == 1)
        store_columns(y, count, SPFI_EPILOGUE(alpha, sums, beta, load_columns(y, count)));
    else
        for (int lane = 0; lane < spfi_min(count, LANES); lane++, y += spmm->y.column_stride)
            *y = SPFI_EPILOGUE(alpha, LANE(sums, lane), beta, *y);
}

/* Adds a diagonal's terms in the rows that `mask` has. It is called with a constant `full`. */
SPFI_KERNEL_INLINE void add_diagonal(lanes sums[SUM_VECTORS], int count, const spfi_value *values,
                                     int64_t step, bool conjugates, const element *x,
                                     int64_t column, int64_t stride, uint32_t mask, bool full)
{
    const int vectors = (count + LANES - 1) / LANES;
    SPFI_UNROLL
    for (int i = 0; i < SUM_VECTORS; i++)
        if (full || (mask >> i / vectors & 1) != 0)
            sums[i] +=
                spfi_factor_of(values[i / vectors * step], conjugates) *
                load_columns(x + (column + i / vectors) * stride + (int64_t)(i % vectors) * LANES,
                             count);
}

/* `count` columns from `first` on, a power of two that is known when compiling, in some rows of a
 * slice. */
SPFI_KERNEL_INLINE void multiply_columns(const spfi_dia *dia, const spfi_spmm *spmm, int64_t begin,
                                         int64_t end, int64_t first, int count)
{
    const int vectors = (count + LANES - 1) / LANES;
    const uint32_t full = (1U << SUM_VECTORS / vectors) - 1;
    const spfi_slice slice = dia->slices[begin / SPFI_SLICE_ROWS];
    const uint32_t constant = dia->shortcuts[begin / SPFI_SLICE_ROWS].constant;
    const element *x = element_of(&spmm->x, 0, first);
    const int64_t stride = spmm->x.row_stride;
    for (int64_t row = begin; row < end; row += SUM_VECTORS / vectors) {
        const uint32_t wanted = full & ((1U << (end - row)) - 1);
        lanes sums[SUM_VECTORS] = {0};
        for (int i = 0; i < slice.count; i++) {
            const int64_t d = slice.first + i;
            const uint64_t slot = (uint64_t)spfi_dia_slot(d, row);
            const uint32_t mask = dia->masks[slot / 32] >> slot % 32 & wanted;
            const spfi_value *values = (const spfi_value *)dia->values + slot;
            const int64_t column = row + dia->offsets[d];
            if (mask != full)
                add_diagonal(sums, count, values, 1, spmm->conjugates, x, column, stride, mask,
                             false);
            else if ((constant >> i & 1) != 0)
                add_diagonal(sums, count, (const spfi_value *)dia->constants + d, 0,
                             spmm->conjugates, x, column, stride, mask, true);
            else
                add_diagonal(sums, count, values, 1, spmm->conjugates, x, column, stride, mask,
                             true);
        }
        SPFI_UNROLL
        for (int i = 0; i < SUM_VECTORS; i++)
            if (row + i / vectors < end)
                put_vector(
                    spmm,
                    element_of(&spmm->y, row + i / vectors, first + (int64_t)(i % vectors) * LANES),
                    count, sums[i]);
    }
}

/* These rows' share of the next slice's values, in the order of memory. */
SPFI_KERNEL_INLINE void prefetch_values(const spfi_dia *dia, int64_t row, int rows)
{
    const spfi_slice slice = dia->slices[row / SPFI_SLICE_ROWS];
    const int64_t first =
        (slice.first + slice.count) * SPFI_SLICE_ROWS + row % SPFI_SLICE_ROWS * slice.count;
    if (spfi_bit_count(dia->shortcuts[row / SPFI_SLICE_ROWS].constant) < slice.count)
        for (int i = 0; i < rows * slice.count; i += 64 / (int)sizeof(spfi_value))
            prefetch_to_l2((uintptr_t)dia->values, (first + i) * (int64_t)sizeof(spfi_value));
}

SPFI_KERNEL void multiply_by_rows(const job *j, int64_t begin, int64_t end)
{
    const spfi_dia dia = spfi_packed_of(j->a)->dia;
    const spfi_spmm spmm = *j->spmm;
    /* A wide X is read in order, or the processor would not prefetch it. */
    const int rows = spmm.x.cols >= MOST_COLUMNS && spmm.x.column_stride == 1 ? 1 : SUM_VECTORS;
    for (int64_t row = begin; row < end; row += rows) {
        int64_t first = 0;
        prefetch_values(&dia, row, rows);
        SPFI_UNROLL
        for (int bits = spfi_bit_length(MOST_COLUMNS) - 1; bits >= 0; bits--)
            for (; first + (1 << bits) <= spmm.x.cols && (bits == 0 || spmm.x.column_stride == 1);
                 first += 1 << bits)
                multiply_columns(&dia, &spmm, row, spfi_min(row + rows, end), first, 1 << bits);
    }
}

static void spmm_share(void *args, int part, int parts)
{
    const job *j = args;
    const int64_t begin = first_slice(j->a, part, parts);
    const int64_t end = first_slice(j->a, part + 1, parts);
    if (j->spmm->x.row_stride == 1 && j->spmm->y.row_stride == 1)
        multiply_by_columns(j, begin, end);
    else
        multiply_by_rows(j, begin * SPFI_SLICE_ROWS, spfi_min(end * SPFI_SLICE_ROWS, j->a->rows));
}

spf_status SPFI_SIMD_INSTANCE(spfi_dia_spmm_cpu)(const spf_matrix *a, const spfi_spmm *spmm)
{
    spfi_cpu_parallel(parts_for(a, spfi_ceil_div(spmm->x.cols, 2)), spmm_share, &(job){a, spmm});
    return SPF_OK;
}
