/* The portable kernels for float. */
#define SPFI_VARIANT spfi_portable_f32
#define SPFI_REAL_BYTES 4
#define SPFI_VECTOR_BYTES 16
#include "formats/cpu/variant.h"
