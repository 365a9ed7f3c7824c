#include "convert/row_lengths.h"
#include "convert/to_csr.h"
#include "solve/auto/fingerprint_kernels.h"
#include "solve/auto/remote.h"
#include "solve/auto/statistics_kernels.h"
#include "vector/noise_kernels.h"

#include <sparsefmt/operations.h>

/* A matrix with under twice as many entries is compared in full. */
enum { SYMMETRY_SAMPLES = 1 << 16 };

/* A hub has at least so many entries, and so many times the mean. */
enum { HUB_LENGTH = 256, HUB_RATIO = 32 };

static spf_status measure_diagonal(const spf_matrix *a, const spfi_remote *remote,
                                   spf_array weights, spf_array diagonal,
                                   spfi_diagonal_statistics *out)
{
    const auto_weigh_row_args args = {diagonal.data, weights.data, a->ctx->result};
    SPFI_TRY(spf_matrix_row_norms(a, SPF_NORM_ONE, weights));
    if (remote != NULL)
        SPFI_TRY(spfi_add_remote_norms(remote, weights));
    SPFI_TRY(spf_matrix_diagonal(a, diagonal));
    SPFI_TRY(run_auto_weigh_row(a->ctx, a->type, a->rows, &args));
    return spfi_read_back(a->ctx, out, args.result, sizeof *out);
}

static spf_status sample_symmetry(const spf_matrix *a, spf_array weights, bool *is_hermitian)
{
    auto_is_not_hermitian_args args = {.weights = weights.data,
                                       .stride = spfi_max(a->nnz / SYMMETRY_SAMPLES, 1)};
    int64_t first = -1;
    SPFI_TRY(spfi_csr_of(a, &args.a));
    SPFI_TRY(run_auto_is_not_hermitian(a->ctx, a->type, a->nnz / args.stride, &args, &first));
    *is_hermitian = first < 0;
    return SPF_OK;
}

static spf_status measure(const spf_matrix *a, const spfi_remote *remote, spf_array weights,
                          spf_array work, spfi_system_statistics *out)
{
    spfi_row_lengths lengths;
    SPFI_TRY(measure_diagonal(a, remote, weights, work, &out->diagonal));
    SPFI_TRY(sample_symmetry(a, weights, &out->is_hermitian));
    SPFI_TRY(spfi_measure_rows(a, &lengths));
    out->has_hubs = lengths.longest >= spfi_max(HUB_LENGTH, HUB_RATIO * (a->nnz / a->rows));
    return SPF_OK;
}

spf_status spfi_measure_system(const spf_matrix *a, const spfi_remote *remote, spf_array weights,
                               spf_array work, spfi_system_statistics *out)
{
    spfi_call scope;
    *out = (spfi_system_statistics){
        .rows = a->rows, .is_complex = spfi_is_complex(a->type), .is_hermitian = true};
    if (a->rows > 0) {
        SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &scope));
        SPFI_TRY(spfi_leave(&scope, measure(a, remote, weights, work, out)));
    }
    return remote != NULL ? spfi_combine_statistics(remote, work, out) : SPF_OK;
}

spf_status spfi_fingerprint(const spf_matrix *a, spf_array x, spf_array y, uint64_t *out)
{
    const auto_hash_args args = {y.data, spf_type_size(y.type), a->ctx->result};
    SPFI_TRY(run_fill_with_noise(a->ctx, x.type, x.size, &(fill_with_noise_args){1, x.data}));
    SPFI_TRY(spfi_matrix_spmv(1, a, x, 0, y.data));
    SPFI_TRY(run_auto_hash(a->ctx, y.size, &args));
    return spfi_read_back(a->ctx, out, args.result, sizeof *out);
}
