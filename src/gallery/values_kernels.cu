#include "gallery/values_kernels.h"
