#include "solve/cg_kernels.h"
