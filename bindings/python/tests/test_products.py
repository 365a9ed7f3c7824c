"""SpMV, SpMM and SpGEMM."""

from typing import Any

import numpy as np
import pytest

import sparsefmt as spf
from support import FORMATS, Place, S, integers, same


@pytest.mark.parametrize("columns", [(), (1,), (3,)], ids=str)
def test_products_in_every_format(place: Place, dtype: Any, columns: tuple[int, ...]) -> None:
    dense = integers((9, 7), dtype, 0.4)
    x, u = integers((7, *columns), dtype), integers((9, *columns), dtype)
    for format in FORMATS:
        a = place.matrix(dense, format)
        place.check(a @ place.array(x), dense @ x)
        place.check(a.T @ place.array(u), dense.T @ u)
        place.check(a.H @ place.array(u), dense.conj().T @ u)
        place.check(place.array(u.T) @ a, u.T @ dense)


def test_views_of_views() -> None:
    dense = integers((3, 4), complex)
    a = spf.Matrix(dense)
    for view, expected in (
        (a.T.T, dense),
        (a.H.H, dense),
        (a.T.H, dense.conj()),
        (a.H.T, dense.conj()),
    ):
        same(view, expected)
        np.testing.assert_array_equal(view @ np.ones(4), expected @ np.ones(4))
    with pytest.raises(ValueError, match="read-only"):
        a.T.scale(2)


def test_types_are_promoted(place: Place, dtype: Any) -> None:
    dense = integers((5, 4), dtype)
    a = place.matrix(dense)
    for other in (np.float32, np.complex128, np.int64):
        x = integers((4,), other)
        place.check(a @ place.array(x), dense @ x)


def test_any_strides_give_the_result_of_a_plain_copy(place: Place) -> None:
    a, values = place.matrix(S), integers((6, 6))
    picks: list[Any] = [
        np.s_[::2, 0],
        np.s_[1, 1:4],
        np.s_[:3, :2],
        np.s_[::2, 1:3],
        np.s_[:3, ::2],
        np.s_[:3, 2:3],
    ]
    if place.library != "torch":
        picks += [np.s_[0, 2::-1], np.s_[2::-1, :], np.s_[:3, ::-1]]
    for pick in picks:
        place.check(a @ place.array(values)[pick], S @ values[pick])
        place.check(a @ place.array(values).T[pick], S @ values.T[pick])
    for source, shape in ((values[0, :1], (3,)), (values[0, :2], (3, 2)), (values[:3, :1], (3, 2))):
        x = place.module.broadcast_to(place.array(source), shape)
        place.check(a @ x, S @ np.broadcast_to(source, shape))


def test_odd_numpy_arrays() -> None:
    a, x = spf.Matrix(S), np.array([1.0, 3, 5])
    unaligned = np.frombuffer(b"\0" + x.tobytes(), offset=1)
    for odd in (unaligned, np.frombuffer(x.tobytes()), x.astype(">f8"), [1, 3, 5], x.data):
        assert (a @ odd).tolist() == [11, 9]


def test_blocks_are_used_in_place_and_gaps_are_untouched(place: Place) -> None:
    x = place.array([[1, 2, np.nan], [3, 4, np.nan], [5, 6, np.nan]])
    y = place.array(np.full((2, 3), 7.0))
    a = place.matrix(S)
    a.apply(x[:, :2], y[:, :2])
    place.check(y, [[11.0, 14, 7], [9, 12, 7]])
    place.check(a @ place.array([[1.0, 2, 3], [4, 5, 6]]).T, [[7.0, 16], [6, 15]])


def test_inputs_are_not_copied(place: Place) -> None:
    """Only then can the C library see that the output overlaps them."""
    if (place.library, place.device) == ("numpy", "cuda:0"):
        pytest.skip("a GPU works on copies of host arrays")
    a, block = place.matrix(np.eye(3)), place.array(np.ones((3, 3)))
    for x in (block[0], block, block.T, block[:, :2]):
        with pytest.raises(spf.InvalidArgumentError, match="overlap"):
            a.apply(x, x)


def test_alpha_and_beta(place: Place) -> None:
    y = place.array([1j, 2])
    assert place.matrix(S).apply(place.array([1, 1j, 1]), y, alpha=2j, beta=-1) is y
    place.check(y, [5j, -8])


def test_sparse_products(place: Place, wide: Any) -> None:
    left, right = integers((5, 5), float, 0.5), integers((5, 3), wide, 0.5)
    a, b = place.matrix(left, "ell"), place.matrix(right, "hyb")
    same(a @ b, left @ right)
    same(a @ place.sparse(right), left @ right)
    same(b.H @ a, right.conj().T @ left)
    same(spf.galerkin(a, b), right.conj().T @ left @ right)
    product, coarse = spf.spgemm(a, b, keep_plan=True), spf.galerkin(a, b, keep_plan=True)
    a *= 2
    product.update_spgemm(a, b)
    coarse.update_galerkin(a, b)
    same(product, 2 * left @ right)
    same(coarse, 2 * right.conj().T @ left @ right)


def test_refusals(place: Place) -> None:
    a, x = place.matrix(S), place.array([1.0, 2, 3])
    for shape in ((2,), (2, 3), (3, 1, 1), ()):
        with pytest.raises(ValueError, match=r"must have \(3,\) or \(3, k\)"):
            a @ place.array(np.ones(shape))
    with pytest.raises(TypeError, match="must have float64"):
        a.apply(x, place.array([0, 0], np.float32))
    with pytest.raises(ValueError, match="contiguous"):
        a.apply(x, place.array(np.ones(4))[::2])
    with pytest.raises(TypeError, match=f"{place.library} array"):
        a.apply(x, [0.0, 0.0])
    with pytest.raises(spf.InvalidArgumentError, match="3"):
        a.apply(x, place.array(np.ones(3)))
    with pytest.raises(ValueError, match="beta"):
        a.apply(x, beta=1)


def test_a_read_only_output_is_refused() -> None:
    with pytest.raises(ValueError, match="writable"):
        spf.Matrix(S).apply(np.ones(3), np.frombuffer(bytes(16)))


def test_the_cpu_refuses_gpu_arrays(gpu: Place) -> None:
    with pytest.raises(
        ValueError, match="array is on cuda:0, but the matrix or operator is on cpu"
    ):
        spf.Matrix(S) @ gpu.array([1.0, 2, 3])


def test_complex_scalars_widen_a_real_product() -> None:
    a, x = spf.Matrix(S, dtype="float32"), np.ones(3, np.float32)
    np.testing.assert_array_equal(a.apply(x, alpha=1j), np.array([3j, 3j], "c8"), strict=True)
    np.testing.assert_array_equal(a.apply(x, np.ones(2, "c8"), beta=1j), [3 + 1j, 3 + 1j])
