/* The lanes that share one call of a team kernel: a warp on the GPU, and a single lane on the CPU.
 * All lanes of a team must reach each of these functions together, and all get the same answer. */
#ifndef SPFI_BACKEND_TEAM_H
#define SPFI_BACKEND_TEAM_H

#include "core/value/traits.h"

#ifdef __CUDACC__

#include "backend/cuda/intrinsics.cuh"

#define SPFI_TEAM_INLINE static __device__ __forceinline__ __attribute__((unused))

enum { SPFI_TEAM_LANES = spfi::warp_size };

SPFI_TEAM_INLINE int spfi_team_lane()
{
    return spfi::lane_number();
}

/* A bit for each lane, set where the condition holds. */
SPFI_TEAM_INLINE uint32_t spfi_team_vote(bool condition)
{
    return __ballot_sync(spfi::all_lanes, condition);
}

SPFI_TEAM_INLINE int32_t spfi_team_min(int32_t value)
{
    return spfi::warp_min(value);
}

SPFI_TEAM_INLINE int32_t spfi_team_sum(int32_t value)
{
    return spfi::group_sum(value);
}

/* In a fixed order. */
SPFI_TEAM_INLINE double spfi_team_add(double value)
{
    return spfi::group_sum(value);
}

SPFI_TEAM_INLINE uint32_t spfi_team_or(uint32_t bits)
{
    return spfi::warp_or(bits);
}

/* Lets the lanes see each other's earlier stores. */
SPFI_TEAM_INLINE void spfi_team_sync()
{
    __syncwarp();
}

#else

#define SPFI_TEAM_INLINE SPFI_INLINE

enum { SPFI_TEAM_LANES = 1 };

SPFI_TEAM_INLINE int spfi_team_lane(void)
{
    return 0;
}

SPFI_TEAM_INLINE uint32_t spfi_team_vote(bool condition)
{
    return condition;
}

SPFI_TEAM_INLINE int32_t spfi_team_min(int32_t value)
{
    return value;
}

SPFI_TEAM_INLINE int32_t spfi_team_sum(int32_t value)
{
    return value;
}

SPFI_TEAM_INLINE double spfi_team_add(double value)
{
    return value;
}

SPFI_TEAM_INLINE uint32_t spfi_team_or(uint32_t bits)
{
    return bits;
}

SPFI_TEAM_INLINE void spfi_team_sync(void)
{
}

#endif

SPFI_TEAM_INLINE bool spfi_team_any(bool condition)
{
    return spfi_team_vote(condition) != 0;
}

#ifdef SPFI_TYPED
SPFI_TEAM_INLINE spfi_wide spfi_team_add_wide(spfi_wide value)
{
    const spf_complex own = spfi_to_scalar(value);
    const spf_complex sum = {spfi_team_add(own.re), SPFI_COMPLEX ? spfi_team_add(own.im) : 0};
    return spfi_from_scalar(sum);
}
#endif

SPFI_TEAM_INLINE int32_t spfi_team_max(int32_t value)
{
    return ~spfi_team_min(~value);
}

#endif
