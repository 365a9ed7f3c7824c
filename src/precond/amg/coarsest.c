/* The coarsest level's dense inverse, in double. The elimination does not pivot, so that the
 * inverse of a Hermitian matrix is Hermitian, and a semidefinite one gets a generalized inverse. */
#include "precond/amg/coarsest_kernels.h"

spf_status spfi_invert_level(spfi_level *level, const spfi_diagonal *diagonal)
{
    spf_context *ctx = level->memory.ctx;
    const int64_t n = level->a.rows;
    const size_t size = spfi_wide_size(&level->a);
    amg_inversion args = {level->a, level->scale, .diagonal = *diagonal};
    void *sides[2] = {NULL, NULL};
    if (level->inverse == NULL)
        SPFI_TRY(spfi_alloc(&level->memory, n * n, size, &level->inverse));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, n * n, size, &sides[1]));
    sides[0] = level->inverse;
    args.to = sides[n % 2];
    SPFI_TRY(spfi_fill_bytes(ctx, args.to, 0, n * n * (int64_t)size));
    SPFI_TRY(run_amg_densify(ctx, level->a.type, level->a.offsets, n, level->a.nnz, &args));
    for (; args.pivot < n; args.pivot++) {
        args.from = args.to;
        args.to = sides[(n - args.pivot - 1) % 2];
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(ctx, args.pivot + 1 < n,
                                        run_amg_eliminate(ctx, level->a.type, n, &args)));
    }
    return SPF_OK;
}
