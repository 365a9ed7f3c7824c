"""Usage: seeds.py FOLDER. Writes small valid inputs there, in a folder for each fuzz target."""

import bz2
import gzip
import io
import lzma
import struct
import sys
import tarfile
import zipfile
from pathlib import Path

BANNER = b"%%MatrixMarket matrix coordinate real general\n"
MATRIX = BANNER + b"2 2 2\n1 2 1.5\n2 1 -4\n"
MEMBERS = {"a/._a.mtx": b"\0", "a/a.mtx": MATRIX, "a/a_b.csv": b"1\n2\n", "a/README": b"a"}
CODES = {"<i4": "i", "<i8": "q", ">u2": "H", "<f2": "e", "<f4": "f", "<f8": "d", "|b1": "?"}


def npy(dtype: str, shape: tuple[int, ...], elements: bytes, fortran: bool = False) -> bytes:
    header = repr({"descr": dtype, "fortran_order": fortran, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + elements


def array(dtype: str, *numbers: int, shape: tuple[int, ...] = ()) -> bytes:
    elements = struct.pack(f"{dtype[0].replace('|', '<')}{len(numbers)}{CODES[dtype]}", *numbers)
    return npy(dtype, shape or (len(numbers),), elements)


def listed(members: dict[str, bytes]) -> bytes:
    return b"\a".join(name.encode() + b"\n" + contents for name, contents in members.items())


def npz(form: bytes, **parts: bytes) -> bytes:
    parts |= {"format": npy("|S3", (), form), "shape": array("<i8", 2, 2)}
    return listed({f"{name}.npy": contents for name, contents in parts.items()})


def npz_seeds() -> list[bytes]:
    data, pair, offsets = array("<f4", 1, 2), array("<i4", 1, 0), array("<i4", 0, 1, 2)
    return [
        npz(b"csr", data=data, indices=pair, indptr=offsets),
        npz(b"csc", data=data, indices=pair, indptr=offsets),
        npz(b"coo", data=data, row=pair, col=pair),
        npz(b"coo", data=data, coords=array("<i8", 0, 1, 1, 0, shape=(2, 2))),
        npz(b"bsr", data=array("<f8", 1, 2, shape=(2, 1, 1)), indices=pair, indptr=offsets),
        npz(b"dia", data=array("<f4", 1, 2, 0, 4, shape=(2, 2)), offsets=pair),
        listed(MEMBERS),
    ]


def petsc_seeds(index: str, scalar: str) -> list[bytes]:
    mat = struct.pack(f">9{index}3{scalar}", 1211216, 2, 3, 3, 2, 1, 0, 2, 1, 1, 2, 3)
    dense = struct.pack(f">4{index}2{scalar}", 1211216, 1, 2, -1, 1, 2)
    vec = struct.pack(f">2{index}2{scalar}", 1211214, 2, 5, 6)
    return [objects + b"\0" for objects in (mat, mat + vec, vec + vec, dense)]


def archive_seeds() -> list[bytes]:
    tar, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as first, zipfile.ZipFile(zipped, "w") as second:
        for name, contents in MEMBERS.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            first.addfile(member, io.BytesIO(contents))
            second.writestr(zipfile.ZipInfo(name), contents)
    plain = tar.getvalue()[: 512 * (2 * len(MEMBERS) + 2)]
    # A zstd frame of one raw block
    zstd = struct.pack("<IBBHB", 0xFD2FB528, 0x20, len(MATRIX), 8 * len(MATRIX) + 1, 0) + MATRIX
    packed = [gzip.compress(plain, mtime=0), bz2.compress(MATRIX), lzma.compress(plain, preset=0)]
    return [plain, zipped.getvalue(), zstd, *packed]


SEEDS = {
    "archive": archive_seeds(),
    "columns": [
        b"1.5\n-2e3\n",
        b'"a 1",b\r\n1.5, 2\r\n3,4,\r\n',
        b"1;2 # c\n",
        b"1,5\n",
        b"1\tinf",
    ],
    "edges": [b"1 2\n2 3\n", b"from,to,weight\n1,2,0.5\n3,1,-1\n", b"% c\n0\t1\t2\r\n"],
    "matrix_market": [MATRIX, BANNER + b"%%AMGX 1 1 diagonal rhs\n2 2 1\n1 2 3\n4\n5\n2\n6\n7\n"],
    "npy": [array(dtype, 1, 0, 1, 1, shape=(2, 2))[6:] for dtype in CODES]
    + [npy(">c8", (1, 2), bytes(16), fortran=True)[6:]],
    "npz": npz_seeds(),
    "petsc": petsc_seeds("i", "d") + petsc_seeds("q", "f"),
}

for target, inputs in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(inputs):
        (folder / f"seed{number}").write_bytes(seed)
