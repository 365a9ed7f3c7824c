/* Filling a new matrix, in the order in which it is stored.
 *
 * Each slot fetches its own entry, since scattered loads cost far less than scattered stores. It
 * asks a source, which shows the new rows in CSR order: those of a CSR matrix, or of part of any
 * other. A source is a struct name_args and a function that gives entry `rank` of a new row:
 *
 *     spfi_entry name(const name_args *, int64_t row, int64_t rank, int32_t *column)
 *
 * SPFI_ROW_SOURCE(name) compiles the two fills for it, and gives name_source(&args). */
#ifndef SPFI_CONVERT_FILL_H
#define SPFI_CONVERT_FILL_H

#include "backend/kernel.h"
#include "formats/ell/ell.h"

/* What is filled: the ELL slots of a width and stride, or in CSR order what the rows have beyond
 * that width. */
typedef struct {
    int64_t rows, entries;
    spfi_indices offsets; /* for ELL, of the whole rows */
    int64_t width, stride;
    int32_t *columns;
    void *values;
    size_t value_size;
} spfi_fill_target;

typedef spf_status spfi_fill(spf_context *ctx, const spfi_fill_target *to, const void *args);

typedef struct spfi_row_source {
    spfi_fill *fill_ell, *fill_in_order;
    const void *args;
    /* If the new rows are these arrays' own, or NULL. */
    const spfi_csr *arrays;
} spfi_row_source;

SPF_BEGIN_DECLARATIONS

/* Fills a's ELL slots with the first entries of each row, and with padding. Asynchronous. */
spf_status spfi_fill_ell(const spf_matrix *a, const spfi_row_source *source, const spfi_ell *ell);

/* Fills `to`, whose offsets are set, with each row's entries after its first `skipped`.
 * Asynchronous.
 */
spf_status spfi_fill_in_order(const spf_matrix *a, const spfi_row_source *source, int64_t skipped,
                              const spfi_csr *to);

/* The source that is a CSR matrix. */
spfi_row_source spfi_csr_source(const spfi_csr *csr);

/* The source that is one run of entries in each row of another matrix. */
typedef struct {
    spfi_rows from;
    int64_t first_row; /* the row and column that become the first */
    int32_t first_column;
    const int32_t *before; /* the entries that come before each run, or NULL for none */
} spfi_row_runs;

spfi_row_source spfi_row_runs_source(const spfi_row_runs *runs);

SPF_END_DECLARATIONS

/* Finds the slot of a place, and says whether it takes an entry. If not, it is padded. */
SPFI_INLINE bool spfi_takes_entry(const spfi_fill_target *to, int64_t place, int64_t *row,
                                  int64_t *rank, int64_t *slot)
{
    *row = spfi_row_at_place(to->width, to->stride, place, rank);
    *slot = *rank * to->stride + *row;
    if (*row < to->rows && *rank < spfi_row_length(to->offsets, *row))
        return true;
    if (*row < to->stride) {
        to->columns[*slot] = -1;
        spfi_put_zero(to->values, to->value_size, *slot);
    }
    return false;
}

#define SPFI_FILL_KERNELS(name)                                                                    \
    typedef struct {                                                                               \
        spfi_fill_target to;                                                                       \
        name##_args from;                                                                          \
    } name##_to_ell_args, name##_in_order_args;                                                    \
    SPFI_INLINE void name##_to_slot(const name##_to_ell_args *k, int64_t row, int64_t rank,        \
                                    int64_t slot)                                                  \
    {                                                                                              \
        int32_t column = 0;                                                                        \
        const spfi_entry entry = name(&k->from, row, rank, &column);                               \
        spfi_move(k->to.value_size, k->to.values, slot, entry.values, entry.slot);                 \
        k->to.columns[slot] = column;                                                              \
    }                                                                                              \
    SPFI_INLINE void name##_to_ell(const name##_to_ell_args *k, int64_t place)                     \
    {                                                                                              \
        int64_t row = 0, rank = 0, slot = 0;                                                       \
        if (spfi_takes_entry(&k->to, place, &row, &rank, &slot))                                   \
            name##_to_slot(k, row, rank, slot);                                                    \
    }                                                                                              \
    SPFI_MAP_KERNEL(name##_to_ell)                                                                 \
    SPFI_INLINE void name##_in_order(const name##_in_order_args *k, int32_t row, int64_t slot)     \
    {                                                                                              \
        name##_to_slot(k, row, k->to.width + slot - spfi_index(k->to.offsets, row), slot);         \
    }                                                                                              \
    SPFI_ENTRY_KERNEL(name##_in_order)

#ifdef __CUDACC__
#define SPFI_ROW_SOURCE SPFI_FILL_KERNELS
#else
#define SPFI_ROW_SOURCE(name)                                                                      \
    SPFI_FILL_KERNELS(name)                                                                        \
    static spf_status name##_fill_ell(spf_context *ctx, const spfi_fill_target *to,                \
                                      const void *args)                                            \
    {                                                                                              \
        return run_##name##_to_ell(ctx, spfi_ell_places(to->width, to->stride),                    \
                                   &(name##_to_ell_args){*to, *(const name##_args *)args});        \
    }                                                                                              \
    static spf_status name##_fill_in_order(spf_context *ctx, const spfi_fill_target *to,           \
                                           const void *args)                                       \
    {                                                                                              \
        return run_##name##_in_order(ctx, to->offsets, to->rows, to->entries,                      \
                                     &(name##_in_order_args){*to, *(const name##_args *)args});    \
    }                                                                                              \
    SPFI_INLINE spfi_row_source name##_source(const name##_args *args)                             \
    {                                                                                              \
        return (spfi_row_source){name##_fill_ell, name##_fill_in_order, args, NULL};               \
    }
#endif

#endif
