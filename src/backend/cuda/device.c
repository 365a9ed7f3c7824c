/* Finding, selecting and waiting for a GPU. */
#include "backend/cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

/* Kernels built for this virtual architecture or later wait for their predecessor themselves. */
enum { FIRST_OVERLAPPING_ARCHITECTURE = 90 };

spf_status spfi_cuda_check(int error, const char *doing)
{
    if (error == cudaSuccess)
        return SPF_OK;
    /* The error is ours: do not leave it for the caller's next cudaGetLastError. */
    (void)cudaGetLastError();
    return SPFI_FAIL(error == cudaErrorMemoryAllocation ? SPF_ERROR_OUT_OF_MEMORY
                                                        : SPF_ERROR_DEVICE,
                     "CUDA failed while %s: %s", doing, cudaGetErrorString((cudaError_t)error));
}

int spf_device_count(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess)
        return count;
    (void)cudaGetLastError();
    return 0;
}

static spf_status check_usable(cudaError_t error)
{
    if (error == cudaSuccess)
        return SPF_OK;
    (void)cudaGetLastError();
    if (error == cudaErrorInsufficientDriver)
        return SPFI_FAIL(
            SPF_ERROR_NO_DEVICE,
            "no GPU can be used: the NVIDIA driver is missing, or older than this build's CUDA");
    if (error == cudaErrorNoKernelImageForDevice)
        return SPFI_FAIL(
            SPF_ERROR_NO_DEVICE,
            "this build has no code for the GPU: add its architecture to --with-cuda-arch");
    return SPFI_FAIL(SPF_ERROR_NO_DEVICE, "no GPU can be used: %s", cudaGetErrorString(error));
}

static spf_status describe(spf_context *ctx)
{
    struct cudaDeviceProp properties;
    int architecture = 0;
    SPFI_TRY(check_usable((cudaError_t)spfi_cuda_probe(&architecture)));
    SPFI_TRY(check_usable(cudaGetDeviceProperties(&properties, ctx->device)));
    (void)snprintf(ctx->device_name, sizeof ctx->device_name, "%s", properties.name);
    ctx->gpu.multiprocessors = properties.multiProcessorCount;
    ctx->gpu.shared_bytes = (int)properties.sharedMemPerBlockOptin;
    ctx->gpu.l2_bytes = properties.l2CacheSize;
    ctx->gpu.overlaps_launches = architecture >= FIRST_OVERLAPPING_ARCHITECTURE;
    return SPF_OK;
}

spf_status spfi_cuda_open(spf_context *ctx)
{
    int count = 0;
    int current = 0;
    SPFI_TRY(check_usable(cudaGetDeviceCount(&count)));
    SPFI_TRY(check_usable(cudaGetDevice(&current)));
    if (ctx->device < 0)
        ctx->device = current;
    if (ctx->device >= count)
        return SPFI_FAIL(SPF_ERROR_NO_DEVICE, "there is no GPU %d: this process sees %d",
                         ctx->device, count);
    SPFI_TRY(check_usable(cudaSetDevice(ctx->device)));
    const spf_status status = describe(ctx);
    spfi_cuda_restore(ctx->device, current);
    return status;
}

spf_status spfi_cuda_select(int device, int *previous)
{
    SPFI_TRY(spfi_cuda_check(cudaGetDevice(previous), "finding the current device"));
    return *previous == device ? SPF_OK
                               : spfi_cuda_check(cudaSetDevice(device), "selecting the device");
}

void spfi_cuda_restore(int device, int previous)
{
    if (previous != device)
        (void)cudaSetDevice(previous);
}

bool spfi_cuda_is_capturing(const spf_context *ctx)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(ctx->stream, &status);
    if (error == cudaSuccess)
        return status != cudaStreamCaptureStatusNone;
    (void)cudaGetLastError();
    return error == cudaErrorStreamCaptureImplicit;
}

int spfi_cuda_relax_captures(void)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
    return (int)mode;
}

void spfi_cuda_restore_captures(int previous)
{
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)previous;
    (void)cudaThreadExchangeStreamCaptureMode(&mode);
}

spf_status spfi_cuda_wait(const spf_context *ctx)
{
    return spfi_cuda_check(cudaStreamSynchronize(ctx->stream), "waiting for the stream");
}
