#include "backend/primitives_kernels.h"
