/* The C side of the kernels described in backend/kernel.h: a loop over one thread's range, with the
 * body inlined, and the choice of back end. */
#ifndef SPFI_BACKEND_CPU_KERNEL_H
#define SPFI_BACKEND_CPU_KERNEL_H

#include "backend/cpu/cpu.h"

#define SPFI_RUNNER static inline __attribute__((unused)) spf_status

#define SPFI_ONE_LOOP(k)

/* `weight` is about how many elements each index stands for. */
#define SPFI_LOOP_KERNEL(name, weight, cases)                                                      \
    SPFI_MAP_SIGNATURE(name);                                                                      \
    static void name##_range(const void *args, int64_t begin, int64_t end)                         \
    {                                                                                              \
        const name##_args k = *(const name##_args *)args;                                          \
        cases(k)                                                                                   \
        {                                                                                          \
            for (int64_t i = begin; i < end; i++)                                                  \
                name(&k, i);                                                                       \
        }                                                                                          \
    }                                                                                              \
    SPFI_RUNNER run_##name(spf_context *ctx, int64_t n, const name##_args *args)                   \
    {                                                                                              \
        return SPFI_DISPATCH(ctx, spfi_cuda_##name(ctx, n, args),                                  \
                             spfi_cpu_map(ctx, n, weight, name##_range, args));                    \
    }

#define SPFI_MAP_KERNEL_IN(cases, name) SPFI_LOOP_KERNEL(name, 1, cases)
#define SPFI_TEAM_KERNEL(name) SPFI_LOOP_KERNEL(name, 256, SPFI_ONE_LOOP)

#define SPFI_ENTRY_KERNEL_IN(cases, name)                                                          \
    SPFI_ENTRY_SIGNATURE(name);                                                                    \
    static void name##_range(const void *args, spfi_indices offsets, int32_t row,                  \
                             int64_t position, int64_t end)                                        \
    {                                                                                              \
        const name##_args k = *(const name##_args *)args;                                          \
        cases(k)                                                                                   \
        {                                                                                          \
            for (; position < end; row++)                                                          \
                for (const int64_t stop = spfi_min(end, spfi_index(offsets, row + 1));             \
                     position < stop; position++)                                                  \
                    name(&k, row, position);                                                       \
        }                                                                                          \
    }                                                                                              \
    SPFI_RUNNER run_##name(spf_context *ctx, spfi_indices offsets, int64_t rows, int64_t entries,  \
                           const name##_args *args)                                                \
    {                                                                                              \
        return SPFI_DISPATCH(ctx, spfi_cuda_##name(ctx, offsets, rows, entries, args),             \
                             spfi_cpu_entries(ctx, offsets, rows, entries, name##_range, args));   \
    }

#define SPFI_FIND_KERNEL(name)                                                                     \
    SPFI_FIND_SIGNATURE(name);                                                                     \
    static int64_t name##_range(const void *args, int64_t begin, int64_t end)                      \
    {                                                                                              \
        const name##_args k = *(const name##_args *)args;                                          \
        while (begin < end && !name(&k, begin))                                                    \
            begin++;                                                                               \
        return begin;                                                                              \
    }                                                                                              \
    SPFI_RUNNER run_##name(spf_context *ctx, int64_t n, const name##_args *args, int64_t *first)   \
    {                                                                                              \
        return SPFI_DISPATCH(ctx, spfi_cuda_##name(ctx, n, args, first),                           \
                             spfi_cpu_find(ctx, n, name##_range, args, first));                    \
    }

#define SPFI_REDUCE_KERNEL(name)                                                                   \
    SPFI_MAP_SIGNATURE(name);                                                                      \
    _Static_assert(sizeof(name##_state) <= SPFI_REDUCE_STATE_BYTES, "the state is too large");     \
    static void name##_range(const void *args, int64_t begin, int64_t end, void *part)             \
    {                                                                                              \
        const name##_args k = *(const name##_args *)args;                                          \
        name##_state state;                                                                        \
        memset(&state, 0, sizeof state);                                                           \
        for (int64_t i = begin; i < end; i++)                                                      \
            name(&k, i, &state);                                                                   \
        *(name##_state *)part = state;                                                             \
    }                                                                                              \
    static spf_status name##_on_cpu(spf_context *ctx, int64_t n, const name##_args *args)          \
    {                                                                                              \
        name##_state *parts = ctx->reduce_parts;                                                   \
        const int count = spfi_cpu_reduce(ctx, n, name##_range, args, sizeof *parts);              \
        for (int part = 1; part < count; part++)                                                   \
            name##_merge(parts, parts + part);                                                     \
        name##_finish(args, parts);                                                                \
        return SPF_OK;                                                                             \
    }                                                                                              \
    SPFI_RUNNER run_##name(spf_context *ctx, int64_t n, const name##_args *args)                   \
    {                                                                                              \
        return SPFI_DISPATCH(ctx, spfi_cuda_##name(ctx, n, args), name##_on_cpu(ctx, n, args));    \
    }

#endif
