/* The cycle's own matrices and vectors. */
#include "formats/csr/csr.h"
#include "precond/amg/cycle_kernels.h"

#include <sparsefmt/operations.h>

/* `args.from` in the cycle's scale and type, with values from the pool unless `out` has them. */
static spf_status rescale(const spfi_hierarchy *h, spfi_pool *pool, amg_rescale_args args,
                          spfi_csr *out)
{
    const spfi_csr *from = &args.from;
    args.to = (amg_values){out->values, h->type != from->type};
    if (args.to.data == NULL)
        SPFI_TRY(spfi_alloc(pool, from->nnz, spf_type_size(h->type), &args.to.data));
    *out = *from;
    out->type = h->type;
    out->values = args.to.data;
    return run_amg_rescale(h->ctx, from->type, from->offsets, from->rows, from->nnz, &args);
}

/* P and P^H share the set-up's patterns. */
static spf_status store_transfer(const spfi_hierarchy *h, spfi_level *level, amg_rescale_args args,
                                 spf_matrix **matrix)
{
    spfi_csr scaled = {.values = *matrix != NULL ? spfi_csr_storage_of(*matrix)->values : NULL};
    SPFI_TRY(rescale(h, &level->memory, args, &scaled));
    return *matrix == NULL ? spfi_csr_wrap(h->ctx, &scaled, matrix) : SPF_OK;
}

static spf_status convert(spf_context *ctx, const spfi_csr *scaled, spf_matrix **out)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_matrix *plain = NULL;
    options.expected_products = 100; /* a solve or two */
    spf_status status = spfi_csr_wrap(ctx, scaled, &plain);
    if (status == SPF_OK)
        status = spf_convert(plain, SPF_FORMAT_AUTO, &options, out);
    spfi_matrix_release(plain);
    return status;
}

static spf_status store_iteration(const spfi_hierarchy *h, spfi_level *level)
{
    spfi_csr scaled = {0};
    SPFI_TRY(rescale(
        h, &h->ctx->temporaries,
        (amg_rescale_args){level->a, level->scale, level->scale, .kind = AMG_ITERATION}, &scaled));
    SPFI_TRY(level->iteration == NULL
                 ? convert(h->ctx, &scaled, &level->iteration)
                 : spf_matrix_set_values(level->iteration,
                                         (spf_array){scaled.values, scaled.nnz, scaled.type}));
    spfi_free(&h->ctx->temporaries, scaled.values);
    return SPF_OK;
}

static spf_status allocate_vectors(const spfi_hierarchy *h, spfi_level *level)
{
    const int64_t bytes = spfi_round_up(level->a.rows * (int64_t)spf_type_size(h->type), 256);
    SPFI_TRY(spfi_alloc(&level->memory, bytes, SPFI_COUNT(level->vectors), &level->vectors[0]));
    for (size_t i = 1; i < SPFI_COUNT(level->vectors); i++)
        level->vectors[i] = (char *)level->vectors[i - 1] + bytes;
    return SPF_OK;
}

/* In an update the set-up's values are temporaries, which are in none of these pools. */
static spf_status store_transfers(const spfi_hierarchy *h, spfi_level *level)
{
    const amg_rescale_args p = {level->p, level->scale, level[1].scale, .kind = AMG_PROLONGATION};
    const amg_rescale_args r = {level->galerkin.outer.a, level[1].scale, level->scale,
                                .kind = AMG_RESTRICTION};
    SPFI_TRY(store_transfer(h, level, p, &level->prolongation));
    spfi_free(&level->memory, p.from.values);
    SPFI_TRY(store_transfer(h, level, r, &level->restriction));
    spfi_free(&level->galerkin.restriction->memory, r.from.values);
    return SPF_OK;
}

static spf_status store_level(const spfi_hierarchy *h, spfi_level *level)
{
    if (!spfi_is_coarsest(h, level))
        SPFI_TRY(store_transfers(h, level));
    if (level->inverse == NULL)
        SPFI_TRY(store_iteration(h, level));
    if (level->coarse != NULL)
        spfi_free(&level->coarse->memory, level->a.values);
    return level->vectors[0] == NULL ? allocate_vectors(h, level) : SPF_OK;
}

spf_status spfi_prepare_cycle(spfi_hierarchy *h)
{
    if (h->magnitude == NULL)
        SPFI_TRY(spfi_alloc(&h->levels->memory, 2, sizeof *h->magnitude, &h->magnitude));
    for (int i = h->count - 1; i >= 0 && h->levels->a.rows > 0; i--)
        SPFI_TRY(store_level(h, h->levels + i));
    return SPF_OK;
}
