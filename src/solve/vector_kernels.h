/* The kernels of the public vector operations. */
#ifndef SPFI_SOLVE_VECTOR_KERNELS_H
#define SPFI_SOLVE_VECTOR_KERNELS_H

#include "backend/kernel.h"
#include "backend/squares.h"

typedef struct {
    spf_type type;
    double alpha, beta;
    const void *x, *y;
    void *out;
} spfi_vector_args;

typedef spfi_vector_args vector_fill_args;

SPFI_INLINE void vector_fill(const vector_fill_args *k, int64_t i)
{
    spfi_store(k->type, k->out, i, k->alpha);
}
SPFI_MAP_KERNEL(vector_fill)

typedef spfi_vector_args vector_axpby_args;

/* alpha is not 0. */
SPFI_INLINE void vector_axpby(const vector_axpby_args *k, int64_t i)
{
    const double term = k->alpha * spfi_load(k->type, k->x, i);
    spfi_store(k->type, k->out, i,
               k->beta == 0 ? term : term + k->beta * spfi_load(k->type, k->out, i));
}
SPFI_MAP_KERNEL(vector_axpby)

typedef spfi_vector_args vector_multiply_args;

SPFI_INLINE void vector_multiply(const vector_multiply_args *k, int64_t i)
{
    spfi_store(k->type, k->out, i, spfi_load(k->type, k->x, i) * spfi_load(k->type, k->y, i));
}
SPFI_MAP_KERNEL(vector_multiply)

typedef struct {
    spf_array x;
    spf_norm norm;
    double *result;
} vector_norm_args;

typedef struct {
    double sum, largest;
    spfi_squares squares;
} vector_norm_state;

SPFI_INLINE void vector_norm(const vector_norm_args *k, int64_t i, vector_norm_state *state)
{
    const double magnitude = fabs(spfi_load(k->x.type, k->x.data, i));
    if (k->norm == SPF_NORM_FROBENIUS) {
        spfi_squares_add(&state->squares, magnitude);
    } else {
        state->sum += magnitude;
        state->largest = magnitude > state->largest ? magnitude : state->largest;
    }
}

SPFI_INLINE void vector_norm_merge(vector_norm_state *state, const vector_norm_state *other)
{
    state->sum += other->sum;
    state->largest = fmax(state->largest, other->largest);
    spfi_squares_merge(&state->squares, &other->squares);
}

/* The largest magnitude passes over a NaN, but the sum keeps it. */
SPFI_INLINE void vector_norm_finish(const vector_norm_args *k, const vector_norm_state *state)
{
    if (k->norm == SPF_NORM_FROBENIUS)
        *k->result = spfi_squares_root(&state->squares);
    else
        *k->result = k->norm == SPF_NORM_ONE || isnan(state->sum) ? state->sum : state->largest;
}
SPFI_REDUCE_KERNEL(vector_norm)

typedef struct {
    spf_array x;
    spfi_indices indices;
    void *packed;
} vector_gather_args;

SPFI_INLINE void vector_gather(const vector_gather_args *k, int64_t i)
{
    const int64_t j = spfi_index(k->indices, i);
    if (j >= 0 && j < k->x.size)
        spfi_move(k->x.type, k->packed, i, k->x.data, j);
    else
        spfi_store(k->x.type, k->packed, i, (double)NAN);
}
SPFI_MAP_KERNEL(vector_gather)

typedef vector_gather_args vector_scatter_add_args;

SPFI_INLINE void vector_scatter_add(const vector_scatter_add_args *k, int64_t i)
{
    const spf_type type = k->x.type;
    const int64_t j = spfi_index(k->indices, i);
    if (j >= 0 && j < k->x.size)
        spfi_store(type, k->x.data, j,
                   spfi_load(type, k->x.data, j) + spfi_load(type, k->packed, i));
}
SPFI_MAP_KERNEL(vector_scatter_add)

#endif
