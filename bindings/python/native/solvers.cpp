/* Operators, boundary conditions and solvers. */
#include "bind.h"

#include <nanobind/stl/vector.h>

#include <chrono>
#include <string>

using Operator = Handle<spf_operator>;
using Solver = Handle<spf_solver>;
using Dirichlet = Handle<spf_dirichlet>;

static Operator *to_python(Call &call, spf_operator *raw)
{
    return own<spf_operator, spf_operator_destroy>(call, raw);
}

static Solver *to_python(Call &call, spf_solver *raw)
{
    return own<spf_solver, spf_solver_destroy>(call, raw);
}

static Dirichlet *to_python(Call &call, spf_dirichlet *raw)
{
    return own<spf_dirichlet, spf_dirichlet_destroy>(call, raw);
}

static nb::tuple to_python(Call &, const spf_factor_info &info)
{
    return nb::make_tuple(info.shift, info.failed_row, info.colors, info.bytes);
}

static nb::tuple to_python(Call &, const spf_amg_level &level)
{
    return nb::make_tuple(level.rows, level.entries, level.block_size, int(level.format),
                          int(level.type), level.bytes);
}

static nb::tuple to_python(Call &, const spf_auto_choice &choice)
{
    return nb::make_tuple(spf_method_name(choice.method), choice.preconditioner,
                          nb::str(choice.reason));
}

/* Operators in a list, which also stands for one that may be missing. */
using Operators = std::vector<spf_operator *>;

template <>
struct Parameter<Operators> {
    using Python = const std::vector<Operator *> &;
    static Operators from(Call &call, Python handles, Access)
    {
        Operators operators;
        for (const Operator *handle : handles)
            operators.push_back(call.object(*handle));
        return operators;
    }
};

static spf_operator *first_or_null(const Operators &operators)
{
    return operators.empty() ? nullptr : operators.front();
}

static nb::tuple describe(const Operator &op)
{
    return nb::make_tuple(spf_operator_rows(op.raw), spf_operator_cols(op.raw),
                          int(spf_operator_type(op.raw)), spf_operator_amg_levels(op.raw));
}

static spf_status chebyshev(spf_operator *a, Operators scaling, int degree, double low, double high,
                            spf_operator **out)
{
    const spf_chebyshev_options options = {sizeof options, degree, low, high};
    return spf_operator_chebyshev(a, first_or_null(scaling), &options, out);
}

template <auto factorize>
static spf_status factors(const spf_matrix *a, spf_factor_ordering ordering, bool fixed_shift,
                          double shift, spf_operator **out)
{
    const spf_factor_options options = {sizeof options, ordering, fixed_shift, shift};
    return factorize(a, &options, out);
}

static spf_status factor_info(const spf_operator *op, spf_factor_info *out)
{
    *out = SPF_FACTOR_INFO_INIT;
    return spf_operator_factor_info(op, out);
}

static spf_status amg(const spf_matrix *a, spf_dense coordinates, spf_dense near_null_space,
                      int block_size, int degree, double threshold, bool full_precision,
                      spf_operator **out)
{
    const spf_amg_options options = {sizeof options, coordinates, near_null_space, block_size,
                                     degree,         threshold,   full_precision};
    return spf_operator_amg(a, &options, out);
}

static spf_status amg_level(const spf_operator *op, int index, spf_amg_level *out)
{
    *out = SPF_AMG_LEVEL_INIT;
    return spf_operator_amg_level(op, index, out);
}

static spf_status block_diagonal(Operators blocks, spf_operator **out)
{
    return spf_operator_block_diagonal(int64_t(blocks.size()), blocks.data(), out);
}

static spf_status create_solver(spf_method method, spf_operator *a, Operators preconditioner,
                                int64_t restart, spf_solver **out)
{
    spf_solver_options options = SPF_SOLVER_OPTIONS_INIT;
    options.restart = restart;
    return spf_solver_create(method, a, first_or_null(preconditioner), &options, out);
}

static spf_status create_auto_solver(const spf_matrix *a, spf_dense coordinates,
                                     spf_dense near_null_space, int64_t restart, spf_solver **out)
{
    spf_auto_options options = SPF_AUTO_OPTIONS_INIT;
    options.coordinates = coordinates;
    options.near_null_space = near_null_space;
    options.restart = restart;
    return spf_solver_create_auto(a, &options, out);
}

static spf_status choice(const spf_solver *solver, spf_auto_choice *out)
{
    *out = SPF_AUTO_CHOICE_INIT;
    return spf_solver_choice(solver, out);
}

static spf_status set_limits(spf_solver *solver, double rtol, double atol, int64_t max_iterations)
{
    const spf_solver_options options = {sizeof options, rtol, atol, max_iterations, 0, {}, {}};
    return spf_solver_set_options(solver, &options);
}

/* Runs the caller's callback at each iteration, and Python's signal handlers now and then. */
struct Monitor {
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds signal_interval{100};

    static int report(int64_t iteration, double, double relative_residual, void *data)
    {
        Monitor &self = *static_cast<Monitor *>(data);
        if (self.error)
            return 1;
        if (self.callback.is_none() && Clock::now() < self.last + signal_interval)
            return 0;
        try {
            const PyGILState_STATE state = PyGILState_Ensure();
            const bool stops = self.asks_to_stop(iteration, relative_residual);
            PyGILState_Release(state);
            return stops;
        } catch (...) {
            sleep_until_exit();
        }
    }

    bool asks_to_stop(int64_t iteration, double relative_residual)
    {
        last = Clock::now();
        try {
            if (PyErr_CheckSignals() != 0)
                throw nb::python_error();
            return !callback.is_none() && nb::bool_(callback(iteration, relative_residual));
        } catch (const std::exception &) {
            error = std::current_exception();
            return true;
        }
    }

    nb::handle callback;
    Clock::time_point last = Clock::now();
    std::exception_ptr error = nullptr;
};

static nb::list to_python(const std::vector<spf_solver_result> &results)
{
    nb::list list;
    for (const spf_solver_result &result : results)
        list.append(nb::make_tuple(spf_reason_name(result.reason), result.iterations,
                                   result.residual, result.relative_residual));
    return list;
}

/* Gives a result for each column, and the message if one did not converge. */
static nb::tuple solve(const Queue &queue, const Solver &handle, const Array &b, const Array &x,
                       double rtol, double atol, int64_t max_iterations, bool monitored,
                       nb::handle callback)
{
    Monitor monitor{callback};
    const spf_solver_options options = {sizeof options, rtol, atol,
                                        max_iterations, 0,    monitored ? Monitor::report : nullptr,
                                        &monitor};
    const spf_solver_result unsolved = SPF_SOLVER_RESULT_INIT;
    std::vector<spf_solver_result> results(b.ndim() == 2 ? b.shape(1) : 1, unsolved);
    std::string message;
    Call call(queue);
    spf_solver *solver = call.object(handle);
    const auto attempt = [&](auto function, auto right_side, auto solution) {
        spf_status status = spf_solver_set_options(solver, &options);
        if (status != SPF_OK)
            return status;
        status = function(solver, right_side, solution, results.data());
        message = status == SPF_OK ? "" : spf_last_error();
        /* An operator made from the solver must not find this monitor. */
        (void)set_limits(solver, rtol, atol, max_iterations);
        return status == SPF_ERROR_NOT_CONVERGED ? SPF_OK : status;
    };
    if (b.ndim() == 2)
        call.run(attempt, spf_solver_solve_block, call.dense(b, Access::read),
                 call.dense(x, Access::write));
    else
        call.run(attempt, spf_solver_solve, call.array(b, Access::read),
                 call.array(x, Access::write));
    if (monitor.error)
        std::rethrow_exception(monitor.error);
    return nb::make_tuple(to_python(results), message.c_str());
}

static void bind_operators(nb::module_ &m)
{
    nb::class_<Operator>(m, "Operator").def("describe", describe);
    m.def("apply", procedure(spf_operator_apply, Access::write));
    m.def("update", procedure(spf_operator_update));
    m.def("matrix_operator", query(spf_operator_from_matrix));
    m.def("diagonal_operator", query(spf_operator_from_diagonal, Access::anywhere));
    m.def("jacobi", query(spf_operator_jacobi));
    m.def("jacobi_skip_zeros", query(spf_operator_jacobi_skip_zeros));
    m.def("block_jacobi", query(spf_operator_block_jacobi));
    m.def("chebyshev", query(chebyshev));
    m.def("triangular_solve", query(spf_operator_triangular_solve));
    m.def("ilu0", query(factors<spf_operator_ilu0>));
    m.def("ic0", query(factors<spf_operator_ic0>));
    m.def("factor_info", query(factor_info));
    m.def("amg", query(amg, Access::anywhere));
    m.def("amg_level", query(amg_level));
    m.def("transposed", query(spf_operator_transposed));
    m.def("adjoint", query(spf_operator_adjoint));
    m.def("product", query(spf_operator_product));
    m.def("block_diagonal", query(block_diagonal));
    m.def("block_triangular", query(spf_operator_block_triangular));
    m.def("solver_operator", query(spf_operator_from_solver));
}

void bind_solvers(nb::module_ &m)
{
    bind_operators(m);

    nb::class_<Dirichlet>(m, "Dirichlet");
    m.def("create_dirichlet", query(spf_dirichlet_create));
    m.def("apply_dirichlet", procedure(spf_dirichlet_apply, Access::write));

    nb::class_<Solver>(m, "Solver");
    m.def("create_solver", query(create_solver));
    m.def("create_auto_solver", query(create_auto_solver, Access::anywhere));
    m.def("set_limits", procedure(set_limits));
    m.def("set_null_space", procedure(spf_solver_set_null_space));
    m.def("choice", query(choice));
    m.def("solve", solve, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
          nb::arg(), nb::arg(), nb::arg().none());
}
