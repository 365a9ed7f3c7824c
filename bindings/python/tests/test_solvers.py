"""Solvers, preconditioners and composed operators."""

import pickle
from typing import Any

import numpy as np
import pytest
import scipy.linalg

import sparsefmt as spf
from support import C, Place, integers, laplacian, residual

PRECONDITIONERS: list[Any] = [
    spf.amg,
    spf.jacobi,
    spf.block_jacobi,
    spf.chebyshev,
    spf.ilu0,
    spf.ic0,
]


def test_the_automatic_solver(place: Place, dtype: Any) -> None:
    source, b = laplacian(24, dtype), integers((576,), dtype)
    x, info = spf.solve(place.matrix(source), place.array(b))
    assert (info.converged, info.method, info.preconditioner) == (True, "cg", "amg")
    assert place.numpy(x).dtype == dtype
    limit = 1e-8 if np.finfo(dtype).bits == 64 else 1e-5
    assert info.relative_residual <= limit
    assert residual(source, place.numpy(x), b) <= 2 * limit
    assert info.explanation


def test_each_method(place: Place, wide: Any) -> None:
    source, b = laplacian(6, wide), integers((36,), wide)
    a = place.matrix(source)
    for method in ("cg", "bicgstab", "gmres", "minres", "fgmres", "lsqr"):
        x, info = spf.solve(a, place.array(b), method=method, M=spf.jacobi(a), rtol=1e-10)
        assert (info.method, info.preconditioner) == (method, "jacobi")
        assert residual(source, place.numpy(x), b) < 1e-8, method


@pytest.mark.parametrize("make", PRECONDITIONERS)
def test_each_preconditioner_follows_updates_and_pickles(
    place: Place, make: Any, wide: Any
) -> None:
    source, b = laplacian(12, wide), integers((144,), wide)
    a = place.matrix(source)
    m = make(a)
    solver = spf.Solver(a, "cg", M=m)
    x = place.numpy(solver.solve(place.array(b))[0])
    assert residual(source, x, b) < 2e-8
    place.check(pickle.loads(pickle.dumps(solver)).solve(place.array(b))[0], x)
    before = place.numpy(m @ place.array(b))
    a *= 4
    m.update()
    place.check(m @ place.array(b), before / 4, 1e-5)
    place.check(solver.solve(place.array(b))[0], x / 4, 1e-6)


def test_known_answers(place: Place) -> None:
    history: list[float] = []
    b = place.array([2 + 2j, 3 + 3j, -2 - 5j])
    x, _ = spf.solve(place.matrix(C), b, method="gmres", callback=lambda _, r: history.append(r))
    place.check(x, [1, 1j, 2 - 1j], 1e-12)
    assert history == pytest.approx([1, 0.561483, 0.201554, 0], abs=1e-6)
    tall = place.matrix([[1.0, 0], [0, 1], [1, 1]])
    x, info = spf.solve(tall, place.array([1.0, 2, 0]), method="lsqr")
    place.check(x, [0.0, 1], 1e-12)
    assert info.residual == pytest.approx(3**0.5)


def test_blocks_and_first_guesses(place: Place) -> None:
    source, b = laplacian(6), integers((36, 3))
    solver = spf.Solver(place.sparse(source))
    x, info = solver.solve(place.array(b))
    assert [column.converged for column in info.columns] == [True] * 3
    assert residual(source, place.numpy(x), b) < 1e-8
    again, info = solver.solve(place.array(b), x)
    assert again is not x
    assert info.iterations == 0
    assert solver.solve(place.array(b[:, :0]))[1].converged


def test_null_spaces_and_coordinates(place: Place) -> None:
    neumann = laplacian(5).toarray()
    neumann -= np.diag(neumann.sum(axis=1))
    b = np.arange(25.0)
    x, _ = spf.solve(place.matrix(neumann), place.array(b), method="cg", null_space=np.ones(25))
    place.check(x, np.linalg.pinv(neumann) @ b, 1e-6)
    spec = "tet_elasticity:n=8"
    a, nodes = spf.gallery(spec, device=place.device), spf.gallery_coordinates(spec)
    levels = spf.amg(a, coordinates=place.array(nodes)).levels
    assert [level.block_size for level in levels[:2]] == [3, 6]
    assert spf.solve(a, place.array(np.ones(a.shape[0])), coordinates=nodes)[1].converged


def test_a_scipy_matrix_goes_to_the_right_hand_side(gpu: Place) -> None:
    b = integers((25,))
    assert residual(laplacian(5), gpu.numpy(spf.solve(laplacian(5), gpu.array(b))[0]), b) < 2e-8


def test_a_narrow_matrix_is_widened_but_not_a_solver() -> None:
    source, b = laplacian(5, np.float32), integers((25,), complex)
    assert residual(source, spf.solve(source, b)[0], b) < 1e-8
    with pytest.raises(TypeError, match="b is complex128, but the solver works in float32"):
        spf.Solver(source).solve(b)
    assert spf.Solver(source).solve([1] * 25)[0].dtype == np.float32


def test_an_unconverged_solve_raises(place: Place) -> None:
    a, b = place.matrix(laplacian(12)), place.array(integers((144,)))
    with pytest.raises(spf.NotConvergedError, match=r"cg did not converge.*limit") as caught:
        spf.solve(a, b, method="cg", maxiter=3)
    x, info = spf.solve(a, b, method="cg", maxiter=3, check=False)
    assert (info.converged, info.reason, info.iterations) == (False, "limit", 3)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.info == info
    place.check(error.x, place.numpy(x))
    assert residual(laplacian(12), place.numpy(x), place.numpy(b)) == pytest.approx(
        info.relative_residual
    )


def test_callbacks_stop_and_raise(place: Place) -> None:
    a, b = place.matrix(laplacian(12)), place.array(integers((144,)))
    solver = spf.Solver(a, "cg")
    _, info = solver.solve(b, callback=lambda iteration, _: iteration == 2, check=False)
    assert (info.reason, info.iterations) == ("stopped", 2)
    with pytest.raises(ZeroDivisionError):
        solver.solve(b, callback=lambda iteration, _: 1 / (iteration - 2) > 0)
    with pytest.raises(RuntimeError, match="callback cannot use the device"):
        solver.solve(b, callback=lambda *_: a.norm())
    assert solver.solve(b)[1].converged


def test_composed_operators(place: Place) -> None:
    a, d, x = place.matrix(C), np.array([1, 2j, 4]), integers((6, 2), complex)
    scaling = spf.diagonal(place.array(d), place.device)
    lower = spf.triangular_solve(a, "lower")
    inner = spf.Solver(a, "gmres", rtol=1e-13)
    inner.solve(place.array(d), callback=lambda *_: False)
    triangle = np.block([[np.diag(1 / d), np.zeros((3, 3))], [C, np.tril(C)]])
    for op, dense in (
        (lower, np.linalg.inv(np.tril(C))),
        (scaling @ a, np.diag(d) @ C),
        ((a @ scaling).T, (C @ np.diag(d)).T),
        ((a @ scaling).H, (C @ np.diag(d)).conj().T),
        (inner.as_operator(), np.linalg.inv(C)),
        (spf.block_diagonal(scaling, a), scipy.linalg.block_diag(np.diag(d), C)),
        (spf.block_triangular("lower", scaling, a, lower), np.linalg.inv(triangle)),
    ):
        for each in (op, pickle.loads(pickle.dumps(op))):
            place.check(each @ place.array(x[: len(dense)]), dense @ x[: len(dense)], 1e-11)


def test_a_real_operator_takes_any_vector(place: Place, wide: Any) -> None:
    x = integers((9,), wide)
    place.check(spf.jacobi(place.matrix(laplacian(3, np.float32))) @ place.array(x), x / 4)


def test_shifts_and_reprs() -> None:
    m = spf.ilu0([[1, 1, 0], [1, 1, 1], [0, 1, 1]])
    assert m.info.failed_row == 1
    assert m.info.shift > 0
    assert repr(m) == "<sparsefmt.Operator ilu0, 3 x 3, float64, on cpu>"
    assert repr(spf.Solver(laplacian(3))).startswith("<sparsefmt.Solver cg, preconditioner amg")
    assert repr(spf.Dirichlet(spf.Matrix(C), [0])).startswith("<sparsefmt.Dirichlet for <")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "sor"}, ValueError, "auto, cg"),
        ({"tol": 1e-3}, TypeError, "'tol'"),
        ({"rtol": -1}, spf.InvalidArgumentError, "relative_tolerance"),
        ({"rtol": 0}, ValueError, "both 0"),
        ({"maxiter": 0}, ValueError, "at least 1"),
        ({"x0": np.ones(3)}, ValueError, "x0 has the shape"),
        ({"M": np.eye(4)}, ValueError, "name a method"),
        ({"M": np.eye(3), "method": "cg"}, spf.InvalidArgumentError, "3"),
        ({"coordinates": np.eye(4), "method": "cg"}, ValueError, "amg"),
    ],
)
def test_refusals(options: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        spf.solve(laplacian(2), np.ones(4), **options)


@pytest.mark.parametrize("make", PRECONDITIONERS)
def test_an_update_that_no_new_values_can_reach_is_refused(make: Any) -> None:
    source, x = laplacian(3), np.ones(9)
    a = spf.Matrix(source)
    for m in (make(source), make(a.T), make(source) @ make(a.T)):
        with pytest.raises(ValueError, match="made from a copy"):
            m.update()
    mixed = make(source) @ make(a=a)
    before = mixed @ x
    a *= 4
    mixed.update()
    np.testing.assert_allclose(mixed @ x, before / 4, 1e-5)


def test_a_sparse_right_side_is_refused() -> None:
    with pytest.raises(TypeError, match="a dense array is needed, not csr_matrix"):
        spf.solve(laplacian(3), laplacian(3))
