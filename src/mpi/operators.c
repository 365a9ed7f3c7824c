/* The distributed product, and the operators through which the core library's solvers use it. */
#include "mpi/distributed.h"

static const spf_complex zero = {0, 0};
static const spf_complex one = {1, 0};

/* y = alpha (local x + remote ghosts) + beta y, with the ghosts in flight during the local part. */
static spf_status multiply(spf_complex alpha, spf_mpi_matrix *a, spf_array x, spf_complex beta,
                           spf_array y)
{
    SPFI_TRY(spfi_halo_begin(&a->halo, x));
    const spf_status local = spf_spmv_z(SPF_NO_TRANSPOSE, alpha, a->parts.local, x, beta, y);
    SPFI_TRY(spfi_halo_end(&a->halo));
    SPFI_TRY(local);
    SPFI_TRY(spf_spmv_z(SPF_NO_TRANSPOSE, alpha, a->parts.remote, a->halo.in.values, zero,
                        a->boundary_sums));
    return spf_vector_scatter_add(a->ctx, a->boundary_sums, a->parts.boundary_rows, y);
}

/* The halo holds the matrix's type, so the wider vectors that spf_spmv takes will not do. */
static spf_status check_product(spf_complex alpha, const spf_mpi_matrix *a, spf_array x,
                                spf_complex beta, spf_array y)
{
    const spf_type type = spf_matrix_type(a->parts.local);
    const spf_array none = {NULL, 0, type};
    /* These two check the arguments and do no work. */
    SPFI_TRY(spf_spmv(SPF_NO_TRANSPOSE, 0, a->parts.local, x, 1, y));
    SPFI_TRY(spf_vector_axpby_z(a->ctx, alpha, none, beta, none));
    if (x.type != type)
        return SPFI_MPI_INVALID("x has type %s where the distributed matrix's %s is needed",
                                spf_type_name(x.type), spf_type_name(type));
    return SPF_OK;
}

spf_status spf_mpi_spmv_z(spf_complex alpha, spf_mpi_matrix *a, spf_array x, spf_complex beta,
                          spf_array y)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree(&a->group, check_product(alpha, a, x, beta, y)));
    return multiply(alpha, a, x, beta, y);
}

spf_status spf_mpi_spmv(double alpha, spf_mpi_matrix *a, spf_array x, double beta, spf_array y)
{
    return spf_mpi_spmv_z((spf_complex){alpha, 0}, a, x, (spf_complex){beta, 0}, y);
}

static spf_status apply(spf_context *ctx, spf_array x, spf_array y, void *a)
{
    (void)ctx;
    return multiply(one, a, x, zero, y);
}

spf_status spfi_mpi_make_operator(spf_mpi_matrix *a)
{
    const spf_matrix *local = a->parts.local;
    /* A lone rank has nothing to exchange, so its solvers need not wait at each reduction. */
    if (a->group.ranks == 1)
        return spf_operator_from_matrix(local, &a->op);
    SPFI_TRY(spf_operator_create(a->ctx, spf_matrix_rows(local), spf_matrix_cols(local),
                                 spf_matrix_type(local), apply, a, &a->op));
    return spf_operator_set_sum(a->op, spfi_group_sum, &a->group);
}

spf_operator *spf_mpi_matrix_operator(spf_mpi_matrix *a)
{
    return a != NULL ? a->op : NULL;
}

/* If every local part is square, their diagonals make up the matrix's. */
spf_status spf_mpi_jacobi(const spf_mpi_matrix *a, spf_operator **out)
{
    if (out != NULL)
        *out = NULL;
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    spf_status status = spf_operator_jacobi(a->parts.local, out);
    if (status == SPF_ERROR_ZERO_DIAGONAL)
        spfi_mpi_set_error("in the block that starts at global row %" PRId64 ", %s",
                           a->row_starts[a->group.rank], spf_last_error());
    status = spfi_group_agree(&a->group, status);
    if (status != SPF_OK && out != NULL) {
        spf_operator_destroy(*out);
        *out = NULL;
    }
    return status;
}
