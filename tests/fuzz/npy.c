/* A .npy file, from its version on. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store_input("\x93NUMPY", data, size);
    return read_input(size, (spf_file_options){0});
}
