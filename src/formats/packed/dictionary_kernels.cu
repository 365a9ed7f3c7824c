#include "formats/packed/dictionary_kernels.h"
