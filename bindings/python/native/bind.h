/* Turns a C function that returns a status into a Python one that takes a Queue first. */
#pragma once

#include "call.h"

#include <nanobind/stl/complex.h>

#include <cstring>
#include <tuple>

void bind_matrices(nb::module_ &m);
void bind_solvers(nb::module_ &m);

/* What Python passes for a C parameter of type T, and how that becomes a T. */
template <class T>
struct Parameter {
    using Python = std::conditional_t<std::is_enum_v<T>, int, T>;
    static T from(Call &, Python value, Access)
    {
        return T(value);
    }
};

template <class T>
struct Parameter<T *> {
    using Python = const Handle<std::remove_const_t<T>> &;
    static T *from(Call &call, Python handle, Access)
    {
        return call.object(handle);
    }
};

template <>
struct Parameter<spf_context *> {
    using Python = const Context &;
    static spf_context *from(Call &, Python context, Access)
    {
        return context.raw;
    }
};

template <>
struct Parameter<const char *> {
    using Python = const nb::bytes &;
    static const char *from(Call &, Python text, Access)
    {
        if (std::strlen(text.c_str()) != text.size())
            throw nb::value_error("embedded null byte");
        return text.c_str();
    }
};

template <>
struct Parameter<spf_complex> {
    using Python = std::complex<double>;
    static spf_complex from(Call &, Python value, Access)
    {
        return {value.real(), value.imag()};
    }
};

template <>
struct Parameter<spf_array> {
    using Python = const Array &;
    static spf_array from(Call &call, Python array, Access access)
    {
        return call.array(array, access);
    }
};

template <>
struct Parameter<spf_dense> {
    using Python = const Array &;
    static spf_dense from(Call &call, Python array, Access access)
    {
        return call.dense(array, access);
    }
};

/* Python's form of a result. Files add overloads for the structs that they bind. */
template <class T>
T to_python(Call &, T number)
{
    return number;
}

template <class T, void (*destroy)(T *)>
Handle<T> *own(Call &call, T *raw)
{
    return new Handle<T>(call.context, raw,
                         [](void *object) { destroy(static_cast<T *>(object)); });
}

inline Handle<spf_matrix> *to_python(Call &call, spf_matrix *raw)
{
    return own<spf_matrix, spf_matrix_destroy>(call, raw);
}

template <size_t I, class... P>
using Nth = Parameter<std::tuple_element_t<I, std::tuple<P...>>>;

template <class... P, size_t... I>
auto procedure(spf_status (*function)(P...), Access last, std::index_sequence<I...>)
{
    const Access others = last == Access::write ? Access::read : last;
    return [=](const Queue &queue, typename Parameter<P>::Python... values) {
        Call call(queue);
        call.run(function,
                 Parameter<P>::from(call, values, I + 1 < sizeof...(P) ? others : last)...);
    };
}

template <class... P, size_t... I>
auto query(spf_status (*function)(P...), Access access, std::index_sequence<I...>)
{
    return [=](const Queue &queue, typename Nth<I, P...>::Python... values) {
        std::remove_pointer_t<std::tuple_element_t<sizeof...(I), std::tuple<P...>>> result{};
        Call call(queue);
        call.run(function, Nth<I, P...>::from(call, values, access)..., &result);
        return to_python(call, result);
    };
}

/* A function without a result. Access::write applies to its last parameter alone. */
template <class... P>
auto procedure(spf_status (*function)(P...), Access access = Access::read)
{
    return procedure(function, access, std::index_sequence_for<P...>());
}

/* A function whose last parameter receives its result. */
template <class... P>
auto query(spf_status (*function)(P...), Access access = Access::read)
{
    return query(function, access, std::make_index_sequence<sizeof...(P) - 1>());
}
