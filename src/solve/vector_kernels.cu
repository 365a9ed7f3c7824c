#include "solve/vector_kernels.h"
