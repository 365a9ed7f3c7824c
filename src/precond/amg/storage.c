/* The cycle's own matrices and vectors. */
#include "formats/csr/csr.h"
#include "precond/amg/cycle_kernels.h"
#include "precond/amg/distributed/share.h"

#include <sparsefmt/operations.h>

/* The pattern of `from`, with room for values of the cycle's type. */
static spf_status start_scaled(const spfi_hierarchy *h, spfi_pool *pool, const spfi_csr *from,
                               spfi_csr *out)
{
    *out = *from;
    out->type = h->type;
    return spfi_alloc(pool, from->nnz, spf_type_size(h->type), &out->values);
}

/* P and P^H share the set-up's patterns. The cycle multiplies by the rows that `used` has. */
static spf_status start_transfer(const spfi_hierarchy *h, spfi_level *level, const spfi_csr *from,
                                 const spfi_csr *used, spf_matrix **out)
{
    spfi_csr scaled;
    SPFI_TRY(start_scaled(h, &level->memory, from, &scaled));
    scaled.rows = used->rows;
    scaled.nnz = used->nnz;
    return spfi_csr_wrap(h->ctx, &scaled, out);
}

static amg_values values_of(const spfi_hierarchy *h, void *data)
{
    return (amg_values){data, h->type != h->matrix->type};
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
    const spfi_csr *a = &level->a;
    spfi_csr scaled;
    SPFI_TRY(start_scaled(h, &h->ctx->temporaries, a, &scaled));
    const amg_scale_iteration_args args = {*a, level->scale, values_of(h, scaled.values)};
    SPFI_TRY(run_amg_scale_iteration(h->ctx, a->type, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(level->iteration == NULL
                 ? convert(h->ctx, &scaled, &level->iteration)
                 : spf_matrix_set_values(level->iteration,
                                         (spf_array){scaled.values, scaled.nnz, scaled.type}));
    spfi_free(&h->ctx->temporaries, scaled.values);
    return SPF_OK;
}

static spf_status allocate_vectors(const spfi_hierarchy *h, spfi_level *level)
{
    const int64_t bytes =
        spfi_round_up(spfi_max(level->length, 1) * (int64_t)spf_type_size(h->type), 256);
    SPFI_TRY(spfi_alloc(&level->memory, bytes, SPFI_COUNT(level->vectors), &level->vectors[0]));
    for (size_t i = 1; i < SPFI_COUNT(level->vectors); i++)
        level->vectors[i] = (char *)level->vectors[i - 1] + bytes;
    return SPF_OK;
}

/* Both come from P^H, since the set-up has freed P's values. In an update its values are
 * temporaries, which are not in the pool. */
static spf_status store_transfers(const spfi_hierarchy *h, spfi_level *level)
{
    const spfi_csr *r = &level->galerkin.outer.a;
    if (level->prolongation == NULL) {
        const spfi_csr p = spfi_whole_prolongator(level);
        SPFI_TRY(start_transfer(h, level, &p, &level->p, &level->prolongation));
        SPFI_TRY(start_transfer(h, level, r, r, &level->restriction));
    }
    const amg_scale_transfers_args args = {
        *r,
        level->galerkin.sources,
        level[1].scale,
        level->scale,
        values_of(h, spfi_csr_storage_of(level->restriction)->values),
        values_of(h, spfi_csr_storage_of(level->prolongation)->values)};
    SPFI_TRY(run_amg_scale_transfers(h->ctx, r->type, r->offsets, r->rows, r->nnz, &args));
    spfi_free(&level->galerkin.restriction->memory, r->values);
    return SPF_OK;
}

static spf_status store_level(const spfi_hierarchy *h, spfi_level *level)
{
    if (!spfi_is_coarsest(h, level))
        SPFI_TRY(store_transfers(h, level));
    if (!level->is_inverted)
        SPFI_TRY(store_iteration(h, level));
    if (level->coarse != NULL)
        spfi_free(&level->coarse->memory, level->a.values);
    SPFI_TRY(spfi_plan_cycle(level, h->type));
    return level->vectors[0] == NULL ? allocate_vectors(h, level) : SPF_OK;
}

spf_status spfi_prepare_cycle(spfi_hierarchy *h)
{
    if (h->magnitude == NULL)
        SPFI_TRY(spfi_alloc(&h->levels->memory, 2, sizeof *h->magnitude, &h->magnitude));
    for (int i = h->count - 1; i >= 0; i--)
        SPFI_TRY(store_level(h, h->levels + i));
    return SPF_OK;
}
