/* A stable radix sort, least significant digit first. In each pass every part counts its digits,
 * and then moves its elements to the places that the counts leave for it. */
#include "backend/cpu/cpu.h"

#include "backend/memory.h"

#include <string.h>

enum { MOST_DIGIT_BITS = 11 };

typedef struct {
    int64_t n;
    int shift;
    int32_t digits;
    int64_t *places; /* [part][digit] */
    const int32_t *keys;
    spfi_indices payload;
    int32_t *sorted_keys;
    spfi_indices sorted_payload;
} pass;

static void count_digits(void *args, int part, int parts)
{
    const pass p = *(const pass *)args;
    int64_t *counts = p.places + (int64_t)part * p.digits;
    const int64_t end = spfi_cpu_split(p.n, part + 1, parts);
    memset(counts, 0, (size_t)p.digits * sizeof *counts);
    for (int64_t i = spfi_cpu_split(p.n, part, parts); i < end; i++)
        counts[(p.keys[i] >> p.shift) & (p.digits - 1)]++;
}

static void counts_to_places(const pass *p, int parts)
{
    int64_t place = 0;
    for (int32_t digit = 0; digit < p->digits; digit++)
        for (int64_t part = 0; part < parts; part++) {
            const int64_t count = p->places[part * p->digits + digit];
            p->places[part * p->digits + digit] = place;
            place += count;
        }
}

static void move_elements(void *args, int part, int parts)
{
    const pass p = *(const pass *)args;
    int64_t *places = p.places + (int64_t)part * p.digits;
    const int64_t end = spfi_cpu_split(p.n, part + 1, parts);
    for (int64_t i = spfi_cpu_split(p.n, part, parts); i < end; i++) {
        const int64_t place = places[(p.keys[i] >> p.shift) & (p.digits - 1)]++;
        p.sorted_keys[place] = p.keys[i];
        spfi_set_index(p.sorted_payload, place, spfi_index(p.payload, i));
    }
}

spf_status spfi_cpu_sort(spf_context *ctx, int64_t n, int bits, int32_t *keys[2],
                         spfi_indices payload[2], int *result)
{
    const int parts = spfi_cpu_parts(ctx, n);
    const int digit_bits = (int)spfi_ceil_div(bits, spfi_ceil_div(bits, MOST_DIGIT_BITS));
    pass p = {.n = n, .digits = 1 << digit_bits};
    SPFI_TRY(spfi_alloc(&ctx->temporaries, (int64_t)parts * p.digits, sizeof *p.places, &p.places));
    for (*result = 0; p.shift < bits; p.shift += digit_bits, *result = 1 - *result) {
        p.digits = 1 << spfi_min(digit_bits, bits - p.shift);
        p.keys = keys[*result];
        p.payload = payload[*result];
        p.sorted_keys = keys[1 - *result];
        p.sorted_payload = payload[1 - *result];
        spfi_cpu_parallel(parts, count_digits, &p);
        counts_to_places(&p, parts);
        spfi_cpu_parallel(parts, move_elements, &p);
    }
    return SPF_OK;
}
