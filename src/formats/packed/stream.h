/* The stream: the entries that are not in diagonal slices, panel by panel and in CSR order within a
 * panel. The part of a row that lies in one panel is a piece; piece p * rows + r is row r's in
 * panel p. The schedule treats pieces as rows. */
#ifndef SPFI_FORMATS_PACKED_STREAM_H
#define SPFI_FORMATS_PACKED_STREAM_H

#include "formats/packed/columns.h"
#include "formats/packed/diagonals.h"
#include "formats/packed/dictionary.h"
#include "formats/packed/locality.h"

SPF_BEGIN_DECLARATIONS

typedef struct spfi_stream {
    int64_t nnz;
    spfi_locality locality;
    spfi_indices offsets;   /* of the pieces in the stream */
    spfi_indices positions; /* of the pieces in CSR order */
    spfi_schedule schedule;
    /* Each panel's first task and then the count, in the context's memory. */
    int32_t *first_tasks;
    int32_t *task_order; /* in which to start the tasks, or NULL; see locality.h */
    spfi_columns columns;
    /* Filled up to a whole step; see spfi_stream_slot. */
    void *values;
    int32_t vector_bits;
    spfi_dictionary dictionary;
    void *piece_sums; /* with several shared-memory panels */
    bool scattered;   /* on the CPU: whether products prefetch x */
} spfi_stream;

/* Where the value of entry i is. On the GPU a lane takes 8 consecutive entries, and loads them as
 * vectors of 2^vector_bits. Within a step, all lanes' first vectors come first, then their second,
 * so that each load is coalesced. On the CPU a vector is the whole run, which leaves i as it is. */
SPFI_INLINE int64_t spfi_stream_slot(const spfi_stream *stream, int64_t i)
{
    const int within = (int)(i & (SPFI_STEP_ENTRIES - 1));
    const int lane = within / SPFI_LANE_ENTRIES;
    const int vector = within % SPFI_LANE_ENTRIES >> stream->vector_bits;
    return i - within + ((vector * 32 + lane) << stream->vector_bits) +
           (within & ((1 << stream->vector_bits) - 1));
}

spf_status spfi_stream_build(spf_matrix *a, const spfi_csr *source, const spfi_diagonals *diagonals,
                             spfi_stream *out);
spf_status spfi_stream_multiply(const spf_matrix *a, const spfi_stream *stream,
                                const spfi_product *product);
spf_status spfi_stream_visit(const spf_matrix *a, const spfi_stream *stream,
                             const spfi_visit *visit);

SPF_END_DECLARATIONS

#endif
