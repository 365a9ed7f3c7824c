#include "solve/gmres_kernels.h"
