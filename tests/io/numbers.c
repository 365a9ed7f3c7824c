/* Decimal conversion, judged by the C library's. */
#include "io/decimal.h"
#include "io/text.h"
#include "suites.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 1300 };

static spfi_powers powers;

static int64_t trials(void)
{
    return test_setting("SPF_TEST_NUMBERS", test_is_quick() ? 100 : 30000);
}

static double by_c_library(const char *text, spf_type type)
{
    return type == SPF_F32 ? (double)strtof(text, NULL) : strtod(text, NULL);
}

static bool same(double a, double b)
{
    return (a == b || (isnan(a) && isnan(b))) && !signbit(a) == !signbit(b);
}

/* `text` has SPFI_SCAN_PADDING bytes to spare. */
static void expect_scan(const char *text, spf_type type)
{
    const double wanted = by_c_library(text, type);
    const char *end = text;
    double got = 0;
    const spfi_scan_result result = spfi_scan_real(&powers, &end, type, &got);
    EXPECT_MSG(*end == '\0' && same(got, wanted) &&
                   result == (isinf(wanted) ? SPFI_OVERFLOWS : SPFI_SCANNED),
               "%s as %s gave %a, not %a", text, spf_type_name(type), got, wanted);
}

static double random_bits(spf_type type, uint64_t *seed)
{
    const uint64_t bits = test_random(seed);
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type == SPF_F32 ? (double)narrow : wide;
}

static const spf_type types[] = {SPF_F32, SPF_F64};

START_TEST(hard_numerals)
{
    static const char numerals[][64] = {"0",
                                        "-0.0",
                                        "0e999999999999999999999",
                                        "1e-999999999999999999999",
                                        "1e23",
                                        "8.41e21",
                                        "9007199254740993",
                                        "9007199254740993.0000000000000000000001",
                                        "18446744073709551616",
                                        "2.2250738585072011e-308",
                                        "2.2250738585072014e-308",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623157e308",
                                        "1.7976931348623159e308",
                                        "1e309",
                                        "16777217",
                                        "1.00000005960464477539062500000001",
                                        "7.038531e-26",
                                        "3.4028235e38",
                                        "3.4028235677973366e38",
                                        "3.4028236e38",
                                        "1.4e-45",
                                        "7e-46",
                                        "1.17549435e-38",
                                        "0000000000000000000000001.5",
                                        "0.000000000000000000000000000",
                                        "0.99999999999999999999"};
    for (int i = 0; i < TEST_COUNT(numerals); i++)
        expect_scan(numerals[i], types[_i]);
}
END_TEST

START_TEST(random_numerals)
{
    const int64_t most_exponent = types[_i] == SPF_F32 ? 60 : 350;
    uint64_t seed = 1;
    char text[TEXT_BYTES] = "";
    for (int64_t trial = trials(); trial > 0; trial--) {
        const int64_t length = 2 + test_random_below(&seed, 26);
        for (int64_t i = 0; i < length; i++)
            text[i] = (char)('0' + test_random_below(&seed, 10));
        text[test_random_below(&seed, length)] = '.';
        snprintf(text + length, 16, "e%d",
                 (int)(test_random_below(&seed, 2 * most_exponent) - most_exponent));
        expect_scan(text, types[_i]);
    }
}
END_TEST

/* The midpoint of two neighbours: rounded to some digits, exact, and a hair above. */
START_TEST(near_ties)
{
    const spf_type type = types[_i];
    uint64_t seed = 2;
    char text[TEXT_BYTES] = "";
    for (int64_t trial = trials() / 4; trial > 0; trial--) {
        const double low = random_bits(type, &seed);
        const double high = type == SPF_F32 ? (double)nextafterf((float)low, 0) : nextafter(low, 0);
        const long double tie = ((long double)low + high) / 2;
        if (!isfinite(low))
            continue;
        snprintf(text, sizeof text, "%.*Le", 15 + (int)(trial % 10), tie);
        expect_scan(text, type);
        snprintf(text, sizeof text, "%.1200Le", tie);
        expect_scan(text, type);
        text[1200] = '1';
        expect_scan(text, type);
    }
}
END_TEST

static const char *formatted(spf_type type, double value)
{
    static char text[SPFI_REAL_CHARACTERS];
    *spfi_format_real(&powers, text, type, value) = '\0';
    EXPECT_MSG(same(by_c_library(text, type), value), "%a was written as %s", value, text);
    return text;
}

START_TEST(formatting_round_trips)
{
    const spf_type type = types[_i];
    uint64_t seed = 3;
    for (int64_t trial = trials(); trial > 0; trial--) {
        formatted(type, random_bits(type, &seed));
        formatted(type, test_round(type, test_random_real(&seed) * pow(10, (int)(trial % 24) - 6)));
    }
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        formatted(type, test_round(type, ldexp(1, exponent)));
        formatted(type, test_round(type, nextafter(ldexp(2, exponent), 0)));
    }
}
END_TEST

START_TEST(short_numerals_stay_short)
{
    static const char *const numerals[] = {"0",       "-0",     "4",      "0.1",     "-1.5",
                                           "1000000", "123.25", "0.0001", "1.25e-5", "1e+20",
                                           "inf",     "-inf",   "nan"};
    for (int i = 0; i < TEST_COUNT(numerals); i++)
        ck_assert_str_eq(formatted(types[_i], by_c_library(numerals[i], types[_i])), numerals[i]);
}
END_TEST

Suite *numbers_suite(void)
{
    Suite *suite = suite_create("numbers");
    spfi_powers_init(&powers);
    test_add_loop(suite, hard_numerals, 2);
    test_add_loop(suite, random_numerals, 2);
    test_add_loop(suite, near_ties, 2);
    test_add_loop(suite, formatting_round_trips, 2);
    test_add_loop(suite, short_numerals_stay_short, 2);
    return suite;
}
