#include "io/decimal.h"

#include <float.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

/* Works with at least 120 bits, so that the errors of all the steps stay far below the 64 kept. */
static void fill_powers(spfi_binary *one, int direction)
{
    wide significand = (wide)1 << 127;
    int exponent = -127;
    for (int power = 0; power <= SPFI_MOST_POWER; power++) {
        one[direction * power] = (spfi_binary){(uint64_t)(significand >> 64), exponent + 64};
        significand = direction > 0 ? (significand >> 4) * 10 : significand / 10;
        const int spare = __builtin_clzll((uint64_t)(significand >> 64));
        significand <<= spare;
        exponent += (direction > 0 ? 4 : 0) - spare;
    }
}

void spfi_powers_init(spfi_powers *powers)
{
    fill_powers(&powers->of_ten[SPFI_MOST_POWER], 1);
    fill_powers(&powers->of_ten[SPFI_MOST_POWER], -1);
}

inline spfi_binary spfi_times_power(const spfi_powers *powers, uint64_t value, int power)
{
    const spfi_binary factor = powers->of_ten[SPFI_MOST_POWER + power];
    const int spare = __builtin_clzll(value);
    const uint64_t high = (uint64_t)((wide)(value << spare) * factor.significand >> 64);
    const int shift = (int)(~high >> 63);
    return (spfi_binary){high << shift, factor.exponent + 64 - spare - shift};
}

bool spfi_round_decimal(const spfi_powers *powers, uint64_t digits, int64_t power, bool truncated,
                        spf_type type, double *value)
{
    const int precision = type == SPF_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int most_exponent = (type == SPF_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
    if (power < -SPFI_MOST_POWER || power > SPFI_MOST_POWER)
        return false;
    const spfi_binary product = spfi_times_power(powers, digits, (int)power);
    const int exponent = product.exponent + 63;
    if (exponent <= -most_exponent || exponent >= most_exponent)
        return false;

    /* Digits after the 19th add less than 2^64 / 10^18 in the last place. */
    const uint64_t error = truncated ? 32 : 8;
    const uint64_t half = UINT64_C(1) << (63 - precision);
    const uint64_t rest = product.significand & (2 * half - 1);
    if (half - rest <= error)
        return false;
    const uint64_t rounded = (product.significand >> (64 - precision)) + (rest > half);

    /* The leading bit, and any carry out of it, add to the exponent's field. */
    const uint64_t bits = ((uint64_t)(exponent + DBL_MAX_EXP - 2) << (DBL_MANT_DIG - 1)) +
                          (rounded << (DBL_MANT_DIG - precision));
    memcpy(value, &bits, sizeof bits);
    return true;
}
