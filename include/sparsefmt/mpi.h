/* libsparsefmt-mpi: matrices whose rows are split over the ranks of an MPI communicator.
 *
 * Each rank holds a contiguous block of rows, and of x, in the order of the ranks; a block may be
 * empty. A collective function must be called by every rank, in the same order. If one rank's
 * arguments are bad it fails on all, with that rank's status and message. The exception is a NULL
 * matrix or communicator, without which a rank cannot reach the others. A failure of MPI itself
 * gives SPF_ERROR_COMMUNICATION. MPI is called only from the calling thread. */
#ifndef SPARSEFMT_MPI_H
#define SPARSEFMT_MPI_H

#include <sparsefmt.h>

#include <mpi.h>

SPF_BEGIN_DECLARATIONS

typedef struct spf_mpi_matrix spf_mpi_matrix;

/* Creates this rank's context. The ranks on a node take its GPUs in turn, and share out the
 * processors that they may run on unless OMP_NUM_THREADS is set. Otherwise as spf_context_create.
 * Collective and synchronous. */
SPF_API spf_status spf_mpi_context_create(MPI_Comm comm, spf_backend backend, spf_context **out);

/* How a GPU's part of x reaches other ranks. A CPU context ignores it. */
typedef enum {
    SPF_MPI_TRANSFER_AUTO = 0,   /* direct if the running MPI confirms it, else staged */
    SPF_MPI_TRANSFER_STAGED = 1, /* through pinned host memory */
    SPF_MPI_TRANSFER_DIRECT = 2  /* MPI is handed device memory, on the caller's word */
} spf_mpi_transfer;

/* Start from SPF_MPI_OPTIONS_INIT. Zero in any other field means AUTO. Ranks may differ. */
typedef struct {
    size_t size;
    spf_format local_format;  /* of the entries in this rank's own columns */
    spf_format remote_format; /* of the rest */
    spf_mpi_transfer transfer;
} spf_mpi_options;

/* Start from SPF_MPI_INFO_INIT. All but the first two are about this rank. */
typedef struct {
    size_t size;
    int64_t global_rows, global_cols;
    int64_t first_row, first_col;
    int64_t local_nnz, remote_nnz;
    /* What one product exchanges. */
    int64_t values_sent, values_received;
    int64_t messages_sent, messages_received;
    /* What AUTO chose; on the CPU the transfer is direct. */
    spf_format local_format, remote_format;
    spf_mpi_transfer transfer;
} spf_mpi_info;

/* clang-format off */
#define SPF_MPI_OPTIONS_INIT \
    {sizeof(spf_mpi_options), SPF_FORMAT_AUTO, SPF_FORMAT_AUTO, SPF_MPI_TRANSFER_AUTO}
#define SPF_MPI_INFO_INIT {sizeof(spf_mpi_info), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, \
    SPF_FORMAT_AUTO, SPF_FORMAT_AUTO, SPF_MPI_TRANSFER_AUTO}
/* clang-format on */

/* Makes a distributed matrix from this rank's `rows` rows as zero-based CSR with global columns.
 * The rank holds `cols` elements of x; for a solver that is `rows`. The arrays are copied, and are
 * otherwise as for spf_matrix_from_csr. Every rank gives values of one type, even if it has none.
 * `options` may be NULL. The matrix works on its own duplicate of `comm`. Collective and
 * synchronous. More than 2^31 - 1 rows, columns or exchanged values on one rank give
 * SPF_ERROR_SIZE_LIMIT. */
SPF_API spf_status spf_mpi_matrix_from_csr(spf_context *ctx, MPI_Comm comm, int64_t rows,
                                           int64_t cols, spf_array offsets, spf_array columns,
                                           spf_array values, const spf_mpi_options *options,
                                           spf_mpi_matrix **out);

/* Likewise from triplets with global indices, as for spf_matrix_from_coo. `rows` and `cols` are
 * still the sizes of this rank's blocks, but any rank may give entries of any row. Duplicates are
 * summed in the order of the ranks, and then of the input. The flags may be SPF_ONE_BASED,
 * SPF_SKIP_NEGATIVE and SPF_KEEP_ASSEMBLY, and the ranks must agree on the last. */
SPF_API spf_status spf_mpi_matrix_from_coo(spf_context *ctx, MPI_Comm comm, int64_t rows,
                                           int64_t cols, spf_array row_indices, spf_array columns,
                                           spf_array values, unsigned flags,
                                           const spf_mpi_options *options, spf_mpi_matrix **out);

/* Copies this rank's rows out as sorted CSR with global columns, through the host; otherwise as
 * spf_matrix_to_csr. There are local_nnz + remote_nnz entries. Not collective; synchronous. */
SPF_API spf_status spf_mpi_matrix_to_csr(const spf_mpi_matrix *a, spf_array offsets,
                                         spf_array columns, spf_array values);

/* Takes new values in the number and order that this rank first gave, and sums them as they were
 * summed then. The matrix comes from spf_mpi_matrix_from_csr, or was made with SPF_KEEP_ASSEMBLY.
 * The values are in the context's memory, and then nothing is allocated, or else in the host's.
 * Collective; waits for the values that cross ranks, but not for the rest. */
SPF_API spf_status spf_mpi_matrix_assemble(spf_mpi_matrix *a, spf_array values);

/* Likewise for any matrix, with this rank's rows in the order of spf_mpi_matrix_to_csr. If
 * spf_mpi_matrix_from_csr was given unsorted rows or duplicates, the first call adds work arrays,
 * and is synchronous. */
SPF_API spf_status spf_mpi_matrix_set_values(spf_mpi_matrix *a, spf_array values);

/* Reads a file as spf_matrix_read_with does, in blocks of rows with about equally many entries. x
 * is split as the rows are if the matrix is square, and otherwise evenly. Either options may be
 * NULL. Collective and synchronous. Ranks that find different entries give SPF_ERROR_FILE, and so
 * does a pipe or "-" unless there is one rank. */
SPF_API spf_status spf_mpi_matrix_read(spf_context *ctx, MPI_Comm comm, const char *path,
                                       spf_type type, const spf_file_options *file_options,
                                       const spf_mpi_options *options, spf_mpi_matrix **out);

/* Likewise reads this rank's block of a vector that has an element for each of a's rows, in a's
 * type and its context's memory. Free it with spf_array_free. A failure leaves *out empty. */
SPF_API spf_status spf_mpi_array_read(const spf_mpi_matrix *a, const char *path,
                                      const spf_file_options *options, spf_array *out);

/* Frees a matrix and its operator. Collective and synchronous. NULL is ignored. */
SPF_API void spf_mpi_matrix_destroy(spf_mpi_matrix *a);

/* Describes the matrix. Not collective, and never waits. */
SPF_API spf_status spf_mpi_matrix_info(const spf_mpi_matrix *a, spf_mpi_info *info);

/* y = alpha A x + beta y on this rank's blocks of x and y, which have the matrix's type;
 * otherwise as spf_spmv. Collective; waits for the exchange, but not for the SpMVs. */
SPF_API spf_status spf_mpi_spmv(double alpha, spf_mpi_matrix *a, spf_array x, double beta,
                                spf_array y);
SPF_API spf_status spf_mpi_spmv_z(spf_complex alpha, spf_mpi_matrix *a, spf_array x,
                                  spf_complex beta, spf_array y);

/* y = alpha op(A) x + beta y. For a transpose, x is split as the rows are and y as the columns, and
 * the first call builds transposed copies and is synchronous. The ranks must agree on `op`. */
SPF_API spf_status spf_mpi_spmv_op(spf_transpose op, double alpha, spf_mpi_matrix *a, spf_array x,
                                   double beta, spf_array y);
SPF_API spf_status spf_mpi_spmv_op_z(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a,
                                     spf_array x, spf_complex beta, spf_array y);

/* The same for this rank's rows of X and Y, with as many messages as for one vector; otherwise as
 * spf_spmm. The ranks must agree on the number of vectors, but not on the order. The first call in
 * each direction, and one that is wider than all before, add work arrays and are synchronous. */
SPF_API spf_status spf_mpi_spmm(spf_transpose op, double alpha, spf_mpi_matrix *a, spf_dense x,
                                double beta, spf_dense y);
SPF_API spf_status spf_mpi_spmm_z(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a,
                                  spf_dense x, spf_complex beta, spf_dense y);

/* These are as their namesakes in operations.h, on this rank's blocks of the vectors, and are all
 * collective. "Square blocks" means that `cols` equals `rows` on every rank. */

/* Multiplies this rank's rows by `factor`. Waits only for the other ranks, as do the next three. */
SPF_API spf_status spf_mpi_matrix_scale(spf_mpi_matrix *a, double factor);
SPF_API spf_status spf_mpi_matrix_scale_z(spf_mpi_matrix *a, spf_complex factor);

/* A = diag(d) A, and A = A diag(d). */
SPF_API spf_status spf_mpi_matrix_scale_rows(spf_mpi_matrix *a, spf_array d);
SPF_API spf_status spf_mpi_matrix_scale_columns(spf_mpi_matrix *a, spf_array d);

/* d = this rank's block of the diagonal. Needs square blocks. */
SPF_API spf_status spf_mpi_matrix_diagonal(const spf_mpi_matrix *a, spf_array d);

/* Every rank gets the whole matrix's norm, in host memory. Synchronous. */
SPF_API spf_status spf_mpi_matrix_norm(spf_mpi_matrix *a, spf_norm norm, double *result);

/* `rows` holds global rows, in host or device memory. Any rank may name any row, and several may
 * name the same. The ranks must agree on `diagonal`, and unless it is 0 the blocks are square.
 * Synchronous. */
SPF_API spf_status spf_mpi_matrix_zero_rows(spf_mpi_matrix *a, spf_array rows, double diagonal);

/* Likewise, for square blocks. The value imposed on a row is that in its owner's x. Either every
 * rank with rows gives x and b, or none does. */
SPF_API spf_status spf_mpi_matrix_zero_rows_columns(spf_mpi_matrix *a, spf_array rows,
                                                    double diagonal, spf_array x, spf_array b);

/* The matrix as an operator, for spf_solver_create and spf_operator_chebyshev; all that is done
 * with it is collective. It belongs to the matrix: do not destroy it, nor solve with it once the
 * matrix is gone. Never waits, and NULL gives NULL. */
SPF_API spf_operator *spf_mpi_matrix_operator(spf_mpi_matrix *a);

/* As spf_operator_ilu0 and spf_operator_ic0 of each rank's square diagonal block, so that applying
 * them exchanges nothing. Ranks may differ in their options, and in the shifts that they need. The
 * caller destroys the result. Collective and synchronous. */
SPF_API spf_status spf_mpi_ilu0(const spf_mpi_matrix *a, const spf_factor_options *options,
                                spf_operator **out);
SPF_API spf_status spf_mpi_ic0(const spf_mpi_matrix *a, const spf_factor_options *options,
                               spf_operator **out);

/* spf_operator_update for any preconditioner of `a`, but a failure on one rank fails on all. It
 * stays usable, though ranks that did not fail have renewed their share. Collective and
 * synchronous. */
SPF_API spf_status spf_mpi_operator_update(const spf_mpi_matrix *a, spf_operator *op);

/* As spf_operator_jacobi, for a matrix made with `cols` equal to `rows` on every rank. The caller
 * destroys the result. Collective and synchronous. */
SPF_API spf_status spf_mpi_jacobi(const spf_mpi_matrix *a, spf_operator **out);

/* As spf_operator_amg, across the ranks, for a matrix like Jacobi's. The blocks in the options have
 * this rank's rows, and the other options are the same on all. A node's unknowns lie on one rank.
 * It may outlive the matrix. Making, applying, updating and destroying it are collective, and
 * applying it waits for its exchanges. Synchronous. */
SPF_API spf_status spf_mpi_amg(const spf_mpi_matrix *a, const spf_amg_options *options,
                               spf_operator **out);

/* As spf_solver_create_auto, across the ranks, for a matrix like Jacobi's that outlives the
 * solver's use. All that is done with the solver is collective, and it follows new values. On
 * several ranks it keeps the matrix's numbering and formats, so `format` must be AUTO; its
 * incomplete factorizations are of each rank's own columns, and it never falls back to LSQR.
 * Synchronous. */
SPF_API spf_status spf_mpi_solver_create_auto(const spf_mpi_matrix *a,
                                              const spf_auto_options *options, spf_solver **out);

SPF_END_DECLARATIONS

#endif
