"""The matrix: its constructors and its three products."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from . import _native, _sources
from ._arrays import NUMPY, Space, adopt
from ._device import Device, device_name, get_device
from ._formats import FormatOptions
from ._linear import LinearMap, output
from ._operations import Deriving, Reading
from ._sources import Entries, entries_of, is_sparse, space_on
from ._types import Array, Choices, Format, promote

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Mirror = Literal["symmetric", "hermitian"] | None

_MIRRORS = Choices(
    "mirror", {None: 0, "symmetric": _sources.SYMMETRIC, "hermitian": _sources.HERMITIAN}
)


class Matrix(Reading, Deriving):
    """A sparse matrix in the storage that suits it, on the CPU or a GPU.

    `source` is copied. It is a sparse matrix of SciPy, CuPy or PyTorch, a dense array, or another
    Matrix. Duplicates are summed, and integers become float64. The device is the source's unless
    one is named. With `keep_assembly`, assemble() takes new values in the source's order. The other
    keywords are those of FormatOptions.
    """

    def __init__(
        self,
        source: Any,
        format: Format = "auto",
        device: Device | str | None = None,
        *,
        keep_assembly: bool = False,
        **options: Unpack[FormatOptions],
    ) -> None:
        if isinstance(source, Matrix):
            device = source.device if device is None else device
            entries = Entries("csr", source.shape, *source.to_csr())
        else:
            entries = entries_of(source)
        made = self._construct(entries, _flags(keep_assembly), format, device, options)
        vars(self).update(vars(made))

    @classmethod
    def from_csr(
        cls,
        offsets: Array,
        columns: Array,
        values: Array,
        shape: tuple[int, int],
        format: Format = "auto",
        device: Device | str | None = None,
        *,
        keep_assembly: bool = False,
        one_based: bool = False,
        skip_negative: bool = False,
        mirror: Mirror = None,
        **options: Unpack[FormatOptions],
    ) -> Self:
        """A matrix from CSR arrays, whose rows need not be sorted. Otherwise as from_coo()."""
        entries = Entries("csr", shape, offsets, columns, values)
        flags = _flags(keep_assembly, one_based, skip_negative, mirror)
        return cls._construct(entries, flags, format, device, options)

    @classmethod
    def from_coo(
        cls,
        rows: Array,
        columns: Array,
        values: Array,
        shape: tuple[int, int],
        format: Format = "auto",
        device: Device | str | None = None,
        *,
        keep_assembly: bool = False,
        one_based: bool = False,
        skip_negative: bool = False,
        mirror: Mirror = None,
        **options: Unpack[FormatOptions],
    ) -> Self:
        """A matrix from triplets in any order. With `mirror`, they are one triangle of it.

        With `skip_negative`, a triplet that has a negative index is left out.
        """
        entries = Entries("coo", shape, rows, columns, values)
        flags = _flags(keep_assembly, one_based, skip_negative, mirror)
        return cls._construct(entries, flags, format, device, options)

    @classmethod
    def _construct(
        cls,
        entries: Entries,
        flags: int,
        format: Format,
        device: Device | str | None,
        options: FormatOptions,
    ) -> Self:
        space, values = adopt(entries.values)
        device = get_device(device_name(space.index) if device is None else device)
        space = space_on(device, space)
        handle = _sources.build(entries._replace(values=values), flags, device, space)
        return cls._wrap(handle, device, space, {})._stored_as(format, options)

    def _multiply(self, space: Space, x: Array) -> Array:
        """The short way for a vector, whose product may take less time than apply()'s checks."""
        if x.ndim != 1 or x.shape[0] != self.shape[1]:
            return self.apply(x)
        dtype = promote(self.dtype, space.dtype(x))
        queue = space.queue(self.device)
        y = space.empty((self.shape[0],), dtype)
        x = space.export(space.conform(x, dtype))
        _native.spmv(queue, self._op, 1 + 0j, self._handle, x, 0j, space.export(y))
        return y

    def apply(
        self, x: Array, out: Array | None = None, *, alpha: complex = 1, beta: complex = 0
    ) -> Array:
        """out = alpha A x + beta out, for a vector or a block. Without `out`, a new array."""
        space, x = adopt(x)
        self._check_operand("x", x, 1)
        queue = space.queue(self.device)
        dtype = promote(self.dtype, space.dtype(x))
        alpha, beta = complex(alpha), complex(beta)
        if alpha.imag or beta.imag:
            dtype = promote(dtype, np.dtype(np.complex64))
        x = space.conform(x, dtype)
        if out is not None:
            out = output(space, "out", out, dtype)
        elif beta == 0:
            out = space.empty_like(x, self.shape[0], dtype)
        else:
            raise ValueError("beta needs an `out` to multiply")
        product = _native.spmv if x.ndim == 1 else _native.spmm
        x, y = space.export(x), space.export(out)
        product(queue, self._op, alpha, self._handle, x, beta, y)
        return out

    @overload
    def __matmul__(self, other: Matrix) -> Matrix: ...
    @overload
    def __matmul__(self, other: Array) -> Array: ...
    def __matmul__(self, other: Any) -> Any:
        if type(other) is np.ndarray:
            return self._multiply(NUMPY, other)
        if isinstance(other, Matrix) or is_sparse(other):
            return spgemm(self, other)
        return NotImplemented if isinstance(other, LinearMap) else self._multiply(*adopt(other))

    def __rmatmul__(self, other: Any) -> Any:
        if is_sparse(other):
            return spgemm(as_matrix(other, self.device), self)
        return super().__rmatmul__(other)

    def _sum(self, alpha: int, beta: int, other: Any) -> Any:
        if not (isinstance(other, Matrix) or is_sparse(other)):
            return NotImplemented
        b = as_matrix(other, self.device)
        dtype = promote(self.dtype, b.dtype)
        first, second = self._as(dtype)._entries(), b._as(dtype)._entries()
        return self._derive(_native.add, alpha, first, beta, second)

    def __add__(self, other: Any) -> Self:
        return self._sum(1, 1, other)  # type: ignore[no-any-return]

    __radd__ = __add__

    def __sub__(self, other: Any) -> Self:
        return self._sum(1, -1, other)  # type: ignore[no-any-return]

    def __rsub__(self, other: Any) -> Self:
        return self._sum(-1, 1, other)  # type: ignore[no-any-return]

    def update_spgemm(self, a: Matrix, b: Matrix) -> None:
        """Give a result of spgemm(keep_plan=True) the values of A B, for the same patterns."""
        self._change(_native.spgemm_update, *self._factors(a, b))

    def update_galerkin(self, a: Matrix, p: Matrix) -> None:
        """Give a result of galerkin(keep_plan=True) the values of P.H A P."""
        self._change(_native.galerkin_update, *self._factors(a, p))

    def _factors(self, *factors: Any) -> list[_native.Matrix]:
        return [as_matrix(factor, self.device)._as(self.dtype)._entries() for factor in factors]


def _flags(
    keep_assembly: bool, one_based: bool = False, skip_negative: bool = False, mirror: Mirror = None
) -> int:
    return (
        (_sources.KEEP_ASSEMBLY if keep_assembly else 0)
        | (_sources.ONE_BASED if one_based else 0)
        | (_sources.SKIP_NEGATIVE if skip_negative else 0)
        | _MIRRORS.number(mirror)
    )


def as_matrix(given: Any, device: Device | None = None) -> Matrix:
    """A Matrix as it is, and anything else as a new one in CSR."""
    return given if isinstance(given, Matrix) else Matrix(given, "csr", device)


def _sparse_product(
    function: Callable[..., _native.Matrix], left: Any, right: Any, keep_plan: bool
) -> Matrix:
    a = as_matrix(left)
    b = as_matrix(right, a.device)
    dtype = promote(a.dtype, b.dtype)
    return a._derive(function, a._as(dtype)._entries(), b._as(dtype)._entries(), int(keep_plan))


def spgemm(a: Matrix, b: Matrix, *, keep_plan: bool = False) -> Matrix:
    """A B in CSR, with the entries that cancel. A plan allows Matrix.update_spgemm()."""
    return _sparse_product(_native.spgemm, a, b, keep_plan)


def galerkin(a: Matrix, p: Matrix, *, keep_plan: bool = False) -> Matrix:
    """P.H A P in CSR. A plan allows Matrix.update_galerkin()."""
    return _sparse_product(_native.galerkin, a, p, keep_plan)
