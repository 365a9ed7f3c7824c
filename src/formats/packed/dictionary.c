#include "formats/packed/dictionary.h"

#include "formats/packed/dictionary_kernels.h"

/* Most matrices are ruled out by this many of their values. */
enum { SAMPLE = 1024 };

static spf_status collect(spf_context *ctx, collect_values_args args, int64_t count)
{
    args.stride = args.compressed.nnz / count;
    return run_collect_values(ctx, count, &args);
}

/* Starts a temporary set with a sample of the values, and gives its size. */
static spf_status sample(spf_context *ctx, collect_values_args *args, int32_t *size)
{
    /* Reading the dictionary's size would add to the latency. */
    *size = INT32_MAX;
    if (args->compressed.nnz < ctx->machine.latency_bound_entries)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, 1, sizeof *args->set, &args->set));
    SPFI_TRY(collect(ctx, *args, spfi_min(args->compressed.nnz, SAMPLE)));
    return spfi_read_back(ctx, size, &args->set->size, sizeof *size);
}

spf_status spfi_dictionary_sample(spf_context *ctx, const spfi_csr *source, int32_t *size)
{
    collect_values_args args = {
        {source->nnz, .values = source->values, .vector_bits = SPFI_IN_ORDER},
        .value_size = spf_type_size(source->type)};
    spfi_bits only = {0, 0};
    SPFI_TRY(sample(ctx, &args, size));
    if (*size != 1)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(ctx, &only, source->values, (int64_t)args.value_size));
    *size = (only.low | only.high) != 0 ? 1 : INT32_MAX;
    return SPF_OK;
}

static spf_status encode(spf_context *ctx, const collect_values_args *args)
{
    /* A single value needs no codes, but a hashed key must still be checked. */
    const bool visits =
        args->compressed.dictionary.codes != NULL || args->value_size > sizeof(uint64_t);
    SPFI_TRY(run_number_values(ctx, HASH_SLOTS, args));
    return run_encode_values(ctx, visits ? args->compressed.nnz : 0, args);
}

spf_status spfi_dictionary_build(spfi_pool *pool, spf_type type, spfi_compressed *compressed,
                                 int64_t spare_bytes)
{
    spf_context *ctx = pool->ctx;
    spfi_dictionary *dictionary = &compressed->dictionary;
    collect_values_args args = {.compressed = *compressed, .value_size = spf_type_size(type)};
    int32_t size = 0;
    SPFI_TRY(sample(ctx, &args, &size));
    if (size > SPFI_DICTIONARY_CAPACITY)
        return SPF_OK;
    SPFI_TRY(collect(ctx, args, compressed->nnz));
    SPFI_TRY(spfi_read_back(ctx, &size, &args.set->size, sizeof size));
    const int64_t codes = size > 1 ? spfi_round_up(compressed->nnz, SPFI_LANE_ENTRIES) : 0;
    if (size > SPFI_DICTIONARY_CAPACITY || codes > spfi_max(spare_bytes, 0))
        return SPF_OK;

    dictionary->capacity = size > 1 ? SPFI_DICTIONARY_CAPACITY : 1;
    SPFI_TRY(spfi_alloc(pool, 1, sizeof *dictionary->set, &dictionary->set));
    SPFI_TRY(spfi_alloc(pool, dictionary->capacity, spf_type_size(type), &dictionary->table));
    SPFI_TRY(spfi_alloc_zeroed(pool, codes, sizeof *dictionary->codes, &dictionary->codes));
    SPFI_TRY(spfi_copy_bytes(ctx, dictionary->set, args.set, sizeof *args.set));
    dictionary->size = &dictionary->set->size;
    return encode(ctx, &(collect_values_args){*compressed, args.value_size, 1, dictionary->set});
}

spf_status spfi_dictionary_review(spf_context *ctx, spf_type type,
                                  const spfi_compressed *compressed)
{
    const collect_values_args args = {*compressed, spf_type_size(type), 1,
                                      compressed->dictionary.set};
    if (compressed->dictionary.capacity == 0)
        return SPF_OK;
    SPFI_TRY(spfi_fill_bytes(ctx, args.set, 0, sizeof *args.set));
    SPFI_TRY(collect(ctx, args, compressed->nnz));
    return encode(ctx, &args);
}
