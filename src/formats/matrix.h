/* The matrix handle. */
#ifndef SPFI_FORMATS_MATRIX_H
#define SPFI_FORMATS_MATRIX_H

#include "backend/array.h"
#include "backend/await.h"
#include "formats/format.h"

SPF_BEGIN_DECLARATIONS

/* A matrix as plain CSR arrays in the context's memory. Owns nothing. */
typedef struct spfi_csr {
    int64_t rows, cols, nnz;
    spf_type type;
    spfi_indices offsets;
    int32_t *columns;
    void *values;
} spfi_csr;

struct spf_matrix {
    spf_context *ctx;
    int references;
    spf_format format;
    spf_type type;
    int64_t rows, cols, nnz;
    /* Every format keeps CSR's row offsets, which give each entry its position in CSR order. */
    spfi_indices offsets;
    /* The format's own struct, on the host. */
    void *storage;
    /* Everything the matrix owns in the context's memory. */
    spfi_pool memory;
    int64_t borrowed_bytes;
    spfi_release release;
    /* What other modules keep with it; see attachment.h. */
    struct spfi_attachment *attachments;

    /* The limit it was made under, which matrices derived from it inherit. */
    double ell_padding_limit;
    /* A captured graph may change the values at any time, without their attachments. */
    bool changes_unseen;

    char reason[sizeof(((spf_profile *)0)->reason)];
};

/* The last reference to go frees the matrix. Unlike spf_matrix_destroy, releasing another does not
 * wait. NULL is ignored. */
spf_matrix *spfi_matrix_retain(const spf_matrix *a);
void spfi_matrix_release(spf_matrix *a);

/* A const matrix keeps its entries, but what it holds only for speed may change. */
static inline spf_matrix *spfi_mutable(const spf_matrix *a)
{
    return (spf_matrix *)(uintptr_t)a; /* NOLINT(*-int-to-ptr) */
}

/* Internal functions that make a matrix may leave a partial one in *out when they fail. The public
 * call ends with this in place of spfi_leave, which destroys it and sets *out to NULL. */
spf_status spfi_leave_with(const spfi_call *call, spf_status status, spf_matrix **out);

/* A handle with the sizes and type of `shape`, zeroed storage and no arrays. */
spf_status spfi_matrix_new(spf_context *ctx, spf_format format, const spfi_csr *shape,
                           spf_matrix **out);

/* The same with room for the offsets. The caller fills those in, and then calls the format's
 * from_csr. */
spf_status spfi_matrix_start(spf_context *ctx, spf_format format, const spfi_csr *shape,
                             spf_matrix **out);

/* The type that a product's vectors must have: x's if `a` takes that, and otherwise a's own. */
static inline spf_type spfi_vector_type(const spf_matrix *a, spf_array x)
{
    return spfi_types_pair(a->type, x.type) ? x.type : a->type;
}

/* y = alpha A x + beta y on checked arguments, for any alpha and any A. Asynchronous. The
 * first takes rounded scalars. */
spf_status spfi_run_spmv(const spf_matrix *a, const spfi_spmv *spmv);
spf_status spfi_matrix_spmv(double alpha, const spf_matrix *a, spf_array x, double beta, void *y);

/* Says whether the matrix's own storage gives random access to its rows, and if so how. */
bool spfi_own_rows(const spf_matrix *a, spfi_rows *out);

/* For a format's public view: refuses NULL and any other format. */
spf_status spfi_check_format(const spf_matrix *a, spf_format format);

static inline spfi_rows spfi_rows_of_csr(const spfi_csr *csr)
{
    const spfi_rows rows = {csr->offsets, 0,          0, NULL, NULL, csr->nnz, csr->offsets,
                            csr->columns, csr->values};
    return rows;
}

/* The matrix's sizes and offsets, with these entries. */
static inline spfi_csr spfi_csr_with(const spf_matrix *a, int32_t *columns, void *values)
{
    spfi_csr csr = {a->rows, a->cols, a->nnz, a->type, a->offsets, NULL, values};
    csr.columns = columns;
    return csr;
}

/* The bytes of the matrix's three arrays as CSR. */
static inline int64_t spfi_csr_bytes(const spf_matrix *a)
{
    return (a->rows + 1) * spfi_index_size(a->offsets) +
           a->nnz * (int64_t)(sizeof(int32_t) + spf_type_size(a->type));
}

/* Refuses a dimension that is negative or past 2^31 - 1. */
spf_status spfi_check_dimensions(int64_t rows, int64_t cols);

SPF_END_DECLARATIONS

#endif
