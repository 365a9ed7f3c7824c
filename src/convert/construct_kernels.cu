#include "convert/construct_kernels.h"
