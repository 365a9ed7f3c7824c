#include "ops/transpose_kernels.h"
