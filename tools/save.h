/* Writing matrices and arrays: the options, the checks beforehand, and saying so. */
#ifndef SPARSEFMT_TOOLS_SAVE_H
#define SPARSEFMT_TOOLS_SAVE_H

#include "cli.h"
#include "describe.h"

/* Where and how to write. Start from zeros. */
typedef struct {
    const char *path;
    const char *comment; /* or NULL */
    int kind, symmetry, petsc_scalar, petsc_index;
    bool pattern;
} save_request;

/* Rows for a table of options. */
cli_option save_output_option(save_request *request);
cli_option save_kind_option(save_request *request, bool of_matrix);
cli_option save_symmetry_option(save_request *request);
cli_option save_pattern_option(save_request *request);
cli_option save_scalar_option(save_request *request);
cli_option save_index_option(save_request *request);

#define SAVE_MATRIX_OPTIONS(request)                                                               \
    save_output_option(request), save_kind_option(request, true), save_symmetry_option(request),   \
        save_pattern_option(request), save_scalar_option(request), save_index_option(request)

/* Settles the path between -o, a second operand and standard output, and finds out before
 * any long work whether it can be written so. Returns an exit code. */
int save_prepare(const cli_session *session, save_request *request, bool is_matrix);

/* The check alone, for an array of that type. Returns an exit code. */
int save_check_array(const save_request *request, spf_type type);

/* Says what was written, in JSON or on a terminal. */
void save_report(const cli_session *session, const save_request *request, matrix_shape shape);

/* Writes and reports. */
spf_status save_matrix(const cli_session *session, const spf_matrix *a,
                       const save_request *request);

spf_status save_array(spf_context *ctx, spf_dense block, const save_request *request);

#endif
