/* Distributed matrices of complex values. */
#include "../support/complex_values.h"
#include "suites.h"

static test_cell complex_cell_of(int index)
{
    test_cell cell = cell_of(index);
    cell.type = cell.type == SPF_F32 ? SPF_C64 : SPF_C128;
    return cell;
}

static spf_array upload_block(test_cell cell, const test_z *whole, block part)
{
    return test_upload_z(cell.ctx, cell.type, whole + part.first, part.size);
}

START_TEST(complex_products_match_the_reference)
{
    static const char *const names[PARTITIONS] = {"tall", "wide", "dense"};
    const test_cell cell = complex_cell_of(_i);
    for (partition how = EVEN; how < PARTITIONS; how++) {
        const test_reference whole = test_with_imaginary_parts(test_shape(names[how]), 1);
        const block rows = block_of(how, whole.rows);
        const test_z *x = test_gaussian_integers(whole.cols, 2);
        const test_z *start = test_gaussian_integers(whole.rows, 3);
        test_z *wanted = test_multiply_z(whole, x, 1);
        for (int64_t row = 0; row < whole.rows; row++)
            wanted[row] = Z(2, -1) * wanted[row] + Z(0, 3) * start[row];
        const spf_array y = upload_block(cell, start, rows);
        EXPECT_OK(spf_mpi_spmv_z((spf_complex){2, -1}, distribute(share_of(cell, whole, how)),
                                 upload_block(cell, x, block_of(how, whole.cols)),
                                 (spf_complex){0, 3}, y));
        EXPECT_Z_ARRAY(cell.ctx, y, wanted + rows.first, rows.size, 0);
    }
}
END_TEST

/* A Laplacian whose links have a phase: Hermitian and positive definite, unless it is damped. */
static test_reference magnetic_laplacian(double damping)
{
    const test_reference mesh = test_laplacian(9);
    test_z_triplet *entries = test_to_z_triplets(mesh);
    for (test_z_triplet *e = entries; e < entries + mesh.nnz; e++)
        e->value = e->row == e->col ? Z(5, damping) : Z(-1, e->row < e->col ? 0.5 : -0.5);
    return test_from_z_triplets(mesh.rows, mesh.cols, entries, mesh.nnz);
}

static void expect_solution(test_cell cell, spf_method method, double damping, partition how)
{
    const test_reference whole = magnetic_laplacian(damping);
    const block rows = block_of(how, whole.rows);
    const double tolerance = cell.type == SPF_C64 ? 1e-5 : 1e-11;
    const spf_solver_options options = {sizeof options, .relative_tolerance = tolerance};
    const test_z *solution = test_gaussian_integers(whole.rows, 1);
    const spf_array x = test_zeros(cell.ctx, cell.type, rows.size);
    spf_mpi_matrix *a = distribute(share_of(cell, whole, how));
    spf_operator *jacobi = NULL;
    test_label(TEST_LABEL_STEP, "method %d", (int)method);
    EXPECT_OK(spf_mpi_jacobi(a, &jacobi));
    test_defer(destroy_operator, jacobi);
    EXPECT_OK(spf_solver_solve(new_solver(method, spf_mpi_matrix_operator(a), jacobi, &options),
                               upload_block(cell, test_multiply_z(whole, solution, 1), rows), x,
                               NULL));
    EXPECT_Z_ARRAY(cell.ctx, x, solution + rows.first, rows.size, 200 * tolerance);
}

START_TEST(complex_systems_are_solved)
{
    const test_cell cell = complex_cell_of(_i);
    expect_solution(cell, SPF_METHOD_CG, 0, EVEN);
    expect_solution(cell, SPF_METHOD_MINRES, 0, NONE_ON_SECOND);
    expect_solution(cell, SPF_METHOD_BICGSTAB, 2, EVEN);
    expect_solution(cell, SPF_METHOD_GMRES, 2, EVEN);
    expect_solution(cell, SPF_METHOD_FGMRES, 2, NONE_ON_SECOND);
}
END_TEST

/* C64 and F64 have elements of one size. */
START_TEST(ranks_that_disagree_on_the_type_fail_together)
{
    static const spf_type pairs[][2] = {
        {SPF_F64, SPF_C64}, {SPF_F64, SPF_C128}, {SPF_C128, SPF_C64}};
    test_cell cell = cell_of(_i);
    for (int i = 0; i < TEST_COUNT(pairs); i++) {
        spf_mpi_matrix *a = NULL;
        cell.type = pairs[i][is_last()];
        EXPECT_INVALID(construct(share_of(cell, test_laplacian(4), EVEN), MPI_COMM_WORLD, &a),
                       spf_type_name(pairs[i][1]));
        EXPECT(a == NULL);
    }
}
END_TEST

START_TEST(one_ranks_complex_operands_for_a_real_matrix_fail_on_all)
{
    const test_cell cell = cell_of(_i);
    const int64_t n = block_of(EVEN, 16).size;
    spf_mpi_matrix *a = distribute(share_of(cell, test_laplacian(4), EVEN));
    const spf_type type = is_last() ? SPF_C128 : cell.type;
    const spf_complex alpha = {1, is_last()};
    EXPECT_INVALID(
        spf_mpi_spmv(1, a, test_zeros(cell.ctx, type, n), 0, test_zeros(cell.ctx, type, n)),
        "x has type c128");
    EXPECT_INVALID(spf_mpi_spmv_z(alpha, a, test_zeros(cell.ctx, cell.type, n), alpha,
                                  test_zeros(cell.ctx, cell.type, n)),
                   "alpha has the imaginary part");
}
END_TEST

Suite *complex_suite(void)
{
    const int cells = test_has_gpu() ? 4 : 2;
    Suite *suite = suite_create("complex");
    test_add_loop(suite, complex_products_match_the_reference, cells);
    test_add_loop(suite, complex_systems_are_solved, cells);
    test_add_loop(suite, one_ranks_complex_operands_for_a_real_matrix_fail_on_all, cells);
    if (ranks > 1)
        test_add_loop(suite, ranks_that_disagree_on_the_type_fail_together, cells);
    return suite;
}
