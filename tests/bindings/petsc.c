/* <sparsefmt/petsc.h>, judged by PETSc's own products and preconditioners. On several ranks, only
 * what concerns a parallel matrix runs. */
#include "../support/support.h"

#include <sparsefmt/petsc.h>

#include <string.h>

enum { SIDE = 40, ORDER = SIDE * SIDE };

#if defined(PETSC_USE_COMPLEX)
#define UNIT PETSC_i
#else
#define UNIT 1
#endif

static char last_message[1024];

#define CALL(call) EXPECT_MSG((call) == 0, "%s failed: %s", #call, last_message)
#define EXPECT_RAISED(call, words)                                                                 \
    EXPECT_MSG((call) != 0 && strstr(last_message, words) != NULL, "%s did not raise \"%s\": %s",  \
               #call, words, last_message)

static PetscErrorCode keep_message(MPI_Comm comm, int line, const char *function, const char *file,
                                   PetscErrorCode code, PetscErrorType type, const char *message,
                                   void *data)
{
    (void)comm, (void)line, (void)function, (void)file, (void)data;
    if (type == PETSC_ERROR_INITIAL)
        snprintf(last_message, sizeof last_message, "%s", message);
    return code;
}

static void destroy(void *object)
{
    PetscObject handle = object;
    PetscObjectDestroy(&handle);
}

static void assemble(Mat a)
{
    CALL(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    CALL(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

/* The five-point stencil, cut to `rows` rows. It is symmetric without wind. */
static Mat stencil_on(MPI_Comm comm, PetscInt rows, PetscScalar wind)
{
    Mat a = NULL;
    PetscInt first = 0, end = 0;
    CALL(MatCreateAIJ(comm, PETSC_DECIDE, PETSC_DECIDE, rows, ORDER, 5, NULL, 5, NULL, &a));
    test_defer(destroy, a);
    CALL(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt k = first; k < end; k++) {
        const PetscInt columns[] = {k, k % SIDE > 0 ? k - 1 : -1, (k + 1) % SIDE > 0 ? k + 1 : -1,
                                    k - SIDE, k + SIDE < ORDER ? k + SIDE : -1};
        const PetscScalar values[] = {4 + (PetscReal)(k % 3) / 8, -1 - wind, -1 + wind, -1, -1};
        CALL(MatSetValues(a, 1, &k, 5, columns, values, INSERT_VALUES));
    }
    assemble(a);
    CALL(MatSetOption(a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    return a;
}

static Mat stencil(PetscScalar wind)
{
    return stencil_on(PETSC_COMM_SELF, ORDER, wind);
}

static Mat wrap(spf_context *ctx, Mat a, spf_format format)
{
    Mat shell = NULL;
    CALL(spf_petsc_wrap(ctx, a, format, &shell));
    test_defer(destroy, shell);
    return shell;
}

static void set_entry(Mat a, PetscInt i, PetscInt j, PetscScalar value)
{
    CALL(MatSetValue(a, i, j, value, INSERT_VALUES));
    assemble(a);
}

/* A vector for the matrix's columns, and one for its rows. */
static void make_vectors(Mat a, Vec *x, Vec *y)
{
    CALL(MatCreateVecs(a, x, y));
    test_defer(destroy, *x);
    test_defer(destroy, *y);
    CALL(VecSetRandom(*x, NULL));
    CALL(VecSetRandom(*y, NULL));
}

static void expect_same_products(Mat a, Mat shell)
{
    PetscErrorCode (*const products[])(Mat, Vec, Vec) = {MatMult, MatMultTranspose,
                                                         MatMultHermitianTranspose};
    for (int k = 0; k < TEST_COUNT(products); k++) {
        Vec ours[2], theirs[2];
        PetscReal difference = 0;
        make_vectors(shell, &ours[k > 0], &ours[k == 0]);
        make_vectors(a, &theirs[k > 0], &theirs[k == 0]);
        CALL(products[k](shell, ours[0], ours[1]));
        CALL(products[k](a, ours[0], theirs[1]));
        CALL(VecAXPY(ours[1], -1, theirs[1]));
        CALL(VecNorm(ours[1], NORM_INFINITY, &difference));
        EXPECT_MSG(difference < 1e3 * PETSC_MACHINE_EPSILON, "product %d is off by %g", k,
                   (double)difference);
    }
}

static KSP solver(KSPType method, PCType preconditioner, Mat amat, Mat pmat)
{
    KSP ksp = NULL;
    PC pc = NULL;
    CALL(KSPCreate(PetscObjectComm((PetscObject)pmat), &ksp));
    test_defer(destroy, ksp);
    CALL(KSPSetType(ksp, method));
    CALL(KSPSetOperators(ksp, amat, pmat));
    CALL(KSPGetPC(ksp, &pc));
    CALL(PCSetType(pc, preconditioner));
    return ksp;
}

static PC set_pc(spf_context *ctx, KSP ksp, spf_petsc_pc_function make, void *data)
{
    PC pc = NULL;
    CALL(KSPGetPC(ksp, &pc));
    CALL(spf_petsc_set_pc(ctx, pc, make, data));
    return pc;
}

/* Solves, and judges the solution by `a` itself. */
static int iterations(KSP ksp, Mat a)
{
    Vec x = NULL, b = NULL, r = NULL, unused = NULL;
    PetscInt count = 0;
    PetscReal residual = 0, norm = 0;
    make_vectors(a, &x, &b);
    make_vectors(a, &unused, &r);
    CALL(VecSet(b, 1));
    CALL(KSPSolve(ksp, b, x));
    CALL(KSPGetIterationNumber(ksp, &count));
    CALL(MatResidual(a, b, x, r));
    CALL(VecNorm(r, NORM_2, &residual));
    CALL(VecNorm(b, NORM_2, &norm));
    EXPECT_MSG(residual < 1e-3 * norm, "the residual is %g", (double)(residual / norm));
    return (int)count;
}

START_TEST(products_follow_every_change)
{
    spf_context *ctx = test_backend_context(_i);
    for (int format = SPF_FORMAT_AUTO; format <= (int)test_last_format(); format++) {
        Mat a = stencil_on(PETSC_COMM_SELF, ORDER - 7, 0.25 * UNIT), other = NULL;
        Mat shell = wrap(ctx, a, (spf_format)format);
        test_label(TEST_LABEL_STEP, "%s", spf_format_name((spf_format)format));
        expect_same_products(a, shell);
        set_entry(a, 3, 4, 7);
        expect_same_products(a, shell);
        CALL(MatScale(a, 0.5 * UNIT));
        expect_same_products(a, shell);
        CALL(MatDuplicate(a, MAT_COPY_VALUES, &other));
        test_defer(destroy, other);
        set_entry(a, 3, 900, 2);
        expect_same_products(a, shell);
        set_entry(other, 900, 3, 5);
        CALL(MatAXPY(a, 1, other, DIFFERENT_NONZERO_PATTERN));
        expect_same_products(a, shell);
    }
}
END_TEST

START_TEST(a_moved_entry_and_an_empty_matrix_are_followed)
{
    Mat a = stencil(0), other = NULL, shell = NULL;
    CALL(MatDuplicate(a, MAT_COPY_VALUES, &other));
    CALL(MatSetOption(other, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    set_entry(a, 3, 900, 2);
    set_entry(other, 900, 3, 2);
    shell = wrap(test_backend_context(_i), a, SPF_FORMAT_CSR);
    CALL(MatHeaderReplace(a, &other));
    expect_same_products(a, shell);

    CALL(MatCreate(PETSC_COMM_SELF, &other));
    test_defer(destroy, other);
    CALL(MatSetSizes(other, 3, 2, 3, 2));
    CALL(MatSetType(other, MATMPIAIJ));
    CALL(MatSetUp(other));
    assemble(other);
    shell = wrap(test_backend_context(_i), other, SPF_FORMAT_AUTO);
    expect_same_products(other, shell);
    CALL(MatSetOption(other, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    set_entry(other, 2, 1, 4);
    expect_same_products(other, shell);
}
END_TEST

START_TEST(iterations_are_those_of_petsc)
{
    const struct {
        KSPType method;
        PCType theirs;
        spf_petsc_pc_function ours;
        PetscScalar wind;
    } cases[] = {{KSPCG, PCJACOBI, spf_petsc_jacobi, 0},
                 {KSPCG, PCICC, spf_petsc_ic0, 0},
                 {KSPGMRES, PCILU, spf_petsc_ilu0, 0.125 * UNIT}};
    spf_context *ctx = test_backend_context(_i);
    for (int k = 0; k < TEST_COUNT(cases); k++) {
        Mat a = stencil(cases[k].wind), shell = wrap(ctx, a, SPF_FORMAT_AUTO);
        KSP reference = solver(cases[k].method, cases[k].theirs, a, a);
        KSP ksps[] = {solver(cases[k].method, cases[k].theirs, shell, a),
                      solver(cases[k].method, PCNONE, shell, a),
                      solver(cases[k].method, PCNONE, shell, shell),
                      solver(cases[k].method, PCNONE, a, a)};
        for (int i = 1; i < TEST_COUNT(ksps); i++)
            set_pc(ctx, ksps[i], cases[k].ours, NULL);
        for (int step = 0; step < 3; step++) {
            const int wanted = iterations(reference, a);
            for (int i = 0; i < TEST_COUNT(ksps); i++) {
                test_label(TEST_LABEL_STEP, "%s, step %d, solver %d", cases[k].theirs, step, i);
                const int got = iterations(ksps[i], a);
                EXPECT_MSG(got == wanted, "%d iterations instead of %d", got, wanted);
            }
            set_entry(a, 50, 50, 1000);
            set_entry(a, 50, step == 0 ? 51 : 900, -0.5);
            set_entry(a, step == 0 ? 51 : 900, 50, -0.5);
        }
    }
}
END_TEST

typedef struct {
    int count;
    spf_operator *op;
} record;

static PetscErrorCode recorded_amg(Mat aij, const spf_matrix *a, void *data, spf_operator **out)
{
    record *made = data;
    const PetscErrorCode code = spf_petsc_amg(aij, a, NULL, out);
    made->count++;
    made->op = *out;
    return code;
}

START_TEST(only_a_new_pattern_makes_the_preconditioner_again)
{
    spf_context *ctx = test_backend_context(_i);
    Mat a = stencil(0), other = stencil(0);
    KSP ksp = solver(KSPCG, PCNONE, wrap(ctx, a, SPF_FORMAT_AUTO), a);
    record made = {0, NULL};
    set_pc(ctx, ksp, spf_petsc_jacobi, NULL);
    const int with_jacobi = iterations(ksp, a);
    set_pc(ctx, ksp, recorded_amg, &made);
    EXPECT(iterations(ksp, a) < with_jacobi / 2);
    CALL(MatShift(a, 1));
    EXPECT(iterations(ksp, a) > 0 && made.count == 1);

    CALL(KSPSetReusePreconditioner(ksp, PETSC_TRUE));
    set_entry(a, 3, 900, -0.5);
    set_entry(a, 900, 3, -0.5);
    EXPECT(iterations(ksp, a) > 0 && made.count == 1);
    CALL(KSPSetReusePreconditioner(ksp, PETSC_FALSE));
    EXPECT(iterations(ksp, a) > 0 && made.count == 2);
    CALL(KSPSetOperators(ksp, other, other));
    EXPECT(iterations(ksp, other) > 0 && made.count == 3);
}
END_TEST

START_TEST(multigrid_takes_the_near_null_space)
{
    Mat a = stencil(0);
    KSP ksp = solver(KSPCG, PCNONE, a, a);
    Vec mode = NULL, unused = NULL;
    MatNullSpace space = NULL;
    spf_amg_level level = SPF_AMG_LEVEL_INIT;
    record made = {0, NULL};
    make_vectors(a, &mode, &unused);
    for (PetscInt k = 0; k < ORDER; k++)
        CALL(VecSetValue(mode, k, (PetscReal)(k % SIDE) - (SIDE - 1) / 2.0, INSERT_VALUES));
    CALL(VecAssemblyBegin(mode));
    CALL(VecAssemblyEnd(mode));
    CALL(VecNormalize(mode, NULL));
    CALL(MatNullSpaceCreate(PETSC_COMM_SELF, PETSC_TRUE, 1, &mode, &space));
    test_defer(destroy, space);
    CALL(MatSetNearNullSpace(a, space));
    set_pc(test_backend_context(_i), ksp, recorded_amg, &made);
    EXPECT(iterations(ksp, a) > 0);
    EXPECT_OK(spf_operator_amg_level(made.op, 1, &level));
    EXPECT(level.block_size == 2);
}
END_TEST

/* With b = 1, all of which lies in the null space, the least-squares solution is 0. */
START_TEST(a_singular_system_keeps_its_null_space)
{
    Mat a = stencil(0);
    MatNullSpace constants = NULL, found = NULL;
    Vec x = NULL, b = NULL;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscReal norm = 1;
    make_vectors(a, &x, &b);
    CALL(MatGetRowSum(a, b));
    CALL(VecScale(b, -1));
    CALL(MatDiagonalSet(a, b, ADD_VALUES));
    CALL(MatNullSpaceCreate(PETSC_COMM_SELF, PETSC_TRUE, 0, NULL, &constants));
    test_defer(destroy, constants);
    CALL(MatSetNullSpace(a, constants));
    CALL(MatSetTransposeNullSpace(a, constants));
    Mat shell = wrap(test_context(SPF_BACKEND_CPU), a, SPF_FORMAT_AUTO);
    CALL(VecSet(b, 1));
    KSP ksp = solver(KSPCG, PCNONE, shell, shell);
    CALL(KSPSolve(ksp, b, x));
    CALL(KSPGetConvergedReason(ksp, &reason));
    CALL(VecNorm(x, NORM_INFINITY, &norm));
    EXPECT_MSG(reason > 0 && norm == 0, "the reason is %d, and |x| %g", (int)reason, (double)norm);
    CALL(MatGetNullSpace(shell, &found));
    EXPECT(found == constants);
}
END_TEST

START_TEST(the_context_may_be_destroyed_first)
{
    spf_context *ctx = NULL;
    Mat a = stencil(0);
    KSP ksp = solver(KSPCG, PCNONE, a, a);
    EXPECT_OK(spf_context_create(SPF_BACKEND_AUTO, &ctx));
    set_pc(ctx, ksp, spf_petsc_amg, NULL);
    spf_context_destroy(ctx);
    EXPECT(iterations(ksp, a) > 0);
}
END_TEST

START_TEST(refusals_name_the_cause)
{
    spf_context *ctx = test_backend_context(_i);
    Mat a = stencil(0), shell = wrap(ctx, a, SPF_FORMAT_AUTO), blocked = NULL, refused = NULL;
    KSP ksp = solver(KSPCG, PCNONE, shell, a);
    Vec x = NULL, y = NULL;
    make_vectors(a, &x, &y);
    CALL(MatConvert(a, MATSEQBAIJ, MAT_INITIAL_MATRIX, &blocked));
    test_defer(destroy, blocked);
    EXPECT_RAISED(spf_petsc_wrap(ctx, blocked, SPF_FORMAT_AUTO, &refused), "not seqbaij");
    EXPECT_RAISED(spf_petsc_wrap(NULL, a, SPF_FORMAT_AUTO, &refused), "`ctx` is NULL");
    EXPECT_RAISED(spf_petsc_wrap(ctx, NULL, SPF_FORMAT_AUTO, &refused), "`aij` is NULL");
    EXPECT_RAISED(spf_petsc_wrap(ctx, a, (spf_format)99, &refused), "format");
    EXPECT(refused == NULL);
    EXPECT_RAISED(MatScale(shell, 2), "shell");

    CALL(MatSetValue(a, 5, 5, 0, INSERT_VALUES));
    EXPECT_RAISED(spf_petsc_wrap(ctx, a, SPF_FORMAT_AUTO, &refused), "assembled");
    assemble(a);
    set_pc(ctx, ksp, spf_petsc_jacobi, NULL);
    EXPECT_RAISED(KSPSetUp(ksp), "row 5");
    set_entry(a, 5, 5, 4);
    EXPECT(iterations(ksp, a) > 0);
}
END_TEST

START_TEST(a_parallel_matrix_is_refused_but_its_blocks_are_not)
{
    spf_context *ctx = test_context(SPF_BACKEND_AUTO);
    Mat a = stencil_on(PETSC_COMM_WORLD, ORDER, 0.125 * UNIT), refused = NULL;
    KSP ksp = solver(KSPGMRES, PCBJACOBI, a, a), *blocks = NULL;
    PC pc = NULL;
    EXPECT_RAISED(spf_petsc_wrap(ctx, a, SPF_FORMAT_AUTO, &refused), "on one process");
    CALL(KSPSetUp(ksp));
    CALL(KSPGetPC(ksp, &pc));
    CALL(PCBJacobiGetSubKSP(pc, NULL, NULL, &blocks));
    set_pc(ctx, blocks[0], spf_petsc_ilu0, NULL);
    EXPECT(iterations(ksp, a) == iterations(solver(KSPGMRES, PCBJACOBI, a, a), a));
}
END_TEST

static PetscViewer binary_viewer(const char *path, PetscFileMode mode)
{
    PetscViewer viewer = NULL;
    CALL(PetscViewerCreate(PETSC_COMM_SELF, &viewer));
    CALL(PetscViewerSetType(viewer, PETSCVIEWERBINARY));
    CALL(PetscViewerBinarySkipInfo(viewer));
    CALL(PetscViewerFileSetMode(viewer, mode));
    CALL(PetscViewerFileSetName(viewer, path));
    return viewer;
}

static void expect_loaded(const char *path, MatType type, Mat wanted)
{
    PetscViewer viewer = binary_viewer(path, FILE_MODE_READ);
    PetscBool equal = PETSC_FALSE;
    Mat loaded = NULL;
    CALL(MatCreate(PETSC_COMM_SELF, &loaded));
    test_defer(destroy, loaded);
    CALL(MatSetType(loaded, type));
    CALL(MatLoad(loaded, viewer));
    CALL(PetscViewerDestroy(&viewer));
    CALL(MatEqual(loaded, wanted, &equal));
    EXPECT(equal);
}

static const spf_file_options as_petsc = {.size = sizeof as_petsc,
                                          .kind = SPF_FILE_PETSC,
                                          .petsc_index = sizeof(PetscInt) == 8 ? SPF_I64 : SPF_I32};

START_TEST(a_system_goes_through_files_and_back)
{
    spf_context *ctx = test_backend_context(_i);
    const char *theirs = test_temporary_file(""), *ours = test_temporary_file("");
    Mat a = stencil_on(PETSC_COMM_SELF, ORDER - 3, 0.125 * UNIT);
    PetscViewer viewer = binary_viewer(theirs, FILE_MODE_WRITE);
    PetscBool equal = PETSC_FALSE;
    Vec b = NULL, loaded = NULL;
    CALL(MatCreateVecs(a, NULL, &b));
    test_defer(destroy, b);
    CALL(VecSetRandom(b, NULL));
    CALL(MatView(a, viewer));
    CALL(VecView(b, viewer));
    CALL(PetscViewerDestroy(&viewer));

    spf_matrix *matrix = NULL;
    EXPECT_OK(spf_matrix_read(ctx, theirs, SPF_TYPE_OF_FILE, &matrix));
    EXPECT_OK(spf_matrix_write_with(test_keep(matrix), ours, &as_petsc));
    expect_loaded(ours, MATSEQAIJ, a);

    spf_dense column;
    EXPECT_OK(spf_dense_read(ctx, theirs, SPF_TYPE_OF_FILE, NULL, &column));
    EXPECT_OK(spf_dense_write(ctx, column, ours, &as_petsc));
    spf_array_free(ctx, &column.values);
    viewer = binary_viewer(ours, FILE_MODE_READ);
    CALL(VecCreate(PETSC_COMM_SELF, &loaded));
    test_defer(destroy, loaded);
    CALL(VecLoad(loaded, viewer));
    CALL(PetscViewerDestroy(&viewer));
    CALL(VecEqual(loaded, b, &equal));
    EXPECT(equal);
}
END_TEST

START_TEST(a_dense_matrix_goes_through_files_and_back)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const char *theirs = test_temporary_file(""), *ours = test_temporary_file("");
    PetscViewer viewer = binary_viewer(theirs, FILE_MODE_WRITE);
    Mat dense = NULL;
    CALL(MatCreateSeqDense(PETSC_COMM_SELF, 5, 3, NULL, &dense));
    test_defer(destroy, dense);
    CALL(MatSetRandom(dense, NULL));
    CALL(PetscViewerPushFormat(viewer, _i == 0 ? PETSC_VIEWER_DEFAULT : PETSC_VIEWER_NATIVE));
    CALL(MatView(dense, viewer));
    CALL(PetscViewerDestroy(&viewer));

    spf_dense block;
    EXPECT_OK(spf_dense_read(ctx, theirs, SPF_TYPE_OF_FILE, NULL, &block));
    EXPECT_OK(spf_dense_write(ctx, block, ours, &as_petsc));
    spf_array_free(ctx, &block.values);
    expect_loaded(ours, MATSEQDENSE, dense);
}
END_TEST

static Suite *petsc_suite(void)
{
    Suite *suite = suite_create("petsc");
    int ranks = 0;
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    if (ranks > 1) {
        test_add(suite, a_parallel_matrix_is_refused_but_its_blocks_are_not);
        return suite;
    }
    test_add_backends(suite, products_follow_every_change);
    test_add_backends(suite, a_moved_entry_and_an_empty_matrix_are_followed);
    test_add_backends(suite, iterations_are_those_of_petsc);
    test_add_backends(suite, only_a_new_pattern_makes_the_preconditioner_again);
    test_add_backends(suite, multigrid_takes_the_near_null_space);
    test_add_backends(suite, refusals_name_the_cause);
    test_add(suite, a_singular_system_keeps_its_null_space);
    test_add(suite, the_context_may_be_destroyed_first);
    test_add_backends(suite, a_system_goes_through_files_and_back);
    test_add_loop(suite, a_dense_matrix_goes_through_files_and_back, 2);
    return suite;
}

int main(int argc, char **argv)
{
    static Suite *(*const suites[])(void) = {petsc_suite};
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscPushErrorHandler(keep_message, NULL));
    const int exit_code = test_main(suites, TEST_COUNT(suites));
    PetscCall(PetscFinalize());
    return exit_code;
}
