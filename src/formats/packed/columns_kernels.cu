#include "formats/packed/columns_kernels.h"
