/* The automatic solver: what it chooses, and how it falls back. */
#include "systems.h"

#include "backend/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 24, ORDER = SIDE * SIDE };

/* A solve of A x = A wanted, from x = 0. */
typedef struct {
    spf_array b, x;
    spf_solver_result result;
} outcome;

static double bound_for(spf_type type)
{
    return type == SPF_F64 ? 1.001e-8 : 2e-5;
}

static outcome solve_for(test_cell cell, spf_solver *solver, test_reference a)
{
    outcome o = {
        test_upload(cell.ctx, cell.type, test_multiply(a, test_small_integers(a.rows, 3)), a.rows),
        test_zeros(cell.ctx, cell.type, a.rows), SPF_SOLVER_RESULT_INIT};
    o.result = EXPECT_CONVERGED(solver, o.b, o.x);
    EXPECT(reference_residual(cell.ctx, a, o.b, o.x) <= bound_for(cell.type));
    return o;
}

static void expect_choice(const spf_solver *solver, spf_method method, const char *preconditioner)
{
    const spf_auto_choice choice = choice_of(solver);
    EXPECT_MSG(choice.method == method && strcmp(choice.preconditioner, preconditioner) == 0,
               "it chose %s with %s: %s", spf_method_name(choice.method), choice.preconditioner,
               choice.reason);
    EXPECT((choice.multigrid != NULL) == (strstr(preconditioner, "amg") != NULL));
}

static test_reference scaled(test_reference a, double factor)
{
    double *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t k = 0; k < a.nnz; k++)
        values[k] = factor * a.values[k];
    return test_with_values(a, values);
}

static test_reference shifted(test_reference a, double shift)
{
    for (int64_t row = 0; row < a.rows; row++)
        a.values[test_find(a, row, row)] += shift;
    return a;
}

static test_reference rounded_unevenly(spf_type type)
{
    const test_reference a = test_laplacian(SIDE);
    for (int64_t row = 1; row < a.rows; row++)
        a.values[a.offsets[row]] *= 1 + 2 * test_epsilon(type);
    return a;
}

/* The Laplacian, with a constraint on every eighth pair of unknowns. */
static test_reference saddle_point_system(void)
{
    const test_reference k = test_laplacian(SIDE);
    const int64_t constraints = ORDER / 16;
    test_triplet *all = test_alloc(k.nnz + 4 * constraints, sizeof *all);
    memcpy(all, test_to_triplets(k), (size_t)k.nnz * sizeof *all);
    for (int64_t i = 0; i < 2 * constraints; i++) {
        const test_triplet entry = {ORDER + i / 2, 16 * (i / 2) + i % 2, i % 2 == 0 ? 1 : -1};
        all[k.nnz + 2 * i] = entry;
        all[k.nnz + 2 * i + 1] = (test_triplet){entry.col, entry.row, entry.value};
    }
    return test_from_triplets(ORDER + constraints, ORDER + constraints, all,
                              k.nnz + 4 * constraints);
}

/* A graph Laplacian plus the identity, in which one node is joined to all. */
static test_reference star_system(void)
{
    test_triplet *all = test_alloc(4 * (int64_t)ORDER, sizeof *all);
    for (int64_t i = 0; i < ORDER; i++) {
        all[4 * i] = (test_triplet){i, i, 2};
        all[4 * i + 1] = (test_triplet){0, i, -1};
        all[4 * i + 2] = (test_triplet){i, 0, -1};
        all[4 * i + 3] = (test_triplet){0, 0, 1};
    }
    return test_from_triplets(ORDER, ORDER, all, 4 * (int64_t)ORDER);
}

/* No preconditioner can be made of it, and restarted GMRES gains nothing on a unit vector. */
static test_reference cyclic_shift(int64_t n)
{
    test_triplet *all = test_alloc(n, sizeof *all);
    for (int64_t i = 0; i < n; i++)
        all[i] = (test_triplet){(i + 1) % n, i, 1};
    return test_from_triplets(n, n, all, n);
}

static test_reference shuffled(test_reference a)
{
    test_triplet *all = test_to_triplets(a);
    int64_t *places = test_alloc(a.rows, sizeof *places);
    uint64_t state = 1;
    for (int64_t i = 0; i < a.rows; i++) {
        const int64_t other = test_random_below(&state, i + 1);
        places[i] = places[other];
        places[other] = i;
    }
    for (int64_t k = 0; k < a.nnz; k++) {
        all[k].row = places[all[k].row];
        all[k].col = places[all[k].col];
    }
    return test_from_triplets(a.rows, a.cols, all, a.nnz);
}

static void expect_predicted(const spf_matrix *a, const spf_solver *solver)
{
    const spf_auto_choice made = choice_of(solver);
    spf_auto_choice predicted = SPF_AUTO_CHOICE_INIT;
    EXPECT_OK(spf_solver_predict(a, &predicted));
    expect_choice(solver, predicted.method, predicted.preconditioner);
    EXPECT(predicted.reordered == made.reordered && predicted.scaled == made.scaled);
    EXPECT(predicted.format == SPF_FORMAT_AUTO && predicted.multigrid == NULL);
    EXPECT(predicted.reason[0] != '\0' && strstr(made.reason, predicted.reason) == made.reason);
}

START_TEST(each_kind_of_matrix_gets_its_method)
{
    const test_cell cell = test_grid_cell(_i);
    const struct {
        test_reference a;
        spf_method method;
        const char *preconditioner;
        int64_t most_iterations;
    } kinds[] = {
        {test_laplacian(SIDE), SPF_METHOD_CG, "amg", 30},
        {scaled(test_laplacian(SIDE), -1), SPF_METHOD_CG, "amg", 30},
        {rounded_unevenly(cell.type), SPF_METHOD_CG, "amg", 30},
        {shifted(test_laplacian(SIDE), 4), SPF_METHOD_CG, "jacobi", 30},
        {star_system(), SPF_METHOD_CG, "jacobi", 30},
        {convective_system(SIDE, 0.25), SPF_METHOD_BICGSTAB, "amg", 30},
        {shifted(convective_system(SIDE, 0.25), 4), SPF_METHOD_BICGSTAB, "jacobi", 30},
        {saddle_point_system(), SPF_METHOD_MINRES, "schur-amg", 120},
        {REFERENCE(2, 2, {0, 1, 1}, {1, 0, 1}), SPF_METHOD_MINRES, "schur-jacobi", 4},
        {REFERENCE(2, 2, {0, 0, 2}, {0, 1, 1}, {1, 0, 4}), SPF_METHOD_BICGSTAB, "ilu0", 2}};
    for (int i = 0; i < TEST_COUNT(kinds); i++) {
        test_label(TEST_LABEL_SHAPE, "kind %d", i);
        const spf_matrix *a = test_matrix(cell, kinds[i].a);
        spf_solver *solver = automatic_solver(a, AUTO_DEFAULTS);
        expect_predicted(a, solver);
        EXPECT(solve_for(cell, solver, kinds[i].a).result.iterations <= kinds[i].most_iterations);
        expect_choice(solver, kinds[i].method, kinds[i].preconditioner);
        EXPECT(choice_of(solver).fallbacks == 0);
        EXPECT(cell.format == SPF_FORMAT_CSR || choice_of(solver).format == cell.format);
    }
}
END_TEST

START_TEST(one_call_gives_the_bits_of_a_solver)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference reference = model_system(SIDE, SPF_METHOD_CG);
    const spf_matrix *a = test_matrix(cell, reference);
    spf_solver *solver = automatic_solver(a, AUTO_DEFAULTS);
    const outcome o = solve_for(cell, solver, reference);
    const spf_array x = test_zeros(cell.ctx, cell.type, ORDER);
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    EXPECT_OK(spf_solve(a, o.b, x, NULL, &result));
    EXPECT_SAME_BITS(cell.ctx, x, o.x);
    EXPECT(result.iterations == o.result.iterations);
    EXPECT(EXPECT_CONVERGED(solver, o.b, x).iterations == 0);
    EXPECT_OK(spf_solve(a, test_zeros(cell.ctx, cell.type, ORDER), x, NULL, NULL));
    EXPECT_SAME_BITS(cell.ctx, x, test_zeros(cell.ctx, cell.type, ORDER));
    const spf_array empty = test_zeros(cell.ctx, cell.type, 0);
    EXPECT_OK(spf_solve(test_matrix(cell, test_new_reference(0, 0, 0)), empty, empty, NULL, NULL));
}
END_TEST

/* The first and last rows of the grid are held by a penalty, which dwarfs the rest of b. */
START_TEST(penalty_rows_do_not_fake_convergence)
{
    const test_cell cell = test_grid_cell(_i);
    const double *wanted = test_reals(cell.type, ORDER, 5);
    for (int i = 0; i < 4; i++) {
        const test_reference a = convective_system(SIDE, i % 2 == 0 ? 0 : 0.25);
        for (int64_t row = 0; row < ORDER; row++)
            if (row < SIDE || row >= ORDER - SIDE)
                a.values[test_find(a, row, row)] = i < 2 ? 1e30 : 1e12;
        test_label(TEST_LABEL_SHAPE, "system %d", i);
        spf_solver *solver = automatic_solver(test_matrix(cell, a), AUTO_DEFAULTS);
        const spf_array x = test_zeros(cell.ctx, cell.type, ORDER);
        EXPECT_CONVERGED(solver, test_upload(cell.ctx, cell.type, test_multiply(a, wanted), ORDER),
                         x);
        EXPECT(distance(cell.ctx, x, wanted) < 1000 * bound_for(cell.type));
        EXPECT(choice_of(solver).scaled);
    }
}
END_TEST

START_TEST(rows_in_any_units_are_solved)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference a = model_system(SIDE, SPF_METHOD_BICGSTAB);
    const test_triplet *at = test_to_triplets(a);
    for (int64_t k = 0; k < a.nnz; k++)
        a.values[k] = ldexp(a.values[k], (int)(at[k].row * 7 % 41) - 20);
    const outcome o = solve_for(cell, automatic_solver(test_matrix(cell, a), AUTO_DEFAULTS), a);
    EXPECT(distance(cell.ctx, o.x, test_small_integers(ORDER, 3)) < 200 * bound_for(cell.type));
}
END_TEST

typedef struct {
    int64_t calls, stop_at;
} progress;

static int count_calls(int64_t iteration, double residual, double relative_residual, void *data)
{
    progress *seen = data;
    (void)residual;
    EXPECT(iteration == seen->calls++);
    EXPECT(iteration > 0 || relative_residual == 1);
    return iteration == seen->stop_at;
}

START_TEST(a_fallback_counts_on_and_stays)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference a = shifted(test_laplacian(16), -1.5);
    progress seen = {0, -1};
    spf_solver *solver = automatic_solver(
        test_matrix(cell, a), AUTO_OPTIONS(.monitor = count_calls, .monitor_data = &seen));
    expect_choice(solver, SPF_METHOD_CG, "amg");
    EXPECT_INVALID(spf_solver_choice(NULL, NULL), "solver");
    const outcome first = solve_for(cell, solver, a);
    const spf_auto_choice choice = choice_of(solver);
    EXPECT(seen.calls == first.result.iterations + 1);
    EXPECT(choice.fallbacks > 0 && strstr(choice.reason, "First cg with amg") != NULL);
    EXPECT(strstr(spf_last_error(), "`solver`") != NULL);
    seen.calls = 0;
    solve_for(cell, solver, a);
    EXPECT(choice_of(solver).fallbacks >= choice.fallbacks);
}
END_TEST

START_TEST(the_last_resort_needs_no_diagonal)
{
    const test_cell cell = test_backend_cell(_i);
    double unit[40] = {1};
    const spf_array x = test_zeros(cell.ctx, cell.type, 40);
    spf_solver *solver = automatic_solver(test_matrix(cell, cyclic_shift(40)), AUTO_DEFAULTS);
    EXPECT(strstr(choice_of(solver).reason, "ilu0 could not be set up") != NULL);
    const spf_array b = test_upload(cell.ctx, cell.type, unit, 40);
    EXPECT_CONVERGED(solver, b, x);
    EXPECT(reference_residual(cell.ctx, cyclic_shift(40), b, x) <= bound_for(cell.type));
}
END_TEST

START_TEST(a_last_resort_that_runs_out_of_iterations_suggests_a_cause)
{
    const test_cell cell = {test_context(SPF_BACKEND_CPU), SPF_BACKEND_CPU, SPF_F64, SPF_FORMAT_CSR,
                            false};
    const spf_matrix *a = test_matrix(cell, neumann_system(SIDE));
    const int64_t n = spf_matrix_rows(a);
    const spf_array b = test_upload(cell.ctx, cell.type, test_reals(cell.type, n, 1), n);
    spf_auto_options options = SPF_AUTO_OPTIONS_INIT;
    spf_solver_result whole = SPF_SOLVER_RESULT_INIT;
    EXPECT_ERROR(spf_solve(a, b, test_zeros(cell.ctx, cell.type, n), &options, &whole),
                 SPF_ERROR_NOT_CONVERGED, "nor did the methods before it");
    options.max_iterations = whole.iterations - 1;
    EXPECT_ERROR(spf_solve(a, b, test_zeros(cell.ctx, cell.type, n), &options, NULL),
                 SPF_ERROR_NOT_CONVERGED,
                 "limit, after the other methods had failed; if A is singular");
}
END_TEST

START_TEST(failures_say_why_and_leave_the_first_choice)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference a = REFERENCE(2, 2, {0, 0, 1}, {0, 1, -1}, {1, 0, -1}, {1, 1, 1});
    spf_solver *solver = automatic_solver(test_matrix(cell, a), AUTO_DEFAULTS);
    EXPECT_SOLVE(solver, VECTOR(cell, 1, 0), VECTOR(cell, 0, 0), SPF_REASON_BREAKDOWN);
    EXPECT(strstr(spf_last_error(), "singular") != NULL);
    EXPECT_SOLVE(solver, VECTOR(cell, NAN, 0), VECTOR(cell, 0, 0), SPF_REASON_NOT_FINITE);
    EXPECT_CONVERGED(solver, VECTOR(cell, 1, -1), VECTOR(cell, 0, 0));
    expect_choice(solver, SPF_METHOD_CG, "amg");
    EXPECT_ERROR(spf_solve(test_matrix(cell, REFERENCE(1, 1, {0, 0, NAN})), VECTOR(cell, 1),
                           VECTOR(cell, 0), NULL, NULL),
                 SPF_ERROR_NOT_CONVERGED, "not finite");
}
END_TEST

START_TEST(a_tolerance_just_below_rounding_is_named)
{
    test_cell cell = test_backend_cell(_i);
    cell.type = SPF_F32;
    EXPECT_ERROR(spf_solve(test_matrix(cell, test_laplacian(56)),
                           test_filled(cell.ctx, cell.type, 3136, 1),
                           test_zeros(cell.ctx, cell.type, 3136), NULL, NULL),
                 SPF_ERROR_NOT_CONVERGED, "rounding error");
}
END_TEST

START_TEST(options_can_be_changed)
{
    const test_cell cell = test_grid_cell(_i);
    spf_solver *solver = automatic_solver(test_matrix(cell, test_laplacian(SIDE)),
                                          AUTO_OPTIONS(.max_iterations = 2));
    const spf_array b = test_upload(cell.ctx, cell.type, test_reals(cell.type, ORDER, 1), ORDER);
    const spf_array x = test_zeros(cell.ctx, cell.type, ORDER);
    progress seen = {0, 1};
    spf_solver_options options = {sizeof options, .monitor = count_calls, .monitor_data = &seen};
    const spf_solver_result result = EXPECT_SOLVE(solver, b, x, SPF_REASON_LIMIT);
    EXPECT(result.iterations == 2 && result.relative_residual < 1);
    EXPECT_OK(spf_solver_set_options(solver, &options));
    EXPECT_OK(spf_vector_fill(cell.ctx, 0, x));
    EXPECT(EXPECT_SOLVE(solver, b, x, SPF_REASON_STOPPED).iterations == 1);
    options = (spf_solver_options){sizeof options, .relative_tolerance = 1e-30};
    EXPECT_OK(spf_solver_set_options(solver, &options));
    EXPECT_SOLVE(solver, b, x, SPF_REASON_BREAKDOWN);
    EXPECT(strstr(spf_last_error(), "larger tolerance") != NULL);
    EXPECT(choice_of(solver).fallbacks == 0);
}
END_TEST

static void set_values(test_cell cell, spf_matrix *a, test_reference from)
{
    EXPECT_OK(spf_matrix_set_values(a, test_upload(cell.ctx, cell.type, from.values, from.nnz)));
}

START_TEST(new_values_are_followed)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference first = test_laplacian(SIDE);
    spf_matrix *a = test_matrix(cell, first);
    spf_solver *solver = automatic_solver(a, AUTO_OPTIONS(.format = SPF_FORMAT_COO));
    const int64_t iterations = solve_for(cell, solver, first).result.iterations;
    EXPECT(choice_of(solver).format == SPF_FORMAT_COO);
    set_values(cell, a, scaled(first, -4));
    EXPECT(solve_for(cell, solver, scaled(first, -4)).result.iterations <= iterations + 1);
    expect_choice(solver, SPF_METHOD_CG, "amg");
    set_values(cell, a, convective_system(SIDE, 0.25));
    solve_for(cell, solver, convective_system(SIDE, 0.25));
    expect_choice(solver, SPF_METHOD_BICGSTAB, "amg");

    const test_reference saddle = saddle_point_system();
    a = test_matrix(cell, saddle);
    solver = automatic_solver(a, AUTO_DEFAULTS);
    set_values(cell, a, scaled(saddle, -2));
    solve_for(cell, solver, scaled(saddle, -2));
    expect_choice(solver, SPF_METHOD_MINRES, "schur-amg");
}
END_TEST

static void expect_null_space_to_work(test_cell cell, spf_solver *solver, test_reference a)
{
    const spf_array ones = test_filled(cell.ctx, cell.type, a.rows, 1);
    const double *consistent = test_multiply(a, test_small_integers(a.rows, 2));
    const spf_array b = test_upload(cell.ctx, cell.type, consistent, a.rows);
    const spf_array x = test_zeros(cell.ctx, cell.type, a.rows);
    double sum = 1;
    EXPECT_OK(spf_vector_axpby(cell.ctx, 0.5, ones, 1, b));
    EXPECT_OK(spf_solver_set_null_space(solver, columns_of(ones, 1)));
    EXPECT_CONVERGED(solver, b, x);
    EXPECT(reference_residual(cell.ctx, a, test_upload(cell.ctx, cell.type, consistent, a.rows),
                              x) < 2 * bound_for(cell.type));
    EXPECT_OK(spf_vector_dot(cell.ctx, ones, x, &sum));
    EXPECT(fabs(sum) < 1e-2);
}

START_TEST(a_null_space_is_projected_out)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference a = neumann_system(SIDE);
    spf_solver *solver = automatic_solver(test_matrix(cell, a), AUTO_DEFAULTS);
    expect_null_space_to_work(cell, solver, a);
    expect_choice(solver, SPF_METHOD_CG, "amg");
}
END_TEST

START_TEST(blocks_and_outer_solvers_take_it)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference reference = test_laplacian(SIDE);
    const spf_matrix *a = test_matrix(cell, reference);
    spf_solver *solver = automatic_solver(a, AUTO_DEFAULTS);
    const outcome o = solve_for(cell, solver, reference);
    const double *column = test_download(cell.ctx, o.b);
    double *pairs = test_alloc(2 * (int64_t)ORDER, sizeof *pairs);
    for (int64_t i = 0; i < ORDER; i++)
        pairs[2 * i + 1] = column[i];
    const spf_array b = test_upload(cell.ctx, cell.type, pairs, 2 * (int64_t)ORDER);
    const spf_array x = test_zeros(cell.ctx, cell.type, b.size);
    EXPECT_OK(spf_solver_solve_block(solver, (spf_dense){b, ORDER, 2, 2, SPF_ROW_MAJOR},
                                     (spf_dense){x, ORDER, 2, 2, SPF_ROW_MAJOR}, NULL));
    column = test_download(cell.ctx, o.x);
    for (int64_t i = 0; i < ORDER; i++)
        pairs[2 * i + 1] = column[i];
    EXPECT_ARRAY(cell.ctx, x, pairs, x.size, 0);

    spf_operator *inverse = NULL;
    EXPECT_OK(spf_solver_create_auto(
        a, &AUTO_OPTIONS(sizeof(spf_auto_options), .max_iterations = 4), &solver));
    EXPECT_OK(spf_operator_from_solver(solver, &inverse));
    spf_solver_destroy(solver);
    solver = new_solver(SPF_METHOD_FGMRES, operator_of(a), keep_operator(inverse), DEFAULTS);
    EXPECT(solve_for(cell, solver, reference).result.iterations < o.result.iterations);
}
END_TEST

/* Its context finds a small matrix too large for the cache. */
static test_cell cell_that_reorders(int index)
{
    const test_cell cell = test_backend_cell(index);
    cell.ctx->machine.latency_bound_entries = cell.ctx->machine.near_bytes = 0;
    cell.ctx->machine.cache_bytes = 1 << 16;
    return cell;
}

START_TEST(reordering_is_out_of_sight)
{
    const test_cell cell = cell_that_reorders(_i);
    const test_reference reference = shuffled(neumann_system(260));
    spf_matrix *a = test_matrix(cell, reference);
    const spf_dense constant = columns_of(test_filled(cell.ctx, SPF_F32, reference.rows, 1), 1);
    spf_solver *solver =
        automatic_solver(a, AUTO_OPTIONS(.near_null_space = constant, .format = SPF_FORMAT_COO));
    EXPECT(choice_of(solver).reordered);
    expect_predicted(a, solver);
    expect_null_space_to_work(cell, solver, reference);
    set_values(cell, a, scaled(reference, 3));
    expect_null_space_to_work(cell, solver, scaled(reference, 3));
    expect_choice(solver, SPF_METHOD_CG, "amg");
    EXPECT(!choice_of(automatic_solver(test_matrix(cell, test_laplacian(260)),
                                       AUTO_OPTIONS(.format = SPF_FORMAT_CSR)))
                .reordered);
}
END_TEST

START_TEST(coordinates_help_a_solid)
{
    const test_cell cell = test_backend_cell(_i);
    spf_matrix *a = NULL;
    spf_array xyz;
    EXPECT_OK(spf_gallery_matrix(cell.ctx, "tet_elasticity:n=10", NULL, cell.type, &a));
    const test_reference reference = test_entries(test_keep(a));
    EXPECT_OK(spf_gallery_coordinates(cell.ctx, "tet_elasticity:n=10", NULL, cell.type, &xyz));
    const spf_dense nodes = {test_on_host(cell.ctx, xyz), xyz.size / 3, 3, 3, SPF_ROW_MAJOR};
    spf_array_free(cell.ctx, &xyz);
    spf_solver *solver = automatic_solver(a, AUTO_OPTIONS(.coordinates = nodes));
    spf_amg_level level = SPF_AMG_LEVEL_INIT;
    EXPECT_OK(spf_operator_amg_level(choice_of(solver).multigrid, 1, &level));
    EXPECT(level.block_size == 6);
    EXPECT(solve_for(cell, solver, reference).result.iterations <
           solve_for(cell, automatic_solver(a, AUTO_DEFAULTS), reference).result.iterations);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_matrix *a = test_matrix(cell, test_laplacian(3));
    const spf_array b = test_filled(cell.ctx, cell.type, 9, 1);
    spf_auto_options options = SPF_AUTO_OPTIONS_INIT;
    spf_auto_choice choice = SPF_AUTO_CHOICE_INIT;
    spf_solver *solver = NULL;
    EXPECT_INVALID(
        spf_solver_create_auto(test_matrix(cell, REFERENCE(1, 2, {0, 0, 1})), NULL, &solver),
        "lsqr");
    EXPECT_INVALID(spf_solver_predict(test_matrix(cell, REFERENCE(1, 2, {0, 0, 1})), &choice),
                   "lsqr");
    EXPECT_INVALID(spf_solve(a, b, VECTOR(cell, 0), NULL, NULL), "x has");
    EXPECT_INVALID(spf_solver_choice(solver_of(a, SPF_METHOD_CG, JACOBI, DEFAULTS), &choice),
                   "spf_solver_create_auto");
    options.coordinates = columns_of(VECTOR(cell, 1, 2), 1);
    EXPECT_INVALID(spf_solver_create_auto(a, &options, &solver), "coordinates for 2 nodes");
    options.relative_tolerance = -1;
    EXPECT_INVALID(spf_solver_create_auto(a, &options, &solver), "relative_tolerance");
    EXPECT(solver == NULL);
}
END_TEST

typedef struct {
    int64_t requests, failing, live;
} accounts;

static void *allocate(size_t bytes, void *stream, void *data)
{
    accounts *book = data;
    (void)stream;
    if (book->requests++ == book->failing)
        return NULL;
    book->live++;
    return aligned_alloc(64, (bytes + 63) / 64 * 64);
}

static void deallocate(void *block, size_t bytes, void *stream, void *data)
{
    (void)bytes;
    (void)stream;
    ((accounts *)data)->live--;
    free(block);
}

/* Makes a solver, changes the values and solves. A solver that ran out of memory must still work.
 */
static bool survives_failure(accounts *book, int64_t failing, spf_matrix *a, spf_array b,
                             spf_array x)
{
    const spf_auto_options options = {sizeof options, .format = SPF_FORMAT_COO};
    spf_solver *solver = NULL;
    EXPECT_OK(spf_vector_fill(spf_matrix_context(a), 0, x));
    book->failing = book->requests + failing;
    spf_status status = spf_solver_create_auto(a, &options, &solver);
    EXPECT_OK(spf_matrix_scale(a, SPF_PART_ALL, -1));
    if (status == SPF_OK)
        status = spf_solver_solve(solver, b, x, NULL);
    const bool has_failed = book->requests > book->failing;
    EXPECT(status == (has_failed ? SPF_ERROR_OUT_OF_MEMORY : SPF_OK));
    book->failing = -1;
    if (solver != NULL) {
        EXPECT_CONVERGED(solver, b, x);
        const int64_t requests = book->requests;
        EXPECT_OK(spf_vector_scale(spf_matrix_context(a), 0.5, x));
        EXPECT_CONVERGED(solver, b, x);
        EXPECT(book->requests == requests);
    }
    spf_solver_destroy(solver);
    return has_failed;
}

START_TEST(each_allocation_may_fail)
{
    static accounts book;
    const test_cell cell = {test_context(SPF_BACKEND_CPU), SPF_BACKEND_CPU, SPF_F64, SPF_FORMAT_CSR,
                            false};
    const spf_allocator allocator = {sizeof allocator, allocate, deallocate, .data = &book};
    const test_reference systems[] = {
        shifted(test_laplacian(15), -1.5),
        REFERENCE(3, 3, {0, 0, 4}, {0, 2, 1}, {1, 1, 3}, {1, 2, 2}, {2, 0, 1}, {2, 1, 2}),
        REFERENCE(2, 2, {0, 0, 1e9}, {0, 1, 1}, {1, 0, -1}, {1, 1, 1})};
    const test_reference reference = systems[_i];
    book = (accounts){.failing = -1};
    EXPECT_OK(spf_context_set_threads(cell.ctx, 1));
    EXPECT_OK(spf_context_set_allocator(cell.ctx, &allocator));
    spf_matrix *a = test_matrix(cell, reference);
    const spf_array b =
        test_upload(cell.ctx, cell.type, test_reals(cell.type, reference.rows, 1), reference.rows);
    const spf_array x = test_zeros(cell.ctx, cell.type, reference.rows);
    const int64_t live = book.live;
    int64_t failing = 0;
    for (; survives_failure(&book, failing, a, b, x); failing++)
        EXPECT(book.live == live);
    EXPECT(failing > 20 && book.live == live);
}
END_TEST

Suite *auto_suite(void)
{
    Suite *suite = suite_create("auto");
    test_add_csr_grid(suite, rows_in_any_units_are_solved);
    test_add_csr_grid(suite, a_fallback_counts_on_and_stays);
    test_add_csr_grid(suite, a_null_space_is_projected_out);
    test_add_backends(suite, reordering_is_out_of_sight);
    test_add_backends(suite, coordinates_help_a_solid);
    if (test_is_quick()) {
        test_add_csr_grid(suite, each_kind_of_matrix_gets_its_method);
        test_add_csr_grid(suite, penalty_rows_do_not_fake_convergence);
        return suite;
    }
    test_add_grid(suite, each_kind_of_matrix_gets_its_method);
    test_add_half_grid(suite, one_call_gives_the_bits_of_a_solver);
    test_add_grid(suite, penalty_rows_do_not_fake_convergence);
    test_add_backends(suite, the_last_resort_needs_no_diagonal);
    test_add_backends(suite, failures_say_why_and_leave_the_first_choice);
    test_add(suite, a_last_resort_that_runs_out_of_iterations_suggests_a_cause);
    test_add_backends(suite, a_tolerance_just_below_rounding_is_named);
    test_add_csr_grid(suite, options_can_be_changed);
    test_add_half_grid(suite, new_values_are_followed);
    test_add_csr_grid(suite, blocks_and_outer_solvers_take_it);
    test_add_backends(suite, bad_arguments_are_named);
    test_add_loop(suite, each_allocation_may_fail, 3);
    return suite;
}
