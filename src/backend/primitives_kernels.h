/* The elementwise parts of primitives.h. */
#ifndef SPFI_BACKEND_PRIMITIVES_KERNELS_H
#define SPFI_BACKEND_PRIMITIVES_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    spfi_indices data;
} sequence_args;

SPFI_INLINE void sequence(const sequence_args *k, int64_t i)
{
    spfi_set_index(k->data, i, i);
}
SPFI_MAP_KERNEL(sequence)

typedef struct {
    const int32_t *sorted;
    int64_t n, groups;
    spfi_indices offsets;
} group_start_args;

/* Gallops outwards from where the group would start if all were equally large. */
SPFI_INLINE void group_start(const group_start_args *k, int64_t group)
{
    const int64_t guess =
        spfi_min(k->n, (int64_t)((double)group / (double)spfi_max(k->groups, 1) * (double)k->n));
    int64_t begin = guess;
    int64_t end = guess;
    for (int64_t step = 64; begin > 0 && k->sorted[begin - 1] >= group; step *= 16) {
        end = begin - 1;
        begin = spfi_max(0, begin - step);
    }
    for (int64_t step = 64; end < k->n && k->sorted[end] < group; step *= 16) {
        begin = end + 1;
        end = spfi_min(k->n, end + step);
    }
    spfi_set_index(k->offsets, group,
                   spfi_lower_bound(spfi_narrow_indices(k->sorted), begin, end, group));
}
SPFI_MAP_KERNEL(group_start)

typedef struct {
    int32_t *keys;
} expand_args;

SPFI_INLINE void expand(const expand_args *k, int32_t group, int64_t position)
{
    k->keys[position] = group;
}
SPFI_ENTRY_KERNEL(expand)

typedef struct {
    double beta;
    spf_array y;
} scale_element_args;

SPFI_INLINE void scale_element(const scale_element_args *k, int64_t i)
{
    spfi_store(k->y.type, k->y.data, i,
               k->beta == 0 ? 0 : k->beta * spfi_load(k->y.type, k->y.data, i));
}
SPFI_MAP_KERNEL(scale_element)

typedef struct {
    spf_type type;
    const void *x, *y;
    double *result;
} dot_args;

typedef double dot_state;

SPFI_INLINE void dot(const dot_args *k, int64_t i, double *sum)
{
    *sum += spfi_load(k->type, k->x, i) * spfi_load(k->type, k->y, i);
}

SPFI_INLINE void dot_merge(double *sum, const double *other)
{
    *sum += *other;
}

SPFI_INLINE void dot_finish(const dot_args *k, const double *sum)
{
    *k->result = *sum;
}
SPFI_REDUCE_KERNEL(dot)

#endif
