"""Matrix Market files and the gallery."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.io

import sparsefmt as spf
from support import Place, S, integers, laplacian, same


def test_round_trips(place: Place, wide: Any, tmp_path: Path) -> None:
    dense, path = integers((5, 4), wide, 0.5) / 7, tmp_path / "größe.mtx.gz"
    spf.write(path, place.matrix(dense, "packed"), "a comment")
    np.testing.assert_array_equal(scipy.io.mmread(path).toarray(), dense)
    a = spf.read(path, "coo", place.device)
    assert (a.format, str(a.device)) == ("coo", place.device)
    same(a, dense)
    same(spf.read(str(path), dtype="complex64"), dense.astype(np.complex64))
    spf.write_vector(path, place.array(dense)[:, 1])
    np.testing.assert_array_equal(spf.read_vector(path), dense[:, 1], strict=True)


def test_errors_name_the_file_and_the_line(tmp_path: Path) -> None:
    path = tmp_path / "a.mtx"
    with pytest.raises(OSError, match=r"a\.mtx.*No such file"):
        spf.read(path)
    path.write_bytes(b"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 \xff\n")
    with pytest.raises(spf.ParseError, match=r"a\.mtx.*3"):
        spf.read(path)
    with pytest.raises(ValueError, match="null byte"):
        spf.write(f"{path}\0.gz", spf.Matrix(S))


def test_gallery(place: Place) -> None:
    same(spf.gallery("poisson2d:n=4", device=place.device), laplacian(4).toarray())
    nodes = spf.gallery("tet_heat:n=3").shape[0]
    assert spf.gallery_coordinates("tet_heat:n=3").shape == (nodes, 3)
