#include "ops/dirichlet_kernels.h"
