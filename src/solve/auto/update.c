/* Following changes to the values of the caller's matrix. The ordering and the formats stay. */
#include "solve/auto/auto.h"

static spf_status update_preconditioner(spfi_automatic *automatic)
{
    const spfi_preconditioner_kind kind = spfi_current_attempt(automatic)->preconditioner;
    const spfi_saved_error earlier = spfi_save_error();
    if (automatic->preconditioner != NULL && kind != SPFI_SCHUR_JACOBI && kind != SPFI_SCHUR_AMG) {
        spfi_network *network = spfi_system_network(&automatic->system);
        const spf_status status =
            spfi_end_together(network, spf_operator_update(automatic->preconditioner));
        automatic->is_reused = kind == SPFI_AMG;
        if (!spfi_is_unsuited(status))
            return status;
        spfi_restore_error(&earlier);
        spfi_begin_together(network);
    }
    spfi_auto_switch(automatic, automatic->attempt);
    return SPF_OK;
}

static spf_status update(spf_solver *s)
{
    spfi_automatic *automatic = s->automatic;
    SPFI_TRY(spfi_measure_system(automatic->system.given, spfi_remote_of(&automatic->system),
                                 spfi_auto_vector(s, automatic->weights),
                                 spfi_auto_vector(s, s->k.q), &automatic->statistics));
    SPFI_TRY(spfi_system_update(&automatic->system));
    const spfi_solver_plan *plan = spfi_choose_plan(&automatic->statistics);
    if (plan != automatic->plan) {
        spfi_auto_switch(automatic, 0);
        automatic->plan = plan;
        automatic->first_attempt = 0;
    }
    SPFI_TRY(update_preconditioner(automatic));
    const bool has_scaling =
        automatic->row_scaling != NULL || spfi_is_badly_scaled(&automatic->statistics);
    return has_scaling ? spfi_auto_renew(s) : SPF_OK;
}

static spf_status update_if_changed(spf_solver *s, uint64_t *fingerprint)
{
    spfi_automatic *automatic = s->automatic;
    SPFI_TRY(spfi_system_fingerprint(&automatic->system, spfi_auto_vector(s, s->k.x),
                                     spfi_auto_vector(s, s->k.q), fingerprint));
    double has_changed = *fingerprint != automatic->fingerprint || automatic->is_outdated;
    SPFI_TRY(spfi_reduce(spfi_system_network(&automatic->system), &has_changed, 1, SPFI_MAXIMUM));
    automatic->is_outdated = has_changed != 0;
    return automatic->is_outdated ? update(s) : SPF_OK;
}

spf_status spfi_auto_update(spf_solver *s)
{
    spfi_automatic *automatic = s->automatic;
    spfi_network *network = spfi_system_network(&automatic->system);
    uint64_t fingerprint = 0;
    spfi_begin_together(network);
    SPFI_TRY(spfi_end_together(network, update_if_changed(s, &fingerprint)));
    automatic->fingerprint = fingerprint;
    automatic->is_outdated = false;
    return SPF_OK;
}
