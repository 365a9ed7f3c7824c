"""Files of matrices and of right-hand sides, and generated matrices."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._arrays import NUMPY, adopt
from ._device import Device, get_device
from ._formats import FormatOptions
from ._matrix import Matrix, as_matrix
from ._types import INT32, INT64, VALUE_TYPES, Array, Choices, Format, promote, type_number

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Kind: TypeAlias = Literal["auto", "mtx", "npz", "npy", "petsc", "csv", "tsv"]
Symmetry: TypeAlias = Literal["general", "symmetric", "skew-symmetric", "hermitian"]

_KINDS = Choices("the kind", {name: number for number, name in enumerate(get_args(Kind))})
_SYMMETRIES = Choices("the symmetry", {name: n for n, name in enumerate(get_args(Symmetry))})
_EDGES = Choices("edges_from", {None: 0, 0: 7, 1: 8})
_INDEX_TYPES = Choices("petsc_index", {INT32: 3, INT64: 4})


def _file_options(
    *,
    comment: str = "",
    member: str = "",
    kind: int = 0,
    symmetry: Symmetry = "general",
    pattern: bool = False,
    petsc_scalar: DTypeLike | None = None,
    petsc_index: DTypeLike | None = None,
) -> _native._File:
    return (
        comment.encode(),
        os.fsencode(member),
        kind,
        _SYMMETRIES.number(symmetry),
        bool(pattern),
        type_number(petsc_scalar),
        0 if petsc_index is None else _INDEX_TYPES.number(np.dtype(petsc_index)),
    )


def _make(
    function: Callable[..., _native.Matrix],
    name: bytes,
    dtype: DTypeLike | None,
    format: Format,
    device: Device | str,
    options: FormatOptions,
    *arguments: object,
) -> Matrix:
    device = get_device(device)
    handle = function(device._queue, device._context, name, type_number(dtype), *arguments)
    return Matrix._wrap(handle, device, NUMPY, {})._stored_as(format, options)


def read(
    path: Path,
    format: Format = "auto",
    device: Device | str = "cpu",
    *,
    member: str = "",
    edges_from: Literal[0, 1] | None = None,
    symmetry: Symmetry = "general",
    petsc_scalar: DTypeLike | None = None,
    **options: Unpack[FormatOptions],
) -> Matrix:
    """Read a Matrix Market, .npz, .npy or PETSc file, as float64 or complex128, or as `dtype`.

    It may be compressed, or the `member` of an archive. With `edges_from`, it is an edge list whose
    nodes count from that number, and `symmetry` mirrors its edges.
    """
    dtype = options.pop("dtype", None)
    file = _file_options(
        member=member, kind=_EDGES.number(edges_from), symmetry=symmetry, petsc_scalar=petsc_scalar
    )
    return _make(_native.read, os.fsencode(path), dtype, format, device, options, file)


def write(
    path: Path,
    matrix: Matrix,
    comment: str = "",
    *,
    kind: Kind = "auto",
    symmetry: Symmetry = "general",
    pattern: bool = False,
    petsc_scalar: DTypeLike | None = None,
    petsc_index: DTypeLike | None = None,
) -> None:
    """Write a file that reads back to the same values, of the kind and compression in its name.

    Matrix Market can have a `comment`, list one triangle by `symmetry`, or list a `pattern` of 1s.
    """
    a = as_matrix(matrix)
    file = _file_options(
        comment=comment,
        kind=_KINDS.number(kind),
        symmetry=symmetry,
        pattern=pattern,
        petsc_scalar=petsc_scalar,
        petsc_index=petsc_index,
    )
    a._call(_native.write, a._entries(), os.fsencode(path), file)


def _as_numpy(array: tuple[bytearray, int]) -> Array:
    return np.frombuffer(array[0], VALUE_TYPES[array[1]])


def read_vector(
    path: Path,
    dtype: DTypeLike | None = None,
    *,
    member: str = "",
    petsc_scalar: DTypeLike | None = None,
) -> Array:
    """As `read_block`, for a file of one row or one column. The result has one dimension."""
    cpu, name = get_device(), os.fsencode(path)
    file = _file_options(member=member, petsc_scalar=petsc_scalar)
    return _as_numpy(_native.read_vector(cpu._queue, cpu._context, name, type_number(dtype), file))


def read_block(
    path: Path,
    dtype: DTypeLike | None = None,
    *,
    member: str = "",
    petsc_scalar: DTypeLike | None = None,
) -> Array:
    """Read right-hand sides as a NumPy array: any matrix, plain columns, or the b of a system."""
    cpu, name = get_device(), os.fsencode(path)
    file = _file_options(member=member, petsc_scalar=petsc_scalar)
    values, *shape = _native.read_block(cpu._queue, cpu._context, name, type_number(dtype), file)
    return _as_numpy(values).reshape(shape, order="F")


def write_vector(
    path: Path,
    vector: Array,
    *,
    kind: Kind = "auto",
    petsc_scalar: DTypeLike | None = None,
    petsc_index: DTypeLike | None = None,
) -> None:
    """As `write_block`, for one column."""
    x = adopt(vector)[1]
    if len(x.shape) != 1:
        raise ValueError(f"a vector has one dimension, but the shape is {tuple(x.shape)}")
    write_block(path, x[:, None], kind=kind, petsc_scalar=petsc_scalar, petsc_index=petsc_index)


def write_block(
    path: Path,
    block: Array,
    *,
    kind: Kind = "auto",
    petsc_scalar: DTypeLike | None = None,
    petsc_index: DTypeLike | None = None,
) -> None:
    """Write columns as Matrix Market, .npy, .petsc, .csv or .tsv, as the name says."""
    cpu = get_device()
    space, x = adopt(block)
    values = NUMPY.values(x, promote(space.dtype(x)))
    file = _file_options(
        kind=_KINDS.number(kind), petsc_scalar=petsc_scalar, petsc_index=petsc_index
    )
    _native.write_block(cpu._queue, cpu._context, values, os.fsencode(path), file)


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
