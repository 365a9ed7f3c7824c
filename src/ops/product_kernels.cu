#include "ops/product_kernels.h"
