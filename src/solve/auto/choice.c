/* What an automatic solver says of itself, and what one would say. */
#include "convert/structure.h"
#include "convert/to_csr.h"
#include "core/sized.h"
#include "solve/auto/auto.h"

#include <sparsefmt/factor.h>

#include <stdio.h>

#define APPEND(choice, ...)                                                                        \
    (void)snprintf((choice)->reason + strlen((choice)->reason),                                    \
                   sizeof(choice)->reason - strlen((choice)->reason), __VA_ARGS__)

static void explain_shift(const spfi_automatic *automatic, spf_auto_choice *choice)
{
    const spfi_preconditioner_kind kind = spfi_current_attempt(automatic)->preconditioner;
    spf_factor_info info = SPF_FACTOR_INFO_INIT;
    if ((kind == SPFI_IC0 || kind == SPFI_ILU0) && automatic->preconditioner != NULL &&
        spf_operator_factor_info(automatic->preconditioner, &info) == SPF_OK && info.shift != 0)
        APPEND(choice, " A pivot failed, so the factors' diagonal is shifted by %g.", info.shift);
}

static void explain(const spfi_automatic *automatic, spf_auto_choice *choice)
{
    const spfi_diagonal_statistics *diagonal = &automatic->statistics.diagonal;
    APPEND(choice, "A is %s%s%s", automatic->statistics.is_hermitian ? "" : "not ",
           automatic->statistics.is_complex ? "Hermitian" : "symmetric", automatic->plan->reason);
    if (choice->reordered)
        APPEND(choice, " Its numbering is scattered, so it is reordered.");
    if (choice->scaled)
        APPEND(choice, " Its rows differ in size by %.0e, so the scaled residual is tested too.",
               diagonal->largest_norm * diagonal->largest_inverse_norm);
    for (int i = 0; i < automatic->attempt; i++) {
        const spfi_attempt *attempt = automatic->plan->attempts + i;
        APPEND(choice, " %s %s with %s %s.", i == 0 ? "First" : "Then",
               spf_method_name(attempt->method),
               attempt->preconditioner == SPFI_PLAIN
                   ? "no preconditioner"
                   : spfi_preconditioner_name(attempt->preconditioner),
               automatic->failures[i]);
    }
}

static void describe(const spfi_automatic *automatic, spf_format format, bool reordered,
                     spf_auto_choice *choice)
{
    const spfi_attempt *attempt = spfi_current_attempt(automatic);
    spf_auto_choice known = {.size = sizeof known,
                             .method = attempt->method,
                             .format = format,
                             .preconditioner = spfi_preconditioner_name(attempt->preconditioner),
                             .multigrid = spf_operator_amg_levels(automatic->preconditioner) > 0
                                              ? automatic->preconditioner
                                              : NULL,
                             .reordered = reordered,
                             .scaled = spfi_is_badly_scaled(&automatic->statistics),
                             .fallbacks = automatic->attempt};
    explain(automatic, &known);
    explain_shift(automatic, &known);
    spfi_sized_write(choice, &known, sizeof known);
}

spf_status spf_solver_choice(const spf_solver *solver, spf_auto_choice *choice)
{
    SPFI_REQUIRE(solver);
    SPFI_TRY(spfi_sized_check("choice", choice, SPFI_SIZE_THROUGH(spf_auto_choice, reason)));
    const spfi_automatic *automatic = solver->automatic;
    if (automatic == NULL)
        return SPFI_INVALID("the solver has chosen nothing: it is not from spf_solver_create_auto");
    describe(automatic, automatic->system.stored->format, automatic->system.permutation.size > 0,
             choice);
    return SPF_OK;
}

static spf_status predict(const spf_matrix *a, spfi_automatic *automatic, bool *reorders)
{
    spf_array both = {NULL, 2 * a->rows, a->type};
    SPFI_TRY(spfi_alloc(&a->ctx->temporaries, both.size, spf_type_size(a->type), &both.data));
    SPFI_TRY(spfi_measure_system(a, NULL, spf_array_slice(both, 0, a->rows),
                                 spf_array_slice(both, a->rows, a->rows), &automatic->statistics));
    automatic->plan = spfi_choose_plan(&automatic->statistics);
    if (!spfi_may_repay_reordering(a, automatic->plan->products))
        return SPF_OK;
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(a, &csr));
    return spfi_reordering_pays(a->ctx, &csr, reorders);
}

spf_status spf_solver_predict(const spf_matrix *a, spf_auto_choice *choice)
{
    spfi_automatic automatic = {0};
    bool reorders = false;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_sized_check("choice", choice, SPFI_SIZE_THROUGH(spf_auto_choice, reason)));
    SPFI_TRY(spfi_auto_check_square(a));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    SPFI_TRY(spfi_leave(&call, predict(a, &automatic, &reorders)));
    describe(&automatic, SPF_FORMAT_AUTO, reorders, choice);
    return SPF_OK;
}
