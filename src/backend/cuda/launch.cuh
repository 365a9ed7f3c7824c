/* Launching a kernel on a context's stream. */
#ifndef SPFI_BACKEND_CUDA_LAUNCH_CUH
#define SPFI_BACKEND_CUDA_LAUNCH_CUH

#include "backend/cuda/intrinsics.cuh"
#include "backend/cuda/runtime.h"

namespace spfi
{

struct Grid {
    int64_t blocks;
    int threads;
    size_t shared_bytes = 0;
};

inline cudaStream_t stream_of(const spf_context *ctx)
{
    return static_cast<cudaStream_t>(ctx->stream);
}

/* Where the device can, the kernel starts while the one before it drains, so it must call
 * await_predecessor(). No blocks means nothing to do. */
template <class... Parameters, class... Arguments>
spf_status launch(const spf_context *ctx, void (*kernel)(Parameters...), Grid grid,
                  const Arguments &...arguments)
{
    if (grid.blocks == 0)
        return SPF_OK;
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(unsigned(grid.blocks));
    config.blockDim = dim3(unsigned(grid.threads));
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_of(ctx);
    config.attrs = &overlap;
    config.numAttrs = ctx->gpu.overlaps_launches ? 1 : 0;
    return spfi_cuda_check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

/* Calls work(T()) with the C++ type of SPF_F32 or SPF_F64. */
template <class Work>
spf_status with_value_type(spf_type type, Work work)
{
    return type == SPF_F32 ? work(float()) : work(double());
}

} // namespace spfi

#endif
