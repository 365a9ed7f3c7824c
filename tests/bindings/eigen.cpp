/* <sparsefmt/eigen.hpp>, judged by Eigen's own products. */
#include <sparsefmt/eigen.hpp>

#include <check.h>

extern "C" {
#include "../support/grid.h"
}

namespace
{

using Eigen::Dynamic;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Columns = Eigen::SparseMatrix<double>;
using Rows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

#define EXPECT_THROWN(statement, words)                                                            \
    ck_assert_msg(message_of([&] { statement; }).find(words) != std::string::npos,                 \
                  "%s did not throw \"%s\": %s", #statement, words, spf_last_error())

template <class Function>
std::string message_of(Function function)
{
    try {
        function();
    } catch (const spf::Error &error) {
        return error.what();
    }
    return "";
}

/* Unsymmetric, of small integers, and uncompressed, with room to spare in each row or column. */
template <class Sparse>
Sparse banded(int rows, int cols, typename Sparse::Scalar unit = 1)
{
    using Scalar = typename Sparse::Scalar;
    Sparse a(rows, cols);
    a.reserve(Eigen::VectorXi::Constant(a.outerSize(), 5));
    for (int i = 0; i < rows; i++)
        for (int j = std::max(i - 1, 0); j < std::min(i + 2, cols); j++)
            a.insert(i, j) = i == j ? Scalar(9) : unit * Scalar(i < j ? 1 : 2 + (i & 1 ? 1.F : 0));
    return a;
}

/* The product with the identity gives the whole matrix back. */
template <class Sparse>
void expect_copy(spf_context *ctx, const Sparse &a)
{
    using Dense = Eigen::Matrix<typename Sparse::Scalar, Dynamic, Dynamic>;
    const spf::Matrix<typename Sparse::Scalar> copy(a, SPF_FORMAT_AUTO, ctx);
    const Dense identity = Dense::Identity(a.cols(), a.cols());
    ck_assert(copy.rows() == a.rows() && copy.cols() == a.cols());
    ck_assert(copy * identity == Dense(a));
}

template <class Sparse>
void expect_copies(spf_context *ctx, typename Sparse::Scalar unit)
{
    for (const int rows : {7, 5}) {
        Sparse a = banded<Sparse>(rows, 7, unit);
        ck_assert(!a.isCompressed());
        expect_copy(ctx, a);
        a.makeCompressed();
        expect_copy(ctx, a);
    }
    /* Not compressed in place: without rows, Eigen 3.4.0 would write past its offsets. */
    expect_copy(ctx, banded<Sparse>(0, 7));
}

START_TEST(each_order_and_type_gives_the_matrix_itself)
{
    spf_context *ctx = test_backend_context(_i);
    expect_copies<Columns>(ctx, 1);
    expect_copies<Rows>(ctx, 1);
    expect_copies<Eigen::SparseMatrix<float, Eigen::RowMajor, int64_t>>(ctx, 1);
    expect_copies<Eigen::SparseMatrix<std::complex<float>, Eigen::RowMajor>>(ctx, {0, 1});
    expect_copies<Eigen::SparseMatrix<std::complex<double>>>(ctx, {0, 1});
}
END_TEST

START_TEST(expressions_are_evaluated)
{
    spf_context *ctx = test_backend_context(_i);
    const Columns a = banded<Columns>(6, 6);
    const Rows rows = a;
    expect_copy(ctx, a.transpose());
    expect_copy(ctx, rows.middleRows(2, 3));
    expect_copy(ctx, Columns(3, 4));
    const spf::Matrix<double> mirrored(a.selfadjointView<Eigen::Lower>(), SPF_FORMAT_CSR, ctx);
    const MatrixXd identity = MatrixXd::Identity(6, 6);
    ck_assert(mirrored * identity == MatrixXd(MatrixXd(a).selfadjointView<Eigen::Lower>()));
}
END_TEST

START_TEST(products_take_any_dense_operand)
{
    const Columns a = banded<Columns>(4, 6);
    spf::Matrix<double> copy(a, SPF_FORMAT_HYB, test_backend_context(_i));
    const Eigen::Matrix<double, Dynamic, Dynamic, Eigen::RowMajor> x =
        VectorXd::LinSpaced(18, 1, 18).reshaped(6, 3);
    const MatrixXd dense = a, wanted = dense.lazyProduct(x);
    const VectorXd y = wanted.col(1);
    ck_assert(spf_matrix_format(copy.get()) == SPF_FORMAT_HYB);
    ck_assert(copy * x == wanted);
    ck_assert(copy * x.col(1) == y);
    ck_assert(copy.multiply(SPF_TRANSPOSE, y) == dense.transpose().lazyProduct(y));
    EXPECT_THROWN(copy * y, "6");

    copy.setValues(Columns(2 * a));
    Columns wider = a;
    wider.insert(0, 5) = 1;
    EXPECT_THROWN(copy.setValues(wider), "row 0, column 5");
    ck_assert(copy * x == 2 * wanted);
}
END_TEST

template <class Sparse>
void expect_solves(spf_context *ctx, typename Sparse::Scalar unit)
{
    using Vector = Eigen::Matrix<typename Sparse::Scalar, Dynamic, 1>;
    const Sparse a = banded<Sparse>(200, 200, unit);
    const Vector b = Vector::Constant(200, unit);
    spf::Solver<Sparse> solver;
    const Vector x = solver.setContext(ctx).setTolerance(1e-12).compute(a).solve(b);
    ck_assert(solver.info() == Eigen::Success && solver.iterations() > 0);
    ck_assert(solver.error() <= 1e-12 && (a * x - b).norm() <= 2e-12 * b.norm());
    ck_assert(solver.solveWithGuess(b, x) == x && solver.iterations() == 0);
}

START_TEST(solves_are_not_of_the_transpose)
{
    expect_solves<Columns>(test_backend_context(_i), 1);
    expect_solves<Eigen::SparseMatrix<std::complex<double>>>(test_backend_context(_i), {0, 1});
}
END_TEST

START_TEST(a_solver_follows_new_values_and_patterns)
{
    Columns a = banded<Columns>(50, 50);
    const MatrixXd b = VectorXd::LinSpaced(100, 1, 100).reshaped(50, 2);
    spf::Solver<Columns> solver;
    const auto solves = [&] { return (a * solver.solve(b) - b).norm() < 1e-7 * b.norm(); };
    solver.setContext(test_backend_context(_i)).analyzePattern(a);
    ck_assert(solver.info() == Eigen::Success);
    solver.factorize(a);
    ck_assert(solves());
    a.coeffRef(3, 4) = -7;
    solver.factorize(a);
    ck_assert(solves());
    a.insert(0, 49) = 1;
    EXPECT_THROWN(solver.factorize(a), "pattern");
    solver.analyzePattern(a).factorize(a);
    ck_assert(solves());
    EXPECT_THROWN(solver.compute(banded<Columns>(50, 49)), "square");
    ck_assert(solves());
}
END_TEST

START_TEST(failures_are_reported)
{
    Columns a = banded<Columns>(300, 300, -4);
    VectorXd b = VectorXd::Ones(300);
    spf::Solver<Columns> solver;
    ck_assert(solver.info() == Eigen::InvalidInput);
    EXPECT_THROWN(solver.solve(b), "compute");
    for (int i = 0; i < 280; i++)
        a.insert(i, i + 20) = a.coeff(i, i);
    solver.setContext(test_backend_context(_i)).compute(a);
    EXPECT_THROWN(solver.solve(VectorXd(b.head(299))), "299");

    const VectorXd x = solver.setMaxIterations(1).solve(b);
    ck_assert(solver.info() == Eigen::NoConvergence && solver.iterations() == 1);
    ck_assert_double_eq_tol(solver.error(), (a * x - b).norm() / b.norm(), 1e-9);
    b[7] = NAN;
    (void)solver.solve(b);
    ck_assert(solver.info() == Eigen::NumericalIssue);
    solver.setCoordinates(MatrixXd::Zero(300, 4));
    EXPECT_THROWN(solver.compute(a), "coordinates");
}
END_TEST

Suite *eigen_suite()
{
    Suite *suite = suite_create("eigen");
    test_add_backends(suite, each_order_and_type_gives_the_matrix_itself);
    test_add_backends(suite, expressions_are_evaluated);
    test_add_backends(suite, products_take_any_dense_operand);
    test_add_backends(suite, solves_are_not_of_the_transpose);
    test_add_backends(suite, a_solver_follows_new_values_and_patterns);
    test_add_backends(suite, failures_are_reported);
    return suite;
}

} // namespace

int main()
{
    Suite *(*const suites[])() = {eigen_suite};
    return test_main(suites, TEST_COUNT(suites));
}
