/* The AVX2 kernels for float. */
#include "backend/cpu/isa.h"

#if SPFI_HAVE_X86
#define SPFI_VARIANT spfi_avx2_f32
#define SPFI_REAL_BYTES 4
#define SPFI_VECTOR_BYTES 32
#include "formats/cpu/variant.h"
#endif
