/* Products and solves for Eigen's sparse matrices. <sparsefmt.h> leaves this header out, and it is
 * all templates, so only a program that includes it needs Eigen 3.4 and C++11.
 *
 * A matrix is any sparse expression of float, double or std::complex of those, in either storage
 * order, compressed or not. It is copied. Vectors are in host memory, so on a GPU they are copied
 * too. Every function is synchronous, and a failure throws spf::Error. */
#ifndef SPARSEFMT_EIGEN_HPP
#define SPARSEFMT_EIGEN_HPP

#include <sparsefmt.h>

#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <complex>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace spf
{

/* what() is the library's message. */
class Error : public std::runtime_error
{
  public:
    explicit Error(spf_status status) : std::runtime_error(spf_last_error()), status_(status)
    {
    }

    spf_status status() const
    {
        return status_;
    }

  private:
    spf_status status_;
};

/* Throws for a failure of any function of the C interface. */
inline void check(spf_status status)
{
    if (status != SPF_OK)
        throw Error(status);
}

namespace detail
{

struct Destroy {
    void operator()(spf_context *ctx) const
    {
        spf_context_destroy(ctx);
    }
    void operator()(spf_matrix *a) const
    {
        spf_matrix_destroy(a);
    }
    void operator()(spf_solver *solver) const
    {
        spf_solver_destroy(solver);
    }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Destroy>;

/* Calls a function whose last parameter receives a new object. */
template <class Handle, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments)
{
    Handle *made = nullptr;
    check(function(arguments..., &made));
    return Owned<Handle>(made);
}

template <class T>
constexpr spf_type type_of()
{
    using Real = typename Eigen::NumTraits<T>::Real;
    static_assert(sizeof(Real) == 4 || sizeof(Real) == 8, "sparsefmt has no such type");
    return std::is_integral<T>::value       ? (sizeof(T) == 4 ? SPF_I32 : SPF_I64)
           : Eigen::NumTraits<T>::IsComplex ? (sizeof(Real) == 4 ? SPF_C64 : SPF_C128)
                                            : (sizeof(Real) == 4 ? SPF_F32 : SPF_F64);
}

template <class T>
spf_array view(const T *data, Eigen::Index size)
{
    return {const_cast<T *>(data), size, type_of<T>()};
}

/* Column-major, whatever EIGEN_DEFAULT_TO_ROW_MAJOR says. */
template <class Scalar, int Columns>
using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Columns, Eigen::ColMajor>;

template <class Scalar, int Columns>
spf_dense view(const Dense<Scalar, Columns> &x)
{
    return {view(x.data(), x.size()), x.rows(), x.cols(), x.rows(), SPF_COLUMN_MAJOR};
}

/* A dense matrix in the context's memory: itself on the CPU, and a copy on a GPU. */
class Resident
{
  public:
    enum Contents { COPIED, UNSET };

    Resident(spf_context *ctx, spf_dense host, Contents contents)
        : host_(host), copy_{ctx, SPF_ARRAY_INIT}
    {
        if (spf_context_backend(ctx) != SPF_BACKEND_CUDA || host.values.size == 0)
            return;
        check(spf_array_alloc(ctx, host.values.type, host.values.size, &copy_.values));
        if (contents == COPIED)
            check(spf_array_copy(ctx, host.values, copy_.values));
    }

    Resident(const Resident &) = delete;
    Resident &operator=(const Resident &) = delete;

    spf_dense get() const
    {
        spf_dense block = host_;
        if (copy_.values.size > 0)
            block.values = copy_.values;
        return block;
    }

    void copy_back() const
    {
        if (copy_.values.size > 0)
            check(spf_array_copy(copy_.ctx, copy_.values, host_.values));
    }

  private:
    struct Allocation {
        spf_context *ctx;
        spf_array values;
        ~Allocation()
        {
            spf_array_free(ctx, &values);
        }
    };

    spf_dense host_;
    Allocation copy_;
};

template <class Scalar, class Index>
Owned<spf_matrix> from_compressed(spf_context *ctx,
                                  const Eigen::SparseMatrix<Scalar, Eigen::RowMajor, Index> &a)
{
    return make<spf_matrix>(
        spf_matrix_from_csr, ctx, a.rows(), a.cols(), view(a.outerIndexPtr(), a.rows() + 1),
        view(a.innerIndexPtr(), a.nonZeros()), view(a.valuePtr(), a.nonZeros()), 0U);
}

/* Eigen brings the entries into rows. Only a matrix that is CSR already is read in place. */
template <class Scalar, class Sparse>
Owned<spf_matrix> to_csr(spf_context *ctx, const Sparse &a)
{
    static_assert(std::is_same<Scalar, typename Sparse::Scalar>::value,
                  "the matrix has another scalar type; use its cast<>()");
    static_assert(!std::is_integral<Scalar>::value, "the matrix's values are integers");
    using Given = typename Sparse::StorageIndex;
    using Index = typename std::conditional<(sizeof(Given) < sizeof(int)), int, Given>::type;
    using Rows = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, Index>;
    const Rows &rows = a;
    if (rows.isCompressed())
        return from_compressed(ctx, rows);
    Rows compressed = rows;
    compressed.makeCompressed();
    return from_compressed(ctx, compressed);
}

} // namespace detail

/* The library's copy of a sparse matrix. It can be moved, but not copied. */
template <class Scalar>
class Matrix
{
  public:
    /* The matrix keeps `ctx` alive. Without one it makes its own, on the GPU if there is one. */
    template <class Sparse>
    explicit Matrix(const Eigen::EigenBase<Sparse> &a, spf_format format = SPF_FORMAT_AUTO,
                    spf_context *ctx = nullptr)
    {
        detail::Owned<spf_context> own;
        if (ctx == nullptr)
            own = detail::make<spf_context>(spf_context_create, SPF_BACKEND_AUTO);
        matrix_ = detail::to_csr<Scalar>(own ? own.get() : ctx, a.derived());
        if (format != SPF_FORMAT_CSR)
            matrix_ = detail::make<spf_matrix>(spf_convert, get(), format, nullptr);
    }

    /* For the C interface. It stays this object's. */
    spf_matrix *get() const
    {
        return matrix_.get();
    }

    Eigen::Index rows() const
    {
        return spf_matrix_rows(get());
    }

    Eigen::Index cols() const
    {
        return spf_matrix_cols(get());
    }

    /* Takes new values, in the same storage. An entry outside the first pattern is refused, and
     * one that `a` lacks becomes zero. */
    template <class Sparse>
    void setValues(const Eigen::EigenBase<Sparse> &a)
    {
        const auto csr = detail::to_csr<Scalar>(spf_matrix_context(get()), a.derived());
        check(spf_matrix_axpby(get(), 0, 1, csr.get()));
    }

    /* op(A) x, for a vector or a dense matrix. */
    template <class Rhs>
    detail::Dense<Scalar, Rhs::ColsAtCompileTime> multiply(spf_transpose op,
                                                           const Eigen::MatrixBase<Rhs> &x) const
    {
        using Dense = detail::Dense<Scalar, Rhs::ColsAtCompileTime>;
        using detail::Resident;
        const Dense &input = x.derived();
        Dense output;
        output.resize(op == SPF_NO_TRANSPOSE ? rows() : cols(), x.cols());
        const Resident in(spf_matrix_context(get()), detail::view(input), Resident::COPIED);
        const Resident out(spf_matrix_context(get()), detail::view(output), Resident::UNSET);
        check(x.cols() == 1 ? spf_spmv(op, 1, get(), in.get().values, 0, out.get().values)
                            : spf_spmm(op, 1, get(), in.get(), 0, out.get()));
        out.copy_back();
        return output;
    }

    template <class Rhs>
    detail::Dense<Scalar, Rhs::ColsAtCompileTime> operator*(const Eigen::MatrixBase<Rhs> &x) const
    {
        return multiply(SPF_NO_TRANSPOSE, x);
    }

  private:
    detail::Owned<spf_matrix> matrix_;
};

/* The automatic solver of <sparsefmt/auto.h>, with the members of Eigen's iterative solvers. It
 * reads both triangles of a matrix. As in Eigen, a solve that does not converge shows in info(). */
template <class MatrixType>
class Solver
{
  public:
    using Scalar = typename MatrixType::Scalar;
    using RealScalar = typename Eigen::NumTraits<Scalar>::Real;

    Solver() = default;

    template <class Sparse>
    explicit Solver(const Eigen::EigenBase<Sparse> &a)
    {
        compute(a);
    }

    /* For later calls of compute, until which the context must last. By default the solver makes
     * its own, on the GPU if there is one. */
    Solver &setContext(spf_context *ctx)
    {
        ctx_ = ctx;
        return *this;
    }

    /* For later calls of compute: a row for each node, which gives multigrid rigid-body modes. */
    template <class Points>
    Solver &setCoordinates(const Eigen::MatrixBase<Points> &points)
    {
        coordinates_ = points.template cast<double>();
        return *this;
    }

    /* On |b - A x| / |b|. For this and the next, 0 is the library's default. */
    Solver &setTolerance(double tolerance)
    {
        options_.relative_tolerance = tolerance;
        return *this;
    }

    Solver &setMaxIterations(Eigen::Index iterations)
    {
        options_.max_iterations = iterations;
        return *this;
    }

    /* Copies the matrix, and chooses a method and a preconditioner. A failure leaves the solver as
     * it was. */
    template <class Sparse>
    Solver &compute(const Eigen::EigenBase<Sparse> &a)
    {
        std::unique_ptr<Matrix<Scalar>> matrix(new Matrix<Scalar>(a, SPF_FORMAT_CSR, ctx_));
        spf_auto_options options = SPF_AUTO_OPTIONS_INIT;
        options.relative_tolerance = options_.relative_tolerance;
        options.max_iterations = options_.max_iterations;
        options.coordinates = detail::view(coordinates_);
        solver_ = detail::make<spf_solver>(spf_solver_create_auto, matrix->get(), &options);
        matrix_ = std::move(matrix);
        results_.clear();
        return *this;
    }

    /* The choices depend on the values, so they wait for the next factorize. */
    template <class Sparse>
    Solver &analyzePattern(const Eigen::EigenBase<Sparse> &)
    {
        solver_.reset();
        matrix_.reset();
        is_analyzed_ = true;
        results_.clear();
        return *this;
    }

    /* As compute the first time, and then as Matrix::setValues, which keeps much of the set-up. */
    template <class Sparse>
    Solver &factorize(const Eigen::EigenBase<Sparse> &a)
    {
        if (!matrix_)
            return compute(a);
        matrix_->setValues(a);
        results_.clear();
        return *this;
    }

    /* For a vector or each column of a dense matrix, from zero. */
    template <class Rhs>
    detail::Dense<Scalar, Rhs::ColsAtCompileTime> solve(const Eigen::MatrixBase<Rhs> &b) const
    {
        using Dense = detail::Dense<Scalar, Rhs::ColsAtCompileTime>;
        return solveWithGuess(b, Dense::Zero(b.rows(), b.cols()));
    }

    template <class Rhs, class Guess>
    detail::Dense<Scalar, Rhs::ColsAtCompileTime>
    solveWithGuess(const Eigen::MatrixBase<Rhs> &b, const Eigen::MatrixBase<Guess> &guess) const
    {
        using Dense = detail::Dense<Scalar, Rhs::ColsAtCompileTime>;
        const Dense &rhs = b.derived();
        Dense x = guess;
        solve_in_place(detail::view(rhs), detail::view(x));
        return x;
    }

    /* Eigen::Success, or for the last solve NoConvergence at the limit on iterations and
     * NumericalIssue for any other end. InvalidInput before it has been given a matrix. */
    Eigen::ComputationInfo info() const
    {
        for (const spf_solver_result &result : results_)
            if (result.reason != SPF_REASON_CONVERGED)
                return result.reason == SPF_REASON_LIMIT ? Eigen::NoConvergence
                                                         : Eigen::NumericalIssue;
        return solver_ || is_analyzed_ ? Eigen::Success : Eigen::InvalidInput;
    }

    /* Of the last solve: the most over its columns. */
    Eigen::Index iterations() const
    {
        int64_t most = 0;
        for (const spf_solver_result &result : results_)
            most = std::max(most, result.iterations);
        return most;
    }

    /* Likewise |b - A x| / |b|, or NaN if any column's is. */
    RealScalar error() const
    {
        double most = 0;
        for (const spf_solver_result &result : results_)
            if (result.relative_residual > most || std::isnan(result.relative_residual))
                most = result.relative_residual;
        return static_cast<RealScalar>(most);
    }

    /* For the C interface, such as spf_solver_choice; null before compute. */
    spf_solver *get() const
    {
        return solver_.get();
    }

  private:
    void solve_in_place(spf_dense b, spf_dense x) const
    {
        using detail::Resident;
        if (!solver_)
            throw Error(spf_set_error(SPF_ERROR_INVALID_ARGUMENT,
                                      "the solver has no matrix; call compute first"));
        const spf_solver_result unfilled = SPF_SOLVER_RESULT_INIT;
        results_.assign(static_cast<size_t>(b.cols), unfilled);
        check(spf_solver_set_options(get(), &options_));
        const Resident rhs(spf_matrix_context(matrix_->get()), b, Resident::COPIED);
        const Resident solution(spf_matrix_context(matrix_->get()), x, Resident::COPIED);
        const spf_status status =
            spf_solver_solve_block(get(), rhs.get(), solution.get(), results_.data());
        if (status != SPF_ERROR_NOT_CONVERGED)
            check(status);
        solution.copy_back();
    }

    bool is_analyzed_ = false;
    spf_context *ctx_ = nullptr;
    spf_solver_options options_ = SPF_SOLVER_OPTIONS_INIT;
    detail::Dense<double, Eigen::Dynamic> coordinates_;
    std::unique_ptr<Matrix<Scalar>> matrix_;
    detail::Owned<spf_solver> solver_;
    mutable std::vector<spf_solver_result> results_;
};

} // namespace spf

#endif
