/* What kernels need beyond plain CUDA C++. */
#ifndef SPFI_BACKEND_CUDA_INTRINSICS_CUH
#define SPFI_BACKEND_CUDA_INTRINSICS_CUH

#include "backend/cuda/complex_intrinsics.cuh"

#include <cuda_runtime.h>
#include <stdint.h>

extern __shared__ __align__(16) unsigned char spfi_dynamic_shared[];

namespace spfi
{

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;

/* Every kernel's first parameter, which launch() supplies. */
struct Successor {
    bool awaits; /* it is known to wait for this kernel's results itself */
};

/* Lets the next kernel on the stream start, up to its await_predecessor(), if it has one. */
__device__ __forceinline__ void admit([[maybe_unused]] Successor successor)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (successor.awaits)
        asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Waits until the kernels before this one have finished. Every kernel calls it before touching
 * memory, except a matrix's pattern, which was complete when the matrix was returned. */
__device__ __forceinline__ void await_predecessor()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ __forceinline__ void begin_kernel(Successor successor)
{
    admit(successor);
    await_predecessor();
}

template <class T>
__device__ __forceinline__ T *dynamic_shared()
{
    return reinterpret_cast<T *>(spfi_dynamic_shared);
}

/* Loads what a kernel reads only once, so that it leaves the caches to x. */
template <class T>
__device__ __forceinline__ T load_once(const T *address)
{
    return __ldcs(address);
}

/* Two words that other threads may be writing, in one request. `address` is aligned to both. */
__device__ __forceinline__ ulonglong2 load_volatile_pair([[maybe_unused]] const void *address)
{
    ulonglong2 pair = {};
#ifdef __CUDA_ARCH__
    asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(pair.x), "=l"(pair.y)
                 : "l"(address));
#endif
    return pair;
}

__device__ __forceinline__ void prefetch_to_l2([[maybe_unused]] const void *address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

__device__ __forceinline__ int lane_number()
{
    return threadIdx.x % warp_size;
}

/* The warp's number in its block. The shuffle tells the compiler that all lanes agree, so that it
 * keeps what follows from it in uniform registers and expects no divergence. */
__device__ __forceinline__ int warp_number()
{
    return __shfl_sync(all_lanes, int(threadIdx.x / warp_size), 0);
}

/* Publishes this thread's earlier stores and counts it in. Returns true for the one that comes
 * after all `others`, which leaves the ticket at 0 and must fence before it reads their stores.
 * Unlike __threadfence, this does not empty the multiprocessor's L1 cache. */
__device__ __forceinline__ bool take_ticket(unsigned *ticket, unsigned others)
{
#ifdef __CUDA_ARCH__
    unsigned before = 0;
    asm volatile("atom.release.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(ticket), "r"(others)
                 : "memory");
    return before == others;
#else
    return atomicInc(ticket, others) == others;
#endif
}

/* The sum over this lane and those below it, in each aligned group of `lanes` lanes. */
template <int lanes = warp_size, class T>
__device__ __forceinline__ T warp_prefix_sum(T value)
{
#pragma unroll
    for (int distance = 1; distance < lanes; distance *= 2) {
        const T earlier = __shfl_up_sync(all_lanes, value, distance);
        if (lane_number() % lanes >= distance)
            value += earlier;
    }
    return value;
}

/* The least of the warp's values, in every lane. */
__device__ __forceinline__ int warp_min(int value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_min_sync(all_lanes, value);
#else
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        value = min(value, __shfl_xor_sync(all_lanes, value, distance));
    return value;
#endif
}

/* The bits that any lane of the warp has set, in every lane. */
__device__ __forceinline__ unsigned warp_or(unsigned bits)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_or_sync(all_lanes, bits);
#else
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        bits |= __shfl_xor_sync(all_lanes, bits, distance);
    return bits;
#endif
}

/* The sum over each aligned group of `lanes` lanes, in every lane of it. */
template <class T>
__device__ __forceinline__ T group_sum(T value, int lanes = warp_size)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(all_lanes, value, distance);
    return value;
}

} // namespace spfi

#endif
