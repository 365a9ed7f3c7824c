#ifndef TESTS_INTERCHANGE_SUITES_H
#define TESTS_INTERCHANGE_SUITES_H

#include "../support/support.h"

Suite *examples_suite(void);
Suite *flags_suite(void);
Suite *refusals_suite(void);
Suite *round_trips_suite(void);

/* Where the constructor under test puts its matrix. BUILT(call) checks the call, and gives that. */
extern spf_matrix *made;
#define BUILT(call) (EXPECT_OK(call), test_keep(made))

static inline spf_dense by_rows(spf_array values, int64_t rows, int64_t cols)
{
    return (spf_dense){values, rows, cols, cols, SPF_ROW_MAJOR};
}

static inline spf_dense by_columns(spf_array values, int64_t rows, int64_t cols)
{
    return (spf_dense){values, rows, cols, rows, SPF_COLUMN_MAJOR};
}

#endif
