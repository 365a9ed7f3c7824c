#include "ops/calls_kernels.h"
