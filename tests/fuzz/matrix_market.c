/* Matrix Market, and AMGX's systems. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store_input("", data, size);
    return read_input(size, (spf_file_options){0});
}
