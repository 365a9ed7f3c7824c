/* One call into the library: the context's lock, its stream, the GIL, arrays and the status. */
#pragma once

#include <sparsefmt.h>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace nb = nanobind;

using Array = nb::ndarray<nb::ro>;

/* Raises the status's Python exception, with the library's message. */
void check(spf_status status);

/* While it shuts down, Python ends a daemon thread that wants the GIL by unwinding its stack. That
 * would abort the process here, so whoever catches it calls this. */
[[noreturn]] void sleep_until_exit();

class ReleasedGil
{
  public:
    ~ReleasedGil();

  private:
    PyThreadState *state = PyEval_SaveThread();
};

/* A context serves one thread at a time. The GIL guards all its members but the mutex. */
class Context : public std::enable_shared_from_this<Context>
{
  public:
    struct Garbage {
        void (*destroy)(void *);
        void *object;
    };

    /* Device -1 is the CPU. */
    explicit Context(int device);
    ~Context();
    void lock();
    void unlock();
    /* Destroys the object now, or when the running call ends: a destructor must not wait for it. */
    void discard(Garbage item);

    spf_context *raw = nullptr;
    nb::object stream_owner;

  private:
    std::timed_mutex mutex;
    std::thread::id user;
    std::vector<Garbage> garbage;
};

/* A context, and the stream that the caller wants a call on. */
struct Queue {
    std::shared_ptr<Context> context;
    uintptr_t stream;
    nb::object owner;        /* keeps the stream alive */
    nb::object is_capturing; /* a function, or None for never */
};

template <class T>
struct Handle {
    Handle(std::shared_ptr<Context> context, T *raw, void (*destroy)(void *))
        : context(std::move(context)), raw(raw), destroy(destroy)
    {
    }
    Handle(const Handle &) = delete;
    ~Handle()
    {
        context->discard({destroy, raw});
    }

    std::shared_ptr<Context> context;
    T *raw;
    void (*destroy)(void *);
};

/* A GPU works on copies of host arrays, unless the function takes them from anywhere. */
enum class Access { read, write, anywhere };

class Call
{
  public:
    explicit Call(const Queue &queue);
    ~Call();
    spf_array array(const Array &given, Access access);
    spf_dense dense(const Array &given, Access access);

    template <class T>
    T *object(const Handle<T> &handle) const
    {
        if (handle.context != context)
            throw nb::value_error("the operands are on different devices; move one with .to()");
        return handle.raw;
    }

    /* Calls the function without the GIL, and fetches what it wrote to copies. */
    template <class Function, class... Arguments>
    void run(Function function, Arguments... values)
    {
        check(without_gil(function, values...));
        copy_back();
    }

    const std::shared_ptr<Context> &context;

  private:
    struct Copy {
        spf_array host, device;
        Access access;
    };

    template <class Function, class... Arguments>
    static spf_status without_gil(Function function, Arguments... values)
    {
        const ReleasedGil released{};
        return function(values...);
    }

    void use_stream(const Queue &queue);
    spf_array reach(const Array &given, int64_t size, Access access);
    void copy_back();

    std::lock_guard<Context> guard;
    std::vector<Copy> copies;
};
