/* NumPy's .npy arrays, and the .npz archives of them that scipy.sparse.save_npz writes. */
#ifndef SPFI_IO_NUMPY_H
#define SPFI_IO_NUMPY_H

#include "io/reader.h"

enum { SPFI_MOST_AXES = 3 };

typedef struct {
    spfi_bytes bytes;
    spfi_numbers numbers; /* without a kind if the array was not loaded */
    spf_order order;
    int axes;
    int64_t shape[SPFI_MOST_AXES]; /* 1 past the last axis */
    int64_t count;
} spfi_npy;

bool spfi_is_npy(const spfi_stream *stream);

/* Reads the whole stream. The array's bytes must be freed even after a failure. */
spf_status spfi_load_npy(spfi_stream *stream, spfi_npy *array);

/* Makes an array of one or two axes the reader's entries. */
spf_status spfi_take_npy(spfi_reader *reader, const spfi_npy *array);

enum { SPFI_NPZ_PARTS = 9 };

typedef struct {
    spfi_npy parts[SPFI_NPZ_PARTS];
} spfi_npz;

/* The place for the member of this name, or NULL if it is no part of a sparse matrix. */
spfi_npy *spfi_npz_part(spfi_npz *npz, const char *member);

bool spfi_npz_is_sparse(const spfi_npz *npz);
spf_status spfi_take_npz(spfi_reader *reader, const spfi_npz *npz);
void spfi_npz_free(spfi_npz *npz);

#endif
