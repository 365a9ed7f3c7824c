"""Linear operators, and those made from others."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, ParamSpec, TypeVar

from . import _native
from ._arrays import Space, adopt
from ._device import Device, device_name, get_device
from ._linear import LinearMap
from ._matrix import Matrix, as_matrix
from ._sources import is_sparse, space_on
from ._storage import NO_TRANSPOSE
from ._types import PARTS, VALUE_TYPES, Array, promote

Parameters = ParamSpec("Parameters")
Made = TypeVar("Made", bound="Operator")


class Recipe(NamedTuple):
    """The call that made an object, which unpickling repeats."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def run(self) -> Any:
        return self.function(*self.arguments, **self.keywords)

    def follows_a_matrix(self) -> bool:
        """Whether it reads a Matrix that can still change, and not only copies of its own."""
        return any(
            given._recipe.follows_a_matrix()
            if hasattr(given, "_recipe")
            else isinstance(given, Matrix) and given._op == NO_TRANSPOSE
            for given in (*self.arguments, *self.keywords.values())
        )


def with_recipe(function: Callable[Parameters, Made]) -> Callable[Parameters, Made]:
    @functools.wraps(function)
    def make(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Made:
        made = function(*arguments, **keywords)
        made._recipe = Recipe(make, arguments, keywords)
        return made

    return make


class Operator(LinearMap):
    """A preconditioner or another linear operator, as made by amg(), ilu0() and their like.

    It serves as M in our solvers, SciPy's and CuPy's, and keeps what it was made from alive. It
    computes in its own type, and takes a complex vector as two real ones if that is real.
    """

    _recipe: Recipe

    def __init__(self, name: str, handle: _native.Operator, device: Device, space: Space) -> None:
        rows, columns, dtype, _ = handle.describe()
        self.name, self.shape, self.dtype = name, (rows, columns), VALUE_TYPES[dtype]
        self.device, self._handle, self._space = device, handle, space

    @classmethod
    def _make(
        cls: type[Made],
        name: str,
        source: LinearMap,
        function: Callable[..., _native.Operator],
        *arguments: object,
    ) -> Made:
        return cls(name, source._call(function, *arguments), source.device, source._space)

    def update(self) -> None:
        """Recompute it after the matrix's values have changed. Solvers that use it follow."""
        if not self._recipe.follows_a_matrix():
            raise ValueError(
                f"this {self.name} was made from a copy, which no new values reach; make it again, "
                "or from a sparsefmt.Matrix that is not a view"
            )
        self._call(_native.update, self._handle)

    @functools.cached_property
    def T(self) -> Operator:
        """The transpose, for matrices, diagonals and what is composed of them."""
        return _transposed(self)

    @functools.cached_property
    def H(self) -> Operator:
        """The conjugate transpose, likewise."""
        return _adjoint(self)

    def _multiply(self, space: Space, x: Array) -> Array:
        self._check_operand("x", x, 1)
        dtype = promote(self.dtype, space.dtype(x))
        if dtype.kind != self.dtype.kind:
            return self._multiply(space, x.real) + 1j * self._multiply(space, x.imag)
        if x.ndim == 1:
            y = space.empty(self.shape[:1], self.dtype)
            self._apply(space, x, y)
        else:
            y = space.empty((x.shape[1], self.shape[0]), self.dtype).T
            for k in range(x.shape[1]):
                self._apply(space, x[:, k], y[:, k])
        return space.conform(y, dtype)

    def _apply(self, space: Space, x: Array, y: Array) -> None:
        x = space.export(space.conform(x, self.dtype))
        _native.apply(space.queue(self.device), self._handle, x, space.export(y))

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, LinearMap) or is_sparse(other):
            return _product(self, other)
        return self.matvec(other)

    def __rmatmul__(self, other: Any) -> Any:
        if isinstance(other, LinearMap) or is_sparse(other):
            return _product(as_operator(other, self.device), self)
        return super().__rmatmul__(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe.run, ()

    def __repr__(self) -> str:
        return (
            f"<sparsefmt.Operator {self.name}, {self.shape[0]} x {self.shape[1]}, {self.dtype}, "
            f"on {self.device}>"
        )


def as_operator(given: Any, device: Device | None = None) -> Operator:
    """An Operator as it is, and a matrix of any kind as one."""
    return given if isinstance(given, Operator) else _matrix_operator(as_matrix(given, device))


@with_recipe
def _matrix_operator(a: Any) -> Operator:
    return Operator._make("matrix", a, _native.matrix_operator, a._entries())


@with_recipe
def _transposed(a: Operator) -> Operator:
    return Operator._make(f"{a.name}.T", a, _native.transposed, a._handle)


@with_recipe
def _adjoint(a: Operator) -> Operator:
    return Operator._make(f"{a.name}.H", a, _native.adjoint, a._handle)


@with_recipe
def _product(a: Operator, right: Any) -> Operator:
    b = as_operator(right, a.device)
    return Operator._make(f"{a.name} @ {b.name}", a, _native.product, a._handle, b._handle)


@with_recipe
def diagonal(d: Array, device: Device | str | None = None) -> Operator:
    """The operator y = d * x, from a copy of d, and by default on its device."""
    space, d = adopt(d)
    device = get_device(device_name(space.index) if device is None else device)
    dtype = promote(space.dtype(d))
    space = space_on(device, space)
    values = space.export(space.values(d, dtype))
    handle = _native.diagonal_operator(space.queue(device), device._context, values)
    return Operator("diagonal", handle, device, space)


@with_recipe
def block_diagonal(first: Any, *others: Any) -> Operator:
    """diag(first, ...), for operators or matrices of any shapes."""
    a = as_operator(first)
    handles = [as_operator(block, a.device)._handle for block in (a, *others)]
    return Operator._make("block diagonal", a, _native.block_diagonal, handles)


@with_recipe
def block_triangular(
    part: Literal["lower", "upper"], first_inverse: Any, coupling: Any, second_inverse: Any
) -> Operator:
    """The inverse of [A 0; C D] or [A C; 0 D], from C and the inverses of A and D."""
    a = as_operator(first_inverse)
    handles = (as_operator(block, a.device)._handle for block in (a, coupling, second_inverse))
    number = PARTS.number(part)
    return Operator._make("block triangular", a, _native.block_triangular, number, *handles)
