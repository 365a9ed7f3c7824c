#include "ops/windows_kernels.h"
