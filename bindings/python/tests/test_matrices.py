"""Making matrices, their formats, and getting them back."""

import copy
import pickle
from typing import Any

import numpy as np
import pytest
import scipy.sparse

import sparsefmt as spf
from support import FORMATS, C, Place, S, integers, laplacian, same


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
@pytest.mark.parametrize("kind", ["matrix", "array"])
def test_every_scipy_format(layout: str, kind: str, dtype: Any) -> None:
    dense = integers((6, 4), dtype, 0.5)
    same(spf.Matrix(getattr(scipy.sparse, f"{layout}_{kind}")(dense)), dense)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_sparse_input_stays_on_its_device(place: Place, layout: str, wide: Any) -> None:
    dense = integers((6, 4), wide, 0.5)
    a = spf.Matrix(place.sparse(dense, layout))
    assert a.device == ("cpu" if place.library == "numpy" else place.device)
    assert (a.shape, a.nnz) == (dense.shape, int(np.count_nonzero(dense)))
    same(a, dense)
    same(spf.Matrix(place.sparse(dense, layout), device="cpu"), dense)


def test_dense_input_and_other_types(place: Place) -> None:
    same(spf.Matrix(place.array(S), device=place.device), S)
    same(spf.Matrix(S.astype(np.int8).tolist()), S)
    same(spf.Matrix(scipy.sparse.csr_array(S != 0)), (S != 0).astype(float))
    same(spf.Matrix(S.astype(np.float16)), S.astype(np.float32))
    same(place.matrix(S, dtype=np.complex64), S.astype(np.complex64))
    same(spf.Matrix(place.matrix(S).T, "coo"), S.T)


@pytest.mark.parametrize("index", [np.int32, np.int64, np.uint8])
def test_arrays_are_sorted_and_summed(place: Place, index: Any) -> None:
    rows, columns = place.array([1, 0, 0, 0], index), place.array([1, 2, 0, 2], index)
    values = place.array([3, 0.5, 1, 1.5])
    a = spf.Matrix.from_coo(rows, columns, values, (2, 3), device=place.device)
    assert [place.numpy(x).tolist() for x in a.to_csr()] == [[0, 2, 3], [0, 2, 1], [1, 2, 3]]
    offsets, columns = place.array([1, 3, 4], index), place.array([3, 1, 2], index)
    same(spf.Matrix.from_csr(offsets, columns, place.array([2.0, 1, 3]), (2, 3), one_based=True), S)


def test_negative_indices_are_left_out_on_request() -> None:
    triplets = np.array([0, -1, 1]), np.array([1, 0, -1]), np.array([2.0, 3, 4])
    same(spf.Matrix.from_coo(*triplets, (2, 2), skip_negative=True), np.array([[0, 2.0], [0, 0]]))
    with pytest.raises(ValueError, match="row index -1"):
        spf.Matrix.from_coo(*triplets, (2, 2))


def test_a_triangle_is_mirrored() -> None:
    for mirror, upper in (("symmetric", 3 + 4j), ("hermitian", 3 - 4j)):
        a = spf.Matrix.from_coo([1], [0], [3 + 4j], (2, 2), mirror=mirror)  # type: ignore[arg-type]
        same(a, np.array([[0, upper], [3 + 4j, 0]]))


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 2)])
def test_matrices_without_entries(place: Place, shape: tuple[int, int]) -> None:
    none = place.array([])
    a = spf.Matrix.from_coo([], [], none, shape, device=place.device)
    same(a, np.zeros(shape))
    for columns in ((), (2,), (0,)):
        place.check(a @ place.array(np.ones((shape[1], *columns))), np.zeros((shape[0], *columns)))


def test_formats_copies_and_pickles(place: Place, wide: Any) -> None:
    dense = integers((9, 7), wide, 0.4)
    for format in FORMATS:
        a = place.matrix(dense).convert(format, hyb_width=1)
        for b in (a, a.copy(), copy.deepcopy(a), pickle.loads(pickle.dumps(a))):
            assert (b.format, b.device, b.nbytes) == (format, a.device, a.nbytes)
            same(b, dense)
            place.check(b.diagonal(), dense.diagonal())
        assert a.to("cpu").format == format
        same(a.to("cpu").to(place.device), dense)
    same(pickle.loads(pickle.dumps(a.H)), dense.conj().T)


def test_the_source_and_copies_are_independent() -> None:
    source = scipy.sparse.csr_array(S)
    a = spf.Matrix(source, "csr")
    source.data[:] = 0
    copy.copy(a).scale(2)
    a.to_scipy().data[:] = 0
    same(a, S)


def test_back_to_each_library(place: Place) -> None:
    a = place.matrix(C, "hyb")
    np.testing.assert_array_equal(a.to_scipy().toarray(), C)
    if place.library != "numpy":
        back = getattr(a, f"to_{place.library}")()
        assert type(back) is type(place.sparse(C))
        assert spf.Matrix(back).device == place.device
        same(spf.Matrix(back), C)


def test_profile_and_choice(place: Place) -> None:
    a = place.matrix(laplacian(4), "csr")
    profile = a.profile()
    assert (profile.min_row_length, profile.max_row_length, profile.mean_row_length) == (3, 5, 4)
    assert (profile.histogram, profile.empty_rows, profile.bandwidth) == ((0, 0, 4, 12), 0, 4)
    assert (profile.pattern_symmetry, profile.value_symmetry) == (1, 1)
    assert profile.format_bytes["csr"] == 64 * 12 + 17 * 4
    chosen = a.convert()
    assert (chosen.format, chosen.format_reason) == (profile.recommended, profile.reason)
    assert a.convert(allowed_formats=["coo"]).format == "coo"


def test_profile_of_the_diagonal_and_blocks(place: Place) -> None:
    blocks = scipy.sparse.csr_array(np.kron([[1, 1, 0], [1, 0, 1], [0, 1, 1]], np.ones((3, 3))))
    blocks.data[0] = 0
    profile = place.matrix(blocks, "csr").profile()
    assert (profile.zero_diagonals, profile.missing_diagonals, profile.block_size) == (1, 3, 3)


def test_repr_and_devices() -> None:
    a = spf.Matrix(S, "ell")
    assert repr(a) == "<sparsefmt.Matrix 2 x 3, 3 entries, float64, ell, on cpu>"
    assert "3 x 2" in repr(a.T)
    own = spf.Device("cpu", threads=3, pool=1 << 20)
    assert (own.threads, own.name, repr(own)) == (3, "CPU", "Device('cpu')")
    assert a.device is spf.get_device("cpu")
    with pytest.raises(ValueError, match="different devices"):
        a + a.to(own)
    with pytest.raises(spf.NoDeviceError):
        a.to("cuda:999")


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: spf.Matrix("a.mtx"), TypeError, "needed, not str"),
        (lambda: spf.Matrix(np.ones(3)), ValueError, "two dimensions"),
        (lambda: spf.Matrix(S, "bsr"), ValueError, "auto, csr, ell"),  # type: ignore[arg-type]
        (lambda: spf.Matrix(S, device="gpu"), ValueError, "'cuda:N'"),
        (lambda: spf.Matrix(S, "csr", width=1), TypeError, "'width'"),  # type: ignore[call-arg]
        (lambda: spf.Matrix(S, hyb_width=-1), ValueError, "negative"),
        (lambda: spf.Matrix(S, dtype=int), ValueError, "float32, float64"),
        (lambda: spf.Matrix(S.astype(object)), TypeError, "object values"),
        (lambda: spf.Matrix(C, dtype=float), spf.InvalidArgumentError, "complex|c128"),
        (lambda: spf.Matrix(S * 1e300, dtype="float32"), spf.InvalidArgumentError, "f32"),
        (lambda: spf.Matrix.from_coo([0], [2], [1], (2, 2)), ValueError, "column index 2"),
        (lambda: spf.Matrix.from_coo([0.5], [0], [1], (2, 2)), TypeError, "integers"),
        (lambda: spf.Matrix.from_coo([], [], [], (2**31, 1)), spf.SizeLimitError, "2147483648"),
    ],
)
def test_refusals(make: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        make()
