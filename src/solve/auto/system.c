#include "solve/auto/system.h"

#include "convert/choose.h"
#include "convert/structure.h"
#include "convert/to_csr.h"
#include "precond/amg/distributed/share.h"
#include "solve/auto/system_kernels.h"

#include <sparsefmt/operations.h>
#include <sparsefmt/ordering.h>
#include <sparsefmt/vector.h>

/* The SpMVs that repay reordering. A GPU gains a sixth of each while x stays in its cache. */
enum { PRODUCTS_TO_REORDER = 50, PRODUCTS_TO_REORDER_IN_CACHE = 500 };

enum { MOST_ROWS_IN_FULL_PRECISION = 500 };

spf_amg_options spfi_multigrid_options(const spf_matrix *a)
{
    return (spf_amg_options){.size = sizeof(spf_amg_options),
                             .full_precision = a->rows <= MOST_ROWS_IN_FULL_PRECISION};
}

bool spfi_may_repay_reordering(const spf_matrix *a, int64_t products)
{
    const bool is_cached = spfi_is_gpu(a->ctx) &&
                           a->cols * (int64_t)spf_type_size(a->type) <= a->ctx->machine.cache_bytes;
    return products >= (is_cached ? PRODUCTS_TO_REORDER_IN_CACHE : PRODUCTS_TO_REORDER);
}

/* Leaves the permutation empty if it would part the unknowns of a node. */
static spf_status find_ordering(spfi_system *system)
{
    const spf_matrix *a = system->given;
    spf_array p = {NULL, a->rows, SPF_I32};
    int64_t split = -1;
    SPFI_TRY(spfi_alloc(&system->memory, p.size, sizeof(int32_t), &p.data));
    SPFI_TRY(spf_matrix_ordering(a, SPF_ORDERING_RCM, p));
    const auto_splits_node_args args = {p.data, system->multigrid.block_size};
    if (args.block_size > 1)
        SPFI_TRY(run_auto_splits_node(a->ctx, a->rows, &args, &split));
    if (split < 0)
        system->permutation = p;
    return SPF_OK;
}

static spf_status permute_matrix(const spfi_system *system, spf_matrix **out)
{
    if (system->permutation.size > 0)
        return spf_matrix_permute(system->given, system->permutation, system->permutation, out);
    *out = spfi_matrix_retain(system->given);
    return SPF_OK;
}

static spf_status keep_modes(spfi_system *system, spfi_modes modes)
{
    const int64_t rows = system->given->rows;
    const spf_array kept = {NULL, rows * modes.count,
                            spfi_value_type_of(system->given->type)->wide};
    const int64_t row_length = (int64_t)modes.count * spfi_value_type_of(kept.type)->parts;
    spf_dense *block = &system->multigrid.near_null_space;
    if (modes.values == NULL)
        return SPF_OK;
    *block = (spf_dense){kept, rows, modes.count, modes.count, SPF_ROW_MAJOR};
    SPFI_TRY(spfi_alloc(&system->memory, kept.size, spf_type_size(kept.type), &block->values.data));
    const auto_move_mode_args args = {system->permutation.data, row_length, modes.values,
                                      block->values.data};
    return run_auto_move_mode(system->given->ctx, rows * row_length, &args);
}

static spf_amg_options blocks_of(const spf_auto_options *options)
{
    return (spf_amg_options){.size = sizeof(spf_amg_options),
                             .coordinates = options->coordinates,
                             .near_null_space = options->near_null_space};
}

static spf_status order(spfi_system *system, const spf_auto_options *options, int64_t products)
{
    const spf_matrix *a = system->given;
    const spf_amg_options blocks = blocks_of(options);
    const bool has_modes = blocks.coordinates.cols != 0 || blocks.near_null_space.cols != 0;
    bool reorders = spfi_may_repay_reordering(a, products);
    spfi_modes modes = {0};
    spfi_csr csr = {0};
    if (has_modes || reorders)
        SPFI_TRY(spfi_csr_of(a, &csr));
    if (has_modes)
        SPFI_TRY(
            spfi_read_modes(a->ctx, &csr, &blocks, NULL, &system->multigrid.block_size, &modes));
    if (reorders)
        SPFI_TRY(spfi_reordering_pays(a->ctx, &csr, &reorders));
    if (reorders)
        SPFI_TRY(find_ordering(system));
    SPFI_TRY(keep_modes(system, modes));
    return permute_matrix(system, &system->ordered);
}

/* A caller who has left CSR has chosen already. */
static spf_status choose_format(const spf_matrix *a, int64_t products, spf_format *format)
{
    const spf_convert_options options = {.size = sizeof options, .expected_products = products};
    char reason[sizeof a->reason];
    spfi_statistics statistics;
    spfi_plan plan = {.format = a->format};
    if (a->format == SPF_FORMAT_CSR) {
        SPFI_TRY(spfi_gather_statistics(a, &options, &statistics));
        SPFI_TRY(spfi_recommend(a, &statistics, &options, &plan, reason, sizeof reason));
    }
    *format = plan.format;
    return SPF_OK;
}

static spf_status arrange(spfi_system *system, const spf_auto_options *options, int64_t products)
{
    spf_format format = options->format;
    SPFI_TRY(order(system, options, products));
    if (format == SPF_FORMAT_AUTO)
        SPFI_TRY(choose_format(system->ordered, products, &format));
    if (format != system->ordered->format)
        return spf_convert(system->ordered, format, NULL, &system->stored);
    system->stored = spfi_matrix_retain(system->ordered);
    return SPF_OK;
}

/* A matrix that spans processes keeps its numbering and its formats. */
static spf_status keep_as_it_is(spfi_system *system, const spf_auto_options *options)
{
    const spfi_distributed *a = &system->remote.a;
    const spf_amg_options blocks = blocks_of(options);
    spfi_modes modes = {0};
    if (options->format != SPF_FORMAT_AUTO)
        return SPFI_INVALID("a distributed matrix keeps the formats that it was made with, so the "
                            "format must be SPF_FORMAT_AUTO");
    system->ordered = spfi_matrix_retain(system->given);
    system->stored = spfi_matrix_retain(system->given);
    system->multigrid.full_precision = a->starts[a->network->ranks] <= MOST_ROWS_IN_FULL_PRECISION;
    SPFI_TRY(spfi_read_modes_together(a, &blocks, &system->multigrid.block_size, &modes));
    return keep_modes(system, modes);
}

spf_status spfi_system_start(const spf_matrix *a, const spfi_distributed *distributed,
                             spfi_system *out)
{
    *out = (spfi_system){.given = spfi_matrix_retain(a),
                         .multigrid = spfi_multigrid_options(a),
                         .memory.ctx = a->ctx};
    return distributed != NULL ? spfi_remote_create(distributed, &out->memory, &out->remote)
                               : SPF_OK;
}

spf_status spfi_system_arrange(spfi_system *system, const spf_auto_options *options,
                               int64_t products)
{
    spfi_call scope;
    SPFI_TRY(spfi_enter(system->given->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_leave(&scope, spfi_remote_of(system) != NULL ? keep_as_it_is(system, options)
                                                             : arrange(system, options, products));
}

spf_status spfi_system_fingerprint(const spfi_system *system, spf_array x, spf_array y,
                                   uint64_t *out)
{
    uint64_t remote = 0;
    SPFI_TRY(spfi_fingerprint(system->given, x, y, out));
    if (spfi_remote_of(system) != NULL)
        SPFI_TRY(spfi_remote_fingerprint(&system->remote, &remote));
    *out += 3 * remote;
    return SPF_OK;
}

static spf_status copy_values(const spf_matrix *from, spf_matrix *to)
{
    spfi_csr csr;
    if (from == to)
        return SPF_OK;
    SPFI_TRY(spfi_csr_of(from, &csr));
    return spf_matrix_set_values(to, (spf_array){csr.values, csr.nnz, csr.type});
}

static spf_status update(const spfi_system *system, spf_matrix **ordered)
{
    SPFI_TRY(permute_matrix(system, ordered));
    SPFI_TRY(copy_values(*ordered, system->ordered));
    return copy_values(system->ordered, system->stored);
}

spf_status spfi_system_update(const spfi_system *system)
{
    spfi_call scope;
    spf_matrix *ordered = NULL;
    SPFI_TRY(spfi_enter(system->given->ctx, SPFI_SYNCHRONOUS, &scope));
    const spf_status status = spfi_leave(&scope, update(system, &ordered));
    spfi_matrix_release(ordered);
    return status;
}

void spfi_system_release(spfi_system *system)
{
    if (system->given == NULL)
        return;
    spfi_pool_release(&system->memory);
    spfi_remote_release(&system->remote);
    spfi_matrix_release(system->stored);
    spfi_matrix_release(system->ordered);
    spfi_matrix_release(system->given);
}

spf_status spfi_system_permute(const spfi_system *system, spf_array from, spf_array to)
{
    spf_context *ctx = system->given->ctx;
    return system->permutation.size > 0 ? spf_vector_permute(ctx, from, system->permutation, to)
                                        : spf_vector_copy(ctx, from, to);
}
