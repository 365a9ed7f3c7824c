/* A table entry: all that the rest of the library knows of a format. */
#ifndef SPFI_FORMATS_FORMAT_H
#define SPFI_FORMATS_FORMAT_H

#include "formats/cost.h"
#include "formats/rows.h"

#include <sparsefmt/convert.h>

SPF_BEGIN_DECLARATIONS

/* y = alpha A x + beta y, checked, with alpha not 0 and at least one entry in A. */
typedef struct {
    spf_type type; /* of the vectors */
    spf_complex alpha;
    const void *x;
    spf_complex beta;
    void *y;
    bool conjugates; /* the values of A */
} spfi_spmv;

/* A format's SpMV is name_cuda, compiled for each pair of types, and name_cpu, compiled for each
 * instruction set too. */
#define SPFI_DECLARE_SPMV(name, parameters)                                                        \
    SPFI_DECLARE_MIXED(name##_cuda, parameters)                                                    \
    SPFI_DECLARE_SIMD(name##_cpu, parameters)
#define SPFI_CALL_SPMV(name, a, spmv, arguments)                                                   \
    SPFI_DISPATCH((a)->ctx, SPFI_CALL_MIXED(name##_cuda, (a)->type, (spmv)->type, arguments),      \
                  SPFI_CALL_SIMD(name##_cpu, (a)->ctx->isa, (a)->type, (spmv)->type, arguments))

struct spfi_csr;        /* formats/matrix.h */
struct spfi_entrywise;  /* formats/entrywise.h */
struct spfi_norms;      /* formats/norms/norm.h */
struct spfi_row_source; /* convert/fill.h */
struct spfi_spmm;       /* formats/spmm/spmm.h */
struct spfi_spmm_plan;  /* formats/spmm/spmm.h */

typedef struct {
    const char *name;
    size_t storage_size;

    spfi_cost (*cost)(const spfi_statistics *statistics, spfi_split split);
    /* Revises that cost by a fixed sample of the columns and values, or NULL. Synchronous. */
    spf_status (*sampled_cost)(spf_context *ctx, const struct spfi_csr *source,
                               const spfi_statistics *statistics, spfi_cost *cost);
    const char *merit; /* why AUTO chose it: ends a sentence about the rows */

    /* Only for a format with an ELL part: its width, and the words that refuse too much padding. */
    spfi_split (*split)(const spfi_statistics *statistics, const spf_convert_options *options);
    const char *title, *remedy;

    /* Fills a new matrix, whose offsets are set. Synchronous. */
    spf_status (*from_csr)(spf_matrix *a, const struct spfi_row_source *source, spfi_split split);

    /* Fills in what SpMM keeps with a matrix that has entries. Synchronous. */
    spf_status (*plan_spmm)(const spf_matrix *a, struct spfi_spmm_plan *plan);

    /* These four are asynchronous, apart from what row_norms may allocate the first time. */
    spf_status (*spmv)(const spf_matrix *a, const spfi_spmv *spmv);
    spf_status (*spmm)(const spf_matrix *a, const struct spfi_spmm *spmm);
    spf_status (*traverse)(const spf_matrix *a, const struct spfi_entrywise *op);
    spf_status (*row_norms)(const spf_matrix *a, const struct spfi_norms *wanted);

    /* Random access to its rows, or NULL if its layout is private. */
    spfi_rows (*rows)(const spf_matrix *a);
    /* spf_matrix_encoding, or NULL. Synchronous. */
    spf_status (*encoding)(const spf_matrix *a, int index, const char **name, int64_t *entries);
} spfi_format;

/* NULL for SPF_FORMAT_AUTO or an unknown format. */
const spfi_format *spfi_format_of(spf_format format);

SPF_END_DECLARATIONS

#endif
