/* The near-null space, which every level can represent. */
#include "backend/primitives.h"
#include "formats/block_size.h"
#include "precond/amg/distributed/share.h"
#include "precond/amg/import_kernels.h"
#include "precond/amg/modes_kernels.h"

static spf_status check_block(const char *name, spf_dense block, int most, int parts)
{
    const spf_type type = block.values.type;
    if (block.cols < 0 || block.cols > most)
        return SPFI_INVALID("%s has %" PRId64 " columns, outside 1 to %d", name, block.cols, most);
    SPFI_TRY(spfi_check_array(name, block.values));
    if (!spfi_is_value_type(type) || spfi_value_type_of(type)->parts > parts)
        return SPFI_INVALID("%s has type %s, not %s", name, spf_type_name(type),
                            parts > 1 ? "f32, f64, c64 or c128" : "f32 or f64");
    return SPF_OK;
}

/* Copies a block of at most `most` columns to elements of `parts` doubles. */
static spf_status import(spf_context *ctx, const char *name, spf_dense block, int64_t rows,
                         int most, int parts, spfi_modes *out)
{
    const spf_type type = block.values.type;
    int64_t bad = -1;
    SPFI_TRY(check_block(name, block, most, parts));
    SPFI_TRY(spfi_stage(ctx, &block.values));
    SPFI_TRY(spfi_check_dense(ctx, name, block, type, rows, block.cols));
    const int64_t width = block.cols * parts;
    out->count = (int)block.cols;
    SPFI_TRY(
        spfi_alloc(&ctx->temporaries, spfi_max(rows, 1) * width, sizeof(double), &out->values));
    const amg_import_args args = {spfi_dense_of(block), out->values, parts};
    SPFI_TRY(run_amg_import(ctx, type, rows, &args));
    SPFI_TRY(run_amg_is_unusable(ctx, type, rows * width, &args, &bad));
    return bad < 0 ? SPF_OK
                   : SPFI_INVALID("row %" PRId64 " of %s is not finite, or is past 1e140",
                                  bad / width, name);
}

static spf_status settle_block_size(spf_context *ctx, const spfi_csr *a,
                                    const spf_amg_options *options, int *size)
{
    const int64_t nodes = options->coordinates.rows;
    *size = options->block_size;
    if (*size == 0 && options->coordinates.cols != 0 && a->rows > 0) {
        if (nodes <= 0 || a->rows % nodes != 0 || a->rows / nodes > SPFI_MOST_MODES)
            return SPFI_INVALID("there are coordinates for %" PRId64 " nodes, but A's %" PRId64
                                " rows are not 1 to %d for each",
                                nodes, a->rows, SPFI_MOST_MODES);
        *size = (int)(a->rows / nodes);
    }
    if (*size == 0)
        SPFI_TRY(spfi_find_block_size(ctx, a, size));
    if (a->rows % *size == 0)
        return SPF_OK;
    if (options->block_size != 0)
        return SPFI_INVALID("the block size %d does not divide A's %" PRId64 " rows", *size,
                            a->rows);
    *size = 1;
    return SPF_OK;
}

/* Points `point`, which starts at the first node, at the origin. */
static spf_status settle_origin(spf_context *ctx, spfi_origin *origin, spf_array *point)
{
    if (origin == NULL || point->size == 0)
        return SPF_OK;
    if (!origin->is_set)
        return spfi_read_back(ctx, origin->point, point->data, spfi_array_bytes(*point));
    point->data = origin->point;
    return spfi_stage(ctx, point);
}

static spf_status rigid_modes(spf_context *ctx, const spfi_csr *a, spfi_modes coordinates,
                              spfi_origin *origin, int block_size, spfi_modes *out)
{
    const int dimensions = coordinates.count;
    const int rigid = dimensions * (dimensions + 1) / 2;
    const bool rotates = block_size == dimensions || block_size == rigid;
    out->count = rotates ? rigid : block_size;
    if (out->count == 1)
        return SPF_OK;
    spf_array point = {coordinates.values, a->rows > 0 ? dimensions : 0, SPF_F64};
    SPFI_TRY(settle_origin(ctx, origin, &point));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, spfi_max(a->rows, 1) * out->count, spfi_wide_size(a),
                        &out->values));
    const amg_rigid_mode_args args = {coordinates.values, point.data, rotates ? dimensions : 0,
                                      block_size, *out};
    return run_amg_rigid_mode(ctx, a->type, a->rows, &args);
}

spf_status spfi_read_modes(spf_context *ctx, const spfi_csr *a, const spf_amg_options *options,
                           spfi_origin *origin, int *block_size, spfi_modes *modes)
{
    spfi_modes coordinates = {0};
    if (options->coordinates.cols != 0 && options->near_null_space.cols != 0)
        return SPFI_INVALID(
            "both coordinates and near_null_space are given, but only one can be used");
    SPFI_TRY(settle_block_size(ctx, a, options, block_size));
    if (options->near_null_space.cols != 0 &&
        spfi_is_complex(options->near_null_space.values.type) && !spfi_is_complex(a->type))
        return SPFI_INVALID("near_null_space is complex, but A is real; give its real and "
                            "imaginary parts as columns");
    if (options->near_null_space.cols != 0)
        return import(ctx, "near_null_space", options->near_null_space, a->rows, SPFI_MOST_MODES,
                      spfi_value_type_of(a->type)->parts, modes);
    if (options->coordinates.cols != 0)
        SPFI_TRY(import(ctx, "coordinates", options->coordinates, a->rows / *block_size, 3, 1,
                        &coordinates));
    return rigid_modes(ctx, a, coordinates, origin, *block_size, modes);
}

static spf_status list_members(spf_context *ctx, spf_type type, int64_t nodes, int64_t aggregates,
                               amg_qr *args)
{
    SPFI_TRY(spfi_alloc(&ctx->temporaries, nodes, sizeof *args->keys, &args->keys));
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, nodes, nodes, &args->members));
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, aggregates + 2, nodes, &args->firsts));
    SPFI_TRY(run_amg_key_node(ctx, type, nodes, args));
    SPFI_TRY(spfi_sort(ctx, nodes, aggregates + 1, &args->keys, &args->members));
    return spfi_group_offsets(ctx, args->keys, nodes, aggregates + 1, args->firsts);
}

spf_status spfi_split_modes(spfi_level *level, spfi_modes modes, void *coarse)
{
    spf_context *ctx = level->memory.ctx;
    const spf_type type = level->a.type;
    spfi_aggregates *aggregates = &level->aggregates;
    amg_qr args = {modes, level->block_size, aggregates->of_node, .triangles = coarse};
    if (modes.values == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_with_ghosts(level, &level->memory, level->a.cols * modes.count,
                                    spfi_wide_size(&level->a), &args.tentative));
    aggregates->tentative = (spfi_modes){modes.count, args.tentative};
    SPFI_TRY(list_members(ctx, type, level->a.rows / level->block_size, aggregates->count, &args));
    SPFI_TRY(run_amg_gram(ctx, type, aggregates->count * modes.count * modes.count, &args));
    SPFI_TRY(run_amg_cholesky(ctx, type, aggregates->count, &args));
    SPFI_TRY(run_amg_orthonormalize(ctx, type, level->a.rows, &args));
    return spfi_share_modes(level, coarse);
}
