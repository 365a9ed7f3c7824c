/* Pairs of floats. */
#ifndef SPFI_CORE_VALUE_C64_H
#define SPFI_CORE_VALUE_C64_H

#include "core/value/complex.h"

#include <float.h>

typedef SPFI_COMPLEX_OF(float) spfi_c64;

#define SPFI_c64_TAG SPF_C64
#define SPFI_c64_BYTES 8
#define SPFI_c64_EPSILON FLT_EPSILON
#define SPFI_c64_WIDE c128
#define SPFI_c64_REAL f32
#define SPFI_c64_IS_COMPLEX 1

#endif
