#include "solve/auto/plan.h"

/* clang-format off */
#define CG(preconditioner, patience) {SPF_METHOD_CG, SPFI_##preconditioner, patience}
#define MINRES(preconditioner, patience) {SPF_METHOD_MINRES, SPFI_##preconditioner, patience}
#define BICGSTAB(preconditioner, patience) {SPF_METHOD_BICGSTAB, SPFI_##preconditioner, patience}
#define GMRES(preconditioner, patience) {SPF_METHOD_GMRES, SPFI_##preconditioner, patience}
/* It needs nothing of A, but squares the condition number. */
#define LAST_RESORT {SPF_METHOD_LSQR, SPFI_PLAIN, INT64_MAX}
/* clang-format on */

/* CG and MINRES get the most patience, since they converge after long plateaus, and a restart
 * loses what they have learnt. */
static const spfi_solver_plan symmetric_dominant = {
    ", and its diagonal dominates every row, so Jacobi is enough.",
    25,
    {CG(JACOBI, 500), BICGSTAB(JACOBI, 500), GMRES(ILU0, 500), LAST_RESORT}};

static const spfi_solver_plan definite = {
    " with a diagonal of one sign, so it is likely to be definite.",
    50,
    {CG(AMG, 2000), CG(IC0, 5000), CG(JACOBI, 3000), MINRES(JACOBI, 3000), BICGSTAB(ILU0, 500),
     CG(PLAIN, 3000), LAST_RESORT}};

static const spfi_solver_plan definite_with_hubs = {
    " with a diagonal of one sign, but its longest rows would fill multigrid's coarse levels.",
    300,
    {CG(JACOBI, 4000), CG(IC0, 4000), MINRES(JACOBI, 3000), BICGSTAB(ILU0, 500), CG(PLAIN, 3000),
     LAST_RESORT}};

static const spfi_solver_plan saddle_point = {
    ", and a part of its diagonal is zero or of the other sign, as in a saddle-point system.",
    200,
    {MINRES(SCHUR_AMG, 500), MINRES(SCHUR_JACOBI, 3000), GMRES(ILU0, 500), MINRES(PLAIN, 3000),
     LAST_RESORT}};

static const spfi_solver_plan indefinite = {
    ", but its diagonal has zeros or both signs.",
    500,
    {MINRES(SCHUR_JACOBI, 3000), GMRES(ILU0, 500), MINRES(PLAIN, 3000), LAST_RESORT}};

static const spfi_solver_plan unsymmetric_dominant = {
    ", but its diagonal dominates every row, so Jacobi is enough.",
    25,
    {BICGSTAB(JACOBI, 500), GMRES(ILU0, 500), LAST_RESORT}};

/* Plain CG solves some matrices that are nearly symmetric, and soon gives up on the rest. */
static const spfi_solver_plan unsymmetric = {
    ", but its diagonal is sound: of one sign, and not small beside the rows.",
    70,
    {BICGSTAB(AMG, 100), BICGSTAB(ILU0, 500), GMRES(ILU0, 500), BICGSTAB(JACOBI, 1500),
     GMRES(PLAIN, 1000), CG(PLAIN, 2000), LAST_RESORT}};

static const spfi_solver_plan unsymmetric_with_hubs = {
    ". Its diagonal is sound, but its longest rows would fill multigrid's coarse levels.",
    300,
    {BICGSTAB(JACOBI, 1000), BICGSTAB(ILU0, 500), GMRES(ILU0, 500), GMRES(PLAIN, 1000),
     CG(PLAIN, 2000), LAST_RESORT}};

static const spfi_solver_plan general = {
    ", and its diagonal has zeros, small entries or both signs.",
    300,
    {BICGSTAB(ILU0, 500), GMRES(ILU0, 500), BICGSTAB(SCHUR_JACOBI, 1500), GMRES(PLAIN, 1000),
     CG(PLAIN, 2000), LAST_RESORT}};

/* Multigrid needs a nearly Hermitian A, which a wave problem is not. */
static const spfi_solver_plan complex_general = {", and its diagonal does not dominate every row.",
                                                 300,
                                                 {BICGSTAB(ILU0, 500), BICGSTAB(JACOBI, 3000),
                                                  GMRES(ILU0, 500), GMRES(JACOBI, 1500),
                                                  GMRES(PLAIN, 1000), LAST_RESORT}};

const spfi_solver_plan *spfi_choose_plan(const spfi_system_statistics *s)
{
    const int64_t of_one_sign = spfi_max(s->diagonal.positive, s->diagonal.negative);
    const bool is_dominant = s->diagonal.dominant == s->rows;
    if (s->is_hermitian && of_one_sign < s->rows)
        return 2 * of_one_sign > s->rows && !s->has_hubs ? &saddle_point : &indefinite;
    if (is_dominant)
        return s->is_hermitian ? &symmetric_dominant : &unsymmetric_dominant;
    if (s->is_hermitian)
        return s->has_hubs ? &definite_with_hubs : &definite;
    if (s->is_complex)
        return &complex_general;
    if (of_one_sign == s->rows && 100 * s->diagonal.weak <= s->rows)
        return s->has_hubs ? &unsymmetric_with_hubs : &unsymmetric;
    return &general;
}

const char *spfi_preconditioner_name(spfi_preconditioner_kind kind)
{
    static const char *const names[] = {[SPFI_PLAIN] = "none",
                                        [SPFI_JACOBI] = "jacobi",
                                        [SPFI_AMG] = "amg",
                                        [SPFI_IC0] = "ic0",
                                        [SPFI_ILU0] = "ilu0",
                                        [SPFI_SCHUR_JACOBI] = "schur-jacobi",
                                        [SPFI_SCHUR_AMG] = "schur-amg"};
    return names[kind];
}
