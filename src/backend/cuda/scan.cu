#include "backend/cuda/two_phase.cuh"

#include <cub/device/device_scan.cuh>

template <class Index>
static spf_status scan(spf_context *ctx, Index *data, int64_t n)
{
    return spfi::run_with_scratch(ctx, "scanning", [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, data, data, n, spfi::stream_of(ctx));
    });
}

spf_status spfi_cuda_scan(spf_context *ctx, spfi_indices data, int64_t n)
{
    return data.wide ? scan(ctx, static_cast<int64_t *>(data.data), n)
                     : scan(ctx, static_cast<int32_t *>(data.data), n);
}
