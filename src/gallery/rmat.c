/* R-MAT graphs with the quadrant probabilities 0.57, 0.19, 0.19 and 0.05.
 *
 * Instead of drawing edges and sorting them, each row draws its own. A row's share of the edges
 * follows from the number of ones in its index, and each bit of a column depends only on the same
 * bit of the row. */
#include "gallery/pattern.h"
#include "gallery/random.h"

#include <math.h>

/* The chance that a bit of the row is 0. */
static const double upper_half = 0.57 + 0.19;

/* The chance that a bit of the column is 1, in 4,096ths: 0.19 / 0.76 where the row's bit is 0, and
 * 0.05 / 0.24 where it is 1. */
enum { CHANCE_DIGITS = 12, RIGHT_IF_UPPER = 1024, RIGHT_IF_LOWER = 853 };

/* Poisson's distribution has under 1e-15 of its weight past this. */
static int64_t most_edges(double mean)
{
    return (int64_t)(mean + 8 * sqrt(mean) + 20);
}

static int64_t poisson(spfi_random *random, double mean)
{
    if (mean > 40) {
        const double radius = sqrt(-2 * log(spfi_random_unit(random)));
        const double normal = radius * cos(2 * M_PI * spfi_random_unit(random));
        return spfi_max(0, llround(mean + sqrt(mean) * normal));
    }
    const double limit = exp(-mean);
    double product = spfi_random_unit(random);
    int64_t count = 0;
    for (; product > limit; count++)
        product *= spfi_random_unit(random);
    return count;
}

/* 64 bits that are each 1 with the given chance, built from its last binary digit to its first. */
static uint64_t biased_bits(spfi_random *random, unsigned chance)
{
    uint64_t bits = 0;
    for (int digit = __builtin_ctz(chance); digit < CHANCE_DIGITS; digit++) {
        const uint64_t fair = spfi_random_bits(random);
        bits = (chance >> digit & 1) != 0 ? bits | fair : bits & fair;
    }
    return bits;
}

static double mean_edges(const spfi_pattern *p, int64_t row)
{
    const int levels = spfi_bit_length((uint64_t)p->rows - 1);
    const int ones = spfi_bit_count((uint32_t)row);
    return p->degree * (double)p->rows * pow(upper_half, levels - ones) * pow(1 - upper_half, ones);
}

static int64_t rmat_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = spfi_random_at(p->seed, SPFI_DRAW_ROW, row);
    const int64_t length = spfi_min(p->longest, poisson(&random, mean_edges(p, row)));
    const uint64_t lower = (uint64_t)row << 32 | (uint64_t)row;
    const uint64_t mask = (uint64_t)p->cols - 1;
    uint64_t two_columns = 0;
    for (int64_t i = 0; i < length; i++, two_columns >>= 32) {
        if (i % 2 == 0) {
            two_columns = biased_bits(&random, RIGHT_IF_UPPER) & ~lower;
            two_columns |= biased_bits(&random, RIGHT_IF_LOWER) & lower;
        }
        columns[i] = (int32_t)(two_columns & mask);
    }
    return length;
}

spf_status spfi_gallery_rmat(const spf_context *ctx, spfi_pattern *pattern)
{
    (void)ctx;
    pattern->rows = pattern->cols = (int64_t)1 << llround(log2((double)pattern->rows));
    pattern->row = rmat_row;
    pattern->longest = most_edges(mean_edges(pattern, 0));
    pattern->mean_length = pattern->degree;
    return SPF_OK;
}
