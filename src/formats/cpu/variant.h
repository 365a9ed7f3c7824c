/* One table of kernels, named SPFI_VARIANT, for the type and vector size that lanes.h describes. */
#ifndef SPFI_FORMATS_CPU_VARIANT_H
#define SPFI_FORMATS_CPU_VARIANT_H

#include "formats/csr/multiply_cpu_body.h"
#include "formats/ell/multiply_cpu_body.h"
#include "formats/packed/diagonals_cpu_body.h"
#include "formats/packed/stream_cpu_body.h"

const spfi_cpu_kernels SPFI_VARIANT = {csr_range, ell_rows, diagonal_slices, stream_tasks};

#endif
