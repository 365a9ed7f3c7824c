#include "ops/compress_kernels.h"
