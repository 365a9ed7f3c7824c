/* PETSc's binary format. The last byte picks the scalar that is stated. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const spf_type scalars[] = {0, 0, 0, 0, SPF_F32, SPF_F64, SPF_C64, SPF_C128};
    if (size-- == 0)
        return 0;
    store_input("", data, size);
    return read_input(size, (spf_file_options){.petsc_scalar = scalars[data[size] % 8]});
}
