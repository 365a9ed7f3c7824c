#include "solve/bicgstab_kernels.h"
