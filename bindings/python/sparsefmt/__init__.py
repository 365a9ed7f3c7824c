"""Sparse matrices and solvers on an NVIDIA GPU or the CPU, for NumPy, SciPy, CuPy and PyTorch.

A = sparsefmt.Matrix(scipy_or_cupy_or_torch_sparse)
y = A @ x
x, info = sparsefmt.solve(A, b, rtol=1e-8)
"""

from . import _native
from ._device import Device, device_count, get_device
from ._errors import (
    DeviceError,
    Error,
    FileError,
    InvalidArgumentError,
    NoDeviceError,
    NotConvergedError,
    OutOfMemoryError,
    ParseError,
    SizeLimitError,
    UnsupportedError,
    ZeroDiagonalError,
)
from ._files import (
    gallery,
    gallery_coordinates,
    read,
    read_block,
    read_vector,
    write,
    write_block,
    write_vector,
)
from ._formats import FormatOptions, Profile
from ._matrix import Matrix, galerkin, spgemm
from ._operator import Operator, block_diagonal, block_triangular, diagonal
from ._preconditioners import (
    FactorInfo,
    Factorization,
    Level,
    Multigrid,
    amg,
    block_jacobi,
    chebyshev,
    ic0,
    ilu0,
    jacobi,
    triangular_solve,
)
from ._solver import Dirichlet, SolveInfo, Solver, SolverOptions, solve

__version__ = _native.version()

__all__ = [
    "Device",
    "DeviceError",
    "Dirichlet",
    "Error",
    "FactorInfo",
    "Factorization",
    "FileError",
    "FormatOptions",
    "InvalidArgumentError",
    "Level",
    "Matrix",
    "Multigrid",
    "NoDeviceError",
    "NotConvergedError",
    "Operator",
    "OutOfMemoryError",
    "ParseError",
    "Profile",
    "SizeLimitError",
    "SolveInfo",
    "Solver",
    "SolverOptions",
    "UnsupportedError",
    "ZeroDiagonalError",
    "amg",
    "block_diagonal",
    "block_jacobi",
    "block_triangular",
    "chebyshev",
    "device_count",
    "diagonal",
    "galerkin",
    "gallery",
    "gallery_coordinates",
    "get_device",
    "ic0",
    "ilu0",
    "jacobi",
    "read",
    "read_block",
    "read_vector",
    "solve",
    "spgemm",
    "triangular_solve",
    "write",
    "write_block",
    "write_vector",
]
