"""Solving A x = b, and imposing boundary values on it."""

from __future__ import annotations

import dataclasses
import operator
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from . import _native
from ._arrays import Space, adopt
from ._device import device_name
from ._errors import NotConvergedError
from ._linear import LinearMap
from ._matrix import Matrix
from ._operations import require_matrix
from ._operator import Operator, Recipe, as_operator, with_recipe
from ._preconditioners import vectors
from ._types import METHODS, Array, Method, promote

if TYPE_CHECKING:
    from typing_extensions import Unpack

Callback: TypeAlias = Callable[[int, float], object]

_DEFAULT_MAXITER = 10_000

# To notice Ctrl-C, the host must wait for a GPU at each iteration, which slows down short ones.
# So a solve with such iterations runs unwatched if even its limit takes only about a second.
_BYTES_IN_A_SECOND = 1e12
_LAUNCH_BYTES = 2e7


@dataclasses.dataclass(frozen=True)
class SolveInfo:
    """How a solve ended. For a block it tells of the worst column, and `columns` of each."""

    converged: bool
    reason: str
    """One of "converged", "limit", "breakdown", "not finite", "indefinite" and "stopped"."""
    iterations: int
    residual: float
    """|b - A x|, recomputed from the x returned."""
    relative_residual: float
    method: str
    preconditioner: str
    explanation: str = dataclasses.field(repr=False)
    """Why the method "auto" chose as it did."""
    columns: tuple[SolveInfo, ...] = dataclasses.field(default=(), repr=False)


class SolverOptions(TypedDict, total=False):
    """The keywords of Solver() and solve()."""

    M: Any
    """A preconditioner, for a method that is named: an Operator, or a matrix to multiply by."""
    rtol: float | None
    """With atol: the solve has converged when |b - A x| <= max(rtol |b|, atol). If neither is
    given, rtol is 1e-8 in double precision and 1e-5 in single."""
    atol: float
    maxiter: int | None
    """Default: 10,000."""
    restart: int | None
    """The iterations between restarts of GMRES. Default: 30."""
    null_space: Array | None
    """Vectors that span the null space of A, which is projected out of x and of the residual."""
    coordinates: Array | None
    """As in amg(), for the method "auto"."""
    near_null_space: Array | None
    """Likewise."""


class Solver:
    """A method with its preconditioner and workspace, for many right-hand sides.

    A is a Matrix, an Operator, or what Matrix() takes. The method "auto" chooses a method and a
    preconditioner, falls back on sturdier ones, and follows new values of A. The keywords are those
    of SolverOptions.
    """

    def __init__(self, a: Any, method: Method = "auto", **options: Unpack[SolverOptions]) -> None:
        for name in options.keys() - SolverOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {name!r}")
        self._a = _system(a, method, options)
        self.method = method
        self._recipe = Recipe(Solver, (self._a, method), dict(options))
        self._limits = _limits(options)
        self._lock = threading.RLock()
        given = options.get("M")
        self._m = None if given is None else as_operator(given, self._a.device)
        restart = _positive("restart", options.get("restart"))
        self._handle = (self._choose if method == "auto" else self._create)(restart, options)
        self._a._call(_native.set_limits, self._handle, *self._limits)
        self._is_watched = self._needs_watching()
        if options.get("null_space") is not None:
            basis = vectors(self._a._space, options["null_space"], self._a.dtype)
            self._a._call(_native.set_null_space, self._handle, basis)

    def _choose(self, restart: int, options: SolverOptions) -> _native.Solver:
        a = self._a
        if self._m is not None or isinstance(a, Operator):
            raise ValueError('with M, or an Operator as A, name a method such as "cg" or "gmres"')
        hints = options.get("coordinates"), options.get("near_null_space")
        blocks = (vectors(a._space, hint) for hint in hints)
        return a._call(_native.create_auto_solver, a._entries(), *blocks, restart)

    def _create(self, restart: int, options: SolverOptions) -> _native.Solver:
        number = METHODS.number(self.method)
        if options.get("coordinates") is not None or options.get("near_null_space") is not None:
            raise ValueError("with a named method, give coordinates and near_null_space to amg()")
        a = as_operator(self._a)
        preconditioners = [] if self._m is None else [self._m._handle]
        return a._call(_native.create_solver, number, a._handle, preconditioners, restart)

    def solve(
        self,
        b: Array,
        x0: Array | None = None,
        *,
        callback: Callback | None = None,
        check: bool = True,
    ) -> tuple[Array, SolveInfo]:
        """Solve for a vector or a block, from x0 or else from 0. Neither argument is changed.

        Unless `check` is false, a solve that does not converge raises NotConvergedError.
        `callback(iteration, relative_residual)` may return True to stop.
        """
        space, b = adopt(b)
        queue = space.queue(self._a.device)
        b = self._right_side(space, b)
        x = self._first_guess(space, b, x0)
        arguments = *self._limits, callback is not None or self._is_watched, callback
        with self._lock:
            results, message = _native.solve(
                queue, self._handle, space.export(b), space.export(x), *arguments
            )
            info = _summarize(results, self._choice(queue), b.ndim)
        if check and not info.converged:
            error = NotConvergedError(message)
            error.x, error.info = x, info
            raise error
        return x, info

    def _right_side(self, space: Space, b: Array) -> Array:
        self._a._check_operand("b", b, 0)
        given, dtype = space.dtype(b), self._a.dtype
        if promote(dtype, given) != dtype and given.kind in "fc":
            raise TypeError(f"b is {given}, but the solver works in {dtype}; convert b or A")
        return space.conform(b, dtype)

    def _first_guess(self, space: Space, b: Array, x0: Array | None) -> Array:
        x = space.empty_like(b, self._a.shape[1], self._a.dtype)
        start: Array = 0 if x0 is None else space.values(x0, self._a.dtype)
        if x0 is not None and start.shape != x.shape:
            raise ValueError(f"x0 has the shape {tuple(start.shape)}, but x has {tuple(x.shape)}")
        x[...] = start
        return x

    def _needs_watching(self) -> bool:
        a = self._a
        if a.device.index is None or self.method == "auto" or isinstance(a, Operator):
            return True
        if self._m is not None and self._m.name not in ("jacobi", "diagonal"):
            return True
        iterations = self._limits[2] or _DEFAULT_MAXITER
        return iterations * (a.nbytes + _LAUNCH_BYTES) > _BYTES_IN_A_SECOND

    def _choice(self, queue: _native.Queue) -> tuple[str, str, str]:
        if self.method == "auto":
            return _native.choice(queue, self._handle)
        return self.method, "none" if self._m is None else self._m.name, ""

    def as_operator(self) -> Operator:
        """The operator that solves from 0, converged or not: a preconditioner for "fgmres"."""
        return _solver_operator(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe.run, ()

    def __repr__(self) -> str:
        method, preconditioner, _ = self._choice(self._a._space.queue(self._a.device))
        return f"<sparsefmt.Solver {method}, preconditioner {preconditioner}, for {self._a!r}>"


@with_recipe
def _solver_operator(solver: Solver) -> Operator:
    return Operator._make(solver.method, solver._a, _native.solver_operator, solver._handle)


def _system(
    a: Any, method: Method, options: SolverOptions, gpu: int | None = None
) -> Matrix | Operator:
    """Another library's matrix goes where M is, or else to the GPU of b."""
    if isinstance(a, Matrix | Operator):
        return a
    m = options.get("M")
    device = m.device if isinstance(m, LinearMap) else None if gpu is None else device_name(gpu)
    # The automatic solver chooses a format itself.
    return Matrix(a, "csr" if method == "auto" else "auto", device)


def _positive(name: str, count: int | None) -> int:
    """For the C library, in which 0 asks for the default."""
    if count is not None and count < 1:
        raise ValueError(f"{name} is {count}, but must be at least 1")
    return 0 if count is None else operator.index(count)


def _limits(options: SolverOptions) -> tuple[float, float, int]:
    rtol, atol = options.get("rtol"), options.get("atol", 0.0)
    if rtol == 0 and atol == 0:
        raise ValueError("rtol and atol are both 0, which no solve can be expected to reach")
    return float(rtol or 0), float(atol), _positive("maxiter", options.get("maxiter"))


def _summarize(
    results: list[tuple[str, int, float, float]], choice: tuple[str, str, str], ndim: int
) -> SolveInfo:
    columns = tuple(SolveInfo(result[0] == "converged", *result, *choice) for result in results)
    if ndim == 1:
        return columns[0]
    worst = max(
        columns,
        key=lambda info: (not info.converged, info.relative_residual),
        default=SolveInfo(True, "converged", 0, 0.0, 0.0, *choice),
    )
    return dataclasses.replace(worst, columns=columns)


def solve(
    a: Any,
    b: Array,
    x0: Array | None = None,
    *,
    method: Method = "auto",
    callback: Callback | None = None,
    check: bool = True,
    **options: Unpack[SolverOptions],
) -> tuple[Array, SolveInfo]:
    """Solve A x = b once: Solver(a, method, ...).solve(b, x0, ...).

    Without M, a matrix narrower than b is copied to b's type.
    """
    space, b = adopt(b)
    a = _system(a, method, options, space.index)
    if isinstance(a, Matrix) and options.get("M") is None:
        a = a._as(promote(a.dtype, space.dtype(b)))
    return Solver(a, method, **options).solve(b, x0, callback=callback, check=check)


class Dirichlet:
    """Imposes values on the listed unknowns, and keeps A symmetric.

    It zeroes those rows and columns of A in place, sets their diagonal entries, and remembers the
    columns. After assembling new values, make a new one.
    """

    def __init__(self, a: Matrix, rows: Array, diagonal: float = 1.0) -> None:
        self._a = require_matrix(a)
        self._handle = a._call(
            _native.create_dirichlet, a._own(), a._indices(rows), float(diagonal)
        )

    def right_side(self, b: Array, x: Array) -> Array:
        """The new system's right-hand side, given the original's and x[i] for each listed i."""
        space, b = adopt(b)
        dtype = self._a.dtype
        result = space.copy(space.values(b, dtype), dtype)
        arrays = space.export(space.values(x, dtype)), space.export(result)
        _native.apply_dirichlet(space.queue(self._a.device), self._handle, *arrays)
        return result

    def __repr__(self) -> str:
        return f"<sparsefmt.Dirichlet for {self._a!r}>"
