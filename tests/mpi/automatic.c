/* The automatic solver across the ranks. */
#include "systems.h"

#include <string.h>

static spf_solver *automatic_of(const linear_system *s)
{
    spf_solver *solver = NULL;
    EXPECT_OK(spf_mpi_solver_create_auto(s->a, NULL, &solver));
    test_defer(destroy_solver, solver);
    return solver;
}

static spf_auto_choice choice_of(const spf_solver *solver)
{
    spf_auto_choice choice = SPF_AUTO_CHOICE_INIT;
    EXPECT_OK(spf_solver_choice(solver, &choice));
    return choice;
}

static void expect_serial_choice(const linear_system *s, const spf_solver *solver)
{
    const spf_auto_choice got = choice_of(solver);
    spf_auto_choice wanted = SPF_AUTO_CHOICE_INIT;
    EXPECT_OK(spf_solver_predict(test_matrix(s->cell, s->whole), &wanted));
    EXPECT_MSG(got.method == wanted.method && got.scaled == wanted.scaled &&
                   strcmp(got.preconditioner, wanted.preconditioner) == 0,
               "chose \"%s\" instead of \"%s\"", got.reason, wanted.reason);
}

enum { SIDE = 24 };

typedef enum { DEFINITE, DOMINANT, CONVECTION, ONE_SKEW_ENTRY, PENALTY, TWO_SIGNS, KINDS } kind;

/* The skew entry joins two ranks' blocks, if there are two or three. */
static double value_of(kind k, test_triplet e, int64_t n)
{
    const bool is_diagonal = e.row == e.col;
    const int64_t boundary = block_of_rank(EVEN, n, ranks - 1).first;
    switch (k) {
    case DOMINANT:
        return e.value + is_diagonal;
    case CONVECTION:
        return e.value + (e.col == e.row - 1 ? -0.5 : is_diagonal ? 0.5 : 0);
    case ONE_SKEW_ENTRY:
        return e.row == boundary && e.col == e.row - SIDE ? -0.75 : e.value;
    case PENALTY:
        return is_diagonal && e.row >= n - SIDE ? 0x1p40 : e.value;
    case TWO_SIGNS:
        return is_diagonal && e.row % 7 == 0 ? -8 : e.value;
    default:
        return e.value;
    }
}

static test_reference matrix_of(kind k)
{
    const test_reference a = test_laplacian(SIDE);
    const test_triplet *entries = test_to_triplets(a);
    for (int64_t i = 0; i < a.nnz; i++)
        a.values[i] = value_of(k, entries[i], a.rows);
    return a;
}

START_TEST(it_chooses_as_the_serial_one_does)
{
    const test_cell cell = cell_of(2 * _i);
    for (kind k = DEFINITE; k < KINDS; k++) {
        test_label(TEST_LABEL_SHAPE, "kind %d", (int)k);
        const linear_system s = system_of(
            cell, matrix_of(k), k == ONE_SKEW_ENTRY ? EVEN : (partition)(k % PARTITIONS), 1);
        spf_solver *solver = automatic_of(&s);
        expect_serial_choice(&s, solver);
        EXPECT(iterations_of(&s, solver) > 0);
    }
}
END_TEST

START_TEST(it_follows_new_values_on_any_rank)
{
    const test_cell cell = any_cell_of(_i);
    linear_system s = system_of(cell, matrix_of(DEFINITE), EVEN, 1);
    spf_solver *solver = automatic_of(&s);
    EXPECT(iterations_of(&s, solver) <= 20 && choice_of(solver).multigrid != NULL);
    for (kind k = ONE_SKEW_ENTRY; k >= DOMINANT; k--) {
        change_values(&s, matrix_of(k));
        EXPECT(iterations_of(&s, solver) > 0);
        expect_serial_choice(&s, solver);
    }
}
END_TEST

/* Only the last rank's factorization fails, for a diagonal entry that its block lacks. */
START_TEST(all_ranks_fall_back_together)
{
    const test_cell cell = cell_of(2 * _i);
    const test_reference a =
        REFERENCE(4, 4, {0, 0, 2}, {0, 3, 1}, {1, 1, 2}, {1, 2, 1}, {2, 2, 3}, {3, 0, 5});
    const linear_system s = system_of(cell, a, EVEN, 1);
    spf_solver *solver = automatic_of(&s);
    int counts[2];
    EXPECT(iterations_of(&s, solver) > 0);
    counts[0] = choice_of(solver).fallbacks;
    counts[1] = -counts[0];
    MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    EXPECT(counts[0] >= (ranks > 1) && counts[0] == -counts[1]);
}
END_TEST

static test_reference neumann_mesh(void)
{
    const test_reference a = test_laplacian(SIDE);
    for (int64_t row = 0; row < a.rows; row++)
        a.values[test_find(a, row, row)] = (double)(a.offsets[row + 1] - a.offsets[row] - 1);
    return a;
}

START_TEST(a_singular_system_fails_on_all_ranks_until_its_null_space_is_known)
{
    const test_cell cell = cell_of(2 * _i);
    const linear_system tiny =
        system_of(cell, REFERENCE(2, 2, {0, 0, 1}, {0, 1, -1}, {1, 0, -1}, {1, 1, 1}), EVEN, 1);
    EXPECT_ERROR(spf_solver_solve(automatic_of(&tiny), tiny.b, tiny.x, NULL),
                 SPF_ERROR_NOT_CONVERGED, "null space");

    const linear_system s = system_of(cell, neumann_mesh(), NONE_ON_SECOND, 1);
    const spf_dense constant = {test_filled(cell.ctx, cell.type, s.rows.size, 1), s.rows.size, 1, 1,
                                SPF_ROW_MAJOR};
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    spf_solver *solver = automatic_of(&s);
    EXPECT_OK(spf_solver_set_null_space(solver, constant));
    EXPECT_OK(spf_solver_solve(solver, s.b, s.x, &result));
    EXPECT(result.iterations <= 25 && choice_of(solver).fallbacks == 0);
}
END_TEST

START_TEST(bad_options_on_one_rank_fail_on_all)
{
    const linear_system s = system_of(cell_of(2 * _i), matrix_of(DEFINITE), EVEN, 1);
    const spf_auto_options negative = {sizeof negative, .relative_tolerance = -1};
    const spf_auto_options packed = {sizeof packed, .format = SPF_FORMAT_PACKED};
    spf_solver *solver = NULL;
    EXPECT_INVALID(spf_mpi_solver_create_auto(s.a, is_last() ? &negative : NULL, &solver),
                   "relative_tolerance");
    if (ranks > 1)
        EXPECT_INVALID(spf_mpi_solver_create_auto(s.a, is_last() ? &packed : NULL, &solver),
                       "keeps the formats");
    EXPECT(solver == NULL);
}
END_TEST

static spf_status create_change_and_solve(const linear_system *s)
{
    spf_solver *solver = NULL;
    spf_status status = spf_mpi_solver_create_auto(s->a, NULL, &solver);
    EXPECT_OK(spf_mpi_matrix_scale(s->a, -1));
    if (status == SPF_OK)
        status = spf_solver_solve(solver, s->b, s->x, NULL);
    spf_solver_destroy(solver);
    return status;
}

START_TEST(memory_may_run_out_on_one_rank)
{
    const linear_system s = system_of(cell_of(0), test_laplacian(6), EVEN, 1);
    expect_failures_to_be_shared(create_change_and_solve, &s, ranks - 1);
}
END_TEST

Suite *automatic_suite(void)
{
    const TTest *const in_double[] = {
        it_chooses_as_the_serial_one_does, all_ranks_fall_back_together,
        a_singular_system_fails_on_all_ranks_until_its_null_space_is_known,
        bad_options_on_one_rank_fail_on_all};
    const int backends = test_has_gpu() ? 2 : 1;
    Suite *suite = suite_create("automatic");
    for (int i = 0; i < TEST_COUNT(in_double); i++)
        test_add_loop(suite, in_double[i], backends);
    test_add_loop(suite, it_follows_new_values_on_any_rank, 4 * backends);
    if (ranks == 2)
        test_add(suite, memory_may_run_out_on_one_rank);
    return suite;
}
