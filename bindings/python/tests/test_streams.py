"""Work goes on the caller's current stream, and other producers are told which that is."""

from typing import Any

import numpy as np

import sparsefmt as spf
from support import Place, S, laplacian, residual

SPIN = 'extern "C" __global__ void spin(long long n) { n += clock64(); while (clock64() < n); }'
CYCLES = 100_000_000


class Producer:
    """An array of no known library, which records the streams that it is given."""

    def __init__(self, array: Any) -> None:
        self.array = array
        self.streams: list[int | None] = []

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        self.streams.append(stream)
        return self.array.__dlpack__(stream=stream, **options)


def side_stream(gpu: Place) -> Any:
    """One that does not wait for the default stream, as a context manager."""
    cuda = gpu.module.cuda
    return cuda.Stream(non_blocking=True) if gpu.library == "cupy" else cuda.stream(cuda.Stream())


def delay(gpu: Place) -> None:
    """Keep the current stream busy while the host runs ahead."""
    if gpu.library == "cupy":
        gpu.module.RawKernel(SPIN, "spin")((1,), (1,), (np.int64(CYCLES),))
    else:
        gpu.module.cuda._sleep(CYCLES)


def test_a_host_producer_gets_no_stream() -> None:
    x = Producer(np.array([1.0, 3, 5]))
    assert (spf.Matrix(S) @ x).tolist() == [11, 9]
    assert x.streams == [None]


def test_a_producer_gets_1_for_the_default_stream(gpu: Place) -> None:
    x = Producer(gpu.array([1.0, 3, 5]))
    assert (gpu.matrix(S) @ x).tolist() == [11, 9]
    assert x.streams == [1]


def test_a_vector_filled_late_on_a_side_stream(gpu: Place) -> None:
    a = gpu.matrix(S)
    with side_stream(gpu):
        x, late = gpu.array([0.0, 0, 0]), gpu.array([1.0, 3, 5])
        gpu.check(a @ x, [0.0, 0])
        delay(gpu)
        x[...] = late
        gpu.check(a @ x, [11.0, 9])


def test_a_solve_on_a_side_stream(gpu: Place) -> None:
    solver = spf.Solver(gpu.matrix(laplacian(6)), "cg")
    with side_stream(gpu):
        b, late = gpu.array(np.zeros(36)), gpu.array(np.ones(36))
        solver.solve(b)
        delay(gpu)
        b[...] = late
        assert residual(laplacian(6), gpu.numpy(solver.solve(b)[0]), np.ones(36)) < 2e-8


def test_a_new_stream_follows_our_work_on_the_old(gpu: Place) -> None:
    a, x = gpu.matrix(S), gpu.array([1.0, 3, 5])
    gpu.check(a @ x, [11.0, 9])
    with side_stream(gpu):
        a.scale(1)
        delay(gpu)
        a.scale(2)
    gpu.check(a @ x, [22.0, 18])


def test_products_can_be_captured(gpu: Place) -> None:
    a, x, y = gpu.matrix(S), gpu.array([1.0, 3, 5]), gpu.array([0.0, 0])
    cuda = gpu.module.cuda
    if gpu.library == "cupy":
        with cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            a.apply(x, y, beta=1)
            replay = stream.end_capture().launch
    else:
        graph = cuda.CUDAGraph()
        with cuda.graph(graph):
            a.apply(x, y, beta=1)
        replay = graph.replay
    replay()
    replay()
    gpu.check(y, [22.0, 18])


def test_cupy_and_torch_share_a_matrix() -> None:
    cupy, torch = Place("cupy_gpu"), Place("torch_gpu")
    a = cupy.matrix(S)
    a.set_values(torch.array([2.0, 4, 6]))
    torch.check(a @ torch.array([1.0, 3, 5]), [22.0, 18])
    cupy.check(a @ cupy.array([1.0, 3, 5]), [22.0, 18])
