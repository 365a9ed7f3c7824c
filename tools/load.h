/* From a command-line operand to a matrix. */
#ifndef SPARSEFMT_TOOLS_LOAD_H
#define SPARSEFMT_TOOLS_LOAD_H

#include <sparsefmt.h>

#include <stdbool.h>

/* Whether the operand names a gallery matrix. A file of the same name comes first. */
bool load_is_generated(const char *operand);

/* The type of a generated matrix: the one asked for, and SPF_F64 for SPF_TYPE_OF_FILE. */
spf_type load_generated_type(spf_type asked);

/* Reads a file or generates a gallery matrix, as CSR, showing progress. */
spf_status load_matrix(spf_context *ctx, const char *operand, spf_type type,
                       spf_file_options options, spf_matrix **out);

/* Reads right-hand sides, showing progress. */
spf_status load_rhs(spf_context *ctx, const char *path, spf_type type, spf_file_options options,
                    spf_dense *out);

/* Reads a row for each node from `path`. If that is NULL, gives the nodes of the gallery matrix
 * that `operand` names, or no columns if there are none. The values are for spf_array_free, after a
 * failure too. */
spf_status load_coordinates(spf_context *ctx, const char *path, const char *operand,
                            spf_dense *out);

#endif
