#include "formats/schedule/schedule_kernels.h"
