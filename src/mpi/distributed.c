/* Making, describing and freeing a distributed matrix. */
#include "mpi/distributed.h"

#include <stdlib.h>

/* A size past this is garbage from a struct that was never initialized. */
enum { LARGEST_PLAUSIBLE_SIZE = 1 << 16 };

/* Both public structs are still as first released, so none is smaller than ours. */
static spf_status check_size(const char *name, size_t size, size_t known_size)
{
    if (size < known_size || size > LARGEST_PLAUSIBLE_SIZE)
        return SPFI_MPI_INVALID("the %s gives its size as %zu; start it from its _INIT macro", name,
                                size);
    return SPF_OK;
}

static spf_status check_options(const spf_mpi_options *options)
{
    SPFI_TRY(check_size("options struct", options->size, sizeof *options));
    for (size_t i = sizeof *options; i < options->size; i++)
        if (((const char *)options)[i] != 0)
            return SPFI_MPI_FAIL(SPF_ERROR_UNSUPPORTED,
                                 "the options set a field that version %s lacks", spf_version());
    if ((unsigned)options->transfer > SPF_MPI_TRANSFER_DIRECT)
        return SPFI_MPI_INVALID("%d is not a way to transfer", (int)options->transfer);
    return SPF_OK;
}

static spf_status check_block(const spfi_row_block *block)
{
    if (block->rows < 0 || block->cols < 0)
        return SPFI_MPI_INVALID("the block %" PRId64 " x %" PRId64 " has a negative dimension",
                                block->rows, block->cols);
    if (block->rows > INT32_MAX || block->cols > INT32_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT,
                             "the block %" PRId64 " x %" PRId64 " is past one rank's limit of %d",
                             block->rows, block->cols, INT32_MAX);
    if (spfi_mpi_datatype(block->values.type) == MPI_DATATYPE_NULL)
        return SPFI_MPI_INVALID("values has type %s where f32, f64, c64 or c128 is needed",
                                spf_type_name(block->values.type));
    return SPF_OK;
}

/* All that can be checked before the ranks compare their blocks. */
static spf_status start(spf_context *ctx, const spfi_group *group, const spfi_row_block *block,
                        const spf_mpi_options *options, spf_mpi_matrix **out)
{
    if (ctx == NULL)
        return SPFI_MPI_NULL("ctx");
    SPFI_TRY(check_options(options));
    SPFI_TRY(check_block(block));
    SPFI_TRY(spfi_mpi_alloc(1, sizeof **out, out));
    spf_mpi_matrix *a = *out;
    *a = (spf_mpi_matrix){ctx, *group, .halo = {ctx, &a->group, .transfer = options->transfer}};
    SPFI_TRY(spfi_mpi_alloc(group->ranks + 1, sizeof *a->row_starts, &a->row_starts));
    return spfi_mpi_alloc(group->ranks + 1, sizeof *a->col_starts, &a->col_starts);
}

static spf_status gather_starts(const spfi_group *group, int64_t count, int64_t *starts)
{
    SPFI_TRY(spfi_mpi_check(
        MPI_Allgather(&count, 1, MPI_INT64_T, starts + 1, 1, MPI_INT64_T, group->comm),
        "gathering the blocks' sizes"));
    for (int rank = 0; rank < group->ranks; rank++)
        starts[rank + 1] += starts[rank];
    return SPF_OK;
}

static spf_status check_one_type(const spfi_group *group, spf_type type)
{
    int extremes[] = {(int)type, -(int)type};
    SPFI_TRY(spfi_mpi_check(MPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT, MPI_MIN, group->comm),
                            "comparing the ranks' types"));
    if (extremes[0] != -extremes[1])
        return SPFI_MPI_INVALID("some ranks gave values of type %s, and others %s",
                                spf_type_name((spf_type)extremes[0]),
                                spf_type_name((spf_type)-extremes[1]));
    return SPF_OK;
}

static spf_status finish(spf_mpi_matrix *a, spf_type type)
{
    SPFI_TRY(spf_array_alloc(a->ctx, type, a->parts.boundary_rows.size, &a->boundary_sums));
    return spfi_mpi_make_operator(a);
}

static spf_status build(spf_mpi_matrix *a, spfi_row_block *block, const spf_mpi_options *options)
{
    const spfi_group *group = &a->group;
    const spf_type type = block->values.type;
    SPFI_TRY(check_one_type(group, type));
    SPFI_TRY(gather_starts(group, block->rows, a->row_starts));
    SPFI_TRY(gather_starts(group, block->cols, a->col_starts));
    block->first_row = a->row_starts[group->rank];
    block->first_col = a->col_starts[group->rank];
    block->global_cols = a->col_starts[group->ranks];
    SPFI_TRY(spfi_group_agree(group, spfi_split_block(a->ctx, block, options, &a->parts)));
    SPFI_TRY(spfi_halo_plan(&a->halo, type, a->col_starts, a->parts.ghosts,
                            (int)spf_matrix_cols(a->parts.remote)));
    return spfi_group_agree(group, finish(a, type));
}

/* The parts go last, since they keep the context alive. */
static void release(spf_mpi_matrix *a)
{
    if (a == NULL)
        return;
    spf_operator_destroy(a->op);
    spf_array_free(a->ctx, &a->boundary_sums);
    spfi_halo_release(&a->halo);
    spfi_parts_release(a->ctx, &a->parts);
    free(a->row_starts);
    free(a->col_starts);
    free(a);
}

spf_status spf_mpi_matrix_from_csr(spf_context *ctx, MPI_Comm comm, int64_t rows, int64_t cols,
                                   spf_array offsets, spf_array columns, spf_array values,
                                   const spf_mpi_options *options, spf_mpi_matrix **out)
{
    static const spf_mpi_options defaults = SPF_MPI_OPTIONS_INIT;
    spfi_row_block block = {rows, cols, offsets, columns, .values = values};
    spfi_group group;
    spf_mpi_matrix *a = NULL;
    if (out != NULL)
        *out = NULL;
    if (options == NULL)
        options = &defaults;
    SPFI_TRY(spfi_group_open(comm, &group));
    spf_status status = spfi_group_agree(
        &group, out != NULL ? start(ctx, &group, &block, options, &a) : SPFI_MPI_NULL("out"));
    if (status == SPF_OK)
        status = build(a, &block, options);
    if (status == SPF_OK) {
        *out = a;
    } else {
        release(a);
        spfi_group_close(&group);
    }
    return status;
}

void spf_mpi_matrix_destroy(spf_mpi_matrix *a)
{
    if (a != NULL)
        spfi_group_close(&a->group);
    release(a);
}

spf_status spf_mpi_matrix_info(const spf_mpi_matrix *a, spf_mpi_info *info)
{
    if (a == NULL || info == NULL)
        return SPFI_MPI_NULL(a == NULL ? "a" : "info");
    SPFI_TRY(check_size("info struct", info->size, sizeof *info));
    *info = (spf_mpi_info){
        .size = info->size,
        .global_rows = a->row_starts[a->group.ranks],
        .global_cols = a->col_starts[a->group.ranks],
        .first_row = a->row_starts[a->group.rank],
        .first_col = a->col_starts[a->group.rank],
        .local_nnz = spf_matrix_nnz(a->parts.local),
        .remote_nnz = spf_matrix_nnz(a->parts.remote),
        .values_sent = a->halo.out.values.size,
        .values_received = a->halo.in.values.size,
        .messages_sent = a->halo.out.messages,
        .messages_received = a->halo.in.messages,
        .local_format = spf_matrix_format(a->parts.local),
        .remote_format = spf_matrix_format(a->parts.remote),
        .transfer = a->halo.transfer,
    };
    return SPF_OK;
}
