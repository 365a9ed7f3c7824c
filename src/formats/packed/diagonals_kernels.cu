#include "formats/packed/diagonals_kernels.h"
