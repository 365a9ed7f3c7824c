#include "backend/primitives.h"
#include "construct/triplet_kernels.h"

static spf_status check_ranges(const spfi_input *in, int64_t count, const spfi_listing *list)
{
    const spf_array rows = spfi_array_of(list->rows, count);
    const spf_array columns = spfi_array_of(list->columns, count);
    SPFI_TRY(spfi_check_range(in, (spfi_index_range){"row", rows, in->rows, list->sources}));
    return spfi_check_range(in, (spfi_index_range){"column", columns, in->cols, list->sources});
}

static spf_status check_and_assemble(const spfi_input *in, int64_t count, const spfi_listing *list,
                                     spf_matrix **out)
{
    SPFI_TRY(check_ranges(in, count, list));
    return spfi_assemble_input(in, count, list->rows, list->columns, list->sources, out);
}

spf_status spfi_from_slots(const spfi_input *in, spfi_layout layout, spf_matrix **out)
{
    spfi_pool *pool = &in->ctx->temporaries;
    const int64_t chunks = spfi_ceil_div(layout.count, SPFI_SLOT_CHUNK);
    const int64_t largest = layout.wide ? INT64_MAX : 0;
    spfi_listing list = {.slots = layout.count,
                         .counts = true,
                         .skips_zeros = spfi_has_flag(in, SPF_SKIP_ZEROS),
                         .values = spfi_given_values_of(in->values)};
    int64_t count = 0;
    SPFI_TRY(spfi_alloc_indices(pool, chunks + 1, layout.count, &list.chunk_starts));
    SPFI_TRY(layout.lister(in->ctx, &list, layout.slots));
    SPFI_TRY(spfi_scan(in->ctx, list.chunk_starts, chunks, &count));

    list.counts = false;
    SPFI_TRY(spfi_alloc_indices(pool, count, largest, &list.rows));
    SPFI_TRY(spfi_alloc_indices(pool, count, largest, &list.columns));
    SPFI_TRY(spfi_alloc_indices(pool, count, in->values.size, &list.sources));
    SPFI_TRY(layout.lister(in->ctx, &list, layout.slots));
    return check_and_assemble(in, count, &list, out);
}

spf_status spfi_from_triplets(spfi_input in, spfi_indices row_indices, spfi_indices columns,
                              spf_matrix **out)
{
    const triplet_slots slots = {row_indices, columns};
    const spfi_layout layout = {triplet_lister, &slots, in.values.size,
                                row_indices.wide || columns.wide};
    const spfi_listing all = {.rows = row_indices, .columns = columns};
    SPFI_TRY(spfi_stage(in.ctx, &in.values));
    if (!spfi_has_flag(&in, SPF_SKIP_NEGATIVE | SPF_SKIP_ZEROS))
        return check_and_assemble(&in, layout.count, &all, out);
    if (!spfi_has_flag(&in, SPF_SKIP_NEGATIVE))
        SPFI_TRY(check_ranges(&in, layout.count, &all));
    return spfi_from_slots(&in, layout, out);
}

spfi_given_values spfi_given_values_of(spf_array values)
{
    const spfi_value_type *type = spfi_value_type_of(values.type);
    return (spfi_given_values){values.data, type->parts, (int)type->size / type->parts};
}
