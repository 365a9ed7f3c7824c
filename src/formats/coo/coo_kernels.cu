#include "formats/coo/coo_kernels.h"
