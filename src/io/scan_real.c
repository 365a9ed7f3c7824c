/* The spellings of a number: an optional sign, then digits with an optional point and an exponent
 * marked E or, as Fortran has it, D or Q; or inf, infinity or nan. */
#include "io/decimal.h"
#include "io/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19,     /* fit 64 bits */
    DECISIVE_DIGITS = 770, /* more than any tie between two doubles has */
    HUGE_EXPONENT = 100 * SPFI_MAX_LINE
};

/* The digits from `begin` to `end`, ignoring a point among them, times 10^power. */
typedef struct {
    const char *begin, *end;
    int64_t count, power;
    uint64_t digits; /* modulo 2^64 */
} numeral;

static const char *add_digits(const char *p, uint64_t *digits)
{
    uint64_t value = *digits;
    for (; spfi_is_digit(*p); p++)
        value = 10 * value + (uint64_t)(*p - '0');
    *digits = value;
    return p;
}

/* The same, and faster for a long run. */
static const char *add_digit_groups(const char *p, uint64_t *digits)
{
    int taken = 0;
    while ((taken = spfi_take_digits(p, digits)) == 8)
        p += 8;
    return p + taken;
}

/* Adds the exponent at `p`, if there is one, to *power. Returns its end. */
static const char *add_exponent(const char *p, bool has_point, int64_t *power)
{
    const int letter = *p | ('a' - 'A');
    const bool marked = letter == 'e' || letter == 'd' || letter == 'q';
    const char *sign = p + marked;
    const char *first = sign + (*sign == '+' || *sign == '-');
    const char *end = first;
    int64_t exponent = 0;
    for (; spfi_is_digit(*end); end++)
        exponent = spfi_min(10 * exponent + (*end - '0'), HUGE_EXPONENT);
    /* Fortran drops the letter to make room for a third digit: 0.25-100. */
    if (marked ? end == first : !(has_point && end - first == 3 && *first != '0'))
        return p;
    *power += *sign == '-' ? -exponent : exponent;
    return end;
}

static void drop_leading_zeros(numeral *n)
{
    for (; n->begin < n->end && (*n->begin == '0' || *n->begin == '.'); n->begin++)
        n->count -= *n->begin == '0';
}

static uint64_t leading_digits(const numeral *n)
{
    uint64_t digits = 0;
    int taken = 0;
    for (const char *p = n->begin; taken < EXACT_DIGITS; p++) {
        if (*p != '.') {
            digits = 10 * digits + (uint64_t)(*p - '0');
            taken++;
        }
    }
    return digits;
}

static double round_slowly(numeral n, spf_type type)
{
    char text[DECISIVE_DIGITS + 32];
    int used = 0;
    drop_leading_zeros(&n);
    for (const char *p = n.begin; p < n.end; p++) {
        if (*p != '.' && used < DECISIVE_DIGITS)
            text[used++] = *p;
        else if (*p > '0')
            text[used - 1] = '1'; /* of the rest, it only matters that it is not zero */
    }
    snprintf(text + used, sizeof text - (size_t)used, "e%" PRId64, n.power + n.count - used);
    return type == SPF_F32 ? (double)strtof(text, NULL) : strtod(text, NULL);
}

static double round_numeral(const spfi_powers *powers, numeral n, spf_type type)
{
    double value = 0;
    if (n.count > EXACT_DIGITS)
        drop_leading_zeros(&n);
    const int64_t surplus = spfi_max(n.count - EXACT_DIGITS, 0);
    const uint64_t digits = surplus > 0 ? leading_digits(&n) : n.digits;
    if (digits == 0 ||
        spfi_round_decimal(powers, digits, n.power + surplus, surplus > 0, type, &value))
        return value;
    return round_slowly(n, type);
}

static spfi_scan_result scan_name(const char *p, const char **end, double sign, double *value)
{
    const int infinity = (int)spfi_max(spfi_match(p, "inf"), spfi_match(p, "infinity"));
    /* Microsoft's C library prints the last of these. */
    const int nan = (int)spfi_max(spfi_match(p, "nan"), spfi_match(p, "nan(ind)"));
    *value = copysign(infinity > 0 ? INFINITY : NAN, sign);
    *end = p + infinity + nan;
    return *end > p ? SPFI_SCANNED : SPFI_NOT_A_NUMBER;
}

spfi_scan_result spfi_scan_real(const spfi_powers *powers, const char **text, spf_type type,
                                double *value)
{
    const char *p = *text;
    const double sign = 1 - 2 * (*p == '-');
    numeral n = {.begin = p + ((*p == '-') | (*p == '+'))};
    p = add_digits(n.begin, &n.digits);
    const bool has_point = *p == '.';
    if (has_point) {
        const char *fraction = p + 1;
        p = add_digit_groups(fraction, &n.digits);
        n.power = fraction - p;
    }
    n.end = p;
    n.count = p - n.begin - has_point;
    if (n.count == 0)
        return scan_name(n.begin, text, sign, value);
    *text = spfi_ends_word(*p) ? p : add_exponent(p, has_point, &n.power);
    *value = copysign(round_numeral(powers, n, type), sign);
    return isinf(*value) ? SPFI_OVERFLOWS : SPFI_SCANNED;
}
