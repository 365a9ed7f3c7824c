/* Sorting one row's columns: by insertion if it is short, and by radix otherwise. */
#include "gallery/pattern.h"

#include <string.h>

enum { SHORT_ROW = 40, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(int32_t *columns, int64_t n)
{
    for (int64_t i = 1; i < n; i++) {
        const int32_t column = columns[i];
        int64_t place = i;
        for (; place > 0 && columns[place - 1] > column; place--)
            columns[place] = columns[place - 1];
        columns[place] = column;
    }
}

static void sort_by_digit(const int32_t *from, int64_t n, int shift, int32_t *to)
{
    int64_t starts[DIGITS + 1] = {0};
    for (int64_t i = 0; i < n; i++)
        starts[(from[i] >> shift & (DIGITS - 1)) + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (int64_t i = 0; i < n; i++)
        to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

int64_t spfi_sort_unique(int32_t *columns, int64_t n, int64_t limit, int32_t *spare)
{
    int32_t *sorted = columns;
    if (n <= SHORT_ROW) {
        insertion_sort(columns, n);
    } else {
        for (int shift = 0; shift < spfi_bit_length((uint64_t)limit - 1); shift += DIGIT_BITS) {
            int32_t *other = sorted == columns ? spare : columns;
            sort_by_digit(sorted, n, shift, other);
            sorted = other;
        }
    }
    int64_t kept = 0;
    int32_t previous = -1;
    for (int64_t i = 0; i < n; i++) {
        const int32_t column = sorted[i];
        columns[kept] = column;
        kept += column != previous;
        previous = column;
    }
    return kept;
}
