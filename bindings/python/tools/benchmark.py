"""Times the package on this machine: python bindings/python/tools/benchmark.py [GALLERY-SPEC]...

It prints what a product adds to the C call. With a GPU it also times A @ x and a solve beside
CuPy's and PyTorch's own, on symmetric positive definite matrices from the gallery.
"""

import functools
import importlib
import importlib.util
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import sparsefmt as spf
from sparsefmt import _native
from sparsefmt._arrays import adopt

SPECS = ["poisson3d:n=128", "tet_heat:n=100"]
RTOL = 1e-8


def best(work: Callable[[], object], count: int, rounds: int, wait: Callable[[], object]) -> float:
    """The least mean seconds of a call over several rounds, after one call to warm up."""
    work()
    times = []
    for _ in range(rounds):
        wait()
        start = time.perf_counter()
        for _ in range(count):
            work()
        wait()
        times.append((time.perf_counter() - start) / count)
    return min(times)


def print_overhead(name: str, device: str, convert: Callable[[Any], Any]) -> None:
    """On a matrix so small that the host's share is all of the time."""
    a = spf.gallery("poisson2d:n=4", "csr", device)
    space, x = adopt(convert(np.ones(16)))
    y = a @ x
    count, rounds = 500, 40

    def in_c() -> float:
        a.device.synchronize()
        arrays = space.export(x), space.export(y)
        return _native.time_spmv(space.queue(a.device), a._handle, *arrays, count) / count

    bare = min(in_c() for _ in range(rounds))
    whole = best(lambda: a @ x, count, rounds, a.device.synchronize)
    print(f"| {name} | {bare * 1e6:.2f} | {whole * 1e6:.2f} | {(whole - bare) * 1e6:.2f} |")


def torch_cg(a: Any, b: Any, inverse_diagonal: Any) -> Any:
    """PyTorch has no iterative solver, so this is the loop that its users write."""
    x, r = b.new_zeros(b.shape), b.clone()
    p = inverse_diagonal * r
    rho, target = r.dot(p), RTOL * b.norm()
    while r.norm() > target:
        q = a @ p
        alpha = rho / p.dot(q)
        x.addcmul_(alpha, p)
        r.addcmul_(alpha, q, value=-1)
        z = inverse_diagonal * r
        rho, previous = r.dot(z), rho
        p = z.addcmul_(rho / previous, p)
    return x


def print_comparison(spec: str, cupy: Any, torch: Any) -> None:
    linalg = importlib.import_module("cupyx.scipy.sparse.linalg")
    a = spf.gallery(spec, device="cuda")
    in_cupy, in_torch = a.to_cupy(), a.to_torch()
    b = cupy.asarray(np.random.default_rng(0).random(a.shape[0]))
    d = cupy.asarray(a.inverse_diagonal())
    torch_b, torch_d = torch.from_dlpack(b), torch.from_dlpack(d)
    jacobi = linalg.LinearOperator(a.shape, lambda r: d * r, dtype=a.dtype)
    products = {
        "ours, on CuPy's arrays": lambda: a @ b,
        "ours, on PyTorch's": lambda: a @ torch_b,
        "CuPy's": lambda: in_cupy @ b,
        "PyTorch's": lambda: in_torch @ torch_b,
    }
    solves: dict[str, Callable[[], Any]] = {
        "spf.solve on CuPy's matrix, set-up included": lambda: spf.solve(in_cupy, b, rtol=RTOL)[0],
        "our CG with Jacobi": lambda: spf.solve(a, b, method="cg", M=spf.jacobi(a), rtol=RTOL)[0],
        "CuPy's cg with Jacobi": lambda: linalg.cg(in_cupy, b, rtol=RTOL, M=jacobi)[0],
        "a CG loop in PyTorch with Jacobi": functools.partial(torch_cg, in_torch, torch_b, torch_d),
    }
    wait = torch.cuda.synchronize
    print(f"\n{spec}: {a}\n\n| A @ x | Microseconds |\n|---|--:|")
    for name, product in products.items():
        print(f"| {name} | {best(product, 100, 5, wait) * 1e6:.1f} |")
    print("\n| Solve | Milliseconds | Relative residual |\n|---|--:|--:|")
    for name, solve in solves.items():
        r = (b - in_cupy @ cupy.from_dlpack(solve())).get()
        reached = np.linalg.norm(r) / np.linalg.norm(b.get())
        print(f"| {name} | {best(solve, 1, 3, wait) * 1e3:.1f} | {reached:.1e} |")


def main() -> None:
    warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
    print("| Arrays | C call, microseconds | A @ x | Added |\n|---|--:|--:|--:|")
    print_overhead("NumPy", "cpu", np.asarray)
    if spf.device_count() == 0 or not all(map(importlib.util.find_spec, ("cupy", "torch"))):
        print("\nThe rest needs a GPU, CuPy and PyTorch.")
        return
    cupy, torch = map(importlib.import_module, ("cupy", "torch"))
    print_overhead("CuPy", "cuda", cupy.asarray)
    print_overhead("PyTorch", "cuda", functools.partial(torch.as_tensor, device="cuda"))
    print(f"\n{spf.get_device('cuda').name}, CuPy {cupy.__version__}, PyTorch {torch.__version__}")
    for spec in sys.argv[1:] or SPECS:
        print_comparison(spec, cupy, torch)


if __name__ == "__main__":
    main()
