#include "formats/packed/stream_kernels.h"
