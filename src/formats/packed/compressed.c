#include "formats/packed/compressed.h"

#include "backend/primitives.h"
#include "formats/attachment.h"
#include "formats/cpu/prefetch.h"
#include "formats/packed/compressed_kernels.h"
#include "formats/packed/packed.h"
#include "formats/packed/segment_sums_kernels.h"

static spf_status cut_segments(spf_matrix *a, const spfi_csr *source, spfi_compressed *compressed)
{
    const int64_t segments = spfi_segments_of(a, compressed);
    compressed->offsets = compressed->positions = a->offsets;
    if (segments == a->rows && compressed->nnz == a->nnz)
        return SPF_OK;
    if (segments > a->rows)
        SPFI_TRY(spfi_alloc_indices(&a->memory, segments, a->nnz, &compressed->positions));
    SPFI_TRY(spfi_alloc_indices(&a->memory, segments + 1, a->nnz, &compressed->offsets));
    SPFI_TRY(run_measure_segment(a->ctx, segments,
                                 &(measure_segment_args){*compressed, *source,
                                                         spfi_packed_of(a)->dia.slices,
                                                         spfi_packed_of(a)->bsr}));
    return spfi_scan(a->ctx, compressed->offsets, segments, NULL);
}

static spf_status partition_segments(spf_matrix *a, spfi_compressed *compressed)
{
    const int32_t column_blocks = compressed->locality.column_blocks;
    const spfi_workload work = {
        compressed->offsets, a->rows, compressed->nnz,
        column_blocks,       a->type, column_blocks > 1 || compressed->locality.window > 0};
    int32_t *first_tiles = spfi_packed_of(a)->first_tiles;
    SPFI_TRY(spfi_partition_build(&a->memory, &work, &compressed->partition, first_tiles));
    SPFI_TRY(
        spfi_alloc(&a->memory, column_blocks + 1, sizeof *first_tiles, &compressed->first_tiles));
    SPFI_TRY(spfi_copy_bytes(a->ctx, compressed->first_tiles, first_tiles,
                             (column_blocks + 1) * (int64_t)sizeof *first_tiles));
    return spfi_is_gpu(a->ctx) ? spfi_partition_flag_rows(&a->memory, &work, &compressed->partition)
                               : SPF_OK;
}

static spf_status fill_entries(spf_matrix *a, const spfi_csr *source, const int32_t *new_numbers,
                               spfi_compressed *compressed)
{
    spf_context *ctx = a->ctx;
    const int64_t value_size = (int64_t)spf_type_size(a->type);
    const int64_t slots = spfi_round_up(compressed->nnz, SPFI_STEP_ENTRIES);
    int32_t *columns = NULL;
    compressed->vector_bits = spfi_vector_bits(spfi_is_gpu(ctx), (size_t)value_size);
    SPFI_TRY(spfi_alloc(&a->memory, slots, (size_t)value_size, &compressed->values));
    SPFI_TRY(spfi_fill_bytes(ctx,
                             (char *)compressed->values + (slots - SPFI_STEP_ENTRIES) * value_size,
                             0, SPFI_STEP_ENTRIES * value_size));
    if (new_numbers != NULL || !spfi_is_in_csr_order(compressed))
        SPFI_TRY(spfi_alloc(&ctx->temporaries, compressed->nnz, sizeof *columns, &columns));
    SPFI_TRY(run_compressed_fill(
        ctx, compressed->offsets, spfi_segments_of(a, compressed), compressed->nnz,
        &(compressed_fill_args){*compressed, *source, new_numbers, columns, (size_t)value_size}));
    compressed->scattered =
        spfi_cpu_is_scattered(a, columns != NULL ? columns : source->columns, compressed->nnz);
    const int32_t *plain = columns != NULL ? columns : source->columns;
    if (compressed->locality.column_blocks == 1 && compressed->locality.window == 0)
        SPFI_TRY(
            spfi_locality_order_tiles(a, &compressed->partition, plain, &compressed->tile_order));
    return spfi_columns_build(&a->memory, &compressed->partition, plain, compressed->nnz,
                              &compressed->columns);
}

spf_status spfi_compressed_build(spf_matrix *a, const spfi_csr *source, spfi_compressed *out)
{
    int32_t *new_numbers = NULL;
    out->nnz = a->nnz - spfi_packed_of(a)->dia.nnz - spfi_packed_of(a)->bsr.nnz;
    out->locality = (spfi_locality){.column_blocks = 1, .block_width = a->cols};
    if (out->nnz == 0)
        return SPF_OK;
    if (out->nnz == a->nnz)
        SPFI_TRY(spfi_locality_plan(a, source, &out->locality, &new_numbers));
    SPFI_TRY(cut_segments(a, source, out));
    SPFI_TRY(partition_segments(a, out));
    SPFI_TRY(fill_entries(a, source, new_numbers, out));
    if (out->locality.window > 0 && out->locality.column_blocks > 1)
        SPFI_TRY(spfi_alloc(&a->memory, spfi_segments_of(a, out), spfi_work_element(a->type),
                            &out->segment_sums));
    return spfi_dictionary_build(&a->memory, a->type, out, spfi_packed_spare_bytes(a));
}

static spf_status spmv_column_blocks(const spf_matrix *a, int32_t first, int32_t count,
                                     const spfi_spmv *spmv)
{
    return SPFI_CALL_SPMV(spfi_compressed_spmv, a, spmv, (a, first, count, spmv));
}

/* *array is the matrix's own work vector, which is replaced if its elements are too small. A
 * matrix has only one: the ordered x, or the segments' sums. */
static spf_status fit_work_vector(const spf_matrix *a, spf_type type, int64_t count, void **array)
{
    static const spfi_attachment_kind larger = {.size = sizeof(spfi_work_array)};
    if (spf_type_size(type) <= spfi_work_element(a->type))
        return SPF_OK;
    return spfi_work_array_of(a, &larger, count, spf_type_size(type), "spf_spmv with c128 vectors",
                              array);
}

spf_status spfi_compressed_spmv(const spf_matrix *a, const spfi_compressed *compressed,
                                const spfi_spmv *spmv)
{
    const spfi_locality *locality = &compressed->locality;
    spfi_spmv pass = *spmv;
    if (locality->order != NULL) {
        spf_array x = {locality->ordered_x, locality->used_columns, spmv->type};
        SPFI_TRY(fit_work_vector(a, x.type, x.size, &x.data));
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(
            a->ctx, true, spfi_gather(a->ctx, spmv->x, spfi_narrow_indices(locality->order), x)));
        pass.x = x.data;
    }
    if (compressed->segment_sums != NULL) {
        pass = (spfi_spmv){pass.type,      {1, 0}, pass.x, {0, 0}, compressed->segment_sums,
                           pass.conjugates};
        SPFI_TRY(fit_work_vector(a, pass.type, spfi_segments_of(a, compressed), &pass.y));
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(a->ctx, true,
                                        spmv_column_blocks(a, 0, locality->column_blocks, &pass)));
        return run_add_segments(
            a->ctx, spmv->type, a->rows,
            &(add_segments_args){pass.y, a->rows, locality->column_blocks, *spmv});
    }
    for (int32_t column_block = 0; column_block < locality->column_blocks; column_block++) {
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(a->ctx, column_block + 1 < locality->column_blocks,
                                        spmv_column_blocks(a, column_block, 1, &pass)));
        pass.beta = spfi_real_scalar(1);
    }
    return SPF_OK;
}
