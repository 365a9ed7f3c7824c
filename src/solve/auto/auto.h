/* The automatic solver. It is a solver on the caller's own matrix, which measures residuals and
 * judges them, and leaves each correction to an inner solver on the matrix of system.h. */
#ifndef SPFI_SOLVE_AUTO_AUTO_H
#define SPFI_SOLVE_AUTO_AUTO_H

#include "solve/auto/plan.h"
#include "solve/auto/system.h"
#include "solve/restart.h"

typedef struct spfi_automatic {
    spfi_system system;
    spfi_system_statistics statistics;
    void *weights; /* the reciprocals of the rows' norms, in the caller's numbering */
    uint64_t fingerprint;
    bool is_outdated; /* an update has begun and not ended */

    const spfi_solver_plan *plan;
    int attempt;
    int first_attempt;                        /* where the next solve starts */
    const char *failures[SPFI_MOST_ATTEMPTS]; /* of those before `attempt` */

    /* The attempt's. Each is NULL until it is needed. */
    spf_operator *preconditioner;
    spf_operator *row_scaling; /* of the inner solver's system, if that is scaled */
    spf_solver *inner;
    bool is_reused; /* multigrid's aggregates were found for other values */
} spfi_automatic;

static inline const spfi_attempt *spfi_current_attempt(const spfi_automatic *automatic)
{
    return automatic->plan->attempts + automatic->attempt;
}

/* LSQR does not span processes. */
static inline bool spfi_is_last_attempt(const spfi_automatic *automatic)
{
    const spf_method next = spfi_current_attempt(automatic)[1].method;
    return next == 0 || (next == SPF_METHOD_LSQR && spfi_remote_of(&automatic->system) != NULL);
}

static inline spf_array spfi_auto_vector(const spf_solver *s, void *data)
{
    return (spf_array){data, s->a->rows, s->a->type};
}

/* Whether a preconditioner has refused the values of A. */
static inline bool spfi_is_unsuited(spf_status status)
{
    return status == SPF_ERROR_ZERO_DIAGONAL || status == SPF_ERROR_INVALID_ARGUMENT;
}

/* All are synchronous, and work inside a call's scope. */

/* attempt.c: makes the inner solver unless it is there, passing over attempts that A rules out. */
spf_status spfi_auto_prepare(spf_solver *s);
/* Frees what the attempt has made, and moves to that one. */
void spfi_auto_switch(spfi_automatic *automatic, int attempt);
/* Moves to the next attempt, given a static account of this one's failure. */
void spfi_auto_give_up(spfi_automatic *automatic, const char *failure);
/* Makes the inner solver anew, for another null space. */
spf_status spfi_auto_renew(spf_solver *s);

/* update.c: follows A's values if they have changed. Overwrites the solver's x and q. */
spf_status spfi_auto_update(spf_solver *s);

/* refine.c: carries on a solve whose first residual has been measured, to its end. */
spf_status spfi_auto_refine(solve_run *run);

/* auto.c: spf_solver_create_auto, for `distributed` unless that is NULL. Then `a` is its local
 * part, and the call is collective. */
spf_status spfi_auto_create(const spf_matrix *a, const spfi_distributed *distributed,
                            const spf_auto_options *options, spf_solver **out);
spf_status spfi_auto_check_square(const spf_matrix *a);
/* NULL is ignored. */
void spfi_auto_destroy(spfi_automatic *automatic);

#endif
