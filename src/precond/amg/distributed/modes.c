/* The block size, modes and options, on which the processes must agree. */
#include "convert/to_csr.h"
#include "precond/amg/distributed/share.h"

#include <math.h>

enum { DEGREE, THRESHOLD, PRECISION, ASKED_SIZE, DIMENSIONS, VECTORS, FOUND_SIZE, SETTINGS };

typedef struct {
    double most[SETTINGS], negated_least[SETTINGS];
} extremes;

/* A process without rows has no say in what follows from them. */
static spf_status compare(const spfi_distributed *a, const spf_amg_options *options, int size,
                          extremes *e)
{
    const double own[SETTINGS] = {options->degree,
                                  options->strength_threshold,
                                  options->full_precision != 0,
                                  options->block_size,
                                  (double)options->coordinates.cols,
                                  (double)options->near_null_space.cols,
                                  size};
    for (int i = 0; i < SETTINGS; i++) {
        const bool abstains = i >= DIMENSIONS && a->local->rows == 0;
        e->most[i] = abstains ? 0 : own[i];
        e->negated_least[i] = abstains ? -(double)INFINITY : -own[i];
    }
    return spfi_reduce(a->network, (double *)e, 2 * SETTINGS, SPFI_MAXIMUM);
}

static bool differs(const extremes *e, int setting)
{
    return e->most[setting] > -e->negated_least[setting];
}

static spf_status check_unanimous(const extremes *e)
{
    static const char *const names[SETTINGS] = {"the degree",
                                                "the strength threshold",
                                                "full_precision",
                                                "the block size",
                                                "the columns of coordinates",
                                                "the columns of near_null_space",
                                                "the rows for each node's coordinates"};
    for (int i = 0; i < SETTINGS; i++)
        if (differs(e, i) && (i != FOUND_SIZE || e->most[DIMENSIONS] > 0))
            return SPFI_INVALID("the processes were given different options: they disagree on %s",
                                names[i]);
    return SPF_OK;
}

/* Rotations are about one point for all: the first node. */
static spf_status share_origin(const spfi_distributed *a, spfi_origin *origin)
{
    const bool is_first = a->starts[a->network->rank] == 0 && a->local->rows > 0;
    if (!is_first)
        *origin = (spfi_origin){0};
    origin->is_set = true;
    return spfi_reduce(a->network, origin->point, SPFI_COUNT(origin->point), SPFI_SUM);
}

/* A block of no rows, whose columns say how many modes the others have. */
static spf_dense empty_block(double columns)
{
    return (spf_dense){{NULL, 0, SPF_F64}, 0, (int64_t)columns, (int64_t)columns, SPF_ROW_MAJOR};
}

spf_status spfi_read_modes_together(const spfi_distributed *a, const spf_amg_options *options,
                                    int *block_size, spfi_modes *modes)
{
    spf_context *ctx = a->local->ctx;
    spf_amg_options agreed = *options;
    spfi_origin origin = {0};
    spfi_csr local;
    extremes e;
    SPFI_TRY(spfi_csr_of(a->local, &local));
    SPFI_TRY(spfi_read_modes(ctx, &local, options, &origin, block_size, modes));
    SPFI_TRY(compare(a, options, *block_size, &e));
    SPFI_TRY(check_unanimous(&e));
    SPFI_TRY(share_origin(a, &origin));
    agreed.block_size = differs(&e, FOUND_SIZE) ? 1 : (int)fmax(e.most[FOUND_SIZE], 1);
    if (local.rows == 0) {
        agreed.coordinates = empty_block(e.most[DIMENSIONS]);
        agreed.near_null_space = empty_block(e.most[VECTORS]);
    }
    spfi_free(&ctx->temporaries, modes->values);
    *modes = (spfi_modes){0};
    return spfi_read_modes(ctx, &local, &agreed, &origin, block_size, modes);
}
