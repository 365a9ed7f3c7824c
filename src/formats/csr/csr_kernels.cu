#include "formats/csr/csr_kernels.h"
