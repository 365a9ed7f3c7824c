/* Complex numbers with the same operators in C and in CUDA. C has its own; CUDA gets them here.
 *
 * Neither fuses a product's steps, so a b has the bits of b a, and conj(a) a is real. Both divide
 * without squaring the divisor, here by the method of Smith (1962). */
#ifndef SPFI_CORE_VALUE_COMPLEX_H
#define SPFI_CORE_VALUE_COMPLEX_H

#ifndef __CUDACC__

#define SPFI_COMPLEX_OF(real) real _Complex
#define SPFI_RE(z) (__extension__ __real__(z))
#define SPFI_IM(z) (__extension__ __imag__(z))
#define SPFI_NEGATED_IF(condition, part) ((condition) ? -(part) : (part))

#else

#define SPFI_COMPLEX_OF(real) spfi::Complex<real>
#define SPFI_RE(z) ((z).re)
#define SPFI_IM(z) ((z).im)
#define SPFI_NEGATED_IF spfi::negated_if

#include "core/value/complex.cuh"

#endif

#endif
