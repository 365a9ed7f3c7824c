/* Edge lists, with each base and symmetry. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const spf_file_kind kind = size / 4 % 2 ? SPF_FILE_EDGES_FROM_1 : SPF_FILE_EDGES_FROM_0;
    store_input("#\n", data, size);
    return read_input(size,
                      (spf_file_options){.kind = kind, .symmetry = (spf_file_symmetry)(size % 4)});
}
