/* Random numbers that depend only on a seed and a position, so that threads may draw in any order.
 * The generator is SplitMix64. */
#ifndef SPFI_GALLERY_RANDOM_H
#define SPFI_GALLERY_RANDOM_H

#include "core/mix.h"

typedef struct {
    uint64_t state;
} spfi_random;

/* Keeps apart the numbers that one seed gives for different purposes. */
typedef enum {
    SPFI_DRAW_ROW = 1,
    SPFI_DRAW_CELL,
    SPFI_DRAW_POINT,
    SPFI_DRAW_SHUFFLE,
    SPFI_DRAW_VALUE,
    SPFI_DRAW_IMAGINARY_PART
} spfi_draw;

SPFI_INLINE uint64_t spfi_random_bits(spfi_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return spfi_mix(random->state);
}

SPFI_INLINE spfi_random spfi_random_at(int64_t seed, spfi_draw purpose, int64_t position)
{
    spfi_random random = {(uint64_t)seed ^ (uint64_t)purpose << 56};
    random.state = spfi_random_bits(&random) ^ (uint64_t)position;
    random.state = spfi_random_bits(&random);
    return random;
}

/* Uniform in (0, 1). Every step is exact, so all devices agree. */
SPFI_INLINE double spfi_random_unit(spfi_random *random)
{
    return ((double)(int64_t)(spfi_random_bits(random) >> 12) + 0.5) / 4503599627370496.0;
}

/* Uniform from 0 to limit - 1. */
SPFI_INLINE int64_t spfi_random_below(spfi_random *random, int64_t limit)
{
    return (int64_t)(spfi_random_unit(random) * (double)limit);
}

/* Uniform from low to high, both included. */
SPFI_INLINE int64_t spfi_random_between(spfi_random *random, int64_t low, int64_t high)
{
    return low + spfi_random_below(random, high - low + 1);
}

#endif
