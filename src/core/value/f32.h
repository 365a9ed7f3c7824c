/* Single precision. */
#ifndef SPFI_CORE_VALUE_F32_H
#define SPFI_CORE_VALUE_F32_H

#include <float.h>

typedef float spfi_f32;

#define SPFI_f32_TAG SPF_F32
#define SPFI_f32_BYTES 4
#define SPFI_f32_EPSILON FLT_EPSILON
#define SPFI_f32_WIDE f64
#define SPFI_f32_REAL f32
#define SPFI_f32_IS_COMPLEX 0

#endif
