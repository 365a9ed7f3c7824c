/* A KSP program for Poisson's equation. The lines marked "new" hand its products and its
 * preconditioner to the library. PETSc's options, such as -ksp_monitor, still apply. */
#include <sparsefmt/petsc.h> /* new */

static PetscErrorCode assemble(PetscInt n, Mat *a)
{
    PetscFunctionBeginUser;
    PetscCall(MatCreateSeqAIJ(PETSC_COMM_SELF, n * n, n * n, 5, NULL, a));
    for (PetscInt k = 0; k < n * n; k++) {
        const PetscInt columns[] = {k, k % n > 0 ? k - 1 : -1, k % n < n - 1 ? k + 1 : -1, k - n,
                                    k + n < n * n ? k + n : -1}; /* PETSc skips negative ones */
        const PetscScalar values[] = {4, -1, -1, -1, -1};
        PetscCall(MatSetValues(*a, 1, &k, 5, columns, values, INSERT_VALUES));
    }
    PetscCall(MatAssemblyBegin(*a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*a, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    spf_context *ctx = NULL; /* new */
    Mat a = NULL, shell = NULL;
    Vec x = NULL, b = NULL;
    KSP ksp = NULL;
    PC pc = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(assemble(100, &a));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));
    PetscCall(KSPCreate(PETSC_COMM_SELF, &ksp));
    PetscCall(KSPSetType(ksp, KSPCG));
    PetscCall(KSPSetErrorIfNotConverged(ksp, PETSC_TRUE));
    PetscCall(KSPGetPC(ksp, &pc));

    PetscCall(spf_petsc_check(spf_context_create(SPF_BACKEND_AUTO, &ctx))); /* new */
    PetscCall(spf_petsc_wrap(ctx, a, SPF_FORMAT_AUTO, &shell));             /* new */
    PetscCall(spf_petsc_set_pc(ctx, pc, spf_petsc_amg, NULL));              /* new */
    spf_context_destroy(ctx);                  /* new: the shell and the PC keep it alive */
    PetscCall(KSPSetOperators(ksp, shell, a)); /* was (ksp, a, a) */
    PetscCall(KSPSetFromOptions(ksp));

    for (int step = 0; step < 2; step++) {
        PetscInt iterations = 0;
        PetscCall(KSPSolve(ksp, b, x));
        PetscCall(KSPGetIterationNumber(ksp, &iterations));
        PetscCall(PetscPrintf(PETSC_COMM_SELF, "%" PetscInt_FMT " iterations\n", iterations));
        PetscCall(MatShift(a, 0.1)); /* the shell and the PC follow */
    }

    PetscCall(MatDestroy(&shell)); /* new */
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&b));
    return PetscFinalize();
}
