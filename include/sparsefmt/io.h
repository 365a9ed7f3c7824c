/* Files of matrices and of right-hand sides. Numbers are correctly rounded, whatever the process's
 * locale. The path "-" is standard input or standard output.
 *
 * Reading goes by the contents: Matrix Market, SciPy's .npz, NumPy's .npy or PETSc's binary format,
 * perhaps compressed with gzip, bzip2, xz or zstd, or in a tar or zip archive. All but gzip, and so
 * .npz too, need a library that was built with libarchive.
 *
 * Writing goes by the name: see spf_file_kind. A further ".gz", ".bz2", ".xz" or ".zst" compresses.
 * A name of a kind that cannot be written, such as ".mat", gives SPF_ERROR_UNSUPPORTED. A file is
 * replaced only once the new one is complete.
 *
 * A file that cannot be opened, read or written gives SPF_ERROR_FILE. Contents that are wrong,
 * ambiguous or of another kind give SPF_ERROR_PARSE, and a dimension past 2^31 - 1 gives
 * SPF_ERROR_SIZE_LIMIT. The message names the file, the line if it is text, and the cause. */
#ifndef SPARSEFMT_IO_H
#define SPARSEFMT_IO_H

#include <sparsefmt/dense.h>
#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* Reports `done` of `total` entries read or written. It runs on the calling thread, and must not
 * use the context. */
typedef void (*spf_progress_callback)(void *data, int64_t done, int64_t total);

/* Kinds of file, and the names that are written as each. */
typedef enum {
    SPF_FILE_AUTO = 0,
    SPF_FILE_MATRIX_MARKET = 1, /* .mtx, and any name that is not known */
    SPF_FILE_NPZ = 2,           /* .npz, for a matrix */
    SPF_FILE_NPY = 3,           /* .npy, for an array or a block */
    SPF_FILE_PETSC = 4,         /* .petsc and .bin */
    SPF_FILE_CSV = 5,           /* .csv, for a real array or block */
    SPF_FILE_TSV = 6,           /* .tsv, likewise */
    /* Only read: lines of "from to" or "from to weight", whose nodes count from 0 or from 1. */
    SPF_FILE_EDGES_FROM_0 = 7,
    SPF_FILE_EDGES_FROM_1 = 8
} spf_file_kind;

typedef enum {
    SPF_FILE_GENERAL = 0,
    SPF_FILE_SYMMETRIC = 1,
    SPF_FILE_SKEW_SYMMETRIC = 2,
    SPF_FILE_HERMITIAN = 3
} spf_file_symmetry;

/* Start from SPF_FILE_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* Called with `progress_data` after every few megabytes. A file that is binary, or does not
     * declare its entries, reports only the end of reading. Default: none. */
    spf_progress_callback progress;
    void *progress_data;
    /* Writing Matrix Market: text for comment lines under the banner. Default: none. */
    const char *comment;
    /* Reading an archive: the member's path or file name, whose extension may be left out. Default:
     * the one named like the archive or like its own folder, or else the only one. For an array or
     * a block, NAME_b comes before NAME. */
    const char *member;
    /* Writing: the kind, whatever the name says. Reading: text without a Matrix Market banner is an
     * edge list if this says so, and the other kinds change nothing. */
    spf_file_kind kind;
    /* Writing a matrix as Matrix Market: list only the lower triangle. Each entry needs a stored
     * mirror of exactly the right value, or SPF_ERROR_INVALID_ARGUMENT names one that has none.
     * Reading an edge list: mirror each edge, as for an undirected graph. */
    spf_file_symmetry symmetry;
    /* Writing a matrix as Matrix Market: if not 0, list no values. They must all be 1. */
    int pattern;
    /* A PETSc file's scalars, which it does not record. By default the file's size decides among
     * SPF_F32, SPF_F64 and SPF_C128 when reading, and SPF_F64 or SPF_C128 is written. */
    spf_type petsc_scalar;
    /* Writing a PETSc file: SPF_I32 or SPF_I64. Default: SPF_I32, if the entries' count fits. */
    spf_type petsc_index;
} spf_file_options;

/* clang-format off */
#define SPF_FILE_OPTIONS_INIT {sizeof(spf_file_options), NULL, NULL, NULL, NULL, SPF_FILE_AUTO, \
                               SPF_FILE_GENERAL, 0, (spf_type)0, (spf_type)0}
/* clang-format on */

/* As the type to read: SPF_C128 if the file is complex, and otherwise SPF_F64. */
#define SPF_TYPE_OF_FILE ((spf_type)0)

/* Reads a file as a CSR matrix. Any file can be read as a complex type, but a complex file gives
 * SPF_ERROR_PARSE for a real one. A symmetric, skew-symmetric or Hermitian file is mirrored,
 * duplicates are summed in the file's order, and a pattern's entries are 1. Zeros stay stored,
 * unless the file holds a dense array or DIA. Synchronous. */
SPF_API spf_status spf_matrix_read(spf_context *ctx, const char *path, spf_type type,
                                   spf_matrix **out);

/* Writes a matrix of any format. Matrix Market is "coordinate real general" or "coordinate complex
 * general", with the digits that read back to the same values in the matrix's type. There a NaN
 * keeps its sign but not its payload. Synchronous. */
SPF_API spf_status spf_matrix_write(const spf_matrix *a, const char *path);

/* The same two with options, which may be NULL. Both wait. */
SPF_API spf_status spf_matrix_read_with(spf_context *ctx, const char *path, spf_type type,
                                        const spf_file_options *options, spf_matrix **out);
SPF_API spf_status spf_matrix_write_with(const spf_matrix *a, const char *path,
                                         const spf_file_options *options);

/* Reads right-hand sides as a column-major block without gaps, in the context's memory. Free
 * out->values with spf_array_free. The file may hold any matrix, or plain columns of numbers. Of a
 * PETSc or AMGX file that holds a system, b is read. The type is as for a matrix, and the options
 * may be NULL. A failure leaves *out empty. Synchronous. */
SPF_API spf_status spf_dense_read(spf_context *ctx, const char *path, spf_type type,
                                  const spf_file_options *options, spf_dense *out);

/* Writes a real or complex block in host or device memory. The options may be NULL. Synchronous. */
SPF_API spf_status spf_dense_write(spf_context *ctx, spf_dense block, const char *path,
                                   const spf_file_options *options);

/* As spf_dense_read, for a file of one column or one row. Both wait. */
SPF_API spf_status spf_array_read(spf_context *ctx, const char *path, spf_type type,
                                  spf_array *out);
SPF_API spf_status spf_array_read_with(spf_context *ctx, const char *path, spf_type type,
                                       const spf_file_options *options, spf_array *out);

/* As spf_dense_write, for one column. Synchronous. */
SPF_API spf_status spf_array_write(spf_context *ctx, spf_array values, const char *path);

/* The whole of a file of which some rows were read. Start from SPF_FILE_INFO_INIT. */
typedef struct {
    size_t size;
    int64_t rows, cols; /* a vector counts as one column */
    /* Of all the entries, in the file's order and the type that was read. It tells whether two
     * readers saw the same, and may change with the library's version. */
    int64_t checksum;
} spf_file_info;

/* clang-format off */
#define SPF_FILE_INFO_INIT {sizeof(spf_file_info), 0, 0, 0}
/* clang-format on */

/* As spf_matrix_read_with and spf_array_read_with, for the `count` rows or elements from `first`
 * on, or as many of them as there are. The whole file is parsed, but of Matrix Market and edge
 * lists only those rows are held. Both wait. */
SPF_API spf_status spf_matrix_read_rows(spf_context *ctx, const char *path, spf_type type,
                                        const spf_file_options *options, int64_t first,
                                        int64_t count, spf_file_info *info, spf_matrix **out);
SPF_API spf_status spf_array_read_rows(spf_context *ctx, const char *path, spf_type type,
                                       const spf_file_options *options, int64_t first,
                                       int64_t count, spf_file_info *info, spf_array *out);

/* Splits a file's matrix into starts.size - 1 blocks of rows with about equally many entries, some
 * perhaps empty. `starts` gets each block's first row, and then the number of rows. It has either
 * index type, in host or device memory. The options may be NULL. Synchronous. */
SPF_API spf_status spf_file_split_rows(spf_context *ctx, const char *path,
                                       const spf_file_options *options, spf_array starts);

/* Fails as a write would for this path and these options, which may be NULL, so that a program can
 * find out before long work. `sparse` is 0 for an array or a block, and 1 for a matrix, of values
 * of `type`. A file at the path stays as it is. */
SPF_API spf_status spf_file_check_writable(const char *path, int sparse, spf_type type,
                                           const spf_file_options *options);

SPF_END_DECLARATIONS

#endif
