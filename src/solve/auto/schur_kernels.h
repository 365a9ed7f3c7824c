/* The diagonal of a saddle-point system's block preconditioner. */
#ifndef SPFI_SOLVE_AUTO_SCHUR_KERNELS_H
#define SPFI_SOLVE_AUTO_SCHUR_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

#include <math.h>

typedef struct {
    spfi_csr a;
    double sign; /* of K's diagonal */
    const spfi_element *diagonal;
    spfi_element *in_k;    /* 1 in K's rows, and 0 in the rest */
    spfi_element *schur;   /* S with that sign, and 0 in K's rows */
    spfi_element *inverse; /* of the magnitudes of K's diagonal and of S */
} auto_schur_row_args;

#ifdef SPFI_TYPED

/* A row that has nothing to do with K takes its largest magnitude, and an empty one 1. */
SPFI_INLINE double auto_schur_entry(const auto_schur_row_args *k, int64_t row)
{
    const int64_t end = spfi_index(k->a.offsets, row + 1);
    double sum = spfi_magnitude(spfi_widen(k->diagonal[row]));
    double largest = 0;
    for (int64_t i = spfi_index(k->a.offsets, row); i < end; i++) {
        const double entry = spfi_magnitude(spfi_widen(((const spfi_value *)k->a.values)[i]));
        const double pivot = k->sign * spfi_real_part(spfi_widen(k->diagonal[k->a.columns[i]]));
        sum += pivot > 0 ? entry * (entry / pivot) : 0;
        largest = fmax(largest, entry);
    }
    if (sum > 0)
        return sum;
    return largest > 0 ? largest : 1;
}

SPFI_INLINE void auto_schur_row(const auto_schur_row_args *k, int64_t row)
{
    const double own = k->sign * spfi_real_part(spfi_widen(k->diagonal[row]));
    const double entry = own > 0 ? own : auto_schur_entry(k, row);
    k->in_k[row] = spfi_narrow(own > 0 ? 1 : 0);
    k->schur[row] = spfi_narrow(own > 0 ? 0 : k->sign * entry);
    k->inverse[row] = spfi_narrow(1 / entry);
}

#endif

SPFI_TYPED_KERNEL(MAP, auto_schur_row)

#endif
