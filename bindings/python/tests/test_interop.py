"""Our matrices and preconditioners in other libraries' solvers, and those libraries' quirks."""

import importlib
import subprocess
import sys
from typing import Any

import numpy as np
import pytest
import scipy.sparse.linalg

import sparsefmt as spf
from support import C, Place, S, integers, laplacian, residual, same


@pytest.fixture(params=["numpy_cpu", "numpy_gpu", "cupy_gpu"])
def place(request: pytest.FixtureRequest) -> Place:
    return Place(request.param)


def solvers(place: Place) -> Any:
    is_cupy = place.library == "cupy"
    return importlib.import_module("cupyx.scipy.sparse.linalg") if is_cupy else scipy.sparse.linalg


@pytest.mark.parametrize("name", ["cg", "gmres"])
def test_linear_solvers(place: Place, name: str, wide: Any) -> None:
    source, b = laplacian(40, wide), integers((1600,), wide)
    a = place.matrix(source)
    m = spf.amg(a, full_precision=True)
    x, status = getattr(solvers(place), name)(a, place.array(b), M=m, rtol=1e-9, maxiter=400)
    assert status == 0
    assert residual(source, place.numpy(x), b) < 1e-7


def test_eigsh(place: Place) -> None:
    source = laplacian(16)
    values, _ = solvers(place).eigsh(place.matrix(source), k=1, which="LA", tol=1e-8)
    place.check(values, np.linalg.eigvalsh(source.toarray())[-1:], 1e-7)


def test_lobpcg(place: Place) -> None:
    source = laplacian(12)
    a, start = place.matrix(source), place.array(integers((144, 3)))
    values, _ = solvers(place).lobpcg(a, start, M=spf.amg(a), largest=False, tol=1e-5, maxiter=40)
    place.check(values, np.linalg.eigvalsh(source.toarray())[:3], 1e-6)


def test_least_squares(place: Place) -> None:
    """CuPy's lsqr is a direct method, for its own matrices."""
    dense, b = integers((40, 9)), integers((40,))
    x = solvers(place).lsmr(place.matrix(dense), place.array(b), atol=1e-10, btol=1e-10)[0]
    place.check(x, np.linalg.lstsq(dense, b, rcond=None)[0], 1e-7)


def test_scipys_lsqr(wide: Any) -> None:
    dense, b = integers((12, 4), wide), integers((12,), wide)
    x = scipy.sparse.linalg.lsqr(spf.Matrix(dense), b, atol=1e-12, btol=1e-12)[0]
    np.testing.assert_allclose(x, np.linalg.lstsq(dense, b, rcond=None)[0])


def test_scipy_on_the_left() -> None:
    same(scipy.sparse.csr_array(S.T) @ spf.Matrix(S), S.T @ S)


@pytest.mark.parametrize("name", ["torch_cpu", "torch_gpu"])
def test_lazy_and_tracked_tensors(name: str) -> None:
    place = Place(name)
    torch, a, x = place.module, place.matrix(C), np.array([1, 2j, 3 + 1j])
    place.check(a @ place.array(x).conj(), C @ x.conj())
    place.check(a.real @ place.array(x).conj().imag, C.real @ -x.imag)
    place.check(a @ place.array(x.real).to(torch.bfloat16), C @ x.real)
    assert a.astype(torch.complex64).dtype == np.complex64
    tracked = place.array(x).requires_grad_()
    with pytest.raises(ValueError, match="detach"):
        a @ tracked
    with torch.no_grad():
        place.check(a @ tracked, C @ x)
    repeated = torch.sparse_coo_tensor(place.array([[0, 0], [1, 1]]), place.array([1.0, 2]), (1, 2))
    same(spf.Matrix(repeated), np.array([[0, 3.0]]))
    with pytest.raises(ValueError, match="dense dimensions"):
        spf.Matrix(place.array(S).to_sparse(1))


def test_numpy_is_the_only_dependency() -> None:
    program = """
import sys
import sparsefmt as spf
assert spf.solve([[2, 1], [0, 3]], [4, 6])[0].round(6).tolist() == [1, 2]
assert not {"scipy", "torch", "cupy", "typing_extensions"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
