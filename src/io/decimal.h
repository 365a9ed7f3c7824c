/* Between decimal text and binary values, correctly rounded and with no regard to the locale.
 *
 * One 64-bit product with a power of ten settles nearly every number. Where its error could change
 * the rounding, the C library decides, from text that has no decimal point to localize. */
#ifndef SPFI_IO_DECIMAL_H
#define SPFI_IO_DECIMAL_H

#include "core/numeric.h"

enum {
    SPFI_MOST_POWER = 330,
    SPFI_REAL_CHARACTERS = 32 /* room for any formatted value */
};

/* significand * 2^exponent, with the significand's top bit set. */
typedef struct {
    uint64_t significand;
    int exponent;
} spfi_binary;

/* 10^-SPFI_MOST_POWER to 10^SPFI_MOST_POWER, rounded down. */
typedef struct {
    spfi_binary of_ten[2 * SPFI_MOST_POWER + 1];
} spfi_powers;

void spfi_powers_init(spfi_powers *powers);

/* value * 10^power, too low by less than 4 in the last place. The value is not 0, and the power is
 * in the table. */
spfi_binary spfi_times_power(const spfi_powers *powers, uint64_t value, int power);

/* Rounds digits * 10^power to `type`. `truncated` says that more digits followed the 19 given.
 * Returns false if the result is in doubt, subnormal or too large. */
bool spfi_round_decimal(const spfi_powers *powers, uint64_t digits, int64_t power, bool truncated,
                        spf_type type, double *value);

typedef enum { SPFI_SCANNED, SPFI_NOT_A_NUMBER, SPFI_OVERFLOWS } spfi_scan_result;

/* Reads the number at *text, rounded to `type`, and moves *text past it. */
spfi_scan_result spfi_scan_real(const spfi_powers *powers, const char **text, spf_type type,
                                double *value);

/* These write without a terminator, and return the end. A real gets the digits that read back to
 * the same value of `type`. */
char *spfi_format_integer(char *to, uint64_t value);
char *spfi_format_real(const spfi_powers *powers, char *to, spf_type type, double value);

#endif
