/* The automatic solver's life, and the solve in one call. */
#include "solve/auto/auto.h"

#include "core/sized.h"

#include <stdlib.h>

static spf_status allocate(spf_solver *s)
{
    s->basis_size = s->options.restart;
    SPFI_TRY(spfi_host_alloc(1, sizeof *s->automatic, &s->automatic));
    return spfi_solver_vector(s, &s->automatic->weights);
}

static const spfi_method refinement = {.allocate = allocate};

static spf_status choose(spf_solver *s, const spf_matrix *a, const spfi_distributed *distributed,
                         const spf_auto_options *options)
{
    spfi_automatic *automatic = s->automatic;
    const spf_array work = spfi_auto_vector(s, s->k.q);
    spfi_system *system = &automatic->system;
    SPFI_TRY(spfi_system_start(a, distributed, system));
    SPFI_TRY(spfi_system_fingerprint(system, spfi_auto_vector(s, s->k.x), work,
                                     &automatic->fingerprint));
    SPFI_TRY(spfi_measure_system(a, spfi_remote_of(system), spfi_auto_vector(s, automatic->weights),
                                 work, &automatic->statistics));
    automatic->plan = spfi_choose_plan(&automatic->statistics);
    SPFI_TRY(spfi_system_arrange(system, options, automatic->plan->products));
    SPFI_TRY(spfi_auto_prepare(s));
    automatic->first_attempt = automatic->attempt;
    return SPF_OK;
}

static spf_status create(const spf_matrix *a, const spfi_distributed *distributed,
                         const spf_auto_options *options, spf_solver **out)
{
    const spf_solver_options shared = {.size = sizeof shared,
                                       .relative_tolerance = options->relative_tolerance,
                                       .absolute_tolerance = options->absolute_tolerance,
                                       .max_iterations = options->max_iterations,
                                       .restart = options->restart,
                                       .monitor = options->monitor,
                                       .monitor_data = options->monitor_data};
    spf_operator *op = distributed != NULL ? spfi_operator_retain(distributed->op) : NULL;
    if (op == NULL)
        SPFI_TRY(spf_operator_from_matrix(a, &op));
    const spf_status status = spfi_solver_create(&refinement, op, NULL, &shared, out);
    spf_operator_destroy(op);
    return status == SPF_OK ? choose(*out, a, distributed, options) : status;
}

spf_status spfi_auto_check_square(const spf_matrix *a)
{
    if (a->rows == a->cols)
        return SPF_OK;
    return SPFI_INVALID("A is %" PRId64 " x %" PRId64
                        ", but must be square; try lsqr for a least-squares solution",
                        a->rows, a->cols);
}

static spf_status check_and_create(const spf_matrix *a, const spfi_distributed *distributed,
                                   const spf_auto_options *options, spf_solver **out)
{
    spf_auto_options checked = SPF_AUTO_OPTIONS_INIT;
    spfi_call call;
    SPFI_TRY(spfi_sized_read("options struct", options, SPFI_SIZE_THROUGH(spf_auto_options, format),
                             &checked, sizeof checked));
    SPFI_TRY(spfi_auto_check_square(a));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, create(a, distributed, &checked, out));
}

spf_status spfi_auto_create(const spf_matrix *a, const spfi_distributed *distributed,
                            const spf_auto_options *options, spf_solver **out)
{
    spfi_network *network = distributed != NULL ? distributed->network : NULL;
    spfi_begin_together(network);
    const spf_status status =
        spfi_end_together(network, check_and_create(a, distributed, options, out));
    if (status != SPF_OK) {
        spf_solver_destroy(*out);
        *out = NULL;
    }
    return status;
}

spf_status spf_solver_create_auto(const spf_matrix *a, const spf_auto_options *options,
                                  spf_solver **out)
{
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    return spfi_auto_create(a, NULL, options, out);
}

void spfi_auto_destroy(spfi_automatic *automatic)
{
    if (automatic == NULL)
        return;
    spfi_auto_switch(automatic, 0);
    spfi_system_release(&automatic->system);
    free(automatic);
}

spf_status spf_solve(const spf_matrix *a, spf_array b, spf_array x, const spf_auto_options *options,
                     spf_solver_result *result)
{
    spf_solver *solver = NULL;
    SPFI_TRY(spfi_clear_result(result));
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_system(a->ctx, a->type, a->rows, a->cols, b, x));
    SPFI_TRY(spf_solver_create_auto(a, options, &solver));
    const spf_status status = spf_solver_solve(solver, b, x, result);
    spf_solver_destroy(solver);
    return status;
}
