/* What a build without CUDA knows about GPUs. */
#include "backend/cuda/runtime.h"

int spf_device_count(void)
{
    return 0;
}

spf_status spfi_cuda_open(spf_context *ctx)
{
    (void)ctx;
    return SPFI_FAIL(SPF_ERROR_NO_DEVICE,
                     "no GPU can be used: libsparsefmt was built without CUDA");
}

bool spfi_cuda_is_resident(const spf_context *ctx, const void *data)
{
    (void)ctx;
    (void)data;
    return true;
}
