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

/* The remote part's product belongs to the ghosts' owners, and travels during the local part's. */
static spf_status multiply_transposed(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a,
                                      spf_array x, spf_complex beta, spf_array y)
{
    SPFI_TRY(spf_vector_gather(a->ctx, x, a->parts.boundary_rows, a->boundary_sums));
    SPFI_TRY(spf_spmv_z(op, alpha, a->parts.remote, a->boundary_sums, zero, a->halo.in.values));
    SPFI_TRY(spfi_halo_begin_back(&a->halo));
    const spf_status local = spf_spmv_z(op, alpha, a->parts.local, x, beta, y);
    SPFI_TRY(spfi_halo_end_back(&a->halo, y));
    return local;
}

/* The halo holds the matrix's type, so the wider vectors that spf_spmv takes will not do. */
spf_status spfi_mpi_check_operands(spf_complex alpha, const spf_mpi_matrix *a, spf_array x,
                                   spf_complex beta)
{
    const spf_type type = spfi_mpi_type(a);
    const spf_array none = {NULL, 0, type};
    SPFI_TRY(spf_vector_axpby_z(a->ctx, alpha, none, beta, none));
    if (x.type != type)
        return SPFI_MPI_INVALID("x has type %s where the distributed matrix's %s is needed",
                                spf_type_name(x.type), spf_type_name(type));
    return SPF_OK;
}

static spf_status prepare(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a, spf_array x,
                          spf_complex beta, spf_array y)
{
    /* This checks the vectors and does no work. */
    SPFI_TRY(spf_spmv(op, 0, a->parts.local, x, 1, y));
    SPFI_TRY(spfi_mpi_check_operands(alpha, a, x, beta));
    if (op == SPF_NO_TRANSPOSE || a->has_transposes)
        return SPF_OK;
    SPFI_TRY(spf_matrix_prepare_transpose(a->parts.local, NULL));
    SPFI_TRY(spf_matrix_prepare_transpose(a->parts.remote, NULL));
    a->has_transposes = true;
    return SPF_OK;
}

spf_status spf_mpi_spmv_op_z(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a, spf_array x,
                             spf_complex beta, spf_array y)
{
    const spfi_setting setting = {"op", op};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree_on(&a->group, prepare(op, alpha, a, x, beta, y), &setting, 1));
    return op == SPF_NO_TRANSPOSE ? multiply(alpha, a, x, beta, y)
                                  : multiply_transposed(op, alpha, a, x, beta, y);
}

spf_status spf_mpi_spmv_op(spf_transpose op, double alpha, spf_mpi_matrix *a, spf_array x,
                           double beta, spf_array y)
{
    return spf_mpi_spmv_op_z(op, (spf_complex){alpha, 0}, a, x, (spf_complex){beta, 0}, y);
}

spf_status spf_mpi_spmv_z(spf_complex alpha, spf_mpi_matrix *a, spf_array x, spf_complex beta,
                          spf_array y)
{
    return spf_mpi_spmv_op_z(SPF_NO_TRANSPOSE, alpha, a, x, beta, y);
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
