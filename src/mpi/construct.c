/* From a rank's triplets to its two parts and their halo. */
#include "mpi/construct.h"

static spf_status check_options(const spf_mpi_options *options)
{
    SPFI_TRY(spfi_mpi_check_size("options struct", options->size, sizeof *options));
    for (size_t i = sizeof *options; i < options->size; i++)
        if (((const char *)options)[i] != 0)
            return SPFI_MPI_FAIL(SPF_ERROR_UNSUPPORTED,
                                 "the options set a field that version %s lacks", spf_version());
    if ((unsigned)options->transfer > SPF_MPI_TRANSFER_DIRECT)
        return SPFI_MPI_INVALID("%d is not a way to transfer", (int)options->transfer);
    return SPF_OK;
}

static spf_status check_block(const spfi_mpi_input *in)
{
    if (in->rows < 0 || in->cols < 0)
        return SPFI_MPI_INVALID("the block %" PRId64 " x %" PRId64 " has a negative dimension",
                                in->rows, in->cols);
    if (in->rows > INT32_MAX || in->cols > INT32_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT,
                             "the block %" PRId64 " x %" PRId64 " is past one rank's limit of %d",
                             in->rows, in->cols, INT32_MAX);
    if (spfi_mpi_datatype(in->values.type) == MPI_DATATYPE_NULL)
        return SPFI_MPI_INVALID("values has type %s where f32, f64, c64 or c128 is needed",
                                spf_type_name(in->values.type));
    return SPF_OK;
}

static spf_status check_flags(unsigned flags)
{
    const unsigned others =
        flags & ~(unsigned)(SPF_ONE_BASED | SPF_SKIP_NEGATIVE | SPF_KEEP_ASSEMBLY);
    if (others != 0)
        return SPFI_MPI_INVALID("the flags have the bits 0x%x, but a distributed matrix takes only "
                                "SPF_ONE_BASED, SPF_SKIP_NEGATIVE and SPF_KEEP_ASSEMBLY",
                                others);
    return SPF_OK;
}

/* All that can be checked before the ranks compare their blocks. */
static spf_status start(spf_context *ctx, const spfi_group *group, const spfi_mpi_input *in,
                        const spf_mpi_options *options, spf_mpi_matrix **out)
{
    if (ctx == NULL)
        return SPFI_MPI_NULL("ctx");
    SPFI_TRY(check_options(options));
    SPFI_TRY(check_block(in));
    SPFI_TRY(check_flags(in->flags));
    SPFI_TRY(spfi_mpi_check_array(ctx, "values", in->values, in->values.type, in->values.size));
    SPFI_TRY(spfi_mpi_alloc(1, sizeof **out, out));
    spf_mpi_matrix *a = *out;
    *a = (spf_mpi_matrix){ctx, *group, .halo = {ctx, &a->group, .transfer = options->transfer}};
    a->assembly.contributions = a->halo;
    a->assembly.given = in->values.size;
    a->assembly.is_kept = in->always_assembles || (in->flags & SPF_KEEP_ASSEMBLY);
    SPFI_TRY(spfi_mpi_alloc(group->ranks + 1, sizeof *a->row_starts, &a->row_starts));
    return spfi_mpi_alloc(group->ranks + 1, sizeof *a->col_starts, &a->col_starts);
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

static spf_status split(spf_mpi_matrix *a, spfi_row_block block, const spfi_mpi_triplets *t)
{
    a->assembly.is_sorted = spfi_mpi_triplets_are_sorted(t);
    return spfi_split_block(a->ctx, block, t, a->assembly.is_kept || a->assembly.is_sorted,
                            &a->parts);
}

/* Parts that need not remember the triplets' order learn that of spf_mpi_matrix_set_values. */
static spf_status split_again_sorted(spf_mpi_matrix *a, spfi_row_block block, spfi_host_csr *merged,
                                     spfi_mpi_triplets *t)
{
    spfi_mpi_triplets_release(t);
    SPFI_TRY(spfi_merge_parts(&a->parts, block.first_col, merged, NULL));
    spfi_parts_release(a->ctx, &a->parts);
    SPFI_TRY(spfi_mpi_alloc(merged->nnz, sizeof *t->rows, &t->rows));
    *t = (spfi_mpi_triplets){merged->nnz, t->rows, merged->columns, merged->values};
    merged->columns = NULL;
    spfi_mpi_expand_offsets(merged->offsets, merged->rows, t);
    return split(a, block, t);
}

static spf_status convert(spf_matrix **part, spf_format format)
{
    spf_matrix *plain = *part;
    const spf_status status = spf_convert(plain, format, NULL, part);
    spf_matrix_destroy(plain);
    return status;
}

static spf_status make_parts(spf_mpi_matrix *a, const spfi_mpi_input *in,
                             const spf_mpi_options *options, spfi_mpi_triplets *t)
{
    const spfi_row_block block = {in->rows, in->cols, a->col_starts[a->group.rank]};
    SPFI_TRY(split(a, block, t));
    if (!a->assembly.is_kept)
        spfi_mpi_assembly_release(a->ctx, &a->assembly);
    if (!a->assembly.is_kept && !a->assembly.is_sorted && spfi_mpi_has_remote(a)) {
        spfi_host_csr merged = {0};
        const spf_status status = split_again_sorted(a, block, &merged, t);
        spfi_host_csr_release(&merged);
        SPFI_TRY(status);
    }
    spfi_mpi_triplets_release(t);
    if (in->flags & SPF_KEEP_ASSEMBLY)
        SPFI_TRY(spfi_mpi_prepare_sorted_values(a));
    SPFI_TRY(convert(&a->parts.local, options->local_format));
    return convert(&a->parts.remote, options->remote_format);
}

static spf_status finish(spf_mpi_matrix *a, spf_type type)
{
    SPFI_TRY(spf_array_alloc(a->ctx, type, a->parts.boundary_rows.size, &a->boundary_sums));
    return spfi_mpi_make_operator(a);
}

static spf_status build(spf_mpi_matrix *a, const spfi_mpi_input *in, const spf_mpi_options *options,
                        spfi_mpi_triplets *t)
{
    const spfi_group *group = &a->group;
    const spf_type type = in->values.type;
    const spfi_setting keeps = {"SPF_KEEP_ASSEMBLY", a->assembly.is_kept};
    SPFI_TRY(check_one_type(group, type));
    SPFI_TRY(spfi_group_agree_on(group, SPF_OK, &keeps, 1));
    SPFI_TRY(spfi_group_starts(group, in->rows, a->row_starts));
    SPFI_TRY(spfi_group_starts(group, in->cols, a->col_starts));
    SPFI_TRY(in->list(a, in, t));
    SPFI_TRY(spfi_group_agree(group, make_parts(a, in, options, t)));
    SPFI_TRY(spfi_mpi_plan_ghosts(a, type, &a->halo));
    return spfi_group_agree(group, finish(a, type));
}

spf_status spfi_mpi_construct(spf_context *ctx, MPI_Comm comm, const spfi_mpi_input *in,
                              const spf_mpi_options *options, spf_mpi_matrix **out)
{
    static const spf_mpi_options defaults = SPF_MPI_OPTIONS_INIT;
    spfi_mpi_triplets triplets = {0};
    spfi_group group;
    spf_mpi_matrix *a = NULL;
    if (out != NULL)
        *out = NULL;
    if (options == NULL)
        options = &defaults;
    SPFI_TRY(spfi_group_open(comm, &group));
    spf_status status = spfi_group_agree(&group, out != NULL ? start(ctx, &group, in, options, &a)
                                                             : SPFI_MPI_NULL("out"));
    if (status == SPF_OK)
        status = build(a, in, options, &triplets);
    spfi_mpi_triplets_release(&triplets);
    if (status == SPF_OK) {
        *out = a;
    } else {
        spfi_mpi_matrix_release(a);
        spfi_group_close(&group);
    }
    return status;
}
