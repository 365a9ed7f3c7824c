"""Each operation against NumPy."""

import pickle
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import sparsefmt as spf
from support import C, Place, S, integers, laplacian, residual, same


def test_reading(place: Place, dtype: Any) -> None:
    dense = integers((5, 4), dtype, 0.6)
    dense[range(4), range(4)] = 2
    a = place.matrix(dense, "hyb")
    for norm in (1, np.inf):
        assert a.norm(norm) == pytest.approx(np.linalg.norm(dense, norm))
    assert a.norm() == pytest.approx(np.linalg.norm(dense))
    for norm in (1, 2, np.inf):
        place.check(a.row_norms(norm), np.linalg.norm(dense, norm, axis=1), 1e-6)
        place.check(a.column_norms(norm), np.linalg.norm(dense, norm, axis=0), 1e-6)
    place.check(a.diagonal(), dense.diagonal())
    place.check(a.inverse_diagonal(), 1 / dense.diagonal())
    place.check(a.row(4), dense[4])
    place.check(a.H.row(1), dense[:, 1].conj())
    place.check(a.column(3), dense[:, 3])
    place.check(a.row_lengths(), np.count_nonzero(dense, axis=1).astype(np.int32))


def test_changes_in_place(place: Place) -> None:
    d = np.array([1, 2j, 3])
    changes: list[tuple[Any, Any]] = [
        (lambda a: a.scale(2j, "strict_lower"), np.triu(C) + 2j * np.tril(C, -1)),
        (lambda a: a.__imul__(3), 3 * C),
        (lambda a: a.__itruediv__(2), C / 2),
        (lambda a: a.add_scalar(1j, "diagonal"), C + 1j * np.eye(3)),
        (lambda a: a.scale_rows(place.array(d)), d[:, None] * C),
        (lambda a: a.scale_columns([1, 2, 3]), C * [1, 2, 3]),
        (lambda a: a.set_values(place.array(C[C != 0] * 5)), 5 * C),
        (lambda a: a.axpby(2, 1j, place.matrix(np.eye(3))), 2 * C + 1j * np.eye(3)),
        (lambda a: a.symmetrize(), (C + C.T) / 2),
        (lambda a: a.zero_rows([1], 4), np.array([C[0], [0, 4, 0], C[2]])),
    ]
    for change, expected in changes:
        a = place.matrix(C)
        view = a.T
        place.check(view @ place.array(d), C.T @ d)
        change(a)
        same(a, expected)
        place.check(view @ place.array(d), expected.T @ d)


def test_assembly_keeps_the_order_given(place: Place) -> None:
    a = spf.Matrix.from_coo(
        [1, 0, 0, 0], [1, 2, 0, 2], np.ones(4), (2, 3), "ell", place.device, keep_assembly=True
    )
    a.assemble(place.array([3, 0.5, 1, 1.5]))
    same(a, S)


def test_derived_matrices(place: Place) -> None:
    a, p = place.matrix(C, "ell"), [2, 0, 1]
    same(a.extract("upper"), np.triu(C))
    same(a.submatrix(slice(1, None), slice(2)), C[1:, :2])
    same(a.submatrix(slice(2, 1), slice(None)), C[2:1])
    same(a.submatrix(place.array([2, 2, 0]), slice(None, None, -1)), C[[2, 2, 0], ::-1])
    same(a.permute(p), C[np.argsort(p)])
    same(a.permute(columns=p), C[:, np.argsort(p)])
    same(a.symmetric_part(), (C + C.T) / 2)
    same(a.hermitian_part(), (C + C.conj().T) / 2)
    same(a.compress(1.2), np.where(abs(C) > 1.2, C, 0))
    same(a.replace_column(0, [0, 0, 7]), np.column_stack([[0, 0, 7], C[:, 1:]]))
    same(a.real, C.real)
    same(a.imag, C.imag)
    same(a.conj(), C.conj())
    same(a + a.real.T, C + C.real.T)
    same(a - 2 * a, -C)
    same(-a / 2, -C / 2)
    same(np.float64(2) * a.real * 1j, 2j * C.real)
    same(a, C)


def test_orderings(place: Place) -> None:
    shuffle = np.random.default_rng(0).permutation(64)
    a = place.matrix(laplacian(8)).permute(shuffle, shuffle)
    p = a.ordering()
    assert a.permute(p, p).profile().bandwidth <= 9 < a.profile().bandwidth
    assert sorted(place.numpy(a.ordering("color"))) == list(range(64))


def test_dirichlet_values(place: Place) -> None:
    source, rows = laplacian(4), [0, 5]
    a = place.matrix(source)
    condition = spf.Dirichlet(a, rows)
    b, values = np.ones(16), np.arange(16.0)
    given = place.array(b)
    x = place.numpy(spf.solve(a, condition.right_side(given, values), rtol=1e-12)[0])
    place.check(given, b)
    np.testing.assert_allclose(x[rows], values[rows], atol=1e-9)
    free = np.setdiff1d(range(16), rows)
    assert residual(source[free], x, b[free]) < 1e-9


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda a: a.set_values([1, 2]), spf.InvalidArgumentError, "2"),
        (lambda a: a.set_values([1j, 2, 3]), TypeError, "imaginary"),
        (lambda a: a.scale(1j), spf.InvalidArgumentError, "imaginary|complex"),
        (lambda a: a.assemble([1, 2, 3]), spf.Error, "ASSEMBLY"),
        (lambda a: a.zero_rows([True, False]), TypeError, "integers"),
        (lambda a: a.row(2), spf.InvalidArgumentError, "row"),
        (lambda a: a.norm(2), ValueError, "1, inf, fro"),
        (lambda a: a / 0, spf.InvalidArgumentError, "0|zero"),
        (lambda a: a * a, TypeError, "unsupported operand"),
        (lambda a: a.axpby(1, 1, S), TypeError, "not ndarray"),
        (lambda a: a.extract("strict_upper").inverse_diagonal(), spf.ZeroDiagonalError, "row 0"),
    ],
)
def test_refusals_leave_the_matrix(change: Any, error: type[Exception], message: str) -> None:
    a = spf.Matrix(S)
    with pytest.raises(error, match=message):
        change(a)
    same(a, S)


def test_sums_with_scipy_matrices() -> None:
    a, other = spf.Matrix(C), scipy.sparse.eye(3, dtype=int)
    same(a + other, C + np.eye(3))
    same(other + a, C + np.eye(3))
    same(a - other, C - np.eye(3))
    same(other - a, np.eye(3) - C)


def test_the_transpose_of_ell_may_have_a_long_row(wide: Any) -> None:
    n = 3000
    source = scipy.sparse.csr_array((integers((n,), wide), np.zeros(n, int), range(n + 1)), (n, n))
    a = spf.Matrix(source, "ell")
    assert (a.H.format, a.H.H.format) == ("csr", "ell")
    for made in (a.H, a.H.copy(), pickle.loads(pickle.dumps(a.H))):
        assert (made.to_scipy() != source.conj().T).nnz == 0
    assert (a.H @ a).diagonal()[0] == pytest.approx(a.T.norm() ** 2)


def test_some_format_must_be_allowed() -> None:
    names: Any
    for names in ([], "csr"):
        with pytest.raises(ValueError, match="must list one format or more"):
            spf.Matrix(S, allowed_formats=names)
