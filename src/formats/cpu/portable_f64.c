/* The portable kernels for double. */
#define SPFI_VARIANT spfi_portable_f64
#define SPFI_REAL_BYTES 8
#define SPFI_VECTOR_BYTES 16
#include "formats/cpu/variant.h"
