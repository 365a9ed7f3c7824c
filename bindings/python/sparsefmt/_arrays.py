"""Dense arrays of NumPy, CuPy and PyTorch: their memory, layouts and streams."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
from typing import Any

import numpy as np

from . import _native
from ._device import Device, device_name
from ._types import INT32, INT64, Array, DType, from_torch, require_kind

_DLPACK_GPU_MEMORY = (2, 13)  # CUDA's device memory and its managed memory
_PER_THREAD_STREAM = 2


class Space:
    """One library's arrays in one memory: the host's, or that of the GPU numbered `index`.

    This class serves NumPy, and what CuPy does alike.
    """

    def __init__(self, library: str, index: int | None) -> None:
        self.library = library
        self.index = index
        self._module: Any = importlib.import_module(library)

    def __reduce__(self) -> tuple[Any, ...]:
        return get_space, (self.library, self.index)

    def queue(self, device: Device) -> _native.Queue:
        """The device, on the stream where the library's next operation would run."""
        if self.index is None:
            return device._queue
        if self.index != device.index:
            raise ValueError(
                f"the array is on {device_name(self.index)}, but the matrix or operator is on "
                f"{device}; move one of them"
            )
        return _native.Queue(device._context, *self._current_stream())

    def _current_stream(self) -> tuple[int, object, Any]:
        """Its address, what keeps it alive, and a function that tells if it is being captured."""
        raise NotImplementedError

    def dtype(self, x: Array) -> DType:
        return x.dtype  # type: ignore[no-any-return]

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return self._module.empty(shape, dtype)

    def conform(self, x: Array, dtype: DType) -> Array:
        """x itself if the C library can use it as that type, and otherwise a copy."""
        flags = x.flags
        if (
            x.dtype == dtype
            and (flags.c_contiguous or _is_block(x.shape, x.strides, x.itemsize))
            and getattr(flags, "aligned", True)
        ):
            return x
        return self.copy(x, dtype)

    def copy(self, x: Array, dtype: DType) -> Array:
        return x.astype(dtype, order="K" if x.flags.f_contiguous else "C")

    def is_writable(self, x: Array) -> bool:
        return bool(getattr(x.flags, "writeable", True))

    def export(self, x: Array) -> object:
        """What the extension takes for a conforming array."""
        return x

    def to_numpy(self, x: Array) -> Array:
        return x

    def from_numpy(self, x: Array) -> Array:
        return self._module.asarray(x)

    def empty_like(self, x: Array, rows: int, dtype: DType) -> Array:
        """A vector, or a block with the columns and the order of x."""
        if x.ndim == 1:
            return self.empty((rows,), dtype)
        if self._strides(x)[0] < self._strides(x)[1]:
            return self.empty((x.shape[1], rows), dtype).T
        return self.empty((rows, x.shape[1]), dtype)

    def _strides(self, x: Array) -> tuple[int, ...]:
        return tuple(x.strides)

    def take(self, given: object) -> Array:
        """Any array as one of this space."""
        space, x = adopt(given)
        return x if space is self else self.from_numpy(np.array(space.to_numpy(x)))

    def values(self, given: object, dtype: DType) -> Array:
        """Any array as a conforming one of this space and type."""
        x = self.take(given)
        require_kind(self.dtype(x), dtype)
        return self.conform(x, dtype)

    def indices(self, given: object) -> Array:
        """Any list of integers as a conforming array of this space."""
        x = self.take(given)
        dtype = self.dtype(x)
        if dtype.kind not in "iu" and 0 not in x.shape:
            raise TypeError(f"indices must be integers, not {dtype}")
        return self.conform(x, INT32 if dtype == INT32 else INT64)


class _CuPySpace(Space):
    def _current_stream(self) -> tuple[int, object, Any]:
        current = self._module.cuda.runtime.getDevice()
        if current != self.index:
            raise ValueError(
                f"CuPy's current device is {current}, but the array is on cuda:{self.index}; "
                f"work inside `with cupy.cuda.Device({self.index})`"
            )
        stream = self._module.cuda.get_current_stream()
        # All threads' default streams have one address. The legacy stream is ordered with each.
        return 0 if stream.ptr == _PER_THREAD_STREAM else stream.ptr, stream, stream.is_capturing

    def export(self, x: Array) -> object:
        # The call runs on CuPy's own stream, so there is nothing to wait for.
        return x.__dlpack__(stream=-1)

    def to_numpy(self, x: Array) -> Array:
        return x.get()


class _TorchSpace(Space):
    def __init__(self, library: str, index: int | None) -> None:
        super().__init__(library, index)
        self._device = self._module.device(device_name(index))

    def _current_stream(self) -> tuple[int, object, Any]:
        cuda = self._module.cuda
        stream = cuda.current_stream(self.index)
        return stream.cuda_stream, stream, cuda.is_current_stream_capturing

    @functools.cache  # noqa: B019 (spaces last as long as the process)
    def _torch_dtype(self, dtype: DType) -> Any:
        return getattr(self._module, dtype.name)

    def dtype(self, x: Array) -> DType:
        return from_torch(x.dtype)

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        return self._module.empty(shape, dtype=self._torch_dtype(dtype), device=self._device)

    def conform(self, x: Array, dtype: DType) -> Array:
        if (
            x.dtype is self._torch_dtype(dtype)
            and (x.is_contiguous() or _is_block(x.shape, x.stride(), 1))
            and not (x.is_conj() or x.is_neg())
        ):
            return x
        return self.copy(x, dtype)

    def copy(self, x: Array, dtype: DType) -> Array:
        return self.empty(x.shape, dtype).copy_(x)

    def is_writable(self, x: Array) -> bool:
        return True

    def export(self, x: Array) -> object:
        return self._module.utils.dlpack.to_dlpack(x)

    def to_numpy(self, x: Array) -> Array:
        return x.to(self._torch_dtype(self.dtype(x))).numpy(force=True)

    def from_numpy(self, x: Array) -> Array:
        return self._module.as_tensor(x, device=self._device)

    def _strides(self, x: Array) -> tuple[int, ...]:
        return tuple(x.stride())


@functools.cache
def get_space(library: str, index: int | None) -> Space:
    return {"numpy": Space, "cupy": _CuPySpace, "torch": _TorchSpace}[library](library, index)


NUMPY = get_space("numpy", None)


def adopt(x: Any) -> tuple[Space, Array]:
    """The space of anything like an array, and it as an array there, if possible without a copy."""
    if type(x) is np.ndarray:
        return NUMPY, x
    cupy = sys.modules.get("cupy")
    if cupy and isinstance(x, cupy.ndarray):
        return get_space("cupy", x.data.device_id), x
    torch = sys.modules.get("torch")
    if torch and isinstance(x, torch.Tensor):
        return tensor_space(x), x
    if hasattr(x, "tocoo"):
        raise TypeError(f"a dense array is needed, not {type(x).__name__}")
    if isinstance(x, np.ndarray) or not hasattr(x, "__dlpack_device__"):
        return NUMPY, np.asarray(x)
    if x.__dlpack_device__()[0] in _DLPACK_GPU_MEMORY:
        return adopt(_gpu_library().from_dlpack(x))
    return NUMPY, np.from_dlpack(x)


def tensor_space(x: Any) -> Space:
    if x.requires_grad and sys.modules["torch"].is_grad_enabled():
        raise ValueError("the tensor requires a gradient, which would be lost; detach() it")
    if x.is_cuda:
        return get_space("torch", x.get_device())
    if not x.is_cpu:
        raise ValueError(f"the tensor is on {x.device}, but must be on the CPU or a CUDA device")
    return get_space("torch", None)


def _gpu_library() -> Any:
    """A consumer for other libraries' GPU arrays, which has their producer wait on its stream."""
    for library in ("cupy", "torch"):
        if importlib.util.find_spec(library):
            return importlib.import_module(library)
    raise TypeError("an array in a GPU's memory needs CuPy or PyTorch")


def _is_block(shape: tuple[int, ...], strides: tuple[int, ...], unit: int) -> bool:
    """Whether the rows or the columns are contiguous, and a leading dimension apart."""
    return len(shape) == 2 and any(
        strides[axis] == unit
        and strides[1 - axis] >= shape[axis] * unit
        and strides[1 - axis] % unit == 0
        for axis in (0, 1)
    )
