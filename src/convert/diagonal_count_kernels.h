/* Counting the places on the diagonal that store a zero, and those that store nothing. */
#ifndef SPFI_CONVERT_DIAGONAL_COUNT_KERNELS_H
#define SPFI_CONVERT_DIAGONAL_COUNT_KERNELS_H

#include "backend/kernel.h"
#include "convert/structure.h"
#include "formats/mirror.h"

typedef spfi_diagonal_count count_diagonal_state;

typedef struct {
    spfi_csr a;
    spfi_diagonal_count *result;
} count_diagonal_args;

#ifdef SPFI_TYPED

SPFI_INLINE void count_diagonal(const count_diagonal_args *k, int64_t row, spfi_diagonal_count *s)
{
    const int64_t position = spfi_csr_position(&k->a, row, row);
    if (position < 0) {
        s->missing++;
        return;
    }
    const spfi_wide value = spfi_widen(((const spfi_value *)k->a.values)[position]);
    s->zero += spfi_real_part(value) == 0 && spfi_imaginary_part(value) == 0;
}

SPFI_INLINE void count_diagonal_merge(spfi_diagonal_count *s, const spfi_diagonal_count *other)
{
    s->zero += other->zero;
    s->missing += other->missing;
}

SPFI_INLINE void count_diagonal_finish(const count_diagonal_args *k, const spfi_diagonal_count *s)
{
    *k->result = *s;
}

#endif

SPFI_TYPED_KERNEL(REDUCE, count_diagonal)

#endif
