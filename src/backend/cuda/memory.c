/* Device memory. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: for dl_iterate_phdr */
#endif

#include "backend/cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <link.h>
#include <string.h>

spf_status spfi_cuda_alloc(spf_context *ctx, int64_t bytes, void **out)
{
    (void)ctx;
    return spfi_cuda_check(cudaMalloc(out, (size_t)bytes), "allocating");
}

void spfi_cuda_free(spf_context *ctx, void *data)
{
    int previous = ctx->device;
    (void)spfi_cuda_select(ctx->device, &previous);
    const int mode = spfi_cuda_relax_captures();
    if (cudaFree(data) != cudaSuccess)
        (void)cudaGetLastError();
    spfi_cuda_restore_captures(mode);
    spfi_cuda_restore(ctx->device, previous);
}

spf_status spfi_cuda_fill(const spf_context *ctx, void *to, int byte, int64_t bytes)
{
    return spfi_cuda_check(cudaMemsetAsync(to, byte, (size_t)bytes, ctx->stream), "filling memory");
}

spf_status spfi_cuda_copy(const spf_context *ctx, void *to, const void *from, int64_t bytes)
{
    SPFI_TRY(spfi_cuda_check(
        cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, ctx->stream), "copying"));
    return spfi_is_gpu(ctx) ? SPF_OK : spfi_cuda_wait(ctx);
}

static int is_driver(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    return strstr(library->dlpi_name, "libcuda.so") != NULL;
}

bool spfi_cuda_is_resident(const spf_context *ctx, const void *data)
{
    struct cudaPointerAttributes attributes;
    /* Asking CUDA would start it. Until its driver is loaded, no pointer can be a device's. */
    if (!spfi_is_gpu(ctx) && dl_iterate_phdr(is_driver, NULL) == 0)
        return true;
    if (cudaPointerGetAttributes(&attributes, data) != cudaSuccess) {
        (void)cudaGetLastError();
        return !spfi_is_gpu(ctx);
    }
    if (!spfi_is_gpu(ctx))
        return attributes.type != cudaMemoryTypeDevice;
    return attributes.type == cudaMemoryTypeManaged ||
           (attributes.type == cudaMemoryTypeDevice && attributes.device == ctx->device);
}
