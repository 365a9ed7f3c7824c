/* Each of these gives back a good argument, unless it is its turn to give one of its bad ones. */
#ifndef TESTS_PROMISES_SPOIL_H
#define TESTS_PROMISES_SPOIL_H

#include "trial.h"

spf_context *context(trial *t);
spf_matrix *matrix(trial *t);
/* The scene's b, which must have the context, type and shape of its a. */
spf_matrix *second_matrix(trial *t);
/* The same, where any number of columns would do. */
spf_matrix *right_factor(trial *t);

/* What is asked of an array, beyond being well formed and holding values or indices as needed. */
enum { RESIDENT = 1, SIZED = 2, TYPED = 4 };
spf_array array(trial *t, spf_array good, unsigned demands);
/* All three. */
spf_array vector(trial *t, spf_array good);
/* A block without gaps, whose shape and type are fixed by the other arguments. */
spf_dense block(trial *t, spf_dense good);
/* One that may lie anywhere, and might be smaller. */
spf_dense any_block(trial *t, spf_dense good, unsigned demands);

double finite_scalar(trial *t, double good);
spf_complex finite_complex(trial *t, double re, double im);
/* A row, a column or an extent within the scene's matrix. */
int64_t within(trial *t, int64_t good);
int64_t dimension(trial *t, int64_t good);
int enumerator(trial *t, int good);
spf_type value_type(trial *t);
/* The other precision. */
spf_type other_value_type(spf_type type);

/* A pointer that may not be NULL. */
void *required(trial *t, void *good);
const char *text(trial *t, const char *good);
/* A struct that starts with its size, or NULL where that is allowed. */
void *sized(trial *t, void *good);

/* The scene's outputs, set to something that a failure must clear. */
spf_context **out_context(trial *t);
spf_matrix **out_matrix(trial *t);
spf_operator **out_operator(trial *t);
spf_solver **out_solver(trial *t);
spf_dirichlet **out_dirichlet(trial *t);
spf_array *out_array(trial *t);

#endif
