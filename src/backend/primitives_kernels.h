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

/* A thread reads a run of keys, and marks the groups that start in it unless a long stretch of them
 * is empty. */
enum { KEY_RUN = 4, MOST_MARKED_GROUPS = 16 };

typedef struct {
    const int32_t *sorted;
    int32_t key_mask;
    int64_t n, groups;
    spfi_indices offsets; /* -1 until they are known */
} mark_starts_args;

/* The key before place i. Keys of -1 and `groups` stand before the first and after the last. */
SPFI_CALLBACK int64_t key_before(const void *args, int64_t i)
{
    const mark_starts_args *k = (const mark_starts_args *)args;
    if (i == 0 || i > k->n)
        return i == 0 ? -1 : k->groups;
    return k->sorted[i - 1] & k->key_mask;
}

SPFI_INLINE void mark_starts(const mark_starts_args *k, int64_t run)
{
    int32_t keys[KEY_RUN + 1];
    for (int i = 0; i <= KEY_RUN; i++)
        keys[i] = (int32_t)key_before(k, run * KEY_RUN + i);
    for (int i = 0; i < KEY_RUN; i++)
        for (int32_t group = keys[i + 1];
             group > keys[i] && keys[i + 1] - group < MOST_MARKED_GROUPS; group--)
            spfi_set_index(k->offsets, group, run * KEY_RUN + i);
}
SPFI_MAP_KERNEL(mark_starts)

typedef mark_starts_args search_start_args;

SPFI_INLINE void search_start(const search_start_args *k, int64_t group)
{
    if (spfi_index(k->offsets, group) < 0)
        spfi_set_index(k->offsets, group, spfi_last_within(group - 1, k->n, key_before, k));
}
SPFI_MAP_KERNEL(search_start)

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
