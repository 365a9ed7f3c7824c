/* Compressed files and archives as they come, with and without a member's name. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store_input("", data, size);
    return read_input(size, (spf_file_options){.member = size % 3 == 0 ? "a_b" : NULL});
}
