#include "ops/permute_kernels.h"
