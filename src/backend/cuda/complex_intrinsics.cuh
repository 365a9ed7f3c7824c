/* CUDA's shuffles, and its loads and stores with a cache hint, for complex numbers. */
#ifndef SPFI_BACKEND_CUDA_COMPLEX_INTRINSICS_CUH
#define SPFI_BACKEND_CUDA_COMPLEX_INTRINSICS_CUH

#include "core/value/complex.h"

#include <cuda_runtime.h>
#include <type_traits>

#define SPFI_SHUFFLE(name)                                                                         \
    template <class R>                                                                             \
    __device__ __forceinline__ spfi::Complex<R> name(unsigned lanes, spfi::Complex<R> z,           \
                                                     int other)                                    \
    {                                                                                              \
        return {name(lanes, z.re, other), name(lanes, z.im, other)};                               \
    }
SPFI_SHUFFLE(__shfl_sync)
SPFI_SHUFFLE(__shfl_up_sync)
SPFI_SHUFFLE(__shfl_down_sync)
SPFI_SHUFFLE(__shfl_xor_sync)
#undef SPFI_SHUFFLE

template <class R>
using spfi_pair = std::conditional_t<std::is_same_v<R, float>, float2, double2>;

#define SPFI_LOAD(name)                                                                            \
    template <class R>                                                                             \
    __device__ __forceinline__ spfi::Complex<R> name(const spfi::Complex<R> *address)              \
    {                                                                                              \
        const auto pair = name(reinterpret_cast<const spfi_pair<R> *>(address));                   \
        return {pair.x, pair.y};                                                                   \
    }
SPFI_LOAD(__ldcg)
SPFI_LOAD(__ldcs)
#undef SPFI_LOAD

template <class R>
__device__ __forceinline__ void __stcg(spfi::Complex<R> *address, spfi::Complex<R> z)
{
    __stcg(reinterpret_cast<spfi_pair<R> *>(address), spfi_pair<R>{z.re, z.im});
}

#endif
