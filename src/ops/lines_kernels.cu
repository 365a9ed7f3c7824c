#include "ops/lines_kernels.h"
