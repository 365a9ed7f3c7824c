/* The operator handle. The library's own operators are callbacks like any other. */
#ifndef SPFI_OPERATOR_OPERATOR_H
#define SPFI_OPERATOR_OPERATOR_H

#include "backend/array.h"

#include <sparsefmt/operator.h>

SPF_BEGIN_DECLARATIONS

struct spf_operator {
    spf_context *ctx;
    spf_type type;
    int64_t rows, cols;
    int references;
    spf_apply_function apply;
    void *data;
    /* Recomputes what was derived from the matrix's values, or NULL. */
    spf_status (*update)(spf_operator *op);
    /* Releases what `storage` refers to, or NULL. */
    void (*destroy)(spf_operator *op);
    /* NULL unless the operator is split over processes. */
    spf_sum_function sum;
    void *sum_data;
    /* Applying it launches the same kernels of ours every time, so a graph can replay it. */
    bool replayable;
    /* A rough time for one application on a GPU; it decides only how far the host runs ahead.
     * It is infinite for an operator that waits. */
    double microseconds;
    /* Makes the transpose, or is NULL if that is not known. A diagonal operator needs none. */
    spf_status (*transpose)(spf_operator *op, spf_operator **out);
    spf_apply_function apply_transposed; /* a caller's, for the transpose or the adjoint; or NULL */
    /* It only combines its parts, so an update passes on to them. */
    bool is_composite;
    void *work;      /* a composite's vector, from `memory` */
    bool is_updated; /* by the update under way */

    /* The entries of a diagonal operator, which solvers fuse into their own kernels. */
    bool is_diagonal;
    void *diagonal;
    /* Held until this operator goes: a matrix, other operators, and both kinds of memory. */
    spf_matrix *matrix;
    spf_operator *parts[3];
    void *storage;
    spfi_pool memory;
};

/* A rough time for a GPU kernel that moves this many bytes. */
static inline double spfi_kernel_microseconds(double bytes)
{
    return 2 + bytes / 2.5e6;
}

/* A handle whose `data` is itself. */
spf_status spfi_operator_new(spf_context *ctx, int64_t rows, int64_t cols, spf_type type,
                             spf_apply_function apply, spf_operator **out);

/* A replayable one that keeps the square matrix `a`, and has so many zeroed bytes of storage. */
spf_status spfi_preconditioner_new(const spf_matrix *a, spf_apply_function apply,
                                   size_t storage_size, spf_operator **out);

/* Adds a reference; NULL passes through. */
spf_operator *spfi_operator_retain(spf_operator *op);

/* Returns `status`, having destroyed *out and set it to NULL if that is a failure. */
spf_status spfi_operator_keep_if(spf_status status, spf_operator **out);

/* The thread's error message, kept across a step whose failure is not the call's. */
typedef struct {
    char text[1024];
} spfi_saved_error;

spfi_saved_error spfi_save_error(void);
void spfi_restore_error(const spfi_saved_error *saved);

/* y = op x on checked vectors, inside a call's scope. */
spf_status spfi_operator_apply(const spf_operator *op, void *x, void *y);

/* `other` has the context and type of the operator `a`. */
spf_status spfi_check_alike(const char *name, const spf_operator *a, const char *other_name,
                            const spf_operator *other);

spf_status spfi_check_square(int64_t rows, int64_t cols);

/* `a` is square, and `other`, unless NULL, has its context, type and shape. */
spf_status spfi_check_square_pair(const spf_operator *a, const char *other_name,
                                  const spf_operator *other);

SPF_END_DECLARATIONS

#endif
