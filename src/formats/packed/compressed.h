/* The compressed CSR: the entries that are in neither the sliced DIA nor the BSR, column block by
 * column block and in CSR order within a column block. The part of a row that lies in one column
 * block is a segment; segment p * rows + r is row r's in column block p. The partition treats
 * segments as rows. */
#ifndef SPFI_FORMATS_PACKED_COMPRESSED_H
#define SPFI_FORMATS_PACKED_COMPRESSED_H

#include "formats/packed/columns.h"
#include "formats/packed/dictionary.h"
#include "formats/packed/locality.h"

SPF_BEGIN_DECLARATIONS

typedef struct spfi_compressed {
    int64_t nnz;
    spfi_locality locality;
    spfi_indices offsets;   /* of the segments in the compressed CSR */
    spfi_indices positions; /* of the segments in CSR order */
    spfi_partition partition;
    /* Each column block's first tile and then the count, in the context's memory. */
    int32_t *first_tiles;
    int32_t *tile_order; /* in which to start the tiles, or NULL; see locality.h */
    spfi_columns columns;
    /* Filled up to a whole step; see spfi_compressed_slot. */
    void *values;
    int32_t vector_bits;
    spfi_dictionary dictionary;
    void *segment_sums; /* with several shared-memory column blocks */
    bool scattered;     /* on the CPU: whether products prefetch x */
} spfi_compressed;

/* The vector_bits that leave values in the order of their entries. */
enum { SPFI_IN_ORDER = 3 };

/* Where the value of entry i is. On the GPU a lane takes 8 consecutive entries, and loads them as
 * vectors of 2^vector_bits. Within a step, all lanes' first vectors come first, then their second,
 * so that each load is coalesced. On the CPU a vector is the whole run, which leaves i as it is. */
SPFI_INLINE uint32_t spfi_slot_in_vectors(int vector_bits, uint32_t i)
{
    const uint32_t within = i & ((1U << vector_bits) - 1);
    const uint32_t lane = i % SPFI_STEP_ENTRIES / SPFI_LANE_ENTRIES;
    const uint32_t vector = i % SPFI_LANE_ENTRIES >> vector_bits;
    return (i & -(uint32_t)SPFI_STEP_ENTRIES) | vector << (vector_bits + 5) | lane << vector_bits |
           within;
}

SPFI_INLINE int64_t spfi_compressed_slot(const spfi_compressed *compressed, int64_t i)
{
    return (i & ~(int64_t)UINT32_MAX) | spfi_slot_in_vectors(compressed->vector_bits, (uint32_t)i);
}

/* A GPU's vectors have 16 bytes. */
SPFI_INLINE int spfi_vector_bits(bool on_gpu, size_t value_size)
{
    return !on_gpu ? SPFI_IN_ORDER : value_size == 4 ? 2 : value_size == 8 ? 1 : 0;
}

SPFI_INLINE bool spfi_is_in_csr_order(const spfi_compressed *compressed)
{
    return compressed->offsets.data == compressed->positions.data;
}

/* The position in CSR order of entry i, which is in `segment`. */
SPFI_INLINE int64_t spfi_compressed_position(const spfi_compressed *compressed, int32_t segment,
                                             int64_t i)
{
    if (spfi_is_in_csr_order(compressed))
        return i;
    return spfi_index(compressed->positions, segment) + i -
           spfi_index(compressed->offsets, segment);
}

static inline int64_t spfi_segments_of(const spf_matrix *a, const spfi_compressed *compressed)
{
    return compressed->locality.column_blocks * a->rows;
}

/* A bound on the bytes of `nnz` entries that another part has left over, with their own offsets. */
static inline int64_t spfi_compressed_bytes(const spf_matrix *a, int64_t nnz)
{
    return nnz > 0 ? nnz * ((int64_t)spf_type_size(a->type) + 5) +
                         a->rows * (spfi_index_size(a->offsets) + 1)
                   : 0;
}

/* Takes the entries that a's other parts have left. */
spf_status spfi_compressed_build(spf_matrix *a, const spfi_csr *source, spfi_compressed *out);
spf_status spfi_compressed_spmv(const spf_matrix *a, const spfi_compressed *compressed,
                                const spfi_spmv *spmv);

SPF_END_DECLARATIONS

#endif
