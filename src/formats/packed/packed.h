/* PACKED: a private layout that moves fewer bytes than CSR and keeps x close.
 *
 * Slices of rows that lie on a few diagonals are stored by diagonals. All other entries form the
 * stream. Both are laid out by the pattern alone and always hold every value, so new values fit in
 * place. Repeated values are also kept in a shorter form, which products use until the first change
 * of values clears a flag in the context's memory. */
#ifndef SPFI_FORMATS_PACKED_PACKED_H
#define SPFI_FORMATS_PACKED_PACKED_H

#include "formats/packed/diagonals.h"
#include "formats/packed/stream.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    spfi_diagonals diagonals;
    spfi_stream stream;
    int32_t first_tasks[SPFI_MOST_PANELS + 1]; /* the host's copy of the stream's */
    /* Not 0 while the constant diagonals and the dictionary hold. NULL if there are neither. */
    uint32_t *values_intact;
} spfi_packed;

extern const spfi_format spfi_packed_format;

static inline spfi_packed *spfi_packed_of(const spf_matrix *a)
{
    return (spfi_packed *)a->storage;
}

/* What a matrix under construction may still allocate, within 1.25 times its bytes as CSR. */
static inline int64_t spfi_packed_spare_bytes(const spf_matrix *a)
{
    return spfi_csr_bytes(a) + spfi_csr_bytes(a) / 4 - a->memory.bytes;
}

/* spf_matrix_encoding for a PACKED matrix, inside a call that waits. */
spf_status spfi_packed_encoding(const spf_matrix *a, int index, const char **name,
                                int64_t *entries);

/* The products of the diagonals, over all rows, and of `count` panels of the stream from `first`
 * on. The stream's rows are numbered on from one panel to the next, from 0 in the first. */
spf_status spfi_diagonals_multiply_cpu(const spf_matrix *a, const spfi_product *product);
spf_status spfi_diagonals_multiply_cuda(const spf_matrix *a, const spfi_product *product);
spf_status spfi_stream_multiply_cpu(const spf_matrix *a, int32_t first, int32_t count,
                                    const spfi_product *product);
spf_status spfi_stream_multiply_cuda(const spf_matrix *a, int32_t first, int32_t count,
                                     const spfi_product *product);

SPF_END_DECLARATIONS

#endif
