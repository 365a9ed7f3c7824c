#include "convert/assemble_kernels.h"
