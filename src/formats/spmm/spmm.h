/* SpMM, by row splitting (Yang, Buluc and Owens, 2018).
 *
 * The columns of X are taken a pass at a time. Within a pass each entry of A is read once, and
 * meets a whole row of X. So a column-major X is first copied to a row-major panel, unless the
 * matrix reads it nearly in order anyway. Long rows are cut into pieces, whose sums are added in a
 * fixed order. */
#ifndef SPFI_FORMATS_SPMM_SPMM_H
#define SPFI_FORMATS_SPMM_SPMM_H

#include "formats/attachment.h"
#include "formats/partition/pieces.h"
#include "vector/dense.h"

SPF_BEGIN_DECLARATIONS

/* The most that a pass takes of a row of X. */
enum { SPFI_PASS_BYTES = 512 };

typedef struct spfi_spmm_plan {
    spfi_attachment attachment;
    void *panel;         /* or NULL where it would not pay */
    int64_t panel_bytes; /* of a row */
    spfi_pieces pieces;
    void *partial_sums; /* SPFI_PASS_BYTES for each piece */
    /* On the GPU: a ticket at each row's first piece, and the order in which to start them. */
    unsigned *tickets;
    int32_t *order;
    /* For a format whose own are encoded: the columns row by row, and where each value is. */
    int32_t *columns;
    spfi_indices slots;
} spfi_spmm_plan;

/* One pass of Y = alpha A X + beta Y, checked, with alpha not 0 and at least one entry in A. */
typedef struct spfi_spmm {
    spf_type type; /* of the blocks */
    spf_complex alpha;
    spfi_dense x;
    spf_complex beta;
    spfi_dense y;
    bool conjugates; /* the values of A */
    const spfi_spmm_plan *plan;
} spfi_spmm;

/* Whether a product with any columns and an alpha other than 0 is asynchronous. */
bool spfi_is_ready_for_spmm(const spf_matrix *a);

/* All of a checked product, for any alpha and any A. Unless `a` is ready, it needs a synchronous
 * call. */
spf_status spfi_run_spmm(const spf_matrix *a, spfi_spmm spmm);

/* Column j of a product of column-major blocks. */
spfi_spmv spfi_column_of_spmm(const spfi_spmm *spmm, int64_t j);

/* For a format's plan_spmm. The first plans for rows that hold all of the matrix, by the other two:
 * it cuts the long ones among rows with so many entries, and adds a panel if that pays. */
spf_status spfi_plan_spmm_over(const spf_matrix *a, const spfi_rows *rows, spfi_spmm_plan *plan);
spf_status spfi_plan_long_rows(const spf_matrix *a, const spfi_rows *rows, int64_t entries,
                               spfi_spmm_plan *plan);
spf_status spfi_plan_panel(const spf_matrix *a, spfi_spmm_plan *plan);

/* The table entries of a format that has random access to its rows. */
spf_status spfi_plan_spmm_of_rows(const spf_matrix *a, spfi_spmm_plan *plan);
spf_status spfi_spmm_of_rows(const spf_matrix *a, const spfi_spmm *spmm);

/* A layout's kernel; see kernel.h. */
#define SPFI_DECLARE_SPMM(name)                                                                    \
    SPFI_DECLARE_SPMV(name, (const spf_matrix *a, const spfi_spmm *spmm))
#define SPFI_CALL_SPMM(name, a, spmm) SPFI_CALL_SPMV(name, a, spmm, (a, spmm))

SPFI_DECLARE_SPMM(spfi_csr_spmm)
SPFI_DECLARE_SPMM(spfi_ell_spmm)

SPF_END_DECLARATIONS

#endif
