"""The entries of other libraries' matrices, and a CSR matrix made from them."""

from __future__ import annotations

import operator
import sys
from typing import Any, Literal, NamedTuple

from . import _native
from ._arrays import NUMPY, Space, adopt, tensor_space
from ._device import Device
from ._types import Array, promote

ONE_BASED, KEEP_ASSEMBLY, SYMMETRIC, HERMITIAN, SKIP_NEGATIVE = 1, 4, 8, 16, 32


class Entries(NamedTuple):
    layout: Literal["csr", "coo"]
    shape: tuple[int, ...]
    rows: Array  # offsets or indices
    columns: Array
    values: Array


def is_sparse(x: Any) -> bool:
    """Whether x is a sparse matrix of SciPy, CuPy or PyTorch."""
    return hasattr(x, "tocoo") or (_is_tensor(x) and x.layout != sys.modules["torch"].strided)


def _is_tensor(x: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(x, torch.Tensor)


def entries_of(source: Any) -> Entries:
    """CSR and COO lend their own arrays. Other formats come as their library's COO."""
    if not is_sparse(source):
        return _dense_entries(source)
    _require_matrix(source.shape)
    if _is_tensor(source):
        return _tensor_entries(source)
    if source.format == "csr":
        end = source.nnz
        return Entries("csr", source.shape, source.indptr, source.indices[:end], source.data[:end])
    coo = source.tocoo()
    return Entries("coo", coo.shape, coo.row, coo.col, coo.data)


def _require_matrix(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"a matrix has two dimensions, but the shape is {tuple(shape)}")


def _tensor_entries(source: Any) -> Entries:
    tensor_space(source)
    if source.dense_dim() != 0:
        raise ValueError("a sparse tensor with dense dimensions is not a sparse matrix")
    source = source.detach()
    if source.layout == sys.modules["torch"].sparse_csr:
        return Entries(
            "csr", source.shape, source.crow_indices(), source.col_indices(), source.values()
        )
    coo = source.to_sparse_coo()
    # Only these accessors take a tensor that is not coalesced.
    return Entries("coo", coo.shape, coo._indices()[0], coo._indices()[1], coo._values())


def _dense_entries(source: object) -> Entries:
    _, x = adopt(source)
    if x.ndim == 0:
        raise TypeError(f"a sparse matrix or a dense array is needed, not {type(source).__name__}")
    _require_matrix(x.shape)
    rows, columns = x.nonzero(as_tuple=True) if _is_tensor(x) else x.nonzero()
    return Entries("coo", x.shape, rows, columns, x[rows, columns])


def space_on(device: Device, space: Space) -> Space:
    """`space` if the device can use its arrays, and otherwise NumPy."""
    return space if space.index in (None, device.index) else NUMPY


def build(entries: Entries, flags: int, device: Device, space: Space) -> _native.Matrix:
    _require_matrix(entries.shape)
    values = space.take(entries.values)
    arrays = (
        space.indices(entries.rows),
        space.indices(entries.columns),
        space.conform(values, promote(space.dtype(values))),
    )
    rows, columns = map(operator.index, entries.shape)
    construct = _native.from_csr if entries.layout == "csr" else _native.from_coo
    first, second, third = map(space.export, arrays)
    return construct(
        space.queue(device), device._context, rows, columns, first, second, third, flags
    )
