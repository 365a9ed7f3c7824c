/* CSR: row offsets, and each entry's column and value. */
#ifndef SPFI_FORMATS_CSR_CSR_H
#define SPFI_FORMATS_CSR_CSR_H

#include "formats/matrix.h"
#include "formats/partition/partition.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    int32_t *columns;
    void *values;
    spfi_partition partition; /* on the GPU */
    bool scattered;           /* on the CPU: whether products prefetch x */
} spfi_csr_storage;

extern const spfi_format spfi_csr_format;

static inline spfi_csr_storage *spfi_csr_storage_of(const spf_matrix *a)
{
    return (spfi_csr_storage *)a->storage;
}

/* Starts a CSR matrix with the sizes and type in `arrays`, and points `arrays` at its storage. The
 * caller fills in the offsets and entries, and calls spfi_csr_finish. */
spf_status spfi_csr_start(spf_context *ctx, spfi_csr *arrays, spf_matrix **out);
spf_status spfi_csr_finish(spf_matrix *a);

/* Starts one with a copy of the offsets and columns in `arrays`, which leaves only the values. */
spf_status spfi_csr_start_with_pattern(spf_context *ctx, spfi_csr *arrays, spf_matrix **out);

/* A finished matrix over arrays of the library's own, which it neither counts nor frees. */
spf_status spfi_csr_wrap(spf_context *ctx, const spfi_csr *arrays, spf_matrix **out);

/* The same over the caller's checked arrays, which it counts, and waits for when it is released. */
spf_status spfi_csr_borrow(spf_context *ctx, const spfi_csr *arrays, spf_matrix **out);

/* Gives a matrix that has only offsets room for its entries, and says where. */
spf_status spfi_csr_allocate(spf_matrix *a, spfi_csr *arrays);

/* In convert/to_csr.c. */
spf_status spfi_csr_to_csr(spf_matrix *a, const struct spfi_row_source *source, spfi_split split);

/* Entries in CSR order, which is all that SpMV on the CPU needs. */
typedef struct {
    int64_t rows, nnz;
    spfi_indices offsets;
    const int32_t *columns;
    const void *values;
    bool scattered; /* see spfi_cpu_is_scattered */
} spfi_cpu_rows;

spf_status spfi_cpu_rows_spmv(const spf_matrix *a, const spfi_cpu_rows *rows,
                              const spfi_spmv *spmv);

SPFI_DECLARE_SIMD(spfi_csr_spmv_cpu,
                  (const spf_context *ctx, const spfi_cpu_rows *rows, const spfi_spmv *spmv))
SPFI_DECLARE_MIXED(spfi_csr_spmv_cuda, (const spf_matrix *a, const spfi_spmv *spmv))

SPF_END_DECLARATIONS

#endif
