#include "formats/packed/locality_kernels.h"
