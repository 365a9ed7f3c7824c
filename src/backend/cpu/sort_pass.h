/* One stable pass of a counting sort, and so of a radix sort: count each digit, take the prefix
 * sum, and scatter. With several parts, each counts and scatters a range with counters of its own.
 * All is inlined, so that a caller's constants and its way to move an element reach the loops. */
#ifndef SPFI_BACKEND_CPU_SORT_PASS_H
#define SPFI_BACKEND_CPU_SORT_PASS_H

#include "backend/opaque.h"

#include <limits.h>

/* An element's digit is (key - base) >> shift & mask, and less than `count`. */
typedef struct {
    spfi_indices keys;
    int base, shift;
    int64_t mask, count;
} spfi_digits;

SPFI_INLINE spfi_digits spfi_radix_digits(int32_t *keys, int shift, int bits)
{
    const int64_t count = (int64_t)1 << bits;
    return (spfi_digits){{keys, false}, 0, shift, count - 1, count};
}

/* Counters are narrow where the elements are few enough, since they are cleared in every pass. */
SPFI_INLINE int64_t spfi_add_to_counter(spfi_indices counters, int64_t i, int64_t amount)
{
    const int64_t before = spfi_index(counters, i);
    spfi_set_index(counters, i, before + amount);
    return before;
}

SPFI_INLINE void spfi_count_digits(spfi_digits d, int64_t begin, int64_t end, spfi_indices counts)
{
    memset(counts.data, 0, (size_t)(d.count * spfi_index_size(counts)));
    for (int64_t i = begin; i < end; i++)
        spfi_add_to_counter(counts, (spfi_index(d.keys, i) - d.base) >> d.shift & d.mask, 1);
}

/* Replaces counts[part * stride + digit] by the place of the first element that it counted. */
SPFI_INLINE void spfi_counts_to_places(spfi_digits d, int parts, int64_t stride,
                                       spfi_indices counts)
{
    int64_t place = 0;
    SPFI_UNROLL
    for (int64_t digit = 0; digit < d.count; digit++)
        for (int part = 0; part < parts; part++) {
            const int64_t count = spfi_index(counts, part * stride + digit);
            spfi_set_index(counts, part * stride + digit, place);
            place += count;
        }
}

/* Moves element i, whose zero-based key is given, to its place. */
typedef void spfi_move_element(const void *args, int64_t i, int32_t key, int64_t place);

SPFI_INLINE void spfi_scatter(spfi_digits d, int64_t begin, int64_t end, spfi_indices places,
                              spfi_move_element *move, const void *args)
{
    for (int64_t i = begin; i < end; i++) {
        const int64_t key = spfi_index(d.keys, i) - d.base;
        move(args, i, (int32_t)key, spfi_add_to_counter(places, key >> d.shift & d.mask, 1));
    }
}

/* Keys, each with an element of payload. */
typedef struct {
    int32_t *keys;
    void *payload;
} spfi_pairs;

typedef struct {
    spfi_pairs from, to;
    size_t payload_size; /* 0 for none */
} spfi_pair_move;

SPFI_CALLBACK void spfi_move_pair(const void *args, int64_t i, int32_t key, int64_t place)
{
    const spfi_pair_move *m = args;
    m->to.keys[place] = key;
    if (m->payload_size > 0)
        spfi_move(m->payload_size, m->to.payload, place, m->from.payload, i);
}

/* A loop for each size of payload. */
SPFI_INLINE void spfi_scatter_pairs(spfi_digits d, int64_t begin, int64_t end, spfi_indices places,
                                    spfi_pair_move m)
{
    if (m.payload_size == 0)
        spfi_scatter(d, begin, end, places, spfi_move_pair, &(spfi_pair_move){m.from, m.to, 0});
    else if (m.payload_size == 4)
        spfi_scatter(d, begin, end, places, spfi_move_pair, &(spfi_pair_move){m.from, m.to, 4});
    else if (m.payload_size == 8)
        spfi_scatter(d, begin, end, places, spfi_move_pair, &(spfi_pair_move){m.from, m.to, 8});
    else
        spfi_scatter(d, begin, end, places, spfi_move_pair, &m);
}

enum { SPFI_BYTE_VALUES = 1 << CHAR_BIT };

/* A radix sort of keys below `limit` on one thread, least significant byte first. `places` has room
 * for SPFI_BYTE_VALUES counters. Returns whichever of `pairs` and `spare` holds the result. */
SPFI_INLINE spfi_pairs spfi_serial_radix_sort(spfi_pairs pairs, spfi_pairs spare,
                                              size_t payload_size, int64_t n, int64_t limit,
                                              spfi_indices places)
{
    for (int shift = 0; (limit - 1) >> shift > 0; shift += CHAR_BIT) {
        const spfi_digits d = spfi_radix_digits(pairs.keys, shift, CHAR_BIT);
        const spfi_pair_move move = {pairs, spare, payload_size};
        spfi_count_digits(d, 0, n, places);
        spfi_counts_to_places(d, 1, 0, places);
        spfi_scatter_pairs(d, 0, n, places, move);
        pairs = move.to;
        spare = move.from;
    }
    return pairs;
}

#endif
