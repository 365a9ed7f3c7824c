/* Running a CUB algorithm, which is called once for the size of its scratch and once to work. */
#ifndef SPFI_BACKEND_CUDA_TWO_PHASE_CUH
#define SPFI_BACKEND_CUDA_TWO_PHASE_CUH

#include "backend/cuda/launch.cuh"
#include "backend/memory.h"

namespace spfi
{

template <class Algorithm>
spf_status run_with_scratch(spf_context *ctx, const char *doing, Algorithm algorithm)
{
    size_t bytes = 0;
    void *scratch = nullptr;
    /* CUB would report an error left pending by the caller as its own. */
    (void)cudaGetLastError();
    SPFI_TRY(spfi_cuda_check(algorithm(nullptr, bytes), doing));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, spfi_max(int64_t(bytes), 1), 1, &scratch));
    return spfi_cuda_check(algorithm(scratch, bytes), doing);
}

} // namespace spfi

#endif
