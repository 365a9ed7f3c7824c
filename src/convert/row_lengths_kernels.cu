#include "convert/row_lengths_kernels.h"
