/* Multigrid across the ranks, judged by the serial one. */
#include "systems.h"

#include <math.h>

static spf_operator *amg_of(const linear_system *s, const spf_amg_options *options)
{
    spf_operator *op = NULL;
    EXPECT_OK(spf_mpi_amg(s->a, options, &op));
    test_defer(destroy_operator, op);
    return op;
}

static int64_t cg_iterations(const linear_system *s, spf_operator *m)
{
    return iterations_of(s, new_solver(SPF_METHOD_CG, spf_mpi_matrix_operator(s->a), m, NULL));
}

/* One rank works it out for all. */
static int64_t serial_iterations(const linear_system *s, const spf_amg_options *options)
{
    const test_cell cell = {test_context(SPF_BACKEND_CPU), SPF_BACKEND_CPU, s->cell.type,
                            SPF_FORMAT_CSR, false};
    const linear_system whole = {cell, s->whole, .rows = {0, s->whole.rows}};
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    spf_operator *a = NULL;
    spf_operator *m = NULL;
    if (rank == 0) {
        const spf_matrix *matrix = test_matrix(cell, s->whole);
        EXPECT_OK(spf_operator_from_matrix(matrix, &a));
        test_defer(destroy_operator, a);
        EXPECT_OK(spf_operator_amg(matrix, options, &m));
        test_defer(destroy_operator, m);
        EXPECT_OK(spf_solver_solve(new_solver(SPF_METHOD_CG, a, m, NULL), noise_of(&whole, 1),
                                   test_zeros(cell.ctx, cell.type, s->whole.rows), &result));
    }
    MPI_Bcast(&result.iterations, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    return result.iterations;
}

static void expect_near_serial(int64_t iterations, int64_t serial)
{
    EXPECT_MSG(10 * iterations <= 13 * serial, "%d iterations against %d in serial",
               (int)iterations, (int)serial);
}

static spf_amg_level level_of(const spf_operator *m, int index)
{
    spf_amg_level level = SPF_AMG_LEVEL_INIT;
    EXPECT_OK(spf_operator_amg_level(m, index, &level));
    return level;
}

static spf_array applied(const linear_system *s, spf_operator *m, spf_array x)
{
    const spf_array y = test_filled(s->cell.ctx, s->cell.type, x.size, NAN);
    EXPECT_OK(spf_operator_apply(m, x, y));
    return y;
}

START_TEST(iterations_stay_near_the_serial_count)
{
    static const char *const specs[] = {"poisson3d:n=30", "layers:n=30", "tet_heat:n=30"};
    const test_cell cell = cell_of(2 * _i);
    for (int i = 0; i < TEST_COUNT(specs); i++) {
        test_label(TEST_LABEL_SHAPE, "%s", specs[i]);
        const linear_system s = system_of(cell, generated(specs[i]), EVEN, 1);
        spf_operator *m = amg_of(&s, NULL);
        expect_near_serial(cg_iterations(&s, m), serial_iterations(&s, NULL));
        EXPECT(level_of(m, 1).processes > 1 || ranks == 1);
    }
}
END_TEST

/* With blocks, modes, an eigenvalue's estimate, and aggregates that change hands. */
START_TEST(a_solid_has_its_rigid_modes_on_every_rank)
{
    const test_cell cell = cell_of(2 * _i);
    const char *spec = "tet_elasticity:n=16";
    spf_context *host = test_context(SPF_BACKEND_CPU);
    spf_array generated_points;
    EXPECT_OK(spf_gallery_coordinates(host, spec, NULL, SPF_F64, &generated_points));
    const spf_array points = test_on_host(host, generated_points);
    spf_array_free(host, &generated_points);
    spf_amg_options options = {sizeof options,
                               .coordinates = {points, points.size / 3, 3, 3, SPF_ROW_MAJOR}};
    const spf_amg_options whole = options;
    int64_t serial = 0;
    for (partition how = EVEN; how < PARTITIONS; how++) {
        const linear_system s = system_of(cell, generated(spec), how, 3);
        const spf_dense own = {spf_array_slice(points, s.rows.first, s.rows.size), s.rows.size / 3,
                               3, 3, SPF_ROW_MAJOR};
        options.coordinates = s.rows.size > 0 ? own : (spf_dense){0};
        serial = how == EVEN ? serial_iterations(&s, &whole) : serial;
        spf_operator *m = amg_of(&s, &options);
        EXPECT_OK(spf_operator_update(m));
        expect_near_serial(cg_iterations(&s, m), serial);
        EXPECT(level_of(m, 0).block_size == 3 && level_of(m, 1).block_size == 6);
    }
}
END_TEST

/* Hermitian and definite, and complex if the cell is. */
static test_reference mesh_for(test_cell cell, int64_t side)
{
    test_reference a = test_laplacian(side);
    const test_triplet *entries = test_to_triplets(a);
    a.imaginary = test_alloc(a.nnz, sizeof *a.imaginary);
    for (int64_t k = 0; k < a.nnz && test_is_complex(cell.type); k++) {
        a.imaginary[k] = entries[k].row == entries[k].col  ? 0
                         : entries[k].row < entries[k].col ? 0.0625
                                                           : -0.0625;
        a.values[k] += entries[k].row == entries[k].col ? 0.015625 : 0;
    }
    return a;
}

static spf_complex dot(const linear_system *s, spf_array x, spf_array y)
{
    spf_complex sum;
    EXPECT_OK(spf_vector_dot_z(s->cell.ctx, x, y, &sum));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

START_TEST(the_cycle_is_hermitian_and_repeats_in_any_partition)
{
    const test_cell cell = any_cell_of(_i);
    for (partition how = EVEN; how < PARTITIONS; how++) {
        const linear_system s = system_of(cell, mesh_for(cell, 40), how, 1);
        const spf_amg_options options = {sizeof options, .degree = (int)how};
        spf_operator *m = amg_of(&s, &options);
        const spf_array u = noise_of(&s, 2);
        const spf_array of_u = applied(&s, m, u);
        const spf_complex one = dot(&s, s.b, of_u);
        const spf_complex other = dot(&s, applied(&s, m, s.b), u);
        EXPECT(hypot(one.re - other.re, one.im - other.im) <= 1e-5 * dot(&s, u, of_u).re);
        EXPECT_SAME_BITS(cell.ctx, applied(&s, amg_of(&s, &options), u), of_u);
        EXPECT(cg_iterations(&s, m) <= 25);
    }
}
END_TEST

static test_reference stiffened(test_reference a, double factor)
{
    const test_triplet *entries = test_to_triplets(a);
    double *values = test_alloc(a.nnz, sizeof *values);
    for (int64_t k = 0; k < a.nnz; k++)
        values[k] = factor * (a.values[k] + (entries[k].row == entries[k].col ? 0x1p-7 : 0));
    return test_with_values(a, values);
}

START_TEST(an_update_follows_new_values_or_changes_nothing)
{
    const test_cell cell = cell_of(_i);
    const test_reference first = test_laplacian(40);
    linear_system s = system_of(cell, first, EVEN, 1);
    spf_operator *m = amg_of(&s, NULL);
    const spf_array before = applied(&s, m, s.b);
    const test_reference bad = stiffened(first, 4);
    bad.values[bad.nnz - 1] = 0;
    change_values(&s, bad);
    EXPECT_ERROR(spf_operator_update(m), SPF_ERROR_ZERO_DIAGONAL, "row 1599");
    EXPECT_SAME_BITS(cell.ctx, applied(&s, m, s.b), before);

    change_values(&s, stiffened(first, 4));
    EXPECT_OK(spf_operator_update(m));
    const spf_complex updated = dot(&s, s.b, applied(&s, m, s.b));
    EXPECT_CLOSE(updated.re, dot(&s, s.b, applied(&s, amg_of(&s, NULL), s.b)).re, 0.02);
    change_values(&s, first);
    EXPECT_OK(spf_operator_update(m));
    EXPECT_SAME_BITS(cell.ctx, applied(&s, m, s.b), before);
}
END_TEST

/* The cycle is in float, so the ranks must scale their vectors, and alike. */
START_TEST(a_vector_may_be_huge_on_one_rank_and_zero_on_the_rest)
{
    const test_cell cell = cell_of(2 * _i);
    const linear_system s = system_of(cell, test_laplacian(30), EVEN, 1);
    spf_operator *m = amg_of(&s, NULL);
    EXPECT(level_of(m, 0).type == SPF_F32);
    EXPECT_OK(spf_vector_scale(cell.ctx, is_last(), s.b));
    const double *plain = test_download(cell.ctx, applied(&s, m, s.b));
    EXPECT_OK(spf_vector_scale(cell.ctx, 0x1p600, s.b));
    const spf_array huge = applied(&s, m, s.b);
    EXPECT_OK(spf_vector_scale(cell.ctx, 0x1p-600, huge));
    EXPECT_ARRAY(cell.ctx, huge, plain, huge.size, 0);
}
END_TEST

/* Each row reaches one far ahead, which does not reach back. */
static test_reference one_way_mesh(int64_t side)
{
    const test_reference mesh = test_laplacian(side);
    test_triplet *entries = test_alloc(mesh.nnz + 2 * mesh.rows, sizeof *entries);
    const test_triplet *own = test_to_triplets(mesh);
    for (int64_t k = 0; k < mesh.nnz; k++)
        entries[k] = own[k];
    for (int64_t i = 0; i < mesh.rows; i++) {
        entries[mesh.nnz + 2 * i] = (test_triplet){i, i, 0.125};
        entries[mesh.nnz + 2 * i + 1] = (test_triplet){i, (i + mesh.rows / 3) % mesh.rows, -0.125};
    }
    return test_from_triplets(mesh.rows, mesh.rows, entries, mesh.nnz + 2 * mesh.rows);
}

START_TEST(awkward_matrices_are_solved)
{
    const test_cell cell = cell_of(2 * _i);
    const test_reference matrices[] = {test_new_reference(0, 0, 0),
                                       REFERENCE(1, 1, {0, 0, 2}),
                                       REFERENCE(2, 2, {0, 0, 2}, {1, 1, -3}),
                                       test_laplacian(2),
                                       generated("poisson2d:n=30,ordering=shuffled"),
                                       one_way_mesh(30)};
    for (int i = 0; i < TEST_COUNT(matrices); i++) {
        test_label(TEST_LABEL_SHAPE, "matrix %d", i);
        const linear_system s = system_of(cell, matrices[i], EVEN, 1);
        spf_operator *m = amg_of(&s, NULL);
        EXPECT_OK(spf_operator_update(m));
        EXPECT(iterations_of(
                   &s, new_solver(SPF_METHOD_GMRES, spf_mpi_matrix_operator(s.a), m, NULL)) <= 30);
    }
}
END_TEST

START_TEST(levels_say_what_they_send_and_small_ones_are_gathered)
{
    const test_cell cell = cell_of(2 * _i);
    const int64_t side = 24;
    const test_reference whole = test_laplacian(side);
    spf_mpi_matrix *a = NULL;
    spf_operator *m = NULL;
    EXPECT_OK(construct(share_of(cell, whole, EVEN), MPI_COMM_WORLD, &a));
    EXPECT_OK(spf_mpi_amg(a, NULL, &m));
    test_defer(destroy_operator, m);
    spf_mpi_matrix_destroy(a);
    EXPECT_OK(spf_operator_update(m));
    const spf_amg_level finest = level_of(m, 0);
    const spf_amg_level coarsest = level_of(m, spf_operator_amg_levels(m) - 1);
    const int64_t neighbours = (rank > 0) + !is_last();
    EXPECT(finest.rows == whole.rows && finest.entries == whole.nnz && finest.processes == ranks);
    /* Two SpMVs, each with a grid line of floats for each neighbour. */
    EXPECT(finest.messages == 2 * neighbours && finest.message_bytes == 2 * neighbours * side * 4);
    EXPECT(coarsest.processes == 1 && coarsest.messages == (rank == 0 ? ranks - 1 : 1));
}
END_TEST

START_TEST(one_ranks_mistake_fails_on_all)
{
    const test_cell cell = cell_of(2 * _i);
    const linear_system s = system_of(cell, test_laplacian(12), EVEN, 1);
    const spf_amg_options wrong = {sizeof wrong, .degree = 99};
    const spf_amg_options other = {sizeof other, .degree = 2};
    const spf_amg_options modes = {sizeof modes,
                                   .near_null_space = {s.b, s.rows.size, 1, 1, SPF_ROW_MAJOR}};
    spf_operator *m = NULL;
    spf_solver *solver = NULL;
    EXPECT_INVALID(spf_mpi_amg(s.a, is_last() ? &wrong : NULL, &m), "degree 99");
    EXPECT_INVALID(spf_mpi_amg(s.a, NULL, is_last() ? NULL : &m), "`out`");
    EXPECT_INVALID(spf_mpi_amg(distribute(share_of(cell, test_shape("tall"), EVEN)), NULL, &m),
                   "a solver needs square blocks, but that of rank");
    EXPECT(m == NULL);
    if (ranks == 1)
        return;
    EXPECT_INVALID(spf_mpi_amg(s.a, is_last() ? &other : NULL, &m), "disagree on the degree");
    EXPECT_INVALID(spf_mpi_amg(s.a, is_last() ? &modes : NULL, &m), "near_null_space");
    EXPECT_OK(spf_operator_from_matrix(
        test_matrix(cell, test_filled_reference(s.rows.size, s.rows.size, 1)), &m));
    test_defer(destroy_operator, m);
    spf_operator *const preconditioners[] = {amg_of(&s, NULL), m};
    EXPECT_INVALID(spf_solver_create(SPF_METHOD_CG, spf_mpi_matrix_operator(s.a),
                                     preconditioners[is_last()], NULL, &solver),
                   "spans them");
}
END_TEST

static spf_status make_and_update(const linear_system *s)
{
    spf_operator *m = NULL;
    spf_status status =
        spf_mpi_amg(s->a, &(spf_amg_options){sizeof(spf_amg_options), .block_size = 2}, &m);
    if (status == SPF_OK)
        status = spf_operator_update(m);
    spf_operator_destroy(m);
    return status;
}

START_TEST(any_allocation_may_fail_on_one_rank)
{
    const linear_system s = system_of(cell_of(0), test_laplacian(16), EVEN, 2);
    expect_failures_to_be_shared(make_and_update, &s, _i == 0 ? 0 : ranks - 1);
}
END_TEST

Suite *multigrid_suite(void)
{
    const TTest *const in_double[] = {iterations_stay_near_the_serial_count,
                                      a_solid_has_its_rigid_modes_on_every_rank,
                                      a_vector_may_be_huge_on_one_rank_and_zero_on_the_rest,
                                      awkward_matrices_are_solved,
                                      levels_say_what_they_send_and_small_ones_are_gathered,
                                      one_ranks_mistake_fails_on_all};
    const int backends = test_has_gpu() ? 2 : 1;
    Suite *suite = suite_create("multigrid");
    for (int i = 0; i < TEST_COUNT(in_double); i++)
        test_add_loop(suite, in_double[i], backends);
    test_add_loop(suite, the_cycle_is_hermitian_and_repeats_in_any_partition, 4 * backends);
    test_add_loop(suite, an_update_follows_new_values_or_changes_nothing, 2 * backends);
    if (ranks == 2)
        test_add_loop(suite, any_allocation_may_fail_on_one_rank, 2);
    return suite;
}
