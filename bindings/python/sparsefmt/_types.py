"""Value types, and the names of the C library's enumerations."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

Array: TypeAlias = Any  # NumPy's, CuPy's or PyTorch's
DType: TypeAlias = np.dtype[Any]
Format: TypeAlias = Literal["auto", "csr", "ell", "coo", "hyb", "packed"]
Method: TypeAlias = Literal["auto", "cg", "bicgstab", "gmres", "minres", "fgmres", "lsqr"]
Norm: TypeAlias = float | Literal["fro"]
Part: TypeAlias = Literal[
    "all", "diagonal", "off_diagonal", "lower", "upper", "strict_lower", "strict_upper"
]

INT32: DType = np.dtype(np.int32)
INT64: DType = np.dtype(np.int64)
VALUE_TYPES: dict[int, DType] = {
    1: np.dtype(np.float32),
    2: np.dtype(np.float64),
    5: np.dtype(np.complex64),
    6: np.dtype(np.complex128),
}


class Choices:
    """An enumeration: what the user calls each value, and its number in C."""

    def __init__(self, what: str, numbers: Mapping[Any, int]) -> None:
        self._what = what
        self._numbers = numbers

    def number(self, name: object) -> int:
        if name not in self._numbers:
            known = ", ".join(map(str, self._numbers))
            raise ValueError(f"{self._what} is {name!r}, but must be one of {known}")
        return self._numbers[name]

    def name(self, number: int) -> Any:
        return next(name for name, other in self._numbers.items() if other == number)


def _in_order(what: str, names: Any) -> Choices:
    return Choices(what, {name: number for number, name in enumerate(names.__args__)})


FORMATS = _in_order("the format", Format)
METHODS = _in_order("the method", Method)
PARTS = _in_order("the part", Part)
MATRIX_NORMS = Choices("the norm", {1: 1, np.inf: 2, "fro": 3})
VECTOR_NORMS = Choices("the norm", {1: 1, np.inf: 2, 2: 3})
_TYPES = Choices("the type", {dtype: number for number, dtype in VALUE_TYPES.items()})


def type_number(dtype: Any) -> int:
    """C's number for a value type, and 0 for None. PyTorch's types are taken too."""
    if dtype is None:
        return 0
    return _TYPES.number(
        from_torch(dtype) if type(dtype).__module__ == "torch" else np.dtype(dtype)
    )


@functools.cache
def from_torch(dtype: object) -> DType:
    """NumPy lacks some of PyTorch's narrow types, and gets one that holds their values."""
    name = str(dtype).removeprefix("torch.")
    return np.dtype({"bfloat16": "float32", "complex32": "complex64"}.get(name, name))


@functools.cache
def promote(*dtypes: DType) -> DType:
    """The value type for operands of these types, by NumPy's rules."""
    if all(dtype.kind in "biufc" for dtype in dtypes):
        common = np.result_type(*dtypes)
        common = np.result_type(common, np.float32 if common.kind in "fc" else np.float64)
        if common in VALUE_TYPES.values():
            return common
    raise TypeError(f"{dtypes[-1]} values do not fit float64 or complex128; convert them first")


def require_kind(given: DType, wanted: DType) -> None:
    """Rounding is allowed, but not the loss of an imaginary part."""
    if promote(given).kind == "c" and wanted.kind != "c":
        raise TypeError(f"{given} values would lose their imaginary parts as {wanted}")
