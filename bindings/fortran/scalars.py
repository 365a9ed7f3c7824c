"""Each C type that is passed by value, as C sees it and as the module's user does."""

from dataclasses import dataclass

import meanings
from headers import Headers, Variable

INTEROPERABLE = {
    "int": "integer(c_int)",
    "unsigned": "integer(c_int)",
    "int64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "double": "real(c_double)",
    "char": "character(kind=c_char)",
    "spf_array": "type(spf_array)",
    "spf_dense": "type(spf_dense)",
    "spf_complex": "type(c_spf_complex)",
}
STRING = "character(:), allocatable"


@dataclass(frozen=True)
class Scalar:
    """`to_c` and `from_c` convert the expression that takes the place of {}."""

    type: str
    to_c: str = "{}"
    from_c: str = "{}"


def is_callback(api: Headers, v: Variable) -> bool:
    return any(v.type == callback.name for callback in api.callbacks)


def c_type(api: Headers, v: Variable) -> str:
    if "*" in v.type:
        return "type(c_ptr)"
    if is_callback(api, v):
        return "type(c_funptr)"
    return INTEROPERABLE["int" if v.type in api.enumerations else v.type]


def integer(v: Variable) -> Scalar:
    if v.name in meanings.LOGICALS:
        return Scalar("logical", "merge(1, 0, {})", "{} /= 0")
    if v.name in meanings.POSITIONS:
        return Scalar(INTEROPERABLE[v.type], "{} - 1", "{} + 1")
    if v.name in meanings.QUANTITIES:
        return Scalar(INTEROPERABLE[v.type])
    raise ValueError(f"meanings.py does not say whether the integer `{v.name}` counts from 1")


def scalar(api: Headers, v: Variable) -> Scalar:
    if v.type in ("int", "unsigned", "int64_t"):
        return integer(v)
    if v.base == "char":
        return Scalar(STRING, "{} // c_null_char", "string_of({})")
    if v.type == "spf_complex":
        return Scalar(meanings.VALUE_TYPES["c128"], "pair_of({})", "complex_of({})")
    if v.base in api.handles:
        return Scalar(f"type({v.base})", "{}%handle", v.base + "({})")
    if is_callback(api, v):
        return Scalar(f"procedure({v.type})", "c_funloc({})")
    return Scalar(c_type(api, v))


def initializer(fortran_type: str) -> str:
    """What follows a component's name, to make it zero."""
    if fortran_type.startswith(("integer", "real", "complex")):
        return " = 0"
    if fortran_type.startswith("procedure"):
        return " => null()"
    return {
        "logical": " = .false.",
        "type(c_ptr)": " = c_null_ptr",
        "type(c_funptr)": " = c_null_funptr",
        INTEROPERABLE["char"]: " = c_null_char",
    }.get(fortran_type, "")


def bounds(field: Variable) -> str:
    """The arrays in structs are subscripted by a value, such as a format, so they start at 0."""
    return f"(0:{field.length} - 1)" if field.length else ""
