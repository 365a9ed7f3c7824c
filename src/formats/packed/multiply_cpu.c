/* PACKED's products on the CPU: threads take equal numbers of rows. */
#include "backend/cpu/cpu.h"
#include "formats/packed/packed.h"

typedef struct {
    const spf_matrix *a;
    const spfi_product *product;
    int64_t first_piece;
} job;

static void put(const job *j, int64_t row, double sum)
{
    const spfi_product *p = j->product;
    spfi_store(j->a->type, p->y, row, p->alpha * sum + (p->beta == 0 ? 0 : p->beta * spfi_load(j->a->type, p->y, row)));
}

static void multiply_slices(const void *args, int64_t begin, int64_t end)
{
    const job *j = args;
    const spfi_diagonals *diagonals = &spfi_packed_of(j->a)->diagonals;
    for (int64_t row = begin; row < end; row++) {
        const spfi_slice slice = diagonals->slices[row / SPFI_SLICE_ROWS];
        double sum = 0;
        for (int64_t d = slice.first; d < slice.first + slice.count; d++) {
            const int64_t slot = d * SPFI_SLICE_ROWS + row % SPFI_SLICE_ROWS;
            if ((diagonals->masks[slot / 32] >> slot % 32 & 1) != 0)
                sum += spfi_load(j->a->type, diagonals->values, slot) * spfi_load(j->a->type, j->product->x, row + diagonals->offsets[d]);
        }
        put(j, row, sum);
    }
}

spf_status spfi_diagonals_multiply_cpu(const spf_matrix *a, const spfi_product *product)
{
    return spfi_cpu_map(a->ctx, a->rows, multiply_slices, &(job){a, product, 0});
}

static void multiply_pieces(const void *args, int64_t begin, int64_t end)
{
    const job *j = args;
    const spfi_stream *stream = &spfi_packed_of(j->a)->stream;
    for (int64_t piece = j->first_piece + begin; piece < j->first_piece + end; piece++) {
        double sum = 0;
        for (int64_t i = spfi_index(stream->offsets, piece); i < spfi_index(stream->offsets, piece + 1); i++)
            sum += spfi_load(j->a->type, stream->values, i) * spfi_load(j->a->type, j->product->x, spfi_column_at(&stream->columns, stream->schedule.tasks, i));
        put(j, piece - j->first_piece, sum);
    }
}

spf_status spfi_stream_multiply_cpu(const spf_matrix *a, int32_t first, int32_t count, const spfi_product *product)
{
    return spfi_cpu_map(a->ctx, count * a->rows, multiply_pieces, &(job){a, product, first * a->rows});
}
