/* Plain columns of numbers. The comment keeps the input from being taken for another kind. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store_input("#\n", data, size);
    return read_input(size, (spf_file_options){0});
}
