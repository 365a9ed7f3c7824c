/* The extension module, with its contexts. _native.pyi declares what it has. */
#include "bind.h"

#include <nanobind/stl/shared_ptr.h>

#include <chrono>

/* For the benchmark: the seconds that the C call takes, with no Python in between. */
static spf_status time_spmv(const spf_matrix *a, spf_array x, spf_array y, int count,
                            double *seconds)
{
    const auto start = std::chrono::steady_clock::now();
    spf_status status = SPF_OK;
    for (int i = 0; i < count && status == SPF_OK; i++)
        status = spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y);
    *seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return status;
}

NB_MODULE(_native, m)
{
    /* A daemon thread or a traceback may hold matrices until the process ends. */
    nb::set_leak_warnings(false);

    nb::class_<Context>(m, "Context")
        .def(nb::new_([](int device) { return std::make_shared<Context>(device); }))
        .def_prop_ro("name", [](const Context &c) { return spf_context_device_name(c.raw); })
        .def_prop_ro("threads", [](const Context &c) { return spf_context_threads(c.raw); });
    nb::class_<Queue>(m, "Queue")
        .def(nb::init<std::shared_ptr<Context>, uintptr_t, nb::object, nb::object>(), nb::arg(),
             nb::arg(), nb::arg().none(), nb::arg().none());

    m.def("version", spf_version);
    m.def("device_count", spf_device_count);
    m.def("set_threads", procedure(spf_context_set_threads));
    m.def("set_pool", procedure(spf_context_set_pool));
    m.def("synchronize", procedure(spf_context_synchronize));
    m.def("time_spmv", query(time_spmv));
    bind_matrices(m);
    bind_solvers(m);
}
