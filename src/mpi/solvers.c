/* Multigrid and the automatic solver, which are the core's. A lone rank takes their serial forms.
 */
#include "mpi/network.h"

static const spfi_entry_points *core(void)
{
    return spf_private_entry_points(SPF_VERSION_MAJOR, SPF_VERSION_MINOR, SPF_VERSION_PATCH);
}

static spf_status check(const spf_mpi_matrix *a, const void *out)
{
    if (out == NULL)
        return SPFI_MPI_NULL("out");
    SPFI_TRY(spfi_mpi_check_square_blocks(a, "a solver"));
    if (core() == NULL)
        return SPFI_MPI_FAIL(SPF_ERROR_UNSUPPORTED,
                             "libsparsefmt-mpi is not of libsparsefmt's version, %s",
                             spf_version());
    return SPF_OK;
}

/* Leaves a lone rank without a network. */
static spf_status describe(const spf_mpi_matrix *a, const void *out, spfi_distributed *d)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree(&a->group, check(a, out)));
    *d = (spfi_distributed){NULL,           a->row_starts,   a->parts.ghosts,
                            a->parts.local, a->parts.remote, a->parts.boundary_rows,
                            a->op};
    return a->group.ranks > 1 ? spfi_mpi_open_network(a, &d->network) : SPF_OK;
}

spf_status spf_mpi_amg(const spf_mpi_matrix *a, const spf_amg_options *options, spf_operator **out)
{
    spfi_distributed d;
    if (out != NULL)
        *out = NULL;
    SPFI_TRY(describe(a, out, &d));
    return d.network != NULL ? core()->amg(&d, options, out)
                             : spf_operator_amg(d.local, options, out);
}

spf_status spf_mpi_solver_create_auto(const spf_mpi_matrix *a, const spf_auto_options *options,
                                      spf_solver **out)
{
    spfi_distributed d;
    if (out != NULL)
        *out = NULL;
    SPFI_TRY(describe(a, out, &d));
    return d.network != NULL ? core()->solver(&d, options, out)
                             : spf_solver_create_auto(d.local, options, out);
}
