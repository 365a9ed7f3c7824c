/* What the automatic solver measures of a matrix. */
#ifndef SPFI_SOLVE_AUTO_STATISTICS_H
#define SPFI_SOLVE_AUTO_STATISTICS_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    /* Rows whose diagonal entry has a positive real part, has a negative one, is under a tenth of
     * the row's 1-norm, and clearly outweighs the rest of the row. */
    int64_t positive, negative, weak, dominant;
    /* Of the 1-norms of the rows that are not zero. */
    double largest_norm, largest_inverse_norm;
} spfi_diagonal_statistics;

typedef struct {
    int64_t rows;
    spfi_diagonal_statistics diagonal;
    bool is_complex;
    bool is_hermitian; /* to within rounding, in a fixed sample of the entries */
    bool has_hubs;     /* rows far longer than the mean, which no mesh has */
} spfi_system_statistics;

struct spfi_remote;

/* Also sets `weights` to the reciprocals of the rows' 1-norms, or 1 where there is none. `work` is
 * another vector. With a `remote` part, `a` is the local one and the call is collective.
 * Synchronous. */
spf_status spfi_measure_system(const spf_matrix *a, const struct spfi_remote *remote,
                               spf_array weights, spf_array work, spfi_system_statistics *out);

/* A hash of A times a fixed random vector, which changes when the values do. `x` and `y` are work
 * vectors. Synchronous, and allocates nothing. */
spf_status spfi_fingerprint(const spf_matrix *a, spf_array x, spf_array y, uint64_t *out);

static inline bool spfi_is_badly_scaled(const spfi_system_statistics *s)
{
    return s->diagonal.largest_norm * s->diagonal.largest_inverse_norm > 1000;
}

SPF_END_DECLARATIONS

#endif
