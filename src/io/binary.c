#include "io/binary.h"

#include <math.h>

static uint64_t load(const char *from, int size, bool big_endian)
{
    uint64_t bits = 0;
    if (size == 8)
        memcpy(&bits, from, 8);
    else if (size == 4)
        memcpy(&bits, from, 4);
    else
        memcpy(&bits, from, (size_t)size);
    return big_endian ? be64toh(bits) >> (64 - 8 * size) : le64toh(bits);
}

static void store(char *to, int size, bool big_endian, uint64_t bits)
{
    bits = big_endian ? htobe64(bits << (64 - 8 * size)) : htole64(bits);
    memcpy(to, &bits, (size_t)size);
}

static uint64_t bits_at(spfi_numbers numbers, int64_t i)
{
    const spfi_dtype dtype = numbers.dtype;
    return load(numbers.bytes + i * dtype.size, dtype.size, dtype.big_endian);
}

int64_t spfi_integer_at(spfi_numbers numbers, int64_t i)
{
    const uint64_t bits = bits_at(numbers, i);
    const uint64_t sign = UINT64_C(1) << (8 * numbers.dtype.size - 1);
    if (numbers.dtype.kind == 'i')
        return (int64_t)((bits ^ sign) - sign);
    return bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
}

static double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double sign = bits >> 15 ? -1 : 1;
    if (exponent == 31)
        return copysign(fraction == 0 ? INFINITY : NAN, sign);
    return sign * (exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25));
}

static double real_at(spfi_numbers numbers, int64_t i)
{
    const union {
        uint64_t bits;
        double value;
    } wide = {bits_at(numbers, i)};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    if (numbers.dtype.size == 2)
        return from_half(wide.bits);
    return numbers.dtype.size == 4 ? (double)narrow.value : wide.value;
}

spf_complex spfi_value_at(spfi_numbers numbers, int64_t i)
{
    switch (numbers.dtype.kind) {
    case 'c':
        numbers.dtype.size /= 2;
        return (spf_complex){real_at(numbers, 2 * i), real_at(numbers, 2 * i + 1)};
    case 'f':
        return (spf_complex){real_at(numbers, i), 0};
    case 'i':
        return (spf_complex){(double)spfi_integer_at(numbers, i), 0};
    case 'u':
        return (spf_complex){(double)bits_at(numbers, i), 0};
    default:
        return (spf_complex){bits_at(numbers, i) != 0, 0};
    }
}

void spfi_put_integer(char *to, spfi_dtype dtype, int64_t value)
{
    store(to, dtype.size, dtype.big_endian, (uint64_t)value);
}

static void put_real(char *to, int size, bool big_endian, double value)
{
    const union {
        double value;
        uint64_t bits;
    } wide = {value};
    const union {
        float value;
        uint32_t bits;
    } narrow = {(float)value};
    store(to, size, big_endian, size == 4 ? narrow.bits : wide.bits);
}

void spfi_put_value(char *to, spfi_dtype dtype, spf_complex value)
{
    const int size = dtype.kind == 'c' ? dtype.size / 2 : dtype.size;
    put_real(to, size, dtype.big_endian, value.re);
    if (dtype.kind == 'c')
        put_real(to + size, size, dtype.big_endian, value.im);
}
