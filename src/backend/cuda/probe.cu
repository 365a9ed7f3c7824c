#include "backend/cuda/launch.cuh"

namespace
{
__global__ void probe()
{
}
} // namespace

int spfi_cuda_probe(int *architecture)
{
    cudaFuncAttributes attributes = {};
    const cudaError_t error = cudaFuncGetAttributes(&attributes, probe);
    *architecture = attributes.ptxVersion;
    return error;
}
