#include "giant_kernels.h"
