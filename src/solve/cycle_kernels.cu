#include "solve/cycle_kernels.h"
