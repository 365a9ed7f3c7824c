#include "formats/ell/ell_kernels.h"
