// Solves a convection-diffusion problem that is assembled with Eigen.
#include <sparsefmt/eigen.hpp>

#include <iostream>

int main()
try {
    const int n = 100;
    Eigen::SparseMatrix<double> a(n * n, n * n);
    a.reserve(Eigen::VectorXi::Constant(n * n, 5));
    for (int k = 0; k < n * n; k++) {
        a.insert(k, k) = 4.5;
        if (k % n > 0) {
            a.insert(k, k - 1) = -1.5;
            a.insert(k - 1, k) = -1;
        }
        if (k >= n) {
            a.insert(k, k - n) = -1;
            a.insert(k - n, k) = -1;
        }
    }
    const Eigen::VectorXd b = Eigen::VectorXd::Ones(n * n);

    spf::Solver<Eigen::SparseMatrix<double>> solver; // in place of Eigen::BiCGSTAB
    solver.setTolerance(1e-10).compute(a);
    const Eigen::VectorXd x = solver.solve(b);

    const double residual = (b - a * x).norm() / b.norm();
    std::cout << solver.iterations() << " iterations, relative residual " << residual << '\n';
    return solver.info() == Eigen::Success && residual < 1e-9 ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
