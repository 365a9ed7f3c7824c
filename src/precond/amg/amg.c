/* The multigrid operator: its options, its life and its description. */
#include "precond/amg/amg.h"
#include "convert/to_csr.h"
#include "core/sized.h"
#include "operator/operator.h"
#include "precond/amg/distributed/share.h"

#include <math.h>

static spf_status apply_amg(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    (void)ctx;
    return spfi_amg_cycle(((const spf_operator *)data)->storage, x, y);
}

static spf_status update_amg(spf_operator *op)
{
    spfi_hierarchy *h = op->storage;
    spfi_network *network = spfi_network_of(h->levels);
    spfi_begin_together(network);
    const spf_status status = spfi_end_together(network, spfi_hierarchy_update(h));
    spfi_free_scratch(h->shares);
    return status;
}

static void destroy_amg(spf_operator *op)
{
    spfi_hierarchy_release(op->storage);
}

static spf_status read_options(const spf_amg_options *given, spf_amg_options *options)
{
    SPFI_TRY(spfi_sized_read("options struct", given,
                             SPFI_SIZE_THROUGH(spf_amg_options, full_precision), options,
                             sizeof *options));
    if (options->block_size < 0 || options->block_size > SPFI_MOST_MODES)
        return SPFI_INVALID("the block size %d is outside 1 to %d", options->block_size,
                            SPFI_MOST_MODES);
    if (options->degree < 0 || options->degree > SPFI_MOST_DEGREE)
        return SPFI_INVALID("the degree %d is outside 1 to %d", options->degree, SPFI_MOST_DEGREE);
    if (!(options->strength_threshold >= 0 && options->strength_threshold <= 1))
        return SPFI_INVALID("the strength threshold %g is outside 0 to 1",
                            options->strength_threshold);
    return SPF_OK;
}

static void fill_in_defaults(spf_amg_options *options, spfi_modes modes)
{
    options->coordinates = options->near_null_space = (spf_dense){0};

    if (options->strength_threshold == 0)
        options->strength_threshold = modes.count > 1 ? 0.1 : 0.3;
}

static double cycle_microseconds(const spfi_hierarchy *h)
{
    const double entry_bytes = (double)(spf_type_size(h->type) + sizeof(int32_t));
    double sum = 0;
    for (const spfi_level *level = h->levels; level < h->levels + h->count; level++)
        sum += 2 * (level->degree *
                        spfi_kernel_microseconds((double)spf_matrix_bytes(level->iteration)) +
                    spfi_kernel_microseconds((double)level->p.nnz * entry_bytes));
    return sum;
}

static spf_status start(const spf_matrix *a, const spf_amg_options *options, spf_operator **out)
{
    SPFI_TRY(spfi_preconditioner_new(a, apply_amg, sizeof(spfi_hierarchy), out));
    spf_operator *op = *out;
    spfi_hierarchy *h = op->storage;
    op->destroy = destroy_amg;
    op->update = update_amg;
    h->ctx = a->ctx;
    h->matrix = a;
    h->options = *options;
    return SPF_OK;
}

static spf_status finish(spf_operator *op, spfi_modes modes)
{
    spfi_hierarchy *h = op->storage;
    fill_in_defaults(&h->options, modes);
    SPFI_TRY(spfi_hierarchy_build(h, modes));
    op->microseconds += cycle_microseconds(h);
    return SPF_OK;
}

static spf_status set_up(const spf_matrix *a, const spf_amg_options *options, spf_operator **out)
{
    spfi_modes modes = {0};
    SPFI_TRY(start(a, options, out));
    spfi_level *finest = spfi_add_level((*out)->storage, 0);
    finest->length = a->rows;
    SPFI_TRY(spfi_csr_of(a, &finest->a));
    SPFI_TRY(spfi_read_modes(a->ctx, &finest->a, options, NULL, &finest->block_size, &modes));
    return finish(*out, modes);
}

static spf_status start_shares(spf_operator *op, const spfi_distributed *a)
{
    spfi_hierarchy *h = op->storage;
    SPFI_TRY(spfi_host_alloc(1, sizeof *h->shares, &h->shares));
    h->shares->network = spfi_network_retain(a->network);
    h->shares->ctx = h->ctx;
    h->shares->remote = spfi_matrix_retain(a->remote);
    h->shares->levels->all = h->shares;
    op->sum = spfi_network_sum;
    op->sum_data = a->network;
    op->replayable = false;
    op->microseconds = (double)INFINITY;
    return SPF_OK;
}

static spf_status set_up_share(const spfi_distributed *a, const spf_amg_options *options,
                               spf_operator **out)
{
    spfi_modes modes = {0};
    SPFI_TRY(start(a->local, options, out));
    SPFI_TRY(start_shares(*out, a));
    spfi_level *finest = spfi_add_level((*out)->storage, 0);
    SPFI_TRY(spfi_read_modes_together(a, options, &finest->block_size, &modes));
    SPFI_TRY(spfi_share_finest(finest, a));
    return finish(*out, modes);
}

static spf_status check_and_set_up_share(const spfi_distributed *a, const spf_amg_options *options,
                                         spf_operator **out)
{
    spf_amg_options checked = SPF_AMG_OPTIONS_INIT;
    spfi_call call;
    SPFI_TRY(read_options(options, &checked));
    SPFI_TRY(spfi_enter(a->local->ctx, SPFI_SYNCHRONOUS, &call));
    SPFI_TRY(spfi_leave(&call, set_up_share(a, &checked, out)));
    spfi_free_scratch(((spfi_hierarchy *)(*out)->storage)->shares);
    return SPF_OK;
}

spf_status spfi_distributed_amg(const spfi_distributed *a, const spf_amg_options *options,
                                spf_operator **out)
{
    spfi_begin_together(a->network);
    return spfi_operator_keep_if(
        spfi_end_together(a->network, check_and_set_up_share(a, options, out)), out);
}

spf_status spf_operator_amg(const spf_matrix *a, const spf_amg_options *options, spf_operator **out)
{
    spf_amg_options checked = SPF_AMG_OPTIONS_INIT;
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_square(a->rows, a->cols));
    SPFI_TRY(read_options(options, &checked));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_operator_keep_if(spfi_leave(&call, set_up(a, &checked, out)), out);
}

int spf_operator_amg_levels(const spf_operator *op)
{
    return op != NULL && op->apply == apply_amg ? ((const spfi_hierarchy *)op->storage)->count : 0;
}

spf_status spf_operator_amg_level(const spf_operator *op, int index, spf_amg_level *level)
{
    SPFI_REQUIRE(op);
    SPFI_TRY(spfi_sized_check("level", level, SPFI_SIZE_THROUGH(spf_amg_level, bytes)));
    if (op->apply != apply_amg)
        return SPFI_INVALID("the operator is not a multigrid preconditioner");
    const spfi_hierarchy *h = op->storage;
    if (index < 0 || index >= h->count)
        return SPFI_INVALID("there is no level %d among the %d", index, h->count);
    const spfi_level *own = h->levels + index;
    const spf_matrix *stored = own->iteration;
    const spfi_share *share = own->share;
    const spfi_volume sent =
        spfi_cycle_volume(own, own->is_inverted ? 0 : 2 * own->degree - spfi_is_coarsest(h, own));
    const spf_amg_level known = {sizeof known,
                                 spfi_total_rows(own),
                                 share != NULL ? share->total_entries : own->a.nnz,
                                 own->block_size,
                                 stored != NULL ? stored->format : SPF_FORMAT_CSR,
                                 stored != NULL ? stored->type : own->a.type,
                                 spfi_level_bytes(own),
                                 share != NULL ? share->processes : 1,
                                 sent.messages,
                                 sent.bytes};
    spfi_sized_write(level, &known, sizeof known);
    return SPF_OK;
}
