/* A dense model of a sparse matrix, which remembers which places are stored. */
#ifndef TESTS_PROMISES_MODEL_H
#define TESTS_PROMISES_MODEL_H

#include "../support/support.h"

typedef struct {
    bool stored;
    double value; /* 0 where nothing is stored */
} model_entry;

typedef struct {
    int64_t rows, cols;
    model_entry *entries;
} model;

static inline model_entry *model_at(model m, int64_t row, int64_t col)
{
    return &m.entries[row * m.cols + col];
}

model model_new(int64_t rows, int64_t cols);

/* Scattered, banded or skewed, with few or many different values and some stored zeros. */
model model_random(int64_t rows, int64_t cols, spf_type type, uint64_t *state);

test_reference model_reference(model m);

bool model_in_part(spf_part part, int64_t row, int64_t col);

#endif
