#!/usr/bin/env python3
"""Usage: generate.py INCLUDE-DIR MODULE

Prints a Fortran module for the library's headers: sparsefmt_c, which mirrors them, or sparsefmt,
which programs use.
"""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import meanings
from headers import Function, Headers, Variable
from parameters import VIEWS, keeps_context
from procedures import purity, specifics, wrapper
from scalars import STRING, bounds, c_type, initializer, is_callback, scalar


def c_interface(api: Headers, f: Function, name: str, binding: str) -> Iterator[str]:
    kind = "subroutine" if f.result.type == "void" else "function"
    prefix = "" if f in api.callbacks else purity(f)
    yield f"{prefix}{kind} {name}({', '.join(v.name for v in f.parameters)}) {binding}"
    yield "import"
    for v in f.parameters:
        if f in api.callbacks and v.type == "double*":
            yield f"real(c_double), intent(inout) :: {v.name}(*)"
        elif f in api.callbacks and v.base in api.handles:
            yield f"type({v.base}), value :: {v.name}"
        else:
            yield f"{c_type(api, v)}, value :: {v.name}"
    if kind == "function":
        yield f"{c_type(api, f.result)} :: {name}"
    yield f"end {kind}"


def c_module(api: Headers) -> Iterator[str]:
    yield from ["module sparsefmt_c", "use, intrinsic :: iso_c_binding", "implicit none"]
    for name, value in api.constants.items():
        yield f"integer(c_int), parameter :: {name} = {value}"
    for name, fields in api.structs.items():
        yield f"type, bind(C) :: {name if name in VIEWS else 'c_' + name}"
        for v in fields:
            yield f"{c_type(api, v)} :: {v.name}{bounds(v)}{initializer(c_type(api, v))}"
        yield "end type"
    yield "interface"
    for f in api.functions:
        yield from c_interface(api, f, f"c_{f.name}", f"bind(C, name='{f.name}')")
    yield from ["end interface", "end module"]


def handle_type(api: Headers, name: str) -> Iterator[str]:
    """A lone pointer is passed as C passes the pointer, which callbacks rely on."""
    yield f"type, bind(C) :: {name}"
    yield "type(c_ptr) :: handle = c_null_ptr"
    if keeps_context(api, name):
        yield "type(c_ptr) :: context = c_null_ptr"
    yield "end type"


def component(api: Headers, v: Variable) -> str:
    kind = scalar(api, v).type
    attributes = ", pointer, nopass" if is_callback(api, v) else ""
    shape = bounds(replace(v, length="") if kind == STRING else v)
    return f"{kind}{attributes} :: {v.name}{shape}{initializer(kind)}"


def view_functions(element: str, kind: str) -> Iterator[str]:
    """The specifics of spf_view. A pointer makes the compiler insist on a contiguous target."""
    memory = f"c_loc(x), SPF_{element.upper()}"
    yield f"function vector_view_{element}(x) result(view)"
    yield f"{kind}, pointer, contiguous, intent(in) :: x(:)"
    yield "type(spf_array) :: view"
    yield f"view = vector_at({memory}, size(x, kind=c_int64_t))"
    yield "end function"
    yield f"function block_view_{element}(x, transposed) result(view)"
    yield f"{kind}, pointer, contiguous, intent(in) :: x(:, :)"
    yield "logical, intent(in), optional :: transposed"
    yield "type(spf_dense) :: view"
    yield f"view = block_at({memory}, shape(x, kind=c_int64_t), transposed)"
    yield "end function"


def generic(name: str, members: Iterable[str]) -> list[str]:
    return [f"interface {name}", *(f"module procedure {m}" for m in members), "end interface"]


def user_types(api: Headers, structs: list[str]) -> Iterator[str]:
    for name in api.handles:
        yield from handle_type(api, name)
    yield "abstract interface"
    for f in api.callbacks:
        yield from c_interface(api, f, f.name, "bind(C)")
    yield "end interface"
    for name in structs:
        yield f"type :: {name}"
        yield from (component(api, v) for v in api.structs[name][1:])
        yield "end type"


def user_module(api: Headers) -> Iterator[str]:
    structs = [name for name, fields in api.structs.items() if fields[0].name == "size"]
    typed = {f.name: specifics(api, f) for f in api.functions}
    views = [f"{rank}_view_{t}" for t in meanings.ALL_TYPES for rank in ("vector", "block")]
    yield from ["module sparsefmt", "use sparsefmt_c", "use sparsefmt_arguments"]
    yield from ["implicit none", "private", "public :: spf_view"]
    for name in [*api.constants, *VIEWS, *api.handles, *structs, *(f.name for f in api.callbacks)]:
        yield f"public :: {name}"
    yield from (f"public :: {name}" for name in typed)
    yield from user_types(api, structs)
    yield from generic("spf_view", views)
    for name, members in typed.items():
        yield from generic(name, members) if members else []
    yield "contains"
    for element, kind in meanings.ALL_TYPES.items():
        yield from view_functions(element, kind)
    for f in api.functions:
        yield from wrapper(api, f, f"{f.name}_any" if typed[f.name] else f.name)
        for lines in typed[f.name].values():
            yield from lines
    yield "end module"


def laid_out(statements: Iterable[str]) -> Iterator[str]:
    opens = r"(?!end )[a-z ]*\b(interface|function|subroutine)\b|type(,| ::)|if .* then$"
    depth = 0
    for statement in statements:
        depth -= statement.startswith("end ") and statement != "end module"
        indent = "    " * depth
        yield indent + f" &\n{indent}        ".join(textwrap.wrap(statement, 100))
        depth += bool(re.match(opens, statement))


def main() -> None:
    modules = {"sparsefmt_c": c_module, "sparsefmt": user_module}
    if len(sys.argv) != 3 or sys.argv[2] not in modules:
        sys.exit(__doc__)
    try:
        lines = list(laid_out(modules[sys.argv[2]](Headers(Path(sys.argv[1])))))
    except ValueError as error:
        sys.exit(f"{sys.argv[0]}: {error}")
    print("! Made from the C headers by bindings/fortran/generate.py.", *lines, sep="\n")


if __name__ == "__main__":
    main()
