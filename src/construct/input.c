#include "construct/input.h"

#include "backend/primitives.h"
#include "construct/assemble_values_kernels.h"
#include "construct/construct_kernels.h"
#include "core/index_hint.h"

enum {
    TRIANGLE_FLAGS = SPF_SYMMETRIC | SPF_HERMITIAN,
    KNOWN_FLAGS = SPF_ONE_BASED | SPF_BORROW | SPF_KEEP_ASSEMBLY | TRIANGLE_FLAGS |
                  SPF_SKIP_NEGATIVE | SPF_SKIP_ZEROS
};

static spf_status check_mirrorable(const spfi_input *in)
{
    const char *flag = spfi_triangle_flag(spfi_has_flag(in, SPF_HERMITIAN));
    if ((in->flags & TRIANGLE_FLAGS) == TRIANGLE_FLAGS)
        return SPFI_INVALID("SPF_SYMMETRIC and SPF_HERMITIAN cannot go together");
    if (spfi_has_flag(in, SPF_BORROW))
        return SPFI_INVALID("%s adds entries, so it cannot go with SPF_BORROW", flag);
    if (in->rows != in->cols)
        return SPFI_INVALID("%s needs a square matrix, not one of %" PRId64 " x %" PRId64, flag,
                            in->rows, in->cols);
    return SPF_OK;
}

spf_status spfi_check_input(const spfi_input *in, const char *layout, spf_matrix **out)
{
    const unsigned unknown = in->flags & ~(unsigned)KNOWN_FLAGS;
    const spf_context *ctx = in->ctx;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(ctx);
    if (unknown != 0)
        return SPFI_INVALID("the flags have the unknown bits 0x%x", unknown);
    SPFI_TRY(spfi_check_dimensions(in->rows, in->cols));
    if (spfi_has_flag(in, TRIANGLE_FLAGS))
        SPFI_TRY(check_mirrorable(in));
    if (layout != NULL && spfi_has_flag(in, SPF_BORROW))
        return SPFI_INVALID("SPF_BORROW applies to CSR arrays, not to %s", layout);
    if (spfi_has_flag(in, SPF_SKIP_ZEROS) && spfi_has_flag(in, SPF_KEEP_ASSEMBLY))
        return SPFI_INVALID("SPF_SKIP_ZEROS cannot go with SPF_KEEP_ASSEMBLY, as a later value in "
                            "the place of a zero would be lost");
    SPFI_TRY(spfi_check_array("values", in->values));
    return spfi_check_value_type("values", in->values.type);
}

spf_status spfi_check_offsets(const spfi_given_offsets *offsets)
{
    const bool left_out = offsets->given.size == 0 && offsets->count == 0;
    return spfi_check_indices("offsets", offsets->given, left_out ? 0 : offsets->lines + 1);
}

static spf_status check_ascending(const spfi_input *in, const spfi_given_offsets *o)
{
    const spfi_indices offsets = spfi_indices_of(o->given);
    const int base = spfi_base_of(in);
    int64_t value = 0;
    SPFI_TRY(spfi_read_index(in->ctx, offsets, 0, &value));
    if (value != base)
        return SPFI_INVALID("the offsets start at %" PRId64 " instead of %d%s", value, base,
                            value == 1 ? " (one-based arrays need SPF_ONE_BASED)" : "");
    SPFI_TRY(run_offsets_fall(in->ctx, o->lines, &(offsets_fall_args){offsets}, &value));
    if (value >= 0)
        return SPFI_INVALID("the offsets decrease: %s %" PRId64 " ends before it starts", o->line,
                            value);
    SPFI_TRY(spfi_read_index(in->ctx, offsets, o->lines, &value));
    if (value - base != o->count)
        return SPFI_INVALID("the offsets cover %" PRId64 " entries, but there are %" PRId64 " %s",
                            value - base, o->count, o->items);
    return SPF_OK;
}

spf_status spfi_take_offsets(const spfi_input *in, spfi_given_offsets offsets, spfi_indices *out)
{
    spfi_pool *temporaries = &in->ctx->temporaries;
    *out = spfi_indices_of(offsets.given);
    if (offsets.given.size == 0)
        return spfi_alloc_zeroed(temporaries, offsets.lines + 1, (size_t)spfi_index_size(*out),
                                 &out->data);
    SPFI_TRY(spfi_stage(in->ctx, &offsets.given));
    SPFI_TRY(check_ascending(in, &offsets));
    *out = spfi_indices_of(offsets.given);
    if (spfi_base_of(in) == 0)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_indices(temporaries, offsets.lines + 1, offsets.count, out));
    return run_shift_index(in->ctx, offsets.lines + 1,
                           &(shift_index_args){spfi_indices_of(offsets.given), *out, -1});
}

spf_status spfi_lines_of(const spfi_input *in, spfi_indices offsets, int64_t lines, int64_t count,
                         spfi_indices *out)
{
    int32_t *keys = NULL;
    SPFI_TRY(spfi_alloc(&in->ctx->temporaries, count, sizeof *keys, &keys));
    SPFI_TRY(spfi_expand_offsets(in->ctx, offsets, lines, count, keys));
    *out = spfi_narrow_indices(keys);
    return spfi_base_of(in) == 0
               ? SPF_OK
               : run_shift_index(in->ctx, count, &(shift_index_args){*out, *out, 1});
}

spf_status spfi_check_range(const spfi_input *in, spfi_index_range range)
{
    const out_of_range_args args = {spfi_indices_of(range.indices), spfi_base_of(in), range.size,
                                    spfi_has_flag(in, SPF_SKIP_NEGATIVE)};
    int64_t first = -1;
    int64_t index = 0;
    SPFI_TRY(run_out_of_range(in->ctx, range.indices.size, &args, &first));
    if (first < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_index(in->ctx, args.indices, first, &index));
    if (range.sources.data != NULL)
        SPFI_TRY(spfi_read_index(in->ctx, range.sources, first, &first));
    return SPFI_INVALID("entry %" PRId64 " has the %s index %" PRId64
                        ", outside the matrix's %" PRId64 " %ss%s",
                        first, range.what, index, range.size, range.what,
                        spfi_index_hint(index, range.size, in->flags));
}

/* Gives each triplet a value of its own. */
static spf_status fetch_values(spf_context *ctx, spfi_triplets *t)
{
    fetch_input_args args = {t->sources, t->values, NULL};
    SPFI_TRY(spfi_alloc(&ctx->temporaries, t->count, spf_type_size(t->type), &args.values));
    t->values = args.values;
    return run_fetch_input(ctx, t->type, t->count, &args);
}

spf_status spfi_assemble_input(const spfi_input *in, int64_t count, spfi_indices row_indices,
                               spfi_indices columns, spfi_indices sources, spf_matrix **out)
{
    const bool hermitian = spfi_has_flag(in, SPF_HERMITIAN);
    spfi_triplets triplets = {.rows = in->rows,
                              .cols = in->cols,
                              .count = count,
                              .type = in->values.type,
                              .base = spfi_base_of(in),
                              .row_indices = row_indices,
                              .columns = columns,
                              .values = in->values.data,
                              .sources = sources,
                              .inputs = in->values.size};
    if (spfi_has_flag(in, TRIANGLE_FLAGS))
        SPFI_TRY(spfi_mirror_triplets(in->ctx, hermitian, &triplets));
    if (triplets.sources.data != NULL)
        SPFI_TRY(fetch_values(in->ctx, &triplets));
    SPFI_TRY(spfi_assemble(in->ctx, &triplets, spfi_has_flag(in, SPF_KEEP_ASSEMBLY), out));
    return hermitian ? spfi_check_real_diagonal(*out) : SPF_OK;
}
