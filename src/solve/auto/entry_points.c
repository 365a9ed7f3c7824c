/* The MPI library's way in. */
#include "precond/amg/amg.h"
#include "solve/auto/auto.h"

static spf_status make_amg(const spfi_distributed *a, const spf_amg_options *options,
                           spf_operator **out)
{
    const spf_status status = spfi_distributed_amg(a, options, out);
    spfi_network_release(a->network);
    return status;
}

static spf_status make_solver(const spfi_distributed *a, const spf_auto_options *options,
                              spf_solver **out)
{
    const spf_status status = spfi_auto_create(a->local, a, options, out);
    spfi_network_release(a->network);
    return status;
}

const spfi_entry_points *spf_private_entry_points(int major, int minor, int patch)
{
    static const spfi_entry_points entry_points = {make_amg, make_solver};
    const bool is_ours =
        major == SPF_VERSION_MAJOR && minor == SPF_VERSION_MINOR && patch == SPF_VERSION_PATCH;
    return is_ours ? &entry_points : NULL;
}
