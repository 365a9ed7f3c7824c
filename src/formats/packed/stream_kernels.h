/* Cutting rows into pieces, filling and traversing the stream, and adding up pieces. */
#ifndef SPFI_FORMATS_PACKED_STREAM_KERNELS_H
#define SPFI_FORMATS_PACKED_STREAM_KERNELS_H

#include "backend/kernel.h"
#include "formats/packed/stream.h"

typedef struct {
    spfi_stream stream;
    spfi_csr source;
    const spfi_slice *slices; /* or NULL */
} measure_piece_args;

SPFI_INLINE void measure_piece(const measure_piece_args *k, int64_t piece)
{
    const int32_t panel = (int32_t)piece / (int32_t)k->source.rows;
    const int64_t row = piece - panel * k->source.rows;
    const int64_t width = k->stream.locality.panel_width;
    int64_t begin = spfi_index(k->source.offsets, row);
    int64_t end = spfi_index(k->source.offsets, row + 1);
    if (k->stream.locality.panels > 1) {
        begin = spfi_lower_bound(spfi_narrow_indices(k->source.columns), begin, end, panel * width);
        end = spfi_lower_bound(spfi_narrow_indices(k->source.columns), begin, end,
                               (panel + 1) * width);
        spfi_set_index(k->stream.positions, piece, begin);
    }
    const bool sliced = k->slices != NULL && k->slices[row / SPFI_SLICE_ROWS].count > 0;
    spfi_set_index(k->stream.offsets, piece, sliced ? 0 : end - begin);
}
SPFI_MAP_KERNEL(measure_piece)

/* The position in CSR order of entry i, which is in `piece`. */
SPFI_INLINE int64_t stream_position(const spfi_stream *stream, int32_t piece, int64_t i)
{
    if (stream->positions.data == stream->offsets.data)
        return i;
    return spfi_index(stream->positions, piece) + i - spfi_index(stream->offsets, piece);
}

typedef struct {
    spfi_stream stream;
    spfi_csr source;
    const int32_t *new_numbers; /* or NULL */
    int32_t *columns;           /* or NULL, if they are the source's */
} stream_fill_args;

SPFI_INLINE void stream_fill(const stream_fill_args *k, int32_t piece, int64_t i)
{
    const int64_t position = stream_position(&k->stream, piece, i);
    if (k->columns != NULL) {
        const int32_t column = k->source.columns[position];
        k->columns[i] = k->new_numbers != NULL ? k->new_numbers[column] : column;
    }
    spfi_move(k->source.type, k->stream.values, spfi_stream_slot(&k->stream, i), k->source.values,
              position);
}
SPFI_ENTRY_KERNEL(stream_fill)

typedef struct {
    spfi_visit visit;
    spfi_stream stream;
    int32_t rows;
} stream_visit_args;

SPFI_INLINE void stream_visit(const stream_visit_args *k, int32_t piece, int64_t i)
{
    const spfi_stream *stream = &k->stream;
    int32_t column = 0;
    if (spfi_visit_needs_column(&k->visit)) {
        column = spfi_column_at(&stream->columns, stream->schedule.tasks, i);
        if (stream->locality.order != NULL)
            column = stream->locality.order[column];
    }
    spfi_visit_entry(&k->visit, stream->locality.panels > 1 ? piece % k->rows : piece, column,
                     stream_position(stream, piece, i), stream->values,
                     spfi_stream_slot(stream, i));
}
SPFI_ENTRY_KERNEL_IN(SPFI_EACH_ACTION, stream_visit)

typedef stream_visit_args stream_visit_without_rows_args;

SPFI_INLINE void stream_visit_without_rows(const stream_visit_args *k, int64_t i)
{
    stream_visit(k, 0, i);
}
SPFI_MAP_KERNEL_IN(SPFI_EACH_ACTION, stream_visit_without_rows)

typedef struct {
    spf_type type;
    const void *piece_sums;
    int64_t rows, panels;
    spfi_product product;
} add_pieces_args;

SPFI_INLINE void add_pieces(const add_pieces_args *k, int64_t row)
{
    enum { BATCH = 16 };
    const spfi_product *p = &k->product;
    double sum = 0;
    for (int64_t first = 0; first < k->panels; first += BATCH) {
        double terms[BATCH];
        for (int i = 0; i < BATCH; i++)
            terms[i] = first + i < k->panels
                           ? spfi_load(k->type, k->piece_sums, (first + i) * k->rows + row)
                           : 0;
        for (int i = 0; i < BATCH; i++)
            sum += terms[i];
    }
    spfi_store(k->type, p->y, row,
               p->beta == 0 ? p->alpha * sum
                            : p->alpha * sum + p->beta * spfi_load(k->type, p->y, row));
}
SPFI_MAP_KERNEL(add_pieces)

#endif
