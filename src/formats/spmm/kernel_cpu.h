/* SpMM on the CPU. Threads take equal shares of the whole rows and of the pieces, a chunk at a
 * time. A row's sums stay in registers, as many columns at a time as fit, and a chunk's in the L1
 * cache. */
#ifndef SPFI_FORMATS_SPMM_KERNEL_CPU_H
#define SPFI_FORMATS_SPMM_KERNEL_CPU_H

#include "formats/cpu/row_sums.h"
#include "formats/spmm/columns_cpu.h"

enum {
    PASS_COLUMNS = SPFI_PASS_BYTES / SPFI_ELEMENT_BYTES,
    /* Half of the registers, or for blocks one or two for each of their rows. */
    MOST_VECTORS = (SPMM_HAS_BLOCKS ? 2 : 8) / (SPFI_COMPLEX ? 2 : 1),
    MOST_COLUMNS = MOST_VECTORS * LANES,
    CHUNK = SPMM_HAS_BLOCKS ? 16 : 32
};

typedef struct {
    spmm_layout layout;
    spfi_spmm spmm;
} spmm_job;

/* Some entries of each of some rows. Where they are pieces, their sums are `partial_sums`. */
typedef struct {
    int count;
    struct {
        spmm_row row;
        int32_t number, begin, end;
    } at[CHUNK];
    element *partial_sums;
} spmm_chunk;

/* `count` adjacent columns: a power of two that is known when compiling. */
SPFI_KERNEL_INLINE void sum_columns(const spmm_chunk *chunk, int height, bool conjugates,
                                    const element *x, int64_t row_stride, int count, element *out)
{
    const int vectors = (count + LANES - 1) / LANES;
    for (int at = 0; at < chunk->count; at++, out += (int64_t)height * count) {
        const spmm_row row = chunk->at[at].row;
        const uint32_t end = (uint32_t)chunk->at[at].end;
        lanes sums[SPMM_MOST_HEIGHT * MOST_VECTORS];
        SPFI_UNROLL
        for (int i = 0; i < height * vectors; i++)
            sums[i] = (lanes){0};
        for (uint32_t k = (uint32_t)chunk->at[at].begin; k < end; k++) {
            const spmm_entry entry = block_column_of(&row, height, k);
            const element *factors = x + (*entry.column + entry.shift) * row_stride;
            SPFI_UNROLL
            for (int i = 0; i < height * vectors; i++)
                sums[i] += spfi_factor_of(entry.values[i / vectors], conjugates) *
                           load_columns(factors + (int64_t)(i % vectors) * LANES, count);
        }
        SPFI_UNROLL
        for (int i = 0; i < height * vectors; i++)
            store_columns(out + i * spfi_min(count, LANES), count, sums[i]);
    }
}

/* The matrix's row for a row of a chunk's sums. */
SPFI_INLINE int64_t row_of(const spmm_chunk *chunk, int height, int64_t i)
{
    return (int64_t)chunk->at[i / height].number * height + i % height;
}

SPFI_KERNEL void mend_sums(const spmm_job *job, const spmm_chunk *chunk, int64_t first, int count,
                           element *sums)
{
    const int height = job->layout.shape.height;
    for (int i = 0; i < chunk->count * height * count; i++)
        if (spmm_may_be_spoiled(sums[i]))
            sums[i] = spmm_sum_again(&job->layout, &job->spmm, row_of(chunk, height, i / count),
                                     first + i % count);
}

/* There is room for a vector after the sums. */
SPFI_KERNEL_INLINE bool any_may_be_spoiled(element *sums, int64_t count)
{
    lanes all = {0};
    lanes_store(sums + count, all);
    for (int64_t i = 0; i < count; i += LANES)
        all += lanes_load(sums + i);
    return spmm_may_be_spoiled(lanes_sum(all));
}

SPFI_KERNEL_INLINE void put_by_rows(const spfi_spmm *spmm, const spmm_chunk *chunk, int height,
                                    int64_t first, int count, const element *sums)
{
    const element alpha = spfi_element_of(spmm->alpha);
    const element beta = spfi_element_of(spmm->beta);
    element *columns = spmm_y(spmm, 0, first);
    const int64_t row_stride = spmm->y.row_stride;
    for (int64_t i = 0; i < (int64_t)chunk->count * height; i++) {
        element *y = columns + row_of(chunk, height, i) * row_stride;
        SPFI_UNROLL
        for (int j = 0; j < count; j += LANES)
            store_columns(y + j, count,
                          SPFI_EPILOGUE(alpha, load_columns(sums + i * count + j, count), beta,
                                        load_columns(y + j, count)));
    }
}

/* A column-major Y, whose lines for the next chunk but one are prefetched. */
SPFI_KERNEL void put_by_columns(const spfi_spmm *spmm, const spmm_chunk *chunk, int height,
                                int64_t first, int count, const element *sums)
{
    const element alpha = spfi_element_of(spmm->alpha);
    const element beta = spfi_element_of(spmm->beta);
    const int64_t rows = (int64_t)chunk->count * height;
    const int64_t first_row = row_of(chunk, height, 0);
    const bool are_adjacent =
        chunk->at[chunk->count - 1].number - chunk->at[0].number == chunk->count - 1;
    for (int j = 0; j < count; j++) {
        element *y = spmm_y(spmm, first_row, first + j);
        int64_t i = 0;
        for (; are_adjacent && i + LANES <= rows; i += LANES) {
            element column[LANES];
            SPFI_UNROLL
            for (int lane = 0; lane < LANES; lane++)
                column[lane] = sums[(i + lane) * count + j];
            prefetch_to_l2((uintptr_t)(y + i), 2 * rows * SPFI_ELEMENT_BYTES);
            lanes_store(y + i, SPFI_EPILOGUE(alpha, lanes_of(column), beta, lanes_load(y + i)));
        }
        for (; i < rows; i++)
            spmm_put(spmm, y + (row_of(chunk, height, i) - first_row), sums[i * count + j]);
    }
}

SPFI_KERNEL_INLINE void multiply_columns(const spmm_job *job, int height, const spmm_chunk *chunk,
                                         int64_t first, int count)
{
    const spfi_dense *x = &job->spmm.x;
    _Alignas(lanes) element sums[CHUNK * SPMM_MOST_HEIGHT * MOST_COLUMNS + LANES];
    sum_columns(chunk, height, job->spmm.conjugates,
                (const element *)x->values + first * x->column_stride, x->row_stride, count, sums);
    if (SPMM_HAS_BLOCKS && any_may_be_spoiled(sums, (int64_t)chunk->count * height * count))
        mend_sums(job, chunk, first, count, sums);
    if (height == 1 && chunk->partial_sums != NULL)
        for (int64_t i = 0; i < chunk->count; i++)
            memcpy(chunk->partial_sums + i * PASS_COLUMNS + first, sums + i * count,
                   (size_t)count * sizeof *sums);
    else if (job->spmm.y.column_stride == 1)
        put_by_rows(&job->spmm, chunk, height, first, count, sums);
    else
        put_by_columns(&job->spmm, chunk, height, first, count, sums);
}

SPFI_KERNEL_INLINE void multiply_chunk_of(const spmm_job *job, int height, const spmm_chunk *chunk)
{
    const int64_t width = job->spmm.x.cols;
    int64_t j = 0;
    SPFI_UNROLL
    for (int bits = spfi_bit_length((uint64_t)spfi_min(MOST_COLUMNS, PASS_COLUMNS)) - 1; bits >= 0;
         bits--)
        for (; j + (1 << bits) <= width && (bits == 0 || job->spmm.x.column_stride == 1);
             j += 1 << bits)
            multiply_columns(job, height, chunk, j, 1 << bits);
}

SPFI_KERNEL __attribute__((noinline)) void multiply_chunk(const spmm_job *job,
                                                          const spmm_chunk *chunk)
{
    SPFI_UNROLL
    for (int height = SPMM_LEAST_HEIGHT; height <= SPMM_MOST_HEIGHT; height++)
        if (height == job->layout.shape.height && chunk->count > 0)
            multiply_chunk_of(job, height, chunk);
}

static int64_t work_before(const void *args, int64_t row)
{
    const spmm_shape *shape = args;
    return spfi_cpu_work(row * shape->height, spfi_index(shape->offsets, row * shape->height));
}

SPFI_KERNEL void multiply_whole_rows(const spmm_job *job, int64_t row, int64_t end)
{
    const spmm_layout layout = job->layout;
    const int32_t shortest = layout.shape.skips_empty_rows ? 1 : 0;
    const int32_t longest =
        layout.shape.pieces != NULL ? layout.shape.pieces->rule.longest_whole : INT32_MAX;
    /* The stores of a wide row-major Y overlap with the sums only if they come a few at a time. */
    const int64_t most = job->spmm.y.column_stride == 1
                             ? spfi_min(spfi_ceil_div(64, job->spmm.y.cols), CHUNK)
                             : CHUNK;
    spmm_chunk chunk = {0};
    while (row < end) {
        int count = 0;
        for (; count < most && row < end; row++) {
            const spmm_row opened = open_row(&layout, row);
            chunk.at[count].row = opened;
            chunk.at[count].number = (int32_t)row;
            chunk.at[count].end = opened.length;
            count += opened.length >= shortest && opened.length <= longest;
        }
        chunk.count = count;
        multiply_chunk(job, &chunk);
    }
}

SPFI_KERNEL void multiply_piece(const spmm_job *job, int64_t number)
{
    const spfi_piece piece = job->layout.shape.pieces->list[number];
    const spmm_chunk chunk = {
        1,
        {{open_row(&job->layout, piece.row), piece.row, piece.begin, piece.end}},
        (element *)job->spmm.plan->partial_sums + number * PASS_COLUMNS};
    multiply_chunk(job, &chunk);
}

static void spmm_share(void *args, int part, int parts)
{
    const spmm_job *job = args;
    const spmm_shape *shape = &job->layout.shape;
    const int64_t pieces = shape->pieces != NULL ? shape->pieces->count : 0;
    multiply_whole_rows(job, spfi_first_unit(shape->rows, work_before, shape, part, parts),
                        spfi_first_unit(shape->rows, work_before, shape, part + 1, parts));
    for (int64_t i = spfi_cpu_split(pieces, part, parts);
         i < spfi_cpu_split(pieces, part + 1, parts); i++)
        multiply_piece(job, i);
}

static void add_pieces(const spmm_job *job, const spfi_pieces *pieces)
{
    for (int64_t first = 0; first < pieces->count; first += pieces->list[first].count) {
        element *sums = (element *)job->spmm.plan->partial_sums + first * PASS_COLUMNS;
        for (int64_t piece = 1; piece < pieces->list[first].count; piece++)
            for (int64_t j = 0; j < job->spmm.x.cols; j++)
                sums[j] += sums[piece * PASS_COLUMNS + j];
        for (int64_t j = 0; j < job->spmm.x.cols; j++)
            spmm_put(&job->spmm, spmm_y(&job->spmm, pieces->list[first].row, j), sums[j]);
    }
}

static spf_status run_spmm(const spf_context *ctx, const spmm_layout *layout, const spfi_spmm *spmm)
{
    const int64_t work = work_before(&layout->shape, layout->shape.rows);
    spmm_job job = {*layout, *spmm};
    spfi_cpu_parallel(spfi_cpu_parts(ctx, work * spfi_ceil_div(spmm->x.cols, 4)), spmm_share, &job);
    if (layout->shape.pieces != NULL)
        add_pieces(&job, layout->shape.pieces);
    return SPF_OK;
}

#endif
