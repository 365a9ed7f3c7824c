/* The public row profile. */
#include "convert/choose.h"
#include "convert/structure.h"
#include "convert/to_csr.h"
#include "core/sized.h"
#include "formats/block_size.h"

static void fill_statistics(const spfi_statistics *s, spf_profile *profile)
{
    profile->min_row_length = s->lengths.shortest;
    profile->max_row_length = s->lengths.longest;
    profile->mean_row_length = (double)s->nnz / (double)spfi_max(s->rows, 1);
    profile->row_length_deviation = s->lengths.deviation;
    profile->empty_rows = s->lengths.bins[0];
    for (int bin = 0; bin < SPFI_LENGTH_BINS; bin++) {
        const int bits =
            bin < SPFI_EXACT_LENGTHS ? spfi_bit_length((uint64_t)bin) : bin - SPFI_EXACT_LENGTHS;
        profile->histogram[bits] += s->lengths.bins[bin];
    }
}

static double share_of(int64_t entries, const spf_matrix *a)
{
    return a->nnz > 0 ? (double)entries / (double)a->nnz : 1;
}

static spf_status fill_diagonal_and_blocks(spf_context *ctx, const spfi_csr *a,
                                           spf_profile *profile)
{
    spfi_diagonal_count diagonal;
    int block_size = 1;
    SPFI_TRY(spfi_count_diagonal(ctx, a, &diagonal));
    SPFI_TRY(spfi_find_block_size(ctx, a, &block_size));
    profile->zero_diagonals = diagonal.zero;
    profile->missing_diagonals = diagonal.missing;
    profile->block_size = block_size;
    return SPF_OK;
}

/* `room` is the size of the caller's struct. */
static spf_status fill_structure(const spf_matrix *a, size_t room, spf_profile *profile)
{
    spfi_csr csr;
    spfi_symmetry symmetry;
    bool pays = false;
    if (room < SPFI_SIZE_THROUGH(spf_profile, bandwidth))
        return SPF_OK;
    SPFI_TRY(spfi_csr_of(a, &csr));
    SPFI_TRY(spfi_measure_symmetry(a->ctx, &csr, &symmetry));
    profile->bandwidth = symmetry.bandwidth;
    profile->pattern_symmetry = share_of(symmetry.mirrored, a);
    profile->value_symmetry = share_of(symmetry.equal, a);
    if (room >= SPFI_SIZE_THROUGH(spf_profile, reordering_pays))
        SPFI_TRY(spfi_reordering_pays(a->ctx, &csr, &pays));
    profile->reordering_pays = pays;
    if (room < SPFI_SIZE_THROUGH(spf_profile, zero_diagonals))
        return SPF_OK;
    return fill_diagonal_and_blocks(a->ctx, &csr, profile);
}

static spf_status make_profile(const spf_matrix *a, const spf_convert_options *options, size_t room,
                               spf_profile *profile)
{
    spfi_statistics statistics;
    spfi_plan plan;
    SPFI_TRY(spfi_gather_statistics(a, options, &statistics));
    fill_statistics(&statistics, profile);
    for (spf_format format = SPF_FORMAT_CSR; spfi_format_of(format) != NULL; format++) {
        SPFI_TRY(spfi_plan_format(a, &statistics, options, format, &plan));
        SPFI_TRY(spfi_sample_plan(a, &statistics, &plan));
        profile->format_bytes[format] = plan.cost.bytes;
        profile->format_padding[format] = plan.cost.padding;
    }
    profile->hyb_width = spfi_format_of(SPF_FORMAT_HYB)->split(&statistics, options).width;
    SPFI_TRY(
        spfi_recommend(a, &statistics, options, &plan, profile->reason, sizeof profile->reason));
    profile->recommended = plan.format;
    return fill_structure(a, room, profile);
}

spf_status spf_matrix_profile(const spf_matrix *a, const spf_convert_options *options,
                              spf_profile *profile)
{
    spf_convert_options checked;
    spf_profile known = SPF_PROFILE_INIT;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_read_options(a, options, &checked));
    SPFI_TRY(spfi_sized_check("profile", profile, SPFI_SIZE_THROUGH(spf_profile, reason)));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    SPFI_TRY(spfi_leave(&call, make_profile(a, &checked, profile->size, &known)));
    spfi_sized_write(profile, &known, sizeof known);
    return SPF_OK;
}
