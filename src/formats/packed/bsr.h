/* BSR, for meshes with several unknowns at a node, in any numbering: one column for each block.
 *
 * A block's values lie column by column, with 0 where it has no entry. So a row's slots are `size`
 * apart, as in ELL. Block rows that are too long or too empty are left to the compressed CSR.
 *
 * A block left of the diagonal may have a mirror: the block opposite, if that is near enough to be
 * in the cache. While the two are transposes to the bit, SpMV reads the mirror alone. */
#ifndef SPFI_FORMATS_PACKED_BSR_H
#define SPFI_FORMATS_PACKED_BSR_H

#include "formats/block_size.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    int64_t nnz, count; /* of entries and of blocks */
    int32_t size;
    spfi_indices offsets; /* of the block rows, in blocks */
    /* For each block: */
    int32_t *columns; /* its first */
    uint8_t *masks;   /* for each of its rows, a bit for each entry */
    void *values;
    /* How many blocks earlier its mirror is, negated while they differ, or 0. NULL where they
     * cannot pay, or do not fit.
     */
    int32_t *mirrors;
    int64_t *mirrored; /* the number of positive mirrors, in the context's memory */
} spfi_bsr;

SPFI_INLINE int64_t spfi_blocks_in_row(const spfi_bsr *bsr, int64_t row)
{
    return spfi_row_length(bsr->offsets, (int32_t)row / bsr->size);
}

/* Whether enough blocks are mirrored to repay reading which. */
SPFI_INLINE bool spfi_uses_mirrors(const spfi_bsr *bsr)
{
    return bsr->mirrors != NULL && 8 * *bsr->mirrored > bsr->count;
}

#ifdef SPFI_TYPED
/* A row's sum over its entries alone. SpMV multiplies the zeros between them too, and so comes here
 * if its sum is not finite. The elements of x are `stride` apart. */
SPFI_CALLBACK spfi_element spfi_masked_row_sum(const spfi_bsr *bsr, int64_t row,
                                               const spfi_element *x, int64_t stride,
                                               bool conjugates)
{
    const int64_t block_row = (int32_t)row / bsr->size;
    const int64_t r = row - block_row * bsr->size;
    const spfi_value *values = (const spfi_value *)bsr->values;
    spfi_element sum = 0;
    for (int64_t block = spfi_index(bsr->offsets, block_row);
         block < spfi_index(bsr->offsets, block_row + 1); block++)
        for (int c = 0; c < bsr->size; c++)
            if ((bsr->masks[block * bsr->size + r] >> c & 1) != 0)
                sum += spfi_factor_of(values[(block * bsr->size + c) * bsr->size + r], conjugates) *
                       x[(bsr->columns[block] + c) * stride];
    return sum;
}
#endif

/* The block size that PACKED would take for these entries, or 1. Synchronous. */
spf_status spfi_bsr_size_for(spf_context *ctx, const spfi_csr *source, int *size);

/* Lays out the pattern, or leaves `out` empty if the encoding does not apply. */
spf_status spfi_bsr_build(spf_matrix *a, const spfi_csr *source, spfi_bsr *out);

/* Compares each block with its mirror. Asynchronous. */
spf_status spfi_bsr_review(const spf_matrix *a, const spfi_bsr *bsr);

SPF_END_DECLARATIONS

#endif
