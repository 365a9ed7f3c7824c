#include "call.h"

#include <algorithm>
#include <chrono>
#include <complex>

void check(spf_status status)
{
    if (status == SPF_OK)
        return;
    const nb::bytes message(spf_last_error());
    nb::module_::import_("sparsefmt._errors").attr("raise_status")(int(status), message);
}

void sleep_until_exit()
{
    for (;;)
        std::this_thread::sleep_for(std::chrono::hours(1));
}

ReleasedGil::~ReleasedGil()
{
    try {
        PyEval_RestoreThread(state);
    } catch (...) {
        sleep_until_exit();
    }
}

Context::Context(int device)
{
    check(device < 0 ? spf_context_create(SPF_BACKEND_CPU, &raw)
                     : spf_context_create_on_device(device, &raw));
}

Context::~Context()
{
    spf_context_destroy(raw);
}

static bool lock_soon(std::timed_mutex &mutex)
{
    const ReleasedGil released{};
    return mutex.try_lock_for(std::chrono::milliseconds(100));
}

void Context::lock()
{
    if (user == std::this_thread::get_id())
        throw std::runtime_error("a callback cannot use the device that its solve is running on");
    while (!mutex.try_lock() && !lock_soon(mutex)) {
        if (PyErr_CheckSignals() != 0)
            throw nb::python_error();
    }
    user = std::this_thread::get_id();
}

void Context::unlock()
{
    while (!garbage.empty()) {
        const Garbage item = garbage.back();
        garbage.pop_back();
        const ReleasedGil released{};
        item.destroy(item.object);
    }
    user = {};
    mutex.unlock();
}

void Context::discard(Garbage item)
{
    garbage.push_back(item);
    if (user == std::thread::id() && mutex.try_lock())
        unlock();
}

Call::Call(const Queue &queue) : context(queue.context), guard(*queue.context)
{
    if (queue.stream != reinterpret_cast<uintptr_t>(spf_context_stream(context->raw)))
        use_stream(queue);
}

Call::~Call()
{
    for (Copy &copy : copies)
        spf_array_free(context->raw, &copy.device);
}

/* Calls share scratch memory, so those on the old stream must end first. A capture forbids the
 * wait, and runs nothing. */
void Call::use_stream(const Queue &queue)
{
    if (queue.is_capturing.is_none() || !nb::cast<bool>(queue.is_capturing()))
        run(spf_context_synchronize, context->raw);
    check(spf_context_set_stream(context->raw, reinterpret_cast<void *>(queue.stream)));
    context->stream_owner = queue.owner;
}

static spf_type type_of(const Array &given)
{
    const std::pair<nb::dlpack::dtype, spf_type> types[] = {
        {nb::dtype<double>(), SPF_F64},
        {nb::dtype<float>(), SPF_F32},
        {nb::dtype<std::complex<double>>(), SPF_C128},
        {nb::dtype<std::complex<float>>(), SPF_C64},
        {nb::dtype<int32_t>(), SPF_I32},
        {nb::dtype<int64_t>(), SPF_I64}};
    for (const auto &[dtype, type] : types) {
        if (given.dtype() == dtype)
            return type;
    }
    throw nb::type_error("the array's type is not one of the library's");
}

/* The `size` elements from the array's first on, where the context can use them. */
spf_array Call::reach(const Array &given, int64_t size, Access access)
{
    const spf_array view = {size > 0 ? const_cast<void *>(given.data()) : nullptr, size,
                            type_of(given)};
    const bool on_host = given.device_type() == nb::device::cpu::value ||
                         given.device_type() == nb::device::cuda_host::value;
    const bool for_host = spf_context_backend(context->raw) == SPF_BACKEND_CPU;
    if (for_host && !on_host)
        throw nb::value_error("the CPU cannot use an array in a GPU's memory");
    if (for_host || !on_host || access == Access::anywhere || size == 0)
        return view;
    Copy &copy = copies.emplace_back(Copy{view, {}, access});
    check(without_gil(spf_array_alloc, context->raw, view.type, size, &copy.device));
    check(without_gil(spf_array_copy, context->raw, view, copy.device));
    return copy.device;
}

void Call::copy_back()
{
    for (const Copy &copy : copies) {
        if (copy.access == Access::write)
            check(without_gil(spf_array_copy, context->raw, copy.device, copy.host));
    }
}

spf_array Call::array(const Array &given, Access access)
{
    if (given.ndim() != 1 || (given.size() > 1 && given.stride(0) != 1))
        throw nb::value_error("a contiguous array of one dimension is needed");
    return reach(given, int64_t(given.size()), access);
}

/* The distance between the block's lines along `axis`, or 0 if those are not contiguous. */
static int64_t leading_dimension(const Array &block, size_t axis)
{
    const int64_t length = int64_t(block.shape(axis));
    if (block.size() == 0)
        return std::max<int64_t>(length, 1);
    const int64_t leading = block.shape(1 - axis) == 1 ? length : block.stride(1 - axis);
    return (length == 1 || block.stride(axis) == 1) && leading >= length ? leading : 0;
}

spf_dense Call::dense(const Array &given, Access access)
{
    if (given.ndim() != 2)
        throw nb::value_error("an array of two dimensions is needed");
    const size_t axis = leading_dimension(given, 1) > 0 ? 1 : 0;
    const int64_t leading = leading_dimension(given, axis);
    if (leading == 0)
        throw nb::value_error("a block needs contiguous rows or contiguous columns");
    const int64_t lines = int64_t(given.shape(1 - axis)), length = int64_t(given.shape(axis));
    return {reach(given, given.size() == 0 ? 0 : (lines - 1) * leading + length, access),
            int64_t(given.shape(0)), int64_t(given.shape(1)), leading,
            axis == 1 ? SPF_ROW_MAJOR : SPF_COLUMN_MAJOR};
}
