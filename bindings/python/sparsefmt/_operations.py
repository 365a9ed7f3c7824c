"""The operations on a matrix: reading it, changing its values, and deriving others."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._arrays import adopt
from ._sources import space_on
from ._storage import StoredMatrix
from ._types import (
    INT32,
    MATRIX_NORMS,
    PARTS,
    VECTOR_NORMS,
    Array,
    Choices,
    DType,
    Norm,
    Part,
)

if TYPE_CHECKING:
    from typing_extensions import Self

_ORDERINGS = Choices("the ordering", {"rcm": 1, "color": 2})


class Reading(StoredMatrix):
    """Results are arrays of the kind that the matrix was made from."""

    def _fill(self, function: Callable[..., None], size: int, dtype: DType, *values: int) -> Array:
        result = self._space.empty((size,), dtype)
        self._call(function, self._entries(), *values, self._space.export(result))
        return result

    def _norms(self, function: Callable[..., None], size: int, ord: float) -> Array:
        return self._fill(function, size, np.finfo(self.dtype).dtype, VECTOR_NORMS.number(ord))

    def norm(self, ord: Norm = "fro") -> float:
        """The Frobenius norm, the largest column sum (1) or the largest row sum (inf)."""
        return self._call(_native.norm, self._entries(), MATRIX_NORMS.number(ord))

    def row_norms(self, ord: float = 2) -> Array:
        """The 1-, 2- or inf-norm of each row."""
        return self._norms(_native.row_norms, self.shape[0], ord)

    def column_norms(self, ord: float = 2) -> Array:
        """The 1-, 2- or inf-norm of each column."""
        return self._norms(_native.column_norms, self.shape[1], ord)

    def diagonal(self) -> Array:
        """The diagonal, with 0 where no entry is stored."""
        return self._fill(_native.diagonal, min(self.shape), self.dtype)

    def inverse_diagonal(self) -> Array:
        """The diagonal's reciprocals. A zero raises ZeroDiagonalError."""
        return self._fill(_native.inverse_diagonal, min(self.shape), self.dtype)

    def row(self, i: int) -> Array:
        """Row i, dense."""
        return self._fill(_native.row, self.shape[1], self.dtype, operator.index(i))

    def column(self, j: int) -> Array:
        """Column j, dense."""
        return self._fill(_native.column, self.shape[0], self.dtype, operator.index(j))

    def row_lengths(self) -> Array:
        """The entries stored in each row."""
        return self._fill(_native.row_lengths, self.shape[0], INT32)

    def ordering(self, kind: Literal["rcm", "color"] = "rcm") -> Array:
        """Each row's new number by reverse Cuthill-McKee or a colouring, for permute(p, p)."""
        return self._fill(_native.ordering, self.shape[0], INT32, _ORDERINGS.number(kind))


class Changing(StoredMatrix):
    """These change the values in place, and keep the pattern."""

    def _change(self, function: Callable[..., None], *arguments: object) -> None:
        self._call(function, self._own(), *arguments)

    def _change_by(self, function: Callable[..., None], given: Array) -> None:
        space = space_on(self.device, adopt(given)[0])
        function(
            space.queue(self.device), self._own(), space.export(space.values(given, self.dtype))
        )

    def set_values(self, values: Array) -> None:
        """Take nnz new values, in the order of to_csr()."""
        self._change_by(_native.set_values, values)

    def assemble(self, values: Array) -> None:
        """Take new values in the number and order first given, with keep_assembly=True."""
        self._change_by(_native.assemble, values)

    def scale_rows(self, d: Array) -> None:
        """A = diag(d) A."""
        self._change_by(_native.scale_rows, d)

    def scale_columns(self, d: Array) -> None:
        """A = A diag(d)."""
        self._change_by(_native.scale_columns, d)

    def scale(self, factor: complex, part: Part = "all") -> None:
        """Multiply the stored entries of that part."""
        self._change(_native.scale, PARTS.number(part), complex(factor))

    def add_scalar(self, value: complex, part: Part) -> None:
        """Add to the stored entries of that part. For "diagonal", all of it must be stored."""
        self._change(_native.add_scalar, PARTS.number(part), complex(value))

    def axpby(self, alpha: complex, beta: complex, other: StoredMatrix) -> None:
        """A = alpha A + beta B, for a B within A's pattern."""
        addend = require_matrix(other)._as(self.dtype)._entries()
        self._change(_native.axpby, complex(alpha), complex(beta), addend)

    def symmetrize(self) -> None:
        """A = (A + A.T) / 2, for a symmetric pattern."""
        self._change(_native.symmetrize)

    def zero_rows(self, rows: Array, diagonal: float = 1.0) -> None:
        """Zero the listed rows, and set their diagonal entries. Dirichlet keeps the symmetry."""
        self._change(_native.zero_rows, self._indices(rows), float(diagonal))

    def __imul__(self, factor: complex) -> Self:
        self.scale(factor)
        return self

    def __itruediv__(self, divisor: complex) -> Self:
        self._change(_native.divide, complex(divisor))
        return self


class Deriving(Changing):
    """These make a new matrix, in the same format."""

    def extract(self, part: Part) -> Self:
        """That part, such as "lower", with the same shape."""
        return self._derive(_native.extract, self._entries(), PARTS.number(part))

    def submatrix(self, rows: slice | Array, columns: slice | Array) -> Self:
        """B[i, j] = A[rows[i], columns[j]], for slices or lists of indices."""
        picks = [
            range(*pick.indices(size)) if isinstance(pick, slice) else pick
            for pick, size in zip((rows, columns), self.shape, strict=True)
        ]
        if all(isinstance(pick, range) and pick.step == 1 and pick for pick in picks):
            corner = (pick.start for pick in picks)
            return self._derive(_native.submatrix, self._entries(), *corner, *map(len, picks))
        return self._derive(_native.indexed_submatrix, self._entries(), *map(self._indices, picks))

    def permute(self, rows: Array | None = None, columns: Array | None = None) -> Self:
        """B[rows[i], columns[j]] = A[i, j]. None leaves that side as it is."""
        lists = (self._indices(() if p is None else p) for p in (rows, columns))
        return self._derive(_native.permute, self._entries(), *lists)

    def symmetric_part(self) -> Self:
        """(A + A.T) / 2, symmetric to the bit."""
        return self._derive(_native.symmetric_part, self._entries())

    def hermitian_part(self) -> Self:
        """(A + A.H) / 2, Hermitian to the bit."""
        return self._derive(_native.hermitian_part, self._entries())

    def compress(self, tolerance: float = 0.0) -> Self:
        """The matrix without the entries off the diagonal whose magnitude is at most that."""
        return self._derive(_native.compress, self._entries(), float(tolerance))

    def replace_column(self, j: int, values: Array) -> Self:
        """The matrix with the nonzeros of `values` as column j."""
        column = self._space.export(self._space.values(values, self.dtype))
        return self._derive(_native.replace_column, self._entries(), operator.index(j), column)

    @property
    def real(self) -> Self:
        """The entries' real parts, on the same pattern."""
        return self._derive(_native.real_part, self._entries())

    @property
    def imag(self) -> Self:
        """The entries' imaginary parts, on the same pattern."""
        return self._derive(_native.imaginary_part, self._entries())

    def conj(self) -> Self:
        """The entries' conjugates."""
        result = self.copy()
        result._change(_native.conjugate)
        return result

    def _scaled(self, change: Callable[[Any, complex], Any], scalar: object) -> Any:
        if not isinstance(scalar, numbers.Complex):
            return NotImplemented
        least = np.float32 if isinstance(scalar, numbers.Real) else np.complex64
        return change(self.astype(np.result_type(self.dtype, least)), complex(scalar))

    def __mul__(self, factor: complex) -> Self:
        return self._scaled(operator.imul, factor)  # type: ignore[no-any-return]

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> Self:
        return self._scaled(operator.itruediv, divisor)  # type: ignore[no-any-return]

    def __neg__(self) -> Self:
        return self * -1


def require_matrix(given: object) -> StoredMatrix:
    if not isinstance(given, StoredMatrix):
        raise TypeError(f"a sparsefmt.Matrix is needed, not {type(given).__name__}")
    return given
