#include "spgemm/galerkin.h"

#include "backend/primitives.h"
#include "convert/to_csr.h"
#include "ops/transpose.h"
#include "spgemm/blocks.h"
#include "spgemm/plan.h"
#include "vector/vector.h"

#include <sparsefmt/spgemm.h>

static spf_array restriction_values(const spfi_galerkin *g)
{
    return (spf_array){g->outer.a.values, g->outer.a.nnz, g->outer.a.type};
}

static spf_status take_factors(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a,
                               const spfi_csr *p, bool kept)
{
    if (kept)
        SPFI_TRY(spfi_alloc_indices(pool, p->nnz, p->nnz, &g->sources));
    SPFI_TRY(spfi_transpose_csr(pool->ctx, p, g->sources, &g->restriction));
    g->inner = (spfi_spgemm){.a = *a, .b = *p, .name = "A P, from which P'AP is formed,"};
    spfi_own_csr(g->restriction, &g->outer.a);
    return spfi_conjugate_vector(pool->ctx, restriction_values(g));
}

/* `spent` is freed between the two products, if it is the pool's. */
static spf_status multiply(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a, const spfi_csr *p,
                           bool kept, const void *spent, spf_matrix **out)
{
    SPFI_TRY(take_factors(pool, g, a, p, kept));
    SPFI_TRY(spfi_spgemm_make(pool, &g->inner, &g->ap));
    spfi_free(pool, spent);
    g->outer.b = g->inner.c;
    return spfi_spgemm_make(pool, &g->outer, out);
}

spf_status spfi_galerkin_make(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a,
                              const spfi_csr *p, bool kept, spf_matrix **out)
{
    return multiply(pool, g, a, p, kept, p->values, out);
}

spf_status spfi_galerkin_make_blocks(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a,
                                     const spfi_csr *nodes, const spfi_csr *p, int modes,
                                     spf_matrix **out)
{
    const int size = (int)(a->rows / nodes->rows);
    spfi_spgemm inner = {.a = *nodes};
    SPFI_TRY(take_factors(pool, g, a, p, true));
    SPFI_TRY(spfi_shrink_pattern(pool->ctx, p, size, modes, &inner.b));
    SPFI_TRY(spfi_spgemm_make_blocks(pool, &g->inner, &inner, &g->ap));
    spfi_free(pool, p->values);
    spfi_spgemm outer = {.b = inner.c};
    g->outer.b = g->inner.c;
    SPFI_TRY(spfi_shrink_pattern(pool->ctx, &g->outer.a, modes, size, &outer.a));
    return spfi_spgemm_make_blocks(pool, &g->outer, &outer, out);
}

spf_status spfi_galerkin_values(spf_context *ctx, const spfi_galerkin *g, const spfi_csr *a,
                                const spfi_csr *p)
{
    SPFI_TRY(spfi_gather(ctx, p->values, g->sources, restriction_values(g)));
    SPFI_TRY(spfi_conjugate_vector(ctx, restriction_values(g)));
    SPFI_TRY(spfi_spgemm_values(ctx, &g->inner, a, p));
    return spfi_spgemm_values(ctx, &g->outer, &g->outer.a, &g->inner.c);
}

int64_t spfi_galerkin_bytes(const spfi_galerkin *g)
{
    return spf_matrix_bytes(g->restriction) + spf_matrix_bytes(g->ap);
}

void spfi_galerkin_release(spfi_galerkin *g)
{
    spfi_matrix_release(g->restriction);
    spfi_matrix_release(g->ap);
}

typedef struct {
    spfi_product_plan common;
    spfi_galerkin product;
} plan;

static void destroy(void *object)
{
    spfi_galerkin_release(&((plan *)object)->product);
}

static int64_t bytes(const void *object)
{
    return spfi_galerkin_bytes(&((const plan *)object)->product);
}

static spf_status make(void *object, const spfi_csr factors[2], bool kept, spf_matrix **out)
{
    plan *p = object;
    /* An update copies P to the same place again, so its values stay. */
    return multiply(&p->common.attachment.memory, &p->product, &factors[0], &factors[1], kept, NULL,
                    out);
}

static spf_status update(const void *object, const spfi_csr factors[2])
{
    const plan *p = object;
    return spfi_galerkin_values(p->common.attachment.memory.ctx, &p->product, &factors[0],
                                &factors[1]);
}

static const spfi_product_kind kind = {{sizeof(plan), destroy, bytes}, "spf_galerkin", "p",
                                       "the Galerkin product",         make,           update};

spf_status spf_galerkin(const spf_matrix *a, const spf_matrix *p, unsigned flags, spf_matrix **out)
{
    return spfi_product_make(&kind, a, p, flags, out);
}

spf_status spf_galerkin_update(spf_matrix *c, const spf_matrix *a, const spf_matrix *p)
{
    return spfi_product_update(&kind, c, a, p);
}
