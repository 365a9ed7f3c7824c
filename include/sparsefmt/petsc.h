/* The library's SpMV and preconditioners in PETSc, as a shell Mat and a shell PC. <sparsefmt.h>
 * leaves this header out, and its functions are inline, so only a program that includes it needs
 * PETSc, 3.18 or later.
 *
 * Both take an assembled AIJ matrix on one process, and keep a copy that follows it. Vectors are
 * reached in host memory, so with a GPU context each is copied. Every function is synchronous, and
 * raises a failure as a PETSc error with the library's message. */
#ifndef SPARSEFMT_PETSC_H
#define SPARSEFMT_PETSC_H

#include <sparsefmt.h>

#include <petsc/private/petscimpl.h> /* PetscObjectStateGet */
#include <petscksp.h>

#if !defined(PETSC_USE_REAL_SINGLE) && !defined(PETSC_USE_REAL_DOUBLE)
#error "<sparsefmt/petsc.h> needs a PETSc in single or double precision"
#endif

SPF_BEGIN_DECLARATIONS

/* Names that start with spfi_ or SPFI_ are private to this header. */

#define SPFI_PETSC_SUCCESS ((PetscErrorCode)0) /* PETSc 3.18 has no name for it */

/* Raises a status as a PETSc error, as in PetscCall(spf_petsc_check(spf_context_create(..))). */
static inline PetscErrorCode spf_petsc_check(spf_status status)
{
    PetscFunctionBegin;
    PetscCheck(status == SPF_OK, PETSC_COMM_SELF,
               status == SPF_ERROR_OUT_OF_MEMORY ? PETSC_ERR_MEM : PETSC_ERR_LIB, "sparsefmt: %s",
               spf_last_error());
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* Makes a preconditioner from `a`, which is the library's copy of `aij`. */
typedef PetscErrorCode (*spf_petsc_pc_function)(Mat aij, const spf_matrix *a, void *data,
                                                spf_operator **out);

#if PETSC_VERSION_GE(3, 24, 0)
#define SPFI_PETSC_OPERATION(function) ((PetscErrorCodeFn *)(void (*)(void))(function))
#else
#define SPFI_PETSC_OPERATION(function) ((void (*)(void))(function))
#endif

/* The name under which a shell of ours holds its AIJ matrix, and by which it is known. */
#define SPFI_PETSC_AIJ "spf_petsc_aij"

typedef struct {
    Mat aij;
    PetscObjectState state; /* of `aij`, when it was last copied */
    spf_format format;
    spf_matrix *matrix;
    int64_t patterns; /* how often `matrix` has been made */
    spf_array x, y;   /* on a GPU, room for either vector of a product */
} spfi_petsc_shell;

typedef struct {
    spf_matrix *keeper; /* empty; it keeps the context alive */
    spf_petsc_pc_function make;
    void *data;
    Mat shell;
    spf_operator *op;
    PetscObjectState state; /* the shell's, when `op` was made or updated */
    int64_t patterns;
} spfi_petsc_pc;

static inline spf_array spfi_petsc_scalars(const PetscScalar *data, int64_t size)
{
    const int single = sizeof(PetscReal) == sizeof(float);
    spf_array view = spf_array_c128(data, size);
#if defined(PETSC_USE_COMPLEX)
    view.type = single ? SPF_C64 : SPF_C128;
#else
    view.type = single ? SPF_F32 : SPF_F64;
#endif
    return view;
}

static inline spf_array spfi_petsc_indices(const PetscInt *data, int64_t size)
{
#if defined(PETSC_USE_64BIT_INDICES)
    return spf_array_i64(data, size);
#else
    return spf_array_i32(data, size);
#endif
}

/* ---- Copying the matrix ---- */

/* The SeqAIJ matrix that holds all the entries. */
static inline PetscErrorCode spfi_petsc_entries(Mat aij, Mat *entries)
{
    PetscMPIInt ranks = 0;
    PetscBool is_aij = PETSC_FALSE;
    MatType type = NULL;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)aij), &ranks));
    PetscCheck(ranks == 1, PetscObjectComm((PetscObject)aij), PETSC_ERR_SUP,
               "sparsefmt takes a matrix on one process, and this one is on %d", ranks);
    PetscCall(MatGetType(aij, &type));
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)aij, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    PetscCheck(is_aij, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "sparsefmt takes an AIJ matrix, not %s; see MatConvert", type ? type : "a new one");
    PetscCall(MatGetDiagonalBlock(aij, entries));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_read(spf_context *ctx, Mat aij, spf_matrix **out)
{
    Mat entries = NULL;
    PetscInt rows = 0, cols = 0;
    const PetscInt *offsets = NULL, *columns = NULL;
    const PetscScalar *values = NULL;
    PetscBool done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(spfi_petsc_entries(aij, &entries));
    PetscCall(MatGetSize(entries, NULL, &cols));
    PetscCall(MatGetRowIJ(entries, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "the matrix does not give out its rows");
    PetscCall(MatSeqAIJGetArrayRead(entries, &values));
    const spf_status status =
        spf_matrix_from_csr(ctx, rows, cols, spfi_petsc_indices(offsets, (int64_t)rows + 1),
                            spfi_petsc_indices(columns, offsets[rows]),
                            spfi_petsc_scalars(values, offsets[rows]), 0, out);
    PetscCall(MatSeqAIJRestoreArrayRead(entries, &values));
    PetscCall(
        MatRestoreRowIJ(entries, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &done));
    PetscCall(spf_petsc_check(status));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* The patterns themselves are compared, by spf_matrix_axpby. PETSc's nonzero state would not do,
 * since MatAXPY and its like swap in that of another matrix. */
static inline spf_status spfi_petsc_take(spfi_petsc_shell *self, const spf_matrix *csr)
{
    spf_matrix *converted = NULL;
    if (self->matrix != NULL && spf_matrix_nnz(self->matrix) == spf_matrix_nnz(csr) &&
        spf_matrix_axpby(self->matrix, 0, 1, csr) == SPF_OK)
        return SPF_OK;
    const spf_status status = spf_convert(csr, self->format, NULL, &converted);
    if (status != SPF_OK)
        return status;
    spf_matrix_destroy(self->matrix);
    self->matrix = converted;
    self->patterns++;
    return SPF_OK;
}

static inline PetscErrorCode spfi_petsc_follow(spf_context *ctx, spfi_petsc_shell *self)
{
    PetscBool assembled = PETSC_FALSE;
    PetscObjectState state = 0;
    spf_matrix *csr = NULL;
    PetscFunctionBegin;
    PetscCall(MatAssembled(self->aij, &assembled));
    PetscCheck(assembled, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
               "sparsefmt needs an assembled matrix; call MatAssemblyBegin and MatAssemblyEnd");
    PetscCall(PetscObjectStateGet((PetscObject)self->aij, &state));
    if (self->matrix != NULL && state == self->state)
        PetscFunctionReturn(SPFI_PETSC_SUCCESS);
    PetscCall(spfi_petsc_read(ctx, self->aij, &csr));
    const spf_status status = spfi_petsc_take(self, csr);
    spf_matrix_destroy(csr);
    PetscCall(spf_petsc_check(status));
    self->state = state;
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* A shell's own data, brought up to date. */
static inline PetscErrorCode spfi_petsc_current(Mat shell, spfi_petsc_shell **self)
{
    PetscFunctionBegin;
    PetscCall(MatShellGetContext(shell, self));
    PetscCall(spfi_petsc_follow(spf_matrix_context((*self)->matrix), *self));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* ---- Products ---- */

/* Applies `op`, or without one the matrix, to vectors in host memory. */
static inline spf_status spfi_petsc_run(spfi_petsc_shell *self, spf_operator *op,
                                        spf_transpose transpose, spf_array x, spf_array y)
{
    spf_context *ctx = spf_matrix_context(self->matrix);
    const int on_gpu = spf_context_backend(ctx) == SPF_BACKEND_CUDA;
    const spf_array in = on_gpu ? spf_array_slice(self->x, 0, x.size) : x;
    const spf_array out = on_gpu ? spf_array_slice(self->y, 0, y.size) : y;
    spf_status status = on_gpu ? spf_array_copy(ctx, x, in) : SPF_OK;
    if (status == SPF_OK)
        status = op != NULL ? spf_operator_apply(op, in, out)
                            : spf_spmv(transpose, 1, self->matrix, in, 0, out);
    return status == SPF_OK && on_gpu ? spf_array_copy(ctx, out, y) : status;
}

static inline PetscErrorCode spfi_petsc_apply(spfi_petsc_shell *self, spf_operator *op,
                                              spf_transpose transpose, Vec x, Vec y)
{
    const PetscScalar *in = NULL;
    PetscScalar *out = NULL;
    PetscInt in_size = 0, out_size = 0;
    PetscFunctionBegin;
    PetscCall(VecGetLocalSize(x, &in_size));
    PetscCall(VecGetLocalSize(y, &out_size));
    PetscCall(VecGetArrayRead(x, &in));
    PetscCall(VecGetArrayWrite(y, &out));
    const spf_status status = spfi_petsc_run(self, op, transpose, spfi_petsc_scalars(in, in_size),
                                             spfi_petsc_scalars(out, out_size));
    PetscCall(VecRestoreArrayWrite(y, &out));
    PetscCall(VecRestoreArrayRead(x, &in));
    PetscCall(spf_petsc_check(status));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_spmv(Mat shell, spf_transpose transpose, Vec x, Vec y)
{
    spfi_petsc_shell *self = NULL;
    PetscFunctionBegin;
    PetscCall(spfi_petsc_current(shell, &self));
    PetscCall(spfi_petsc_apply(self, NULL, transpose, x, y));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_mult(Mat shell, Vec x, Vec y)
{
    return spfi_petsc_spmv(shell, SPF_NO_TRANSPOSE, x, y);
}

static inline PetscErrorCode spfi_petsc_mult_transpose(Mat shell, Vec x, Vec y)
{
    return spfi_petsc_spmv(shell, SPF_TRANSPOSE, x, y);
}

/* ---- The shell Mat ---- */

static inline void spfi_petsc_shell_clear(spfi_petsc_shell *self)
{
    spf_array_free(spf_matrix_context(self->matrix), &self->x);
    spf_array_free(spf_matrix_context(self->matrix), &self->y);
    spf_matrix_destroy(self->matrix);
}

static inline PetscErrorCode spfi_petsc_shell_destroy(Mat shell)
{
    spfi_petsc_shell *self = NULL;
    PetscFunctionBegin;
    PetscCall(MatShellGetContext(shell, &self));
    spfi_petsc_shell_clear(self);
    PetscCall(PetscFree(self));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_shell_fill(spf_context *ctx, spfi_petsc_shell *self)
{
    PetscFunctionBegin;
    PetscCall(spfi_petsc_follow(ctx, self));
    if (spf_context_backend(ctx) != SPF_BACKEND_CUDA)
        PetscFunctionReturn(SPFI_PETSC_SUCCESS);
    const spf_type type = spf_matrix_type(self->matrix);
    const int64_t size = PetscMax(spf_matrix_rows(self->matrix), spf_matrix_cols(self->matrix));
    spf_status status = spf_array_alloc(ctx, type, size, &self->x);
    if (status == SPF_OK)
        status = spf_array_alloc(ctx, type, size, &self->y);
    if (status != SPF_OK)
        spfi_petsc_shell_clear(self);
    PetscCall(spf_petsc_check(status));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* A KSP looks for these on the matrix that it multiplies by. */
static inline PetscErrorCode spfi_petsc_share_null_spaces(Mat aij, Mat shell)
{
    MatNullSpace space = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetNullSpace(aij, &space));
    PetscCall(MatSetNullSpace(shell, space));
    PetscCall(MatGetTransposeNullSpace(aij, &space));
    PetscCall(MatSetTransposeNullSpace(shell, space));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* Makes a shell that multiplies by `aij`, its transpose or its conjugate transpose, in the given
 * format. Each product first takes up any change to `aij`, of its values or its pattern. The shell
 * keeps `aij` and the context alive, has the null spaces that `aij` has now, and cannot itself be
 * scaled or shifted. Free it with MatDestroy. */
static inline PetscErrorCode spf_petsc_wrap(spf_context *ctx, Mat aij, spf_format format,
                                            Mat *shell)
{
    spfi_petsc_shell filled = {aij, 0, format, NULL, 0, SPF_ARRAY_INIT, SPF_ARRAY_INIT};
    spfi_petsc_shell *self = NULL;
    PetscInt rows = 0, cols = 0;
    VecType vectors = NULL;
    PetscFunctionBegin;
    PetscCheck(aij != NULL && shell != NULL, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL,
               "the argument `%s` is NULL", aij == NULL ? "aij" : "shell");
    *shell = NULL;
    PetscCall(spfi_petsc_shell_fill(ctx, &filled));
    PetscCall(PetscNew(&self));
    *self = filled;
    PetscCall(MatGetSize(aij, &rows, &cols));
    PetscCall(MatGetVecType(aij, &vectors));
    PetscCall(
        MatCreateShell(PetscObjectComm((PetscObject)aij), rows, cols, rows, cols, self, shell));
    PetscCall(MatShellSetVecType(*shell, vectors));
    PetscCall(MatShellSetOperation(*shell, MATOP_DESTROY,
                                   SPFI_PETSC_OPERATION(spfi_petsc_shell_destroy)));
    PetscCall(MatShellSetOperation(*shell, MATOP_MULT, SPFI_PETSC_OPERATION(spfi_petsc_mult)));
    PetscCall(MatShellSetOperation(*shell, MATOP_MULT_TRANSPOSE,
                                   SPFI_PETSC_OPERATION(spfi_petsc_mult_transpose)));
    PetscCall(MatShellSetManageScalingShifts(*shell));
    PetscCall(spfi_petsc_share_null_spaces(aij, *shell));
    PetscCall(PetscObjectCompose((PetscObject)*shell, SPFI_PETSC_AIJ, (PetscObject)aij));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* ---- The shell PC ---- */

/* Whether `mat` is a shell of ours for `aij`, on that context. */
static inline PetscErrorCode spfi_petsc_wraps(Mat mat, Mat aij, const spf_context *ctx, int *wraps)
{
    PetscObject held = NULL;
    spfi_petsc_shell *self = NULL;
    PetscFunctionBegin;
    if (mat != NULL)
        PetscCall(PetscObjectQuery((PetscObject)mat, SPFI_PETSC_AIJ, &held));
    if (held == (PetscObject)aij)
        PetscCall(MatShellGetContext(mat, &self));
    *wraps = self != NULL && spf_matrix_context(self->matrix) == ctx;
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_pc_clear(spfi_petsc_pc *self)
{
    PetscFunctionBegin;
    spf_operator_destroy(self->op);
    self->op = NULL;
    PetscCall(MatDestroy(&self->shell));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* Gives the PC a shell for its matrix: if it can, the one that the KSP multiplies with. */
static inline PetscErrorCode spfi_petsc_pc_attach(PC pc, spfi_petsc_pc *self)
{
    spf_context *ctx = spf_matrix_context(self->keeper);
    Mat amat = NULL, pmat = NULL;
    PetscObject held = NULL;
    int wraps = 0;
    PetscFunctionBegin;
    PetscCall(PCGetOperators(pc, &amat, &pmat));
    PetscCall(PetscObjectQuery((PetscObject)pmat, SPFI_PETSC_AIJ, &held));
    Mat aij = held != NULL ? (Mat)held : pmat;
    PetscCall(spfi_petsc_wraps(self->shell, aij, ctx, &wraps));
    if (wraps)
        PetscFunctionReturn(SPFI_PETSC_SUCCESS);
    PetscCall(spfi_petsc_pc_clear(self));
    PetscCall(spfi_petsc_wraps(amat, aij, ctx, &wraps));
    if (wraps) {
        PetscCall(PetscObjectReference((PetscObject)amat));
        self->shell = amat;
    } else {
        PetscCall(spf_petsc_wrap(ctx, aij, SPF_FORMAT_AUTO, &self->shell));
    }
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_pc_set_up(PC pc)
{
    spfi_petsc_pc *self = NULL;
    spfi_petsc_shell *shell = NULL;
    PetscFunctionBegin;
    PetscCall(PCShellGetContext(pc, &self));
    PetscCall(spfi_petsc_pc_attach(pc, self));
    PetscCall(spfi_petsc_current(self->shell, &shell));
    if (self->op == NULL || self->patterns != shell->patterns) {
        spf_operator_destroy(self->op);
        self->op = NULL;
        PetscCall(self->make(shell->aij, shell->matrix, self->data, &self->op));
        PetscCheck(self->op != NULL, PETSC_COMM_SELF, PETSC_ERR_USER,
                   "the spf_petsc_pc_function made no operator");
    } else if (self->state != shell->state) {
        PetscCall(spf_petsc_check(spf_operator_update(self->op)));
    }
    self->patterns = shell->patterns;
    self->state = shell->state;
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* PETSc would not repeat a set-up that failed, nor notice a change to the matrix behind a shell. */
static inline PetscErrorCode spfi_petsc_pc_apply(PC pc, Vec x, Vec y)
{
    spfi_petsc_pc *self = NULL;
    spfi_petsc_shell *shell = NULL;
    PetscBool reuse = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PCShellGetContext(pc, &self));
    PetscCall(PCGetReusePreconditioner(pc, &reuse));
    if (!reuse || self->op == NULL)
        PetscCall(spfi_petsc_pc_set_up(pc));
    PetscCall(MatShellGetContext(self->shell, &shell));
    PetscCall(spfi_petsc_apply(shell, self->op, SPF_NO_TRANSPOSE, x, y));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

static inline PetscErrorCode spfi_petsc_pc_destroy(PC pc)
{
    spfi_petsc_pc *self = NULL;
    PetscFunctionBegin;
    PetscCall(PCShellGetContext(pc, &self));
    PetscCall(spfi_petsc_pc_clear(self));
    spf_matrix_destroy(self->keeper);
    PetscCall(PetscFree(self));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* Turns `pc` into a shell for the preconditioner that make(.., data, ..) gives for its second
 * operator, which is an AIJ matrix or a shell from spf_petsc_wrap. New values update it, and a new
 * pattern or matrix makes it again, unless PETSc is told to reuse it. The PC keeps the context
 * alive, and `data` must last as long as the PC. It has no transpose. */
static inline PetscErrorCode spf_petsc_set_pc(spf_context *ctx, PC pc, spf_petsc_pc_function make,
                                              void *data)
{
    spfi_petsc_pc filled = {NULL, make, data, NULL, NULL, 0, 0};
    spfi_petsc_pc *self = NULL;
    PetscFunctionBegin;
    PetscCheck(pc != NULL && make != NULL, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL,
               "the argument `%s` is NULL", pc == NULL ? "pc" : "make");
    PetscCall(spf_petsc_check(spf_gallery_identity(ctx, 0, SPF_F64, &filled.keeper)));
    PetscCall(PetscNew(&self));
    *self = filled;
    /* Only a change of type frees an earlier shell's data. */
    PetscCall(PCSetType(pc, PCNONE));
    PetscCall(PCSetType(pc, PCSHELL));
    PetscCall(PCShellSetContext(pc, self));
    PetscCall(PCShellSetDestroy(pc, spfi_petsc_pc_destroy));
    PetscCall(PCShellSetSetUp(pc, spfi_petsc_pc_set_up));
    PetscCall(PCShellSetApply(pc, spfi_petsc_pc_apply));
    PetscCall(PCShellSetName(pc, "sparsefmt"));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* ---- Functions for spf_petsc_set_pc. `data` is NULL, or points to that operator's options. ----
 */

static inline PetscErrorCode spf_petsc_jacobi(Mat aij, const spf_matrix *a, void *data,
                                              spf_operator **out)
{
    (void)aij, (void)data;
    return spf_petsc_check(spf_operator_jacobi(a, out));
}

static inline PetscErrorCode spf_petsc_ilu0(Mat aij, const spf_matrix *a, void *data,
                                            spf_operator **out)
{
    (void)aij;
    return spf_petsc_check(spf_operator_ilu0(a, (const spf_factor_options *)data, out));
}

static inline PetscErrorCode spf_petsc_ic0(Mat aij, const spf_matrix *a, void *data,
                                           spf_operator **out)
{
    (void)aij;
    return spf_petsc_check(spf_operator_ic0(a, (const spf_factor_options *)data, out));
}

/* The matrix's near-null space, if it has one, as a block whose values are for PetscFree. */
static inline PetscErrorCode spfi_petsc_near_null_space(Mat aij, spf_dense *block)
{
    MatNullSpace space = NULL;
    PetscBool constant = PETSC_FALSE;
    PetscInt rows = 0, count = 0;
    const Vec *vectors = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetNearNullSpace(aij, &space));
    if (space == NULL)
        PetscFunctionReturn(SPFI_PETSC_SUCCESS);
    PetscCall(MatNullSpaceGetVecs(space, &constant, &count, &vectors));
    PetscCall(MatGetSize(aij, &rows, NULL));
    block->rows = block->leading = rows;
    block->cols = count + (constant ? 1 : 0);
    block->order = SPF_COLUMN_MAJOR;
    PetscCall(PetscMalloc1(block->rows * block->cols, &values));
    block->values = spfi_petsc_scalars(values, block->rows * block->cols);
    for (PetscInt j = 0; j < count; j++, values += rows) {
        const PetscScalar *column = NULL;
        PetscCall(VecGetArrayRead(vectors[j], &column));
        PetscCall(PetscArraycpy(values, column, rows));
        PetscCall(VecRestoreArrayRead(vectors[j], &column));
    }
    for (PetscInt i = 0; constant && i < rows; i++)
        values[i] = 1;
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

/* Without options, multigrid takes the matrix's block size and near-null space, as PCGAMG does. */
static inline PetscErrorCode spf_petsc_amg(Mat aij, const spf_matrix *a, void *data,
                                           spf_operator **out)
{
    spf_amg_options options = SPF_AMG_OPTIONS_INIT;
    PetscInt block_size = 0;
    if (data != NULL)
        return spf_petsc_check(spf_operator_amg(a, (const spf_amg_options *)data, out));
    PetscFunctionBegin;
    PetscCall(MatGetBlockSize(aij, &block_size));
    options.block_size = block_size > 1 ? (int)block_size : 0;
    PetscCall(spfi_petsc_near_null_space(aij, &options.near_null_space));
    const spf_status status = spf_operator_amg(a, &options, out);
    PetscCall(PetscFree(options.near_null_space.values.data));
    PetscCall(spf_petsc_check(status));
    PetscFunctionReturn(SPFI_PETSC_SUCCESS);
}

SPF_END_DECLARATIONS

#endif
