"""Files that SciPy, NumPy and Python's own modules write, and that they must be able to read."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

import sparsefmt as spf
from support import Place, integers, same

DENSE = np.array([[1, 0, 2, 0, 0, 7], [0, 3, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [4, 0, 0, 5, 6, 0.0]])
MTX = b"%%%%MatrixMarket matrix array real general\n1 1\n%d\n"
DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]


@pytest.fixture
def _libarchive(tmp_path: Path) -> None:
    try:
        spf.write_vector(tmp_path / "probe.xz", np.ones(1))
    except spf.UnsupportedError:
        pytest.skip("the library was built without libarchive")


needs_libarchive = pytest.mark.usefixtures("_libarchive")


def widened(x: Any) -> Any:
    return x.astype(complex if x.dtype.kind == "c" else float)


@needs_libarchive
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize("family", ["matrix", "array"])
@pytest.mark.parametrize("compressed", [False, True])
def test_every_npz(form: str, family: str, compressed: bool, tmp_path: Path) -> None:
    for dtype in DTYPES:
        dense = (DENSE * (1 - 2j if dtype[0] == "c" else 1)).astype(dtype)
        blocks = {"blocksize": (2, 3)} if form == "bsr" else {}
        a = getattr(sp, f"{form}_{family}")(dense, **blocks)
        sp.save_npz(tmp_path / "a.npz", a, compressed=compressed)
        same(spf.read(tmp_path / "a.npz"), widened(dense))


@needs_libarchive
def test_zeros_and_duplicates_of_npz(tmp_path: Path) -> None:
    path = tmp_path / "a.npz"
    unsorted = ([0.0, 2, 3, 4], np.array([1, 0, 0, 1], np.int64), np.array([0, 3, 4], np.int64))
    for a, stored in (
        (sp.csc_array(unsorted, (2, 2)), 3),
        (sp.csr_array(unsorted, (2, 2)), 3),
        (sp.bsr_array(np.eye(2), blocksize=(2, 2)), 4),
        (sp.dia_array(([[1.0, 0, 9], [9, 2, 9]], [0, 1]), (2, 2)), 2),
        (sp.csr_array((0, 3)), 0),
        (sp.dia_array((3, 2)), 0),
        (sp.bsr_array((4, 4)), 0),
    ):
        sp.save_npz(path, a)
        same(spf.read(path), a.toarray())
        assert spf.read(path).nnz == stored


@needs_libarchive
def test_scipy_loads_npz(place: Place, dtype: Any, tmp_path: Path) -> None:
    for dense in integers((50, 40), dtype, 0.5), np.zeros((3, 0), dtype):
        spf.write(tmp_path / "a.npz", place.matrix(dense, "hyb"))
        loaded = sp.load_npz(tmp_path / "a.npz")
        loaded.check_format()
        np.testing.assert_array_equal(loaded.toarray(), dense, strict=True)


@needs_libarchive
def test_arrays_in_npz(tmp_path: Path) -> None:
    path = tmp_path / "a.npz"
    np.savez(path, b=DENSE[0])
    assert spf.read_vector(path).tolist() == DENSE[0].tolist()
    np.savez_compressed(path, data=DENSE, b=DENSE[1])
    assert spf.read_vector(path, member="b").tolist() == DENSE[1].tolist()
    same(spf.read(path, member="data"), DENSE)
    with pytest.raises(spf.ParseError, match=r"holds data\.npy, b\.npy"):
        spf.read(path)


@pytest.mark.parametrize("stored", [*DTYPES, "f2", ">f8", ">i2", ">c8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_npy(stored: str, order: Any, tmp_path: Path) -> None:
    path, dense = tmp_path / "b.npy", (DENSE - ("u" not in stored)).astype(stored, order=order)
    for version in (1, 0), (2, 0), (3, 0):
        with path.open("wb") as file:
            np.lib.format.write_array(file, dense, version)
        np.testing.assert_array_equal(spf.read_block(path), widened(dense), strict=True)
    assert spf.read(path).nnz == np.count_nonzero(dense)


def test_npy_without_plain_meaning(tmp_path: Path) -> None:
    for array, words in (
        (np.array(sp.eye(2), object), "pickled"),
        (np.zeros(2, "f8,i4"), "named fields"),
        (np.array(["1"]), "strings"),
        (np.zeros(2, "M8[s]"), "M8 is not read"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
    ):
        np.save(tmp_path / "b.npy", array)
        with pytest.raises(spf.ParseError, match=words):
            spf.read_block(tmp_path / "b.npy")


def test_numpy_loads_blocks(place: Place, dtype: Any, tmp_path: Path) -> None:
    dense = integers((5, 4), dtype, 1) / dtype.type(7)
    spf.write_block(tmp_path / "x.npy", place.array(dense).T)
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), dense.T, strict=True)
    spf.write_vector(tmp_path / "x.npy", place.array(dense)[:, 1])
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), dense[:, 1], strict=True)
    with pytest.raises(ValueError, match="one dimension"):
        spf.write_vector(tmp_path / "x.npy", dense)


@pytest.mark.parametrize(("name", "delimiter"), [("b.csv", ","), ("b.tsv.gz", "\t")])
def test_columns(name: str, delimiter: str, tmp_path: Path) -> None:
    path, dense = tmp_path / name, DENSE / 7
    np.savetxt(path, dense, delimiter=delimiter, header="loads", newline="\r\n")
    np.testing.assert_array_equal(spf.read_block(path), dense, strict=True)
    spf.write_block(path, dense.T)
    np.testing.assert_array_equal(np.loadtxt(path, delimiter=delimiter), dense.T, strict=True)


@needs_libarchive
@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression(ending: str, module: Any, tmp_path: Path) -> None:
    path = tmp_path / f"a.mtx.{ending}"
    spf.write_vector(path, np.array([5.0]))
    text = module.decompress(path.read_bytes())
    assert text == MTX % 5
    path.write_bytes(module.compress(text[:20]) + module.compress(text[20:]))
    assert spf.read_vector(path).tolist() == [5]


@needs_libarchive
@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
@pytest.mark.parametrize("dialect", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_tar(mode: Any, dialect: int, tmp_path: Path) -> None:
    folder, path = tmp_path / "größe", tmp_path / "größe.tar.gz"
    folder.mkdir()
    for value, name in enumerate(["._größe", "größe", "größe_b", "größe_coord"]):
        (folder / f"{name}.mtx").write_bytes(MTX % value)
    with tarfile.open(path, mode, format=dialect) as archive:
        archive.add(folder, folder.name)
    same(spf.read(path), [[1.0]])
    assert spf.read_vector(path).tolist() == [2]
    assert spf.read_vector(path, member="größe_coord").tolist() == [3]
    program = "import sparsefmt; print(sparsefmt.read('-').toarray()[0, 0])"
    assert (
        subprocess.check_output([sys.executable, "-c", program], input=path.read_bytes())
        == b"1.0\n"
    )


@needs_libarchive
@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_zip(method: int, tmp_path: Path) -> None:
    with zipfile.ZipFile(tmp_path / "download.zip", "w", method) as archive:
        archive.writestr("größe/", b"")
        archive.writestr("größe/README.txt", b"A matrix")
        archive.writestr("größe/größe.mtx", MTX % 4)
        archive.writestr("größe/other.mtx", MTX % 5)
        archive.writestr("__MACOSX/größe/._größe.mtx", b"\0\5\26\7")
    same(spf.read(tmp_path / "download.zip"), [[4.0]])


def test_triangles_and_patterns(tmp_path: Path) -> None:
    path, lower = tmp_path / "a.mtx", np.tril(integers((6, 6), np.dtype(complex), 0.7), -1)
    ones = ((lower + lower.T) != 0).astype(float)
    cases: list[tuple[Any, Any, bool]] = [
        (lower + lower.T + np.eye(6), "symmetric", False),
        (lower - lower.T, "skew-symmetric", False),
        (lower + lower.conj().T + np.eye(6), "hermitian", False),
        (ones, "symmetric", True),
    ]
    for dense, symmetry, pattern in cases:
        spf.write(path, spf.Matrix(dense), symmetry=symmetry, pattern=pattern)
        assert scipy.io.mminfo(path)[4:] == ("pattern" if pattern else "complex", symmetry)
        np.testing.assert_array_equal(
            scipy.io.mmread(io.BytesIO(path.read_bytes())).toarray(), dense
        )


def test_options_reach_the_library(tmp_path: Path) -> None:
    path = tmp_path / "a"
    spf.write(path, spf.Matrix(DENSE), kind="petsc", petsc_scalar="c8", petsc_index="i8")
    assert np.fromfile(path, ">i8", 4).tolist() == [1211216, 4, 6, 7]
    same(spf.read(path, petsc_scalar="c8"), DENSE.astype(complex))
    path.write_text("2 1\n")
    same(spf.read(path, edges_from=1, symmetry="symmetric"), [[0.0, 1], [1, 0]])
    assert spf.read(path, edges_from=0).shape == (3, 3)
    with pytest.raises(spf.UnsupportedError, match="MATLAB"):
        spf.write(tmp_path / "a.mat", spf.Matrix(DENSE))
