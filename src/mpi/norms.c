/* The norms of a distributed matrix, in double as the serial ones are. */
#include "mpi/distributed.h"

#include <math.h>

/* MPI_MAX may drop a NaN, so that travels as a flag. */
static spf_status largest_over_ranks(const spfi_group *group, double value, double *result)
{
    double pair[] = {isnan(value) ? 1 : 0, isnan(value) ? 0 : value};
    SPFI_TRY(spfi_mpi_check(MPI_Allreduce(MPI_IN_PLACE, pair, 2, MPI_DOUBLE, MPI_MAX, group->comm),
                            "comparing the ranks' norms"));
    *result = pair[0] != 0 ? (double)NAN : pair[1];
    return SPF_OK;
}

static spf_status own_frobenius(const spf_mpi_matrix *a, double *result)
{
    double local = 0;
    double remote = 0;
    SPFI_TRY(spf_matrix_norm(a->parts.local, SPF_NORM_FROBENIUS, &local));
    SPFI_TRY(spf_matrix_norm(a->parts.remote, SPF_NORM_FROBENIUS, &remote));
    *result = isnan(local + remote) ? (double)NAN : hypot(local, remote);
    return SPF_OK;
}

/* Squares are taken relative to the largest rank's norm. */
static spf_status frobenius(spf_mpi_matrix *a, double *result)
{
    double own = 0;
    SPFI_TRY(spfi_group_agree(&a->group, own_frobenius(a, &own)));
    SPFI_TRY(largest_over_ranks(&a->group, own, result));
    if (*result == 0 || !isfinite(*result))
        return SPF_OK;
    double squares = (own / *result) * (own / *result);
    SPFI_TRY(spfi_group_sum(&squares, 1, &a->group));
    *result *= sqrt(squares);
    return SPF_OK;
}

/* Sums in single precision could overflow, so those are taken from a copy in double. */
static spf_status absolute_sums(const spf_matrix *part, bool of_columns, spf_array *sums)
{
    const spf_type type = spf_matrix_type(part);
    const spf_convert_options widen = {sizeof widen,
                                       .value_type = type == SPF_C64 ? SPF_C128 : SPF_F64};
    spf_matrix *copy = NULL;
    SPFI_TRY(spf_array_alloc(spf_matrix_context(part), SPF_F64,
                             of_columns ? spf_matrix_cols(part) : spf_matrix_rows(part), sums));
    if (spfi_mpi_is_single(type)) {
        SPFI_TRY(spf_convert(part, SPF_FORMAT_CSR, &widen, &copy));
        part = copy;
    }
    const spf_status status = of_columns ? spf_matrix_column_norms(part, SPF_NORM_ONE, *sums)
                                         : spf_matrix_row_norms(part, SPF_NORM_ONE, *sums);
    spf_matrix_destroy(copy);
    return status;
}

typedef struct {
    spf_array local, remote; /* each part's sums */
    spfi_halo halo;
} line_sums;

static spf_status largest_sum(spf_mpi_matrix *a, bool of_columns, line_sums *s, double *result)
{
    double own = 0;
    spf_status status = absolute_sums(a->parts.local, of_columns, &s->local);
    if (status == SPF_OK)
        status = absolute_sums(a->parts.remote, of_columns, &s->remote);
    SPFI_TRY(spfi_group_agree(&a->group, status));
    if (of_columns)
        SPFI_TRY(spfi_mpi_plan_ghosts(a, SPF_F64, &s->halo));
    status = of_columns
                 ? spfi_halo_add_back(&s->halo, s->remote, s->local)
                 : spf_vector_scatter_add(a->ctx, s->remote, a->parts.boundary_rows, s->local);
    if (status == SPF_OK)
        status = spf_vector_norm(a->ctx, s->local, SPF_NORM_INF, &own);
    SPFI_TRY(spfi_group_agree(&a->group, status));
    return largest_over_ranks(&a->group, own, result);
}

static spf_status check_arguments(spf_norm norm, const double *result)
{
    if (norm != SPF_NORM_ONE && norm != SPF_NORM_INF && norm != SPF_NORM_FROBENIUS)
        return SPFI_MPI_INVALID("%d is not a norm", (int)norm);
    return result != NULL ? SPF_OK : SPFI_MPI_NULL("result");
}

spf_status spf_mpi_matrix_norm(spf_mpi_matrix *a, spf_norm norm, double *result)
{
    const spfi_setting setting = {"the norm", norm};
    line_sums sums = {0};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree_on(&a->group, check_arguments(norm, result), &setting, 1));
    if (a->group.ranks == 1)
        return spf_matrix_norm(a->parts.local, norm, result);
    if (norm == SPF_NORM_FROBENIUS)
        return frobenius(a, result);
    const spf_status status = largest_sum(a, norm == SPF_NORM_ONE, &sums, result);
    spf_array_free(a->ctx, &sums.local);
    spf_array_free(a->ctx, &sums.remote);
    spfi_halo_release(&sums.halo);
    return status;
}
