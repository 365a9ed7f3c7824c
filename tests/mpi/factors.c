/* Rank-local factorizations, and renewing preconditioners together. */
#include "suites.h"

static const struct {
    spf_status (*distributed)(const spf_mpi_matrix *, const spf_factor_options *, spf_operator **);
    spf_status (*serial)(const spf_matrix *, const spf_factor_options *, spf_operator **);
} kinds[] = {{spf_mpi_ilu0, spf_operator_ilu0}, {spf_mpi_ic0, spf_operator_ic0}};

static const spf_factor_options no_shift = {sizeof no_shift, .fixed_shift = 1};

/* It acts as the serial factors of this rank's diagonal block do. */
static void expect_block_factors(test_cell cell, int kind, spf_operator *op, test_reference whole,
                                 block own)
{
    const spf_array x =
        test_upload(cell.ctx, cell.type, test_small_integers(own.size, 1), own.size);
    const spf_array got = test_zeros(cell.ctx, cell.type, own.size);
    const spf_array wanted = test_zeros(cell.ctx, cell.type, own.size);
    spf_matrix *part = NULL;
    spf_operator *serial = NULL;
    EXPECT_OK(spf_matrix_submatrix(test_matrix(cell, whole), own.first, own.first, own.size,
                                   own.size, &part));
    EXPECT_OK(kinds[kind].serial(test_keep(part), NULL, &serial));
    test_defer(destroy_operator, serial);
    EXPECT_OK(spf_operator_apply(serial, x, wanted));
    EXPECT_OK(spf_operator_apply(op, x, got));
    EXPECT_SAME_BITS(cell.ctx, got, wanted);
}

static void expect_solution(test_cell cell, spf_solver *solver, test_reference whole, block own)
{
    const double *solution = test_small_integers(whole.rows, 1);
    const double *b = test_multiply(whole, solution);
    const spf_array x = test_zeros(cell.ctx, cell.type, own.size);
    EXPECT_OK(spf_solver_solve(solver, test_upload(cell.ctx, cell.type, b + own.first, own.size), x,
                               NULL));
    EXPECT_ARRAY(cell.ctx, x, solution + own.first, own.size, 2e-3);
}

START_TEST(factors_precondition_and_follow_new_values)
{
    const test_cell cell = any_cell_of(_i);
    const spf_solver_options options = {sizeof options, .relative_tolerance = 1e-5};
    for (int turn = 0; turn < 2 * PARTITIONS; turn++) {
        const partition how = (partition)(turn % PARTITIONS);
        const int kind = turn % 2;
        const test_reference whole = test_laplacian(6);
        const block own = block_of(how, whole.rows);
        spf_mpi_matrix *a = distribute(share_of(cell, whole, how));
        spf_operator *op = NULL;
        EXPECT_OK(kinds[kind].distributed(a, NULL, &op));
        test_defer(destroy_operator, op);
        expect_block_factors(cell, kind, op, whole, own);
        spf_solver *solver = new_solver(kind == 0 ? SPF_METHOD_GMRES : SPF_METHOD_CG,
                                        spf_mpi_matrix_operator(a), op, &options);
        for (int64_t row = 0; row < whole.rows; row++)
            whole.values[test_find(whole, row, row)] += (double)(1 + row % 3);
        EXPECT_OK(spf_mpi_matrix_set_values(a, share_of(cell, whole, how).values));
        EXPECT_OK(spf_mpi_operator_update(a, op));
        expect_block_factors(cell, kind, op, whole, own);
        expect_solution(cell, solver, whole, own);
    }
}
END_TEST

START_TEST(one_ranks_zero_pivot_fails_on_all)
{
    const test_cell cell = cell_of(_i);
    const test_reference whole = test_laplacian(6);
    const spf_solver_options options = {sizeof options, .relative_tolerance = 1e-6};
    spf_mpi_matrix *a = distribute(share_of(cell, whole, EVEN));
    spf_operator *ops[4] = {NULL};
    EXPECT_OK(spf_mpi_ilu0(a, &no_shift, &ops[0]));
    EXPECT_OK(spf_mpi_ic0(a, &no_shift, &ops[1]));
    EXPECT_OK(spf_mpi_jacobi(a, &ops[2]));
    EXPECT_OK(spf_operator_chebyshev(spf_mpi_matrix_operator(a), ops[2], NULL, &ops[3]));
    EXPECT_OK(spf_mpi_matrix_zero_rows(a, INDICES(cell, 35), 0));
    for (int i = 0; i < TEST_COUNT(ops); i++) {
        test_defer(destroy_operator, ops[i]);
        EXPECT_ERROR(spf_mpi_operator_update(a, ops[i]), SPF_ERROR_ZERO_DIAGONAL,
                     i < 3 ? "global row" : "row");
        EXPECT_INVALID(spf_mpi_operator_update(a, is_last() ? NULL : ops[i]), "`op` is NULL");
    }
    for (int kind = 0; kind < TEST_COUNT(kinds); kind++) {
        spf_operator *none = NULL;
        EXPECT_ERROR(kinds[kind].distributed(a, &no_shift, &none), SPF_ERROR_ZERO_DIAGONAL,
                     "global row");
        EXPECT(none == NULL);
    }
    EXPECT_OK(spf_mpi_matrix_set_values(a, share_of(cell, whole, EVEN).values));
    for (int i = 0; i < TEST_COUNT(ops); i++) {
        EXPECT_OK(spf_mpi_operator_update(a, ops[i]));
        expect_solution(cell,
                        new_solver(SPF_METHOD_CG, spf_mpi_matrix_operator(a), ops[i], &options),
                        whole, block_of(EVEN, whole.rows));
    }
}
END_TEST

Suite *factors_suite(void)
{
    const int cells = test_has_gpu() ? 4 : 2;
    Suite *suite = suite_create("factors");
    test_add_loop(suite, factors_precondition_and_follow_new_values, 2 * cells);
    test_add_loop(suite, one_ranks_zero_pivot_fails_on_all, cells);
    return suite;
}
