"""Matrix Market files, and generated matrices."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._arrays import NUMPY, adopt
from ._device import Device, get_device
from ._formats import FormatOptions
from ._matrix import Matrix, as_matrix
from ._types import VALUE_TYPES, Array, Format, promote, type_number

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def _make(
    function: Callable[..., _native.Matrix],
    name: bytes,
    dtype: DTypeLike | None,
    format: Format,
    device: Device | str,
    options: FormatOptions,
) -> Matrix:
    device = get_device(device)
    handle = function(device._queue, device._context, name, type_number(dtype))
    return Matrix._wrap(handle, device, NUMPY, {})._stored_as(format, options)


def read(
    path: Path,
    format: Format = "auto",
    device: Device | str = "cpu",
    **options: Unpack[FormatOptions],
) -> Matrix:
    """Read a Matrix Market file, which may be gzipped: as float64 or complex128, or as `dtype`."""
    dtype = options.pop("dtype", None)
    return _make(_native.read, os.fsencode(path), dtype, format, device, options)


def write(path: Path, matrix: Matrix, comment: str = "") -> None:
    """Write a Matrix Market file that reads back to the same bits, gzipped if it ends in .gz."""
    a = as_matrix(matrix)
    a._call(_native.write, a._entries(), os.fsencode(path), comment.encode())


def _as_numpy(array: tuple[bytearray, int]) -> Array:
    return np.frombuffer(array[0], VALUE_TYPES[array[1]])


def read_vector(path: Path, dtype: DTypeLike | None = None) -> Array:
    """Read a Matrix Market file of one row or one column, as a NumPy vector."""
    cpu = get_device()
    name = os.fsencode(path)
    return _as_numpy(_native.read_vector(cpu._queue, cpu._context, name, type_number(dtype)))


def write_vector(path: Path, vector: Array) -> None:
    """Write a vector as a Matrix Market array."""
    cpu = get_device()
    space, x = adopt(vector)
    values = NUMPY.values(x, promote(space.dtype(x)))
    _native.write_vector(cpu._queue, cpu._context, values, os.fsencode(path))


def gallery(
    spec: str,
    format: Format = "auto",
    device: Device | str = "cpu",
    **options: Unpack[FormatOptions],
) -> Matrix:
    """Generate the matrix that `spec` names, such as "poisson3d:n=100"."""
    dtype = options.pop("dtype", None)
    return _make(
        _native.gallery, spec.encode(), float if dtype is None else dtype, format, device, options
    )


def gallery_coordinates(spec: str) -> Array:
    """The nodes of "tet_heat" or "tet_elasticity", as a NumPy array with three columns."""
    cpu = get_device()
    nodes = _native.gallery_coordinates(cpu._queue, cpu._context, spec.encode())
    return _as_numpy(nodes).reshape(-1, 3)
