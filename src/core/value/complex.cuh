/* CUDA's side of complex.h. A real operand is never made complex, which would double the work. */
#ifndef SPFI_CORE_VALUE_COMPLEX_CUH
#define SPFI_CORE_VALUE_COMPLEX_CUH

#include "core/value/f64.h"

#include <type_traits>

#define SPFI_MEMBER __host__ __device__ __forceinline__

namespace spfi
{

SPFI_INLINE float unfused_product(float a, float b)
{
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

SPFI_INLINE double unfused_product(double a, double b)
{
    return spfi_f64_multiply(a, b);
}

/* By its sign bit, since a GPU's own negation would change the other bits of a NaN. */
template <class R>
SPFI_INLINE R negated_if(bool condition, R part)
{
    std::conditional_t<sizeof(R) == 4, uint32_t, uint64_t> bits;
    memcpy(&bits, &part, sizeof bits);
    bits ^= decltype(bits)(condition) << (8 * sizeof bits - 1);
    memcpy(&part, &bits, sizeof bits);
    return part;
}

template <class R>
struct alignas(2 * sizeof(R)) Complex {
    R re, im;

    Complex() = default;
    SPFI_MEMBER Complex(R real, R imaginary = 0) : re(real), im(imaginary)
    {
    }
    template <class Other>
    SPFI_MEMBER explicit Complex(Complex<Other> z) : re(R(z.re)), im(R(z.im))
    {
    }

    /* clang-format off */
    friend SPFI_MEMBER bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend SPFI_MEMBER bool operator!=(Complex a, Complex b) { return !(a == b); }
    friend SPFI_MEMBER Complex operator-(Complex a) { return {-a.re, -a.im}; }
    friend SPFI_MEMBER Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend SPFI_MEMBER Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend SPFI_MEMBER Complex operator*(R a, Complex b) { return b * a; }
    friend SPFI_MEMBER Complex operator/(Complex a, R b) { return {a.re / b, a.im / b}; }
    template <class T> SPFI_MEMBER Complex &operator+=(T other) { return *this = *this + other; }
    template <class T> SPFI_MEMBER Complex &operator-=(T other) { return *this = *this - other; }
    template <class T> SPFI_MEMBER Complex &operator*=(T other) { return *this = *this * other; }
    template <class T> SPFI_MEMBER Complex &operator/=(T other) { return *this = *this / other; }
    /* clang-format on */

    friend SPFI_MEMBER Complex operator*(Complex a, R b)
    {
        return {unfused_product(a.re, b), unfused_product(a.im, b)};
    }

    friend SPFI_MEMBER Complex operator*(Complex a, Complex b)
    {
        return a * b.re + Complex(-a.im, a.re) * b.im;
    }

    friend SPFI_MEMBER Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.im) > fabs(b.re)) {
            a = {a.im, -a.re};
            b = {b.im, -b.re};
        }
        const R ratio = b.im / b.re;
        return Complex(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio);
    }
};

} // namespace spfi

#undef SPFI_MEMBER

#endif
