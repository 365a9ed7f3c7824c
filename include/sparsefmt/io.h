/* Matrix Market files. Numbers are correctly rounded, whatever the process's locale.
 *
 * The path "-" is standard input or standard output. Input may be compressed with gzip, and output
 * is if the path ends in ".gz". Writing replaces a file only once the new one is complete.
 *
 * A file that cannot be opened, read or written gives SPF_ERROR_FILE. Contents that are wrong,
 * ambiguous or of another kind give SPF_ERROR_PARSE, and a dimension past 2^31 - 1 gives
 * SPF_ERROR_SIZE_LIMIT. The message names the file, the line and the cause. */
#ifndef SPARSEFMT_IO_H
#define SPARSEFMT_IO_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* Reports `done` of `total` entries read or written. It runs on the calling thread, and must not
 * use the context. */
typedef void (*spf_progress_callback)(void *data, int64_t done, int64_t total);

/* Start from SPF_FILE_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* Called with `progress_data` after every few megabytes. Default: none. */
    spf_progress_callback progress;
    void *progress_data;
    /* Writing only: text for comment lines under the banner. Default: none. */
    const char *comment;
} spf_file_options;

/* clang-format off */
#define SPF_FILE_OPTIONS_INIT {sizeof(spf_file_options), NULL, NULL, NULL}
/* clang-format on */

/* As the type to read: SPF_C128 if the file is complex, and otherwise SPF_F64. */
#define SPF_TYPE_OF_FILE ((spf_type)0)

/* Reads a file as a CSR matrix. Any file can be read as a complex type, but a complex file gives
 * SPF_ERROR_PARSE for a real one. A symmetric, skew-symmetric or Hermitian file is mirrored,
 * duplicates are summed in the file's order, and a pattern's entries are 1. Zeros stay stored if
 * the file lists coordinates, and are dropped if it is a dense array. Synchronous. */
SPF_API spf_status spf_matrix_read(spf_context *ctx, const char *path, spf_type type,
                                   spf_matrix **out);

/* Writes a matrix of any format as "coordinate real general" or "coordinate complex general", with
 * the digits that read back to the same values in the matrix's type. A NaN keeps its sign but not
 * its payload. Synchronous. */
SPF_API spf_status spf_matrix_write(const spf_matrix *a, const char *path);

/* The same two with options, which may be NULL. Both wait. */
SPF_API spf_status spf_matrix_read_with(spf_context *ctx, const char *path, spf_type type,
                                        const spf_file_options *options, spf_matrix **out);
SPF_API spf_status spf_matrix_write_with(const spf_matrix *a, const char *path,
                                         const spf_file_options *options);

/* Reads a vector, or a matrix of one column or one row, as a dense array in the context's
 * memory, for spf_array_free. The type is as for a matrix. A failure leaves *out empty.
 * Synchronous. */
SPF_API spf_status spf_array_read(spf_context *ctx, const char *path, spf_type type,
                                  spf_array *out);

/* Writes real or complex values in host or device memory as an array of one column. Synchronous. */
SPF_API spf_status spf_array_write(spf_context *ctx, spf_array values, const char *path);

SPF_END_DECLARATIONS

#endif
