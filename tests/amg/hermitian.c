/* Complex matrices. Most are real ones under a unitary diagonal, whose cycle and iterations are
 * known. */
#include "../factor/complex_systems.h"
#include "fixtures.h"

#include <math.h>

static spf_dense block_of(spf_type type, const test_z *values, int64_t rows, int64_t cols)
{
    return (spf_dense){test_host_z(type, values, rows * cols), rows, cols, rows, SPF_COLUMN_MAJOR};
}

static test_cell real_cell(test_cell cell)
{
    cell.type = test_real_type(cell.type);
    return cell;
}

static double cycle_tolerance(const spf_operator *op)
{
    return 200 * test_epsilon(level_of(op, 0).type);
}

/* Those of CG for a random b. The residual is checked without the library. */
static int64_t hermitian_iterations(test_cell cell, complex_system a,
                                    const spf_amg_options *options)
{
    const int64_t n = a.pattern.rows;
    const double tolerance = cell.type == SPF_C64 ? 1e-3 : 1e-8;
    const spf_matrix *matrix = matrix_of_system(cell, a);
    const test_z *b = random_elements(n, 1);
    const spf_array x = test_zeros(cell.ctx, cell.type, n);
    spf_solver *solver =
        new_solver(SPF_METHOD_CG, operator_of(matrix), amg_of(matrix, options),
                   OPTIONS(.relative_tolerance = tolerance, .max_iterations = 300));
    const spf_solver_result result =
        EXPECT_CONVERGED(solver, test_resident(cell.ctx, test_host_z(cell.type, b, n)), x);
    EXPECT_ELEMENTS_NEAR(system_product(a, test_download_z(cell.ctx, x)), b, n, 10 * tolerance);
    return result.iterations;
}

/* Powers of i round nothing, so the finest level's aggregates are the real matrix's. */
static test_z *quarter_turns(int64_t n)
{
    const test_z turns[] = {1, Z(0, 1), -1, Z(0, -1)};
    test_z *u = test_alloc(n, sizeof *u);
    uint64_t state = 5;
    for (int64_t i = 0; i < n; i++)
        u[i] = turns[test_random_below(&state, 4)];
    return u;
}

START_TEST(the_cycle_turns_with_the_matrix)
{
    const test_cell cell = complex_grid_cell(_i);
    const test_reference real = inclusions(28, 2);
    const int64_t n = real.rows;
    const test_z *u = quarter_turns(n);
    spf_amg_options options = *AMG_OPTIONS(.full_precision = cell.wide);
    options.near_null_space = columns_of(test_filled(cell.ctx, SPF_F64, n, 1), 1);
    spf_operator *plain = amg_of(test_matrix(real_cell(cell), real), &options);
    options.near_null_space = block_of(SPF_C64, u, n, 1);
    spf_operator *op = amg_of(matrix_of_system(cell, under_unitary(real, u)), &options);
    EXPECT(spf_operator_amg_levels(op) == 2);
    EXPECT(level_of(op, 0).type == (cell.wide ? cell.type : SPF_C64));

    const double *x = test_reals(real_cell(cell).type, n, 1);
    const double *y = test_download(cell.ctx, random_image(plain, 1));
    test_z *turned_x = test_alloc(n, sizeof *turned_x);
    test_z *turned_y = test_alloc(n, sizeof *turned_y);
    for (int64_t i = 0; i < n; i++) {
        turned_x[i] = u[i] * x[i];
        turned_y[i] = u[i] * y[i];
    }
    EXPECT_ELEMENTS_NEAR(image_under(op, turned_x), turned_y, n, 5 * cycle_tolerance(op));
}
END_TEST

START_TEST(random_phases_need_their_vector)
{
    const test_cell cell = complex_grid_cell(_i);
    const test_reference real = test_laplacian(48);
    const test_z *u = random_phases(real.rows, 3);
    const complex_system a = under_unitary(real, u);
    const int64_t with = hermitian_iterations(
        cell, a, AMG_OPTIONS(.near_null_space = block_of(SPF_C128, u, real.rows, 1)));
    EXPECT_AT_MOST(with, few_iterations(real_cell(cell).type));
    EXPECT_AT_MOST(2 * with, hermitian_iterations(cell, a, NULL));
}
END_TEST

/* Complex combinations of a plane truss's rigid-body modes, under U. */
static spf_dense turned_rigid_modes(truss t, const test_z *u)
{
    const int64_t n = 2 * t.nodes;
    const test_z *mix = random_elements(9, 4);
    test_z *modes = test_alloc(3 * n, sizeof *modes);
    for (int64_t i = 0; i < n; i++) {
        const double rotation = i % 2 == 0 ? -t.coordinates[i + 1] : t.coordinates[i - 1];
        for (int64_t j = 0; j < 3; j++)
            modes[j * n + i] = u[i] * (mix[3 * j + i % 2] + mix[3 * j + 2] * rotation);
    }
    return block_of(SPF_C128, modes, n, 3);
}

START_TEST(complex_modes_and_real_coordinates_serve_alike)
{
    const test_cell cell = complex_grid_cell(_i);
    const truss beam = new_truss(2, 24, 16);
    const test_z *u = random_phases(beam.stiffness.rows, 3);
    const spf_amg_options *nodes = AMG_OPTIONS(.coordinates = coordinates_of(beam));
    const spf_amg_options *modes =
        AMG_OPTIONS(.near_null_space = turned_rigid_modes(beam, u), .block_size = 2);
    const int64_t real = amg_iterations(test_matrix(real_cell(cell), beam.stiffness), nodes);
    EXPECT_AT_MOST(hermitian_iterations(cell, under_unitary(beam.stiffness, u), modes), real + 3);
    EXPECT_AT_MOST(hermitian_iterations(cell, with_hermitian_phases(beam.stiffness, 1e-4), nodes),
                   real + 3);
}
END_TEST

/* A weak random magnetic field, for which the constant will do. */
static complex_system magnetic_laplacian(int64_t side)
{
    return with_hermitian_phases(test_laplacian(side), 0.1);
}

START_TEST(the_cycle_is_hermitian_and_definite)
{
    const test_cell cell = complex_grid_cell(_i);
    const double scale = cell.type == SPF_C64 ? 1e25 : 1e200;
    const double factors[] = {1, -scale, 1 / scale};
    const complex_system a = magnetic_laplacian(48);
    for (int i = 0; i < (test_is_quick() ? 1 : TEST_COUNT(factors)); i++) {
        test_label(TEST_LABEL_SHAPE, "times %g", factors[i]);
        spf_operator *op = amg_of(matrix_of_system(cell, system_times(a, factors[i])),
                                  AMG_OPTIONS(.degree = i, .full_precision = i == 2));
        expect_hermitian_and_definite(op, copysign(1, factors[i]), cycle_tolerance(op));
    }
    EXPECT_AT_MOST(hermitian_iterations(cell, a, NULL), few_iterations(real_cell(cell).type));
}
END_TEST

START_TEST(a_small_hermitian_matrix_is_inverted)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system systems[] = {with_hermitian_phases(test_laplacian(6), 3),
                                      under_unitary(neumann_system(6), random_phases(36, 3))};
    for (int i = 0; i < TEST_COUNT(systems); i++) {
        const test_z *b = system_product(systems[i], random_elements(36, 1));
        spf_operator *op =
            amg_of(matrix_of_system(cell, systems[i]), AMG_OPTIONS(.full_precision = 1));
        EXPECT_ELEMENTS_NEAR(system_product(systems[i], image_under(op, b)), b, 36,
                             cycle_tolerance(op));
    }
}
END_TEST

/* The conjugate has the same aggregates. */
START_TEST(an_update_follows_complex_values)
{
    const test_cell cell = complex_grid_cell(_i);
    const complex_system a = magnetic_laplacian(24);
    const test_z *x = random_elements(a.pattern.rows, 1);
    spf_matrix *matrix = matrix_of_system(cell, a);
    spf_operator *op = amg_of(matrix, NULL);
    EXPECT_OK(spf_matrix_conjugate(matrix));
    EXPECT_OK(spf_operator_update(op));
    EXPECT_ELEMENTS_NEAR(image_under(op, x), image_under(amg_of(matrix, NULL), x), a.pattern.rows,
                         cycle_tolerance(op));
}
END_TEST

START_TEST(complex_blocks_are_checked)
{
    const test_cell cell = complex_grid_cell(_i);
    const spf_matrix *real = test_matrix(real_cell(cell), test_laplacian(4));
    const spf_matrix *a = matrix_of_system(cell, magnetic_laplacian(4));
    test_z *u = random_phases(32, 1);
    u[16 + 9] = Z(1, (double)INFINITY);
    const spf_dense block = block_of(cell.type, u, 16, 2);
    spf_operator *op = NULL;
    EXPECT_INVALID(spf_operator_amg(real, AMG_OPTIONS(.near_null_space = block), &op),
                   "near_null_space is complex, but A is real");
    EXPECT_INVALID(spf_operator_amg(a, AMG_OPTIONS(.coordinates = block), &op), "not f32 or f64");
    EXPECT_INVALID(spf_operator_amg(a, AMG_OPTIONS(.near_null_space = block), &op),
                   "row 9 of near_null_space is not finite");
}
END_TEST

Suite *hermitian_suite(void)
{
    Suite *suite = suite_create("hermitian");
    test_add_half_grid(suite, the_cycle_is_hermitian_and_definite);
    test_add_half_grid(suite, complex_modes_and_real_coordinates_serve_alike);
    if (test_is_quick())
        return suite;
    test_add_csr_grid(suite, the_cycle_turns_with_the_matrix);
    test_add_half_grid(suite, random_phases_need_their_vector);
    test_add_half_grid(suite, a_small_hermitian_matrix_is_inverted);
    test_add_grid(suite, an_update_follows_complex_values);
    test_add_half_grid(suite, complex_blocks_are_checked);
    return suite;
}
