"""A matrix's handle, its formats and its way back to other libraries."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._arrays import NUMPY, Space, get_space
from ._device import Device, get_device
from ._formats import FormatOptions, Profile, native_options, read_profile
from ._linear import LinearMap
from ._sources import Entries, build, space_on
from ._types import FORMATS, INT32, INT64, VALUE_TYPES, Array, DType, Format

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

NO_TRANSPOSE, TRANSPOSE, CONJUGATE_TRANSPOSE = range(3)


class StoredMatrix(LinearMap):
    """The part of Matrix that holds the C library's matrix."""

    nnz: int
    """The stored entries, without padding."""
    format: Format
    format_reason: str
    """Why "auto" chose the format, or "" if the caller did."""

    _handle: _native.Matrix
    _op: int  # a view is this transposition of the handle
    _layout: FormatOptions  # what a copy needs to have the same storage

    @classmethod
    def _wrap(
        cls, handle: _native.Matrix, device: Device, space: Space, layout: FormatOptions
    ) -> Self:
        self = object.__new__(cls)
        rows, columns, self.nnz, dtype, format, self.format_reason = handle.describe()
        self.shape, self.dtype = (rows, columns), VALUE_TYPES[dtype]
        self.format = FORMATS.name(format)
        self.device, self._space = device, space
        self._handle, self._op, self._layout = handle, NO_TRANSPOSE, layout
        return self

    def _derive(self, function: Callable[..., _native.Matrix], *arguments: object) -> Self:
        """The matrix that the function makes from this one, with a HYB width of its own."""
        handle = self._call(function, *arguments)
        return self._wrap(handle, self.device, self._space, {**self._layout, "hyb_width": None})

    def _entries(self) -> _native.Matrix:
        """The handle to read, which for a view is a new copy."""
        if self._op == NO_TRANSPOSE:
            return self._handle
        function = _native.transpose if self._op == TRANSPOSE else _native.conjugate_transpose
        handle = self._handle
        if self.format != self._stored_format():
            handle = self._call(
                _native.convert, handle, FORMATS.number(self.format), native_options({})
            )
        return self._call(function, handle)

    def _stored_format(self) -> Format:
        return FORMATS.name(self._handle.describe()[4])  # type: ignore[no-any-return]

    def _own(self) -> _native.Matrix:
        """The handle to write."""
        if self._op != NO_TRANSPOSE:
            raise ValueError("A.T and A.H are read-only views; change A, or their copy()")
        return self._handle

    def _indices(self, given: object) -> object:
        return self._space.export(self._space.indices(given))

    def _view(self, op: int) -> Self:
        if self.dtype.kind != "c":
            op = TRANSPOSE
        if self._op not in (NO_TRANSPOSE, op):
            conjugate = self._view(self._op).copy()
            conjugate._call(_native.conjugate, conjugate._handle)
            return conjugate
        view = object.__new__(type(self))
        vars(view).update(vars(self), shape=self.shape[::-1], _op=op - self._op)
        if self._stored_format() == "ell":
            # One long column would put the transpose past ELL's limit on padding.
            view.format = "ell" if view._op == NO_TRANSPOSE else "csr"
        return view

    @property
    def T(self) -> Self:
        """The transpose, as a read-only view.

        Its products with arrays use a transposed copy, which the matrix keeps and which follows new
        values. Any other use works on a copy made at that moment, which for ELL is in CSR.
        """
        return self._view(TRANSPOSE)

    @property
    def H(self) -> Self:
        """The conjugate transpose, as a view like T."""
        return self._view(CONJUGATE_TRANSPOSE)

    def prepare_transpose(self) -> None:
        """Build the copy for products with T and H now, as is needed before a graph capture."""
        self._call(_native.prepare_transpose, self._handle)

    def drop_transpose(self) -> None:
        """Free the copy that products with T and H keep."""
        self._call(_native.drop_transpose, self._handle)

    @property
    def nbytes(self) -> int:
        """The bytes of all its arrays, the transposed copy's included."""
        return self._call(_native.nbytes, self._handle)

    def convert(self, format: Format = "auto", **options: Unpack[FormatOptions]) -> Self:
        """A copy in that format, with the same entries unless `dtype` is given."""
        number = FORMATS.number(format)
        handle = self._call(_native.convert, self._entries(), number, native_options(options))
        layout: FormatOptions = {
            "hyb_width": options.get("hyb_width"),
            "ell_padding_limit": options.get("ell_padding_limit", 0),
        }
        return self._wrap(handle, self.device, self._space, layout)

    def _stored_as(self, format: Format, options: FormatOptions) -> Self:
        """For a new CSR matrix, which need not be copied."""
        return self if format == "csr" and not options else self.convert(format, **options)

    def astype(self, dtype: DTypeLike) -> Self:
        """A copy with another value type. A complex matrix cannot become real."""
        options: FormatOptions = {**self._layout, "dtype": dtype}
        return self.convert(self.format, **options)

    def _as(self, dtype: DType) -> Self:
        return self if dtype == self.dtype else self.astype(dtype)

    def copy(self) -> Self:
        """A matrix with storage of its own."""
        return self.astype(self.dtype)

    def profile(self, **options: Unpack[FormatOptions]) -> Profile:
        """Measure the rows and the structure, and recommend a format. Nothing is timed."""
        return read_profile(self._call(_native.profile, self._entries(), native_options(options)))

    def to(self, device: Device | str) -> Self:
        """The matrix on that device in the same format: itself, or a copy."""
        device = get_device(device)
        if device is self.device:
            return self
        space = space_on(device, self._space)
        return self._restore(self._host_entries(), self.format, self._layout, device, space)

    @classmethod
    def _restore(
        cls, entries: Entries, format: Format, layout: FormatOptions, device: Device, space: Space
    ) -> Self:
        csr = cls._wrap(build(entries, 0, device, NUMPY), device, space, {})
        return csr if format == "csr" else csr.convert(format, **layout)

    def _csr_arrays(self, space: Space) -> tuple[Array, Array, Array]:
        index = INT32 if self.nnz <= np.iinfo(INT32).max else INT64
        queue = space.queue(self.device)
        offsets = space.empty((self.shape[0] + 1,), index)
        columns, values = space.empty((self.nnz,), index), space.empty((self.nnz,), self.dtype)
        _native.to_csr(
            queue,
            self._entries(),
            space.export(offsets),
            space.export(columns),
            space.export(values),
        )
        return offsets, columns, values

    def _host_entries(self) -> Entries:
        return Entries("csr", self.shape, *self._csr_arrays(NUMPY))

    def to_csr(self) -> tuple[Array, Array, Array]:
        """Copies of the row offsets, the sorted columns and the values."""
        return self._csr_arrays(self._space)

    def to_scipy(self) -> Any:
        """A copy as a scipy.sparse.csr_array."""
        sparse = importlib.import_module("scipy.sparse")
        return sparse.csr_array(self._csr_arrays(NUMPY)[::-1], shape=self.shape)

    def to_cupy(self) -> Any:
        """A copy as a cupyx.scipy.sparse.csr_matrix."""
        sparse = importlib.import_module("cupyx.scipy.sparse")
        space = NUMPY if self.device.index is None else get_space("cupy", self.device.index)
        arrays = map(importlib.import_module("cupy").asarray, self._csr_arrays(space)[::-1])
        return sparse.csr_matrix(tuple(arrays), shape=self.shape)

    def to_torch(self) -> Any:
        """A copy as a PyTorch CSR tensor, on the same device."""
        arrays = self._csr_arrays(get_space("torch", self.device.index))
        torch = importlib.import_module("torch")
        return torch.sparse_csr_tensor(*arrays, size=self.shape, check_invariants=False)

    def toarray(self) -> Array:
        """A dense copy, as a NumPy array."""
        offsets, columns, values = self._csr_arrays(NUMPY)
        dense = np.zeros(self.shape, self.dtype)
        dense[np.repeat(np.arange(self.shape[0]), np.diff(offsets)), columns] = values
        return dense

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self._host_entries(), self.format, self._layout, self.device, self._space
        return self._restore, state

    def __repr__(self) -> str:
        view = ("", ", transposed view", ", conjugate transposed view")[self._op]
        return (
            f"<sparsefmt.Matrix {self.shape[0]} x {self.shape[1]}, {self.nnz} entries, "
            f"{self.dtype}, {self.format}, on {self.device}{view}>"
        )
