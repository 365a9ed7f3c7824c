#include "solve/chebyshev_kernels.h"
