#include "convert/row_lengths.h"

#include "convert/row_lengths_kernels.h"

#include <math.h>

static spf_status find_spread(spf_context *ctx, int64_t rows, length_spread_args args,
                              length_spread_state *spread)
{
    args.result = ctx->result;
    SPFI_TRY(run_length_spread(ctx, rows, &args));
    return spfi_read_back(ctx, spread, args.result, sizeof *spread);
}

spf_status spfi_measure_rows(spf_context *ctx, spfi_indices offsets, int64_t rows, int64_t nnz,
                             spfi_row_lengths *out)
{
    length_spread_state spread;
    int32_t *copies = NULL;
    int64_t *bins = NULL;
    memset(out, 0, sizeof *out);
    if (rows == 0)
        return SPF_OK;
    SPFI_TRY(find_spread(
        ctx, rows, (length_spread_args){.offsets = offsets, .mean = (double)nnz / (double)rows},
        &spread));
    out->shortest = INT32_MAX - spread.shortfall;
    out->longest = spread.longest;
    out->deviation = sqrt(spread.squares / (double)rows);

    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, (int64_t)HISTOGRAM_COPIES * SPFI_LENGTH_BINS,
                               sizeof *copies, &copies));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, SPFI_LENGTH_BINS, sizeof *bins, &bins));
    SPFI_TRY(run_count_lengths(ctx, spfi_ceil_div(rows, HISTOGRAM_CHUNK),
                               &(count_lengths_args){offsets, rows, copies}));
    SPFI_TRY(run_add_histograms(ctx, SPFI_LENGTH_BINS, &(add_histograms_args){copies, bins}));
    return spfi_read_back(ctx, out->bins, bins, sizeof out->bins);
}

spf_status spfi_count_beyond(spf_context *ctx, spfi_indices offsets, int64_t rows, int64_t width,
                             int64_t *entries)
{
    length_spread_state spread;
    SPFI_TRY(
        find_spread(ctx, rows, (length_spread_args){.offsets = offsets, .width = width}, &spread));
    *entries = spread.beyond;
    return SPF_OK;
}
