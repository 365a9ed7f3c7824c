#include "ops/sums_kernels.h"
