#include "formats/fill_kernels.h"
