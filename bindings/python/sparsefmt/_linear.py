"""What matrices and operators share: multiplying arrays, as SciPy's and CuPy's solvers ask."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ._arrays import Space, adopt
from ._device import Device
from ._types import Array, DType

if TYPE_CHECKING:
    from typing_extensions import Self

Result = TypeVar("Result")


class LinearMap:
    """Something that multiplies vectors and blocks, and gives arrays of their kind."""

    shape: tuple[int, int]
    dtype: DType
    device: Device
    ndim = 2

    # The kind of array that it was made from. Calls without an array use its stream.
    _space: Space

    # Makes NumPy and CuPy leave `x @ A` and `2 * A` to us.
    __array_ufunc__ = None

    @property
    def T(self) -> Self:
        """The transpose."""
        raise NotImplementedError

    @property
    def H(self) -> Self:
        """The conjugate transpose."""
        raise NotImplementedError

    def matvec(self, x: Array) -> Array:
        """A x, for a vector or a block."""
        return self._multiply(*adopt(x))

    def rmatvec(self, x: Array) -> Array:
        """The conjugate transpose times x, for a vector or a block."""
        return self.H.matvec(x)

    __call__ = matmat = matvec
    rmatmat = rmatvec

    def __rmatmul__(self, other: Any) -> Array:
        space, x = adopt(other)
        return self.T._multiply(space, x.T).T if x.ndim == 2 else self.T._multiply(space, x)

    def _call(self, function: Callable[..., Result], *arguments: object) -> Result:
        return function(self._space.queue(self.device), *arguments)

    def _multiply(self, space: Space, x: Array) -> Array:
        raise NotImplementedError

    def _check_operand(self, name: str, x: Array, axis: int) -> None:
        if x.ndim not in (1, 2) or x.shape[0] != self.shape[axis]:
            length = self.shape[axis]
            raise ValueError(
                f"{name} has the shape {tuple(x.shape)}, but with a {self.shape[0]} x "
                f"{self.shape[1]} matrix it must have ({length},) or ({length}, k)"
            )


def output(space: Space, name: str, given: object, dtype: DType) -> Array:
    """Check an array that a call is to write in place."""
    own, y = adopt(given)
    if own is not space or y is not given:
        raise TypeError(f"{name} must be a {space.library} array, in the memory of the input")
    if space.dtype(y) != dtype:
        raise TypeError(f"{name} has the type {space.dtype(y)}, but must have {dtype}")
    if space.conform(y, dtype) is not y or not space.is_writable(y):
        raise ValueError(f"{name} must be writable and contiguous")
    return y
