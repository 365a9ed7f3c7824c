#include "backend/cuda/two_phase.cuh"

#include <cub/device/device_radix_sort.cuh>

/* A narrow payload numbers the elements, so their count is narrow too. */
template <class Index>
static spf_status sort(spf_context *ctx, Index n, int bits, int32_t *keys[2],
                       spfi_indices payload[2], int *result)
{
    cub::DoubleBuffer<uint32_t> key_buffers(reinterpret_cast<uint32_t *>(keys[0]),
                                            reinterpret_cast<uint32_t *>(keys[1]));
    cub::DoubleBuffer<Index> payload_buffers(static_cast<Index *>(payload[0].data),
                                             static_cast<Index *>(payload[1].data));
    SPFI_TRY(spfi::run_with_scratch(ctx, "sorting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, payload_buffers, n, 0,
                                               bits, spfi::stream_of(ctx));
    }));
    *result = key_buffers.selector;
    return SPF_OK;
}

spf_status spfi_cuda_sort(spf_context *ctx, int64_t n, int bits, int32_t *keys[2],
                          spfi_indices payload[2], int *result)
{
    return payload[0].wide ? sort(ctx, n, bits, keys, payload, result)
                           : sort(ctx, int32_t(n), bits, keys, payload, result);
}
