"""Arrays and matrices of each library, and small matrices to test with."""

import importlib
import importlib.util
import os
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import sparsefmt as spf
from sparsefmt._types import Format

GPU_PLACES = ["cupy_gpu", "torch_gpu"]
PLACES = ["numpy_cpu", "torch_cpu", "numpy_gpu", *GPU_PLACES]
FORMATS: list[Format] = ["csr", "ell", "coo", "hyb", "packed"]

S = np.array([[1.0, 0, 2], [0, 3, 0]])
C = np.array([[2 + 1j, 1, 0], [-1j, 3, 1 + 1j], [0, 2j, 1 - 2j]])


class Place:
    """A library's arrays, with matrices on a device. Skips the test if either is missing."""

    def __init__(self, name: str) -> None:
        self.library, where = name.split("_")
        self.device = "cpu" if where == "cpu" else "cuda:0"
        if where == "gpu" and spf.device_count() == 0:
            (pytest.fail if os.environ.get("SPF_REQUIRE_GPU") == "1" else pytest.skip)("no GPU")
        if importlib.util.find_spec(self.library) is None:
            pytest.skip(f"{self.library} is not installed")
        self.module: Any = importlib.import_module(self.library)

    def array(self, values: Any, dtype: Any = None) -> Any:
        x = np.array(values, dtype)
        if self.library == "torch":
            return self.module.from_numpy(x).to(self.device)
        return self.module.asarray(x)

    def numpy(self, x: Any) -> Any:
        """Also checks that x is of this library, and in its memory."""
        assert type(x) is type(self.array([0.0]))
        if self.library == "torch":
            assert str(x.device) == self.device
            return x.numpy(force=True)
        return x.get() if self.library == "cupy" else x

    def sparse(self, source: Any, layout: str = "csr") -> Any:
        """The library's own sparse matrix."""
        a = scipy.sparse.csr_matrix(source).asformat(layout)
        if self.library == "numpy":
            return a
        if self.library == "cupy":
            return getattr(importlib.import_module("cupyx.scipy.sparse"), f"{layout}_matrix")(a)
        if layout == "coo":
            parts = [self.array([a.row, a.col], np.int64)]
        else:
            parts = [self.array(a.indptr, np.int64), self.array(a.indices, np.int64)]
        construct = getattr(self.module, f"sparse_{layout}_tensor")
        return construct(*parts, self.array(a.data), size=a.shape)

    def matrix(self, source: Any, format: Format = "auto", **options: Any) -> spf.Matrix:
        return spf.Matrix(self.sparse(source), format, self.device, **options)

    def check(self, actual: Any, expected: Any, tolerance: float = 0) -> None:
        """The same shape and type, and values within the tolerance."""
        result, expected = self.numpy(actual), np.asarray(expected)
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)


def integers(shape: tuple[int, ...], dtype: Any = float, density: float = 1, seed: int = 0) -> Any:
    """Small integers, so that products are exact in any order."""
    random = np.random.default_rng([seed, *shape])
    real, imaginary = random.integers(1, 5, (2, *shape)) * random.choice([-1, 1], (2, *shape))
    values = real + 1j * imaginary if np.dtype(dtype).kind == "c" else real
    return (values * (random.random(shape) < density)).astype(dtype)


def laplacian(n: int, dtype: Any = float) -> Any:
    """On n x n points. A complex one is Hermitian, with the same eigenvalues."""
    upper = -1j if np.dtype(dtype).kind == "c" else -1.0
    line = scipy.sparse.diags([np.conj(upper), 2.0, upper], [-1, 0, 1], shape=(n, n))
    return scipy.sparse.csr_matrix(scipy.sparse.kronsum(line, line)).astype(dtype)


def same(a: spf.Matrix, expected: Any) -> None:
    np.testing.assert_array_equal(a.toarray(), expected, strict=True)


def residual(a: Any, x: Any, b: Any) -> float:
    return float(np.linalg.norm(b - a @ x) / np.linalg.norm(b))
