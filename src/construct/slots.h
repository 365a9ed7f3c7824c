/* From a layout to triplets.
 *
 * A layout is a numbered list of slots, each of which holds an entry or padding. Its kernel file
 * has a struct `name_slots`, a function `spfi_given_entry name_slot(const name_slots *, int64_t i)`
 * and SPFI_SLOT_KERNEL(name). A C file gets `name_lister` for spfi_from_slots. Slots that are
 * numbered row by row save assembly its sort. */
#ifndef SPFI_CONSTRUCT_SLOTS_H
#define SPFI_CONSTRUCT_SLOTS_H

#include "backend/kernel.h"
#include "construct/input.h"

/* The indices count from the caller's base, and a negative one makes it padding. The source is its
 * place among the values. */
typedef struct {
    int64_t row, column, source;
} spfi_given_entry;

/* A caller's values as their real parts, which is enough to tell a zero. */
typedef struct {
    const void *data;
    int parts, part_size;
} spfi_given_values;

SPFI_INLINE bool spfi_is_zero(spfi_given_values values, int64_t i)
{
    uint64_t bits = 0;
    for (int part = 0; part < values.parts; part++)
        bits |= spfi_get_element(values.data, (size_t)values.part_size, i * values.parts + part);
    return bits << (65 - 8 * values.part_size) == 0; /* without the sign */
}

/* The slots are taken in chunks, twice: to count their entries, and then to list them. */
enum { SPFI_SLOT_CHUNK = 16 };

typedef struct {
    int64_t slots;
    spfi_indices chunk_starts;
    bool counts, skips_zeros;
    spfi_given_values values;
    spfi_indices rows, columns, sources;
} spfi_listing;

SPFI_INLINE int64_t spfi_list_entry(const spfi_listing *list, int64_t place, spfi_given_entry e)
{
    if (e.row < 0 || e.column < 0 || (list->skips_zeros && spfi_is_zero(list->values, e.source)))
        return place;
    if (!list->counts) {
        spfi_set_index(list->rows, place, e.row);
        spfi_set_index(list->columns, place, e.column);
        spfi_set_index(list->sources, place, e.source);
    }
    return place + 1;
}

#ifdef __CUDACC__
#define SPFI_SLOT_LISTER(name)
#else
#define SPFI_SLOT_LISTER(name)                                                                     \
    SPFI_RUNNER name##_lister(spf_context *ctx, const spfi_listing *list, const void *slots)       \
    {                                                                                              \
        const list_##name##_args args = {*list, *(const name##_slots *)slots};                     \
        return run_list_##name(ctx, spfi_ceil_div(list->slots, SPFI_SLOT_CHUNK), &args);           \
    }
#endif

#define SPFI_SLOT_KERNEL(name)                                                                     \
    typedef struct {                                                                               \
        spfi_listing list;                                                                         \
        name##_slots slots;                                                                        \
    } list_##name##_args;                                                                          \
    SPFI_INLINE void list_##name(const list_##name##_args *k, int64_t chunk)                       \
    {                                                                                              \
        const int64_t end = spfi_min(k->list.slots, (chunk + 1) * SPFI_SLOT_CHUNK);                \
        int64_t place = k->list.counts ? 0 : spfi_index(k->list.chunk_starts, chunk);              \
        for (int64_t i = chunk * SPFI_SLOT_CHUNK; i < end; i++)                                    \
            place = spfi_list_entry(&k->list, place, name##_slot(&k->slots, i));                   \
        if (k->list.counts)                                                                        \
            spfi_set_index(k->list.chunk_starts, chunk, place);                                    \
    }                                                                                              \
    SPFI_MAP_KERNEL(list_##name)                                                                   \
    SPFI_SLOT_LISTER(name)

SPF_BEGIN_DECLARATIONS

typedef struct {
    spf_status (*lister)(spf_context *ctx, const spfi_listing *list, const void *slots);
    const void *slots;
    int64_t count;
    bool wide; /* whether an index that is out of range may need 64 bits */
} spfi_layout;

/* Lists, checks and assembles a layout's entries. The input's values are in the context's memory.
 */
spf_status spfi_from_slots(const spfi_input *in, spfi_layout layout, spf_matrix **out);

/* The same for a triplet to each value. Only the indices need be in the context's memory. */
spf_status spfi_from_triplets(spfi_input in, spfi_indices row_indices, spfi_indices columns,
                              spf_matrix **out);

spfi_given_values spfi_given_values_of(spf_array values);

SPF_END_DECLARATIONS

#endif
