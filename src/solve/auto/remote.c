#include "solve/auto/remote.h"

#include "vector/noise_kernels.h"

#include <sparsefmt/operations.h>
#include <sparsefmt/vector.h>

#include <math.h>

static spf_status allocate(spfi_pool *pool, spf_type type, int64_t size, spf_array *out)
{
    *out = (spf_array){NULL, size, type};
    return spfi_alloc(pool, size, spf_type_size(type), &out->data);
}

spf_status spfi_remote_create(const spfi_distributed *a, spfi_pool *pool, spfi_remote *out)
{
    const spf_matrix *part = a->remote;
    out->a = *a;
    (void)spfi_network_retain(a->network);
    SPFI_TRY(allocate(pool, part->type, part->cols, &out->ghosts));
    SPFI_TRY(allocate(pool, part->type, part->rows, &out->sums));
    return allocate(pool, part->type, part->rows, &out->spare);
}

void spfi_remote_release(spfi_remote *remote)
{
    spfi_network_release(remote->a.network);
}

spf_status spfi_add_remote_norms(const spfi_remote *remote, spf_array norms)
{
    const spfi_distributed *a = &remote->a;
    SPFI_TRY(spf_matrix_row_norms(a->remote, SPF_NORM_ONE, remote->sums));
    return spf_vector_scatter_add(a->remote->ctx, remote->sums, a->boundary_rows, norms);
}

spf_status spfi_remote_fingerprint(const spfi_remote *remote, uint64_t *out)
{
    return spfi_fingerprint(remote->a.remote, remote->ghosts, remote->sums, out);
}

static spf_status fill(const spfi_remote *remote, uint32_t which, spf_array work)
{
    const fill_with_noise_args args = {2 * (uint32_t)remote->a.network->rank + which, work.data};
    return run_fill_with_noise(remote->a.local->ctx, work.type, work.size, &args);
}

static spf_status take_probe(const spfi_remote *remote, spfi_network_halo *halo, uint32_t which,
                             spf_array work, spf_complex *form, double *norm)
{
    const spfi_distributed *a = &remote->a;
    spf_context *ctx = a->local->ctx;
    SPFI_TRY(fill(remote, which, work));
    SPFI_TRY(spfi_fetch(a->network, halo, work, remote->ghosts));
    SPFI_TRY(spfi_matrix_spmv(1, a->remote, remote->ghosts, 0, remote->sums.data));
    SPFI_TRY(fill(remote, 1 - which, work));
    SPFI_TRY(spf_vector_gather(ctx, work, a->boundary_rows, remote->spare));
    SPFI_TRY(spf_vector_dot_z(ctx, remote->spare, remote->sums, form));
    return spf_vector_norm(ctx, remote->sums, SPF_NORM_FROBENIUS, norm);
}

/* If the remote parts R are Hermitian, v' R u is the conjugate of u' R v, here for real noise.
 * Otherwise they differ by about the norm of R's skew part. */
static spf_status compare_probes(const spfi_remote *remote, spfi_network_halo *halo, spf_array work,
                                 bool *is_hermitian)
{
    spf_complex forms[2];
    double norm = 0;
    for (uint32_t which = 0; which < 2; which++)
        SPFI_TRY(take_probe(remote, halo, which, work, forms + which, &norm));
    double sums[] = {forms[0].re - forms[1].re, forms[0].im + forms[1].im, norm};
    SPFI_TRY(spfi_reduce(remote->a.network, sums, SPFI_COUNT(sums), SPFI_SUM));
    const double epsilon = spfi_value_type_of(work.type)->epsilon;
    *is_hermitian = !(hypot(sums[0], sums[1]) > fmax(1e-9, 32 * epsilon) * sums[2]);
    return SPF_OK;
}

static spf_status test_symmetry(const spfi_remote *remote, spf_array work, bool *is_hermitian)
{
    const spfi_distributed *a = &remote->a;
    spfi_network_halo *halo = NULL;
    SPFI_TRY(spfi_plan_halo(a->network, a->local->ctx, work.type, a->starts, a->ghosts,
                            a->remote->cols, &halo));
    const spf_status status = compare_probes(remote, halo, work, is_hermitian);
    spfi_release_halo(a->network, halo);
    return status;
}

spf_status spfi_combine_statistics(const spfi_remote *remote, spf_array work,
                                   spfi_system_statistics *s)
{
    spfi_network *network = remote->a.network;
    const spfi_diagonal_statistics own = s->diagonal;
    double sums[] = {(double)s->rows, (double)own.positive, (double)own.negative, (double)own.weak,
                     (double)own.dominant};
    double most[] = {own.largest_norm, own.largest_inverse_norm, !s->is_hermitian, s->has_hubs};
    SPFI_TRY(spfi_reduce(network, sums, SPFI_COUNT(sums), SPFI_SUM));
    SPFI_TRY(spfi_reduce(network, most, SPFI_COUNT(most), SPFI_MAXIMUM));
    s->rows = (int64_t)sums[0];
    s->diagonal = (spfi_diagonal_statistics){(int64_t)sums[1], (int64_t)sums[2], (int64_t)sums[3],
                                             (int64_t)sums[4], most[0],          most[1]};
    s->is_hermitian = most[2] == 0;
    s->has_hubs = most[3] != 0;
    return s->is_hermitian ? test_symmetry(remote, work, &s->is_hermitian) : SPF_OK;
}
