"""Preconditioners. Each takes a Matrix, or what Matrix() takes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._arrays import Space
from ._matrix import as_matrix
from ._operator import Operator, as_operator, with_recipe
from ._types import FORMATS, PARTS, VALUE_TYPES, Array, Choices, DType, Format, promote

FactorOrdering = Literal["natural", "multicolor"]

_ORDERINGS = Choices("the ordering", {"natural": 1, "multicolor": 2})


class Level(NamedTuple):
    """One level of multigrid, as its cycle stores it."""

    rows: int
    entries: int
    block_size: int
    format: Format
    dtype: DType
    nbytes: int


class Multigrid(Operator):
    """The result of amg()."""

    @property
    def levels(self) -> list[Level]:
        """From the finest to the coarsest."""
        return [self._level(index) for index in range(self._handle.describe()[3])]

    def _level(self, index: int) -> Level:
        rows, entries, block, format, dtype, size = self._call(
            _native.amg_level, self._handle, index
        )
        return Level(rows, entries, block, FORMATS.name(format), VALUE_TYPES[dtype], size)


class FactorInfo(NamedTuple):
    """The factors are those of A + shift diag(A)."""

    shift: float
    failed_row: int | None
    """A row whose pivot made the first attempt fail."""
    colors: int
    nbytes: int


class Factorization(Operator):
    """The result of ilu0() and ic0()."""

    @property
    def info(self) -> FactorInfo:
        """What the current factors are."""
        shift, row, colors, size = self._call(_native.factor_info, self._handle)
        return FactorInfo(shift, None if row < 0 else row, colors, size)


def vectors(space: Space, given: Array | None, dtype: DType | None = None) -> object:
    """An optional vector or block, as a block for the extension."""
    if given is None:
        return np.empty((0, 0), dtype)
    x = space.take(given)
    x = x[:, None] if x.ndim == 1 else x
    return space.export(space.values(x, promote(space.dtype(x)) if dtype is None else dtype))


@with_recipe
def amg(
    a: Any,
    *,
    coordinates: Array | None = None,
    near_null_space: Array | None = None,
    block_size: int = 0,
    degree: int = 0,
    strength_threshold: float = 0.0,
    full_precision: bool = False,
) -> Multigrid:
    """One V-cycle of smoothed aggregation. Zero stands for an option's default.

    `coordinates` has a row for each node, and gives the rigid-body modes. `near_null_space` has a
    column for each vector that A nearly annihilates. `block_size` is the unknowns at a node, and
    `degree` the products in a smoothing. The cycle runs in float32 where that is safe, unless
    `full_precision` is set.
    """
    a = as_matrix(a)
    return Multigrid._make(
        "amg",
        a,
        _native.amg,
        a._entries(),
        vectors(a._space, coordinates),
        vectors(a._space, near_null_space),
        operator.index(block_size),
        operator.index(degree),
        float(strength_threshold),
        bool(full_precision),
    )


@with_recipe
def jacobi(a: Any, *, skip_zeros: bool = False) -> Operator:
    """Division by the diagonal. A zero there is an error, or with `skip_zeros` counts as 1."""
    a = as_matrix(a)
    function = _native.jacobi_skip_zeros if skip_zeros else _native.jacobi
    return Operator._make("jacobi", a, function, a._entries())


@with_recipe
def block_jacobi(a: Any, block_size: int = 0) -> Operator:
    """The inverses of the diagonal blocks, of up to 32 rows. By default, of A's dense blocks."""
    a = as_matrix(a)
    size = operator.index(block_size)
    return Operator._make("block-jacobi", a, _native.block_jacobi, a._entries(), size)


@with_recipe
def chebyshev(
    a: Any,
    scaling: Operator | None = None,
    *,
    degree: int = 4,
    min_eigenvalue: float = 0.0,
    max_eigenvalue: float = 0.0,
) -> Operator:
    """A polynomial in D A, times D, where D is `scaling`, from jacobi() or diagonal().

    The polynomial approximates 1 / t between the two eigenvalues, which by default are estimated.
    """
    a = as_operator(a)
    scalings = [] if scaling is None else [as_operator(scaling, a.device)._handle]
    options = operator.index(degree), float(min_eigenvalue), float(max_eigenvalue)
    return Operator._make("chebyshev", a, _native.chebyshev, a._handle, scalings, *options)


@with_recipe
def triangular_solve(
    a: Any, part: Literal["lower", "upper"], *, unit_diagonal: bool = False
) -> Operator:
    """The inverse of that triangle of A. The other entries are ignored."""
    a = as_matrix(a)
    options = PARTS.number(part), int(unit_diagonal)
    return Operator._make("triangular solve", a, _native.triangular_solve, a._entries(), *options)


def _factorize(
    function: Callable[..., _native.Operator],
    source: Any,
    ordering: FactorOrdering,
    shift: float,
    fixed_shift: bool,
) -> Factorization:
    a = as_matrix(source)
    options = _ORDERINGS.number(ordering), bool(fixed_shift), float(shift)
    return Factorization._make(function.__name__, a, function, a._entries(), *options)


@with_recipe
def ilu0(
    a: Any, *, ordering: FactorOrdering = "natural", shift: float = 0.0, fixed_shift: bool = False
) -> Factorization:
    """ILU(0) of A + shift diag(A). Unless it is fixed, the shift grows until no pivot fails."""
    return _factorize(_native.ilu0, a, ordering, shift, fixed_shift)


@with_recipe
def ic0(
    a: Any, *, ordering: FactorOrdering = "natural", shift: float = 0.0, fixed_shift: bool = False
) -> Factorization:
    """IC(0) of a Hermitian definite A. Otherwise as ilu0()."""
    return _factorize(_native.ic0, a, ordering, shift, fixed_shift)
