/* Preconditioners that each rank makes from its local part, and that fail together. */
#include "mpi/distributed.h"

typedef spf_status (*maker)(const spf_matrix *a, const spf_factor_options *options,
                            spf_operator **out);

/* The core numbers rows from the start of the block. */
static spf_status agree_on_pivots(const spf_mpi_matrix *a, spf_status status)
{
    if (status == SPF_ERROR_ZERO_DIAGONAL)
        spfi_mpi_set_error("in the block that starts at global row %" PRId64 ", %s",
                           a->row_starts[a->group.rank], spf_last_error());
    return spfi_group_agree(&a->group, status);
}

static spf_status make_together(const spf_mpi_matrix *a, maker make,
                                const spf_factor_options *options, spf_operator **out)
{
    if (out != NULL)
        *out = NULL;
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_mpi_check_square_blocks(a, "this preconditioner"));
    const spf_status status = agree_on_pivots(a, make(a->parts.local, options, out));
    if (status != SPF_OK && out != NULL) {
        spf_operator_destroy(*out);
        *out = NULL;
    }
    return status;
}

static spf_status jacobi(const spf_matrix *a, const spf_factor_options *options, spf_operator **out)
{
    (void)options;
    return spf_operator_jacobi(a, out);
}

spf_status spf_mpi_jacobi(const spf_mpi_matrix *a, spf_operator **out)
{
    return make_together(a, jacobi, NULL, out);
}

spf_status spf_mpi_ilu0(const spf_mpi_matrix *a, const spf_factor_options *options,
                        spf_operator **out)
{
    return make_together(a, spf_operator_ilu0, options, out);
}

spf_status spf_mpi_ic0(const spf_mpi_matrix *a, const spf_factor_options *options,
                       spf_operator **out)
{
    return make_together(a, spf_operator_ic0, options, out);
}

/* The update may itself be collective, so no rank starts it unless all can. */
spf_status spf_mpi_operator_update(const spf_mpi_matrix *a, spf_operator *op)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree(&a->group, op != NULL ? SPF_OK : SPFI_MPI_NULL("op")));
    return agree_on_pivots(a, spf_operator_update(op));
}
