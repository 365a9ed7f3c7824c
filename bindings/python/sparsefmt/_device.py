"""Where matrices live."""

from __future__ import annotations

import operator
import re
from typing import Any

from . import _native


class Device:
    """The CPU or one GPU: "cpu", "cuda" for the first GPU, or "cuda:1".

    A device runs one call at a time, and other threads wait. Wherever a name is given it stands
    for one shared device, so threads that should compute at once each make their own.

    `threads` limits the CPU's threads. `pool` is how many bytes of freed memory to keep for reuse,
    which speeds up set-ups on a GPU.
    """

    def __init__(self, name: str = "cpu", *, threads: int | None = None, pool: int = 0) -> None:
        self.index = _gpu_index(name)
        self._context = _native.Context(-1 if self.index is None else self.index)
        self._queue = _native.Queue(self._context, 0, None, None)
        _native.set_pool(self._queue, self._context, operator.index(pool))
        if threads is not None:
            self.threads = threads

    @property
    def name(self) -> str:
        """The GPU's model, or "CPU"."""
        return self._context.name

    @property
    def threads(self) -> int:
        """The most CPU threads that a call may use. Setting 0 restores OpenMP's default."""
        return self._context.threads

    @threads.setter
    def threads(self, count: int) -> None:
        _native.set_threads(self._queue, self._context, operator.index(count))

    def synchronize(self) -> None:
        """Wait for the work that was queued here, and report any fault in it."""
        _native.synchronize(self._queue, self._context)

    def __str__(self) -> str:
        return device_name(self.index)

    def __repr__(self) -> str:
        return f"Device({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return other == str(self) if isinstance(other, str) else other is self

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return get_device, (str(self),)


_shared: dict[int | None, Device] = {}


def get_device(device: Device | str = "cpu") -> Device:
    """The shared device of that name, which a torch.device may give. A Device is returned as is."""
    if isinstance(device, Device):
        return device
    index = _gpu_index(device)
    return _shared.get(index) or _shared.setdefault(index, Device(device))


def device_count() -> int:
    """The usable GPUs: 0 without a driver, or if the package was built without CUDA."""
    return _native.device_count()


def device_name(index: int | None) -> str:
    return "cpu" if index is None else f"cuda:{index}"


def _gpu_index(name: object) -> int | None:
    match = re.fullmatch(r"cpu|(cuda)(?::([0-9]{1,9}))?", str(name))
    if match is None:
        raise ValueError(f"the device is {name!r}, but must be 'cpu', 'cuda' or 'cuda:N'")
    return int(match[2] or 0) if match[1] else None
