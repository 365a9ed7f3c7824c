/* The rules of choice: for each kind of matrix, what to try in turn. */
#ifndef SPFI_SOLVE_AUTO_PLAN_H
#define SPFI_SOLVE_AUTO_PLAN_H

#include "solve/auto/statistics.h"

#include <sparsefmt/solver.h>

typedef enum {
    SPFI_PLAIN,
    SPFI_JACOBI,
    SPFI_AMG,
    SPFI_IC0,
    SPFI_ILU0,
    SPFI_SCHUR_JACOBI,
    SPFI_SCHUR_AMG
} spfi_preconditioner_kind;

typedef struct {
    spf_method method; /* 0 ends a plan */
    spfi_preconditioner_kind preconditioner;
    int64_t patience; /* the iterations in which it must gain a digit */
} spfi_attempt;

enum { SPFI_MOST_ATTEMPTS = 7 };

typedef struct {
    const char *reason; /* what follows "A is symmetric", "A is not Hermitian" or the like */
    /* The SpMVs that the first attempt is likely to take, without its preconditioner's. */
    int64_t products;
    spfi_attempt attempts[SPFI_MOST_ATTEMPTS + 1];
} spfi_solver_plan;

/* The plan is static. */
const spfi_solver_plan *spfi_choose_plan(const spfi_system_statistics *s);

const char *spfi_preconditioner_name(spfi_preconditioner_kind kind);

#endif
