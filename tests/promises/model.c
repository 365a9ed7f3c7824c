#include "model.h"

#include <stdlib.h>

model model_new(int64_t rows, int64_t cols)
{
    return (model){rows, cols, test_alloc(rows * cols, sizeof(model_entry))};
}

model model_random(int64_t rows, int64_t cols, spf_type type, uint64_t *state)
{
    const model m = model_new(rows, cols);
    const int64_t percent = (int64_t[]){0, 0, 2, 10, 60}[test_random_below(state, 5)];
    const int64_t band = test_random_below(state, 5) - 1;
    const int64_t dense_row = test_random_below(state, 3 * rows);
    const int64_t dense_column = test_random_below(state, 3 * cols);
    const int64_t different = test_random_below(state, 4) * 2;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++) {
            if (llabs(i - j) > band && i != dense_row && j != dense_column &&
                test_random_below(state, 100) >= percent)
                continue;
            const double value = different == 0
                                     ? test_random_real(state)
                                     : (double)(1 - test_random_below(state, different - 1));
            *model_at(m, i, j) = (model_entry){true, test_round(type, value)};
        }
    return m;
}

test_reference model_reference(model m)
{
    test_reference r = test_new_reference(m.rows, m.cols, m.rows * m.cols);
    r.nnz = 0;
    for (int64_t i = 0; i < m.rows; i++) {
        for (int64_t j = 0; j < m.cols; j++)
            if (model_at(m, i, j)->stored) {
                r.columns[r.nnz] = (int32_t)j;
                r.values[r.nnz++] = model_at(m, i, j)->value;
            }
        r.offsets[i + 1] = r.nnz;
    }
    return r;
}

bool model_in_part(spf_part part, int64_t row, int64_t col)
{
    const bool within[] = {[SPF_PART_ALL] = true,
                           [SPF_PART_DIAGONAL] = row == col,
                           [SPF_PART_OFF_DIAGONAL] = row != col,
                           [SPF_PART_LOWER] = row >= col,
                           [SPF_PART_UPPER] = row <= col,
                           [SPF_PART_STRICT_LOWER] = row > col,
                           [SPF_PART_STRICT_UPPER] = row < col};
    return within[part];
}
