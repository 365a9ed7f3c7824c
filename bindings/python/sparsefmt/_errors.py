"""The library's statuses as exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from ._solver import SolveInfo
    from ._types import Array


class Error(Exception):
    """A failure that the C library reported, with its message."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class InvalidArgumentError(Error, ValueError):
    """A bad size, type, index or scalar, or arrays that overlap."""


class SizeLimitError(Error, ValueError):
    """A dimension, or ELL's padding, is past its limit."""


class UnsupportedError(Error, NotImplementedError):
    """The request is well formed, but not possible here or now."""


class NoDeviceError(Error, RuntimeError):
    """There is no usable GPU."""


class DeviceError(Error, RuntimeError):
    """CUDA reported a fault, and the device is lost."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class ParseError(Error, ValueError):
    """A file's contents are wrong."""


class ZeroDiagonalError(Error, ArithmeticError):
    """A diagonal entry or a pivot that is needed is zero or missing."""


class NotConvergedError(Error, RuntimeError):
    """A solve ended short of its tolerance, at `x` and as `info` says."""

    x: Array
    info: SolveInfo


_BY_STATUS: dict[int, type[Error]] = {
    1: OutOfMemoryError,
    2: InvalidArgumentError,
    3: SizeLimitError,
    4: UnsupportedError,
    5: NoDeviceError,
    6: DeviceError,
    7: FileError,
    8: ParseError,
    9: ZeroDiagonalError,
    10: NotConvergedError,
}


def raise_status(status: int, message: bytes) -> NoReturn:
    """Called by the extension. The message may quote a file, in any encoding."""
    raise _BY_STATUS.get(status, Error)(message.decode(errors="backslashreplace"))
