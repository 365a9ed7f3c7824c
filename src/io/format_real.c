/* Formatting tries ever more digits until they read back as the same value. */
#include "io/decimal.h"
#include "io/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* digits * 10^power. */
typedef struct {
    uint64_t digits;
    int power;
} decimal;

char *spfi_format_integer(char *to, uint64_t value)
{
    int length = 1;
    for (uint64_t bound = 10; length < 20 && value >= bound; bound *= 10)
        length++;
    char *p = to + length;
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--p = (char)('0' + pair % 10);
        *--p = (char)('0' + pair / 10);
    }
    p[-1] = (char)('0' + value % 10);
    if (value >= 10)
        p[-2] = (char)('0' + value / 10);
    return to + length;
}

/* The first 18 digits of a normal value, the last of them roughly. */
static decimal approximate(const spfi_powers *powers, double value)
{
    const double log10_of_2 = 0.30102999566398120;
    int exponent = 0;
    const uint64_t significand = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    const int power = (int)floor((exponent - 1) * log10_of_2) - 17;
    const spfi_binary scaled = spfi_times_power(powers, significand, -power);
    const uint64_t digits = scaled.significand >> (53 - exponent - scaled.exponent);
    return digits < UINT64_C(1000000000000000000) ? (decimal){digits, power}
                                                  : (decimal){digits / 10, power + 1};
}

static decimal from_c_library(spf_type type, double value)
{
    const int count = type == SPF_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    char text[64];
    decimal result = {0, 1 - count};
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    const char *mark = strrchr(text, 'e');
    for (const char *p = text; p < mark; p++)
        if (spfi_is_digit(*p))
            result.digits = 10 * result.digits + (uint64_t)(*p - '0');
    result.power += (int)strtol(mark + 1, NULL, 10);
    return result;
}

static decimal to_decimal(const spfi_powers *powers, spf_type type, double value)
{
    if (value < DBL_MIN)
        return from_c_library(type, value);
    const decimal close = approximate(powers, value);
    /* Any numeral of up to 6 digits survives a float, and of up to 15 a double. */
    int dropped = 18 - (type == SPF_F32 ? FLT_DIG : DBL_DIG);
    for (uint64_t unit = type == SPF_F32 ? 1000000000000 : 1000; unit > 1; unit /= 10, dropped--) {
        const decimal tried = {(close.digits + unit / 2) / unit, close.power + dropped};
        double back = 0;
        if (spfi_round_decimal(powers, tried.digits, tried.power, false, type, &back) &&
            back == value)
            return tried;
    }
    return from_c_library(type, value);
}

/* Writes the digits with a point after the first `whole` of them, unless that is all. */
static char *put_with_point(char *to, const char *digits, int count, int whole)
{
    memcpy(to, digits, (size_t)whole);
    if (whole == count)
        return to + count;
    to[whole] = '.';
    memcpy(to + whole + 1, digits + whole, (size_t)(count - whole));
    return to + count + 1;
}

static char *put_decimal(char *to, decimal d)
{
    enum { MOST_ZEROS = 4 };
    char padded[SPFI_REAL_CHARACTERS] = "0000";
    char *digits = padded + MOST_ZEROS;
    for (; d.digits % 10 == 0; d.power++)
        d.digits /= 10;
    const int count = (int)(spfi_format_integer(digits, d.digits) - digits);
    const int whole = count + d.power;
    if (whole > 0 && whole <= count)
        return put_with_point(to, digits, count, whole);
    if (whole <= 0 && whole > -MOST_ZEROS)
        return put_with_point(to, digits + whole - 1, count - whole + 1, 1);
    to = put_with_point(to, digits, count, 1);
    *to++ = 'e';
    *to++ = whole > 0 ? '+' : '-';
    return spfi_format_integer(to, (uint64_t)abs(whole - 1));
}

char *spfi_format_real(const spfi_powers *powers, char *to, spf_type type, double value)
{
    *to = '-';
    to += signbit(value) != 0;
    value = fabs(value);
    if (!isfinite(value))
        return put_with_point(to, isnan(value) ? "nan" : "inf", 3, 3);
    if (value < (type == SPF_F32 ? 1e7 : 1e15) && value == (double)(int64_t)value)
        return spfi_format_integer(to, (uint64_t)value);
    return put_decimal(to, to_decimal(powers, type, value));
}
