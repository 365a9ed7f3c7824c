#include "backend/array_kernels.h"
