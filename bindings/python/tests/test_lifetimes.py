"""Garbage collection, threads and Ctrl-C."""

import gc
import itertools
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse

import sparsefmt as spf
from support import Place, S, integers, laplacian, residual


def endless(place: Place) -> tuple[spf.Solver, object]:
    """GMRES(1) gains a little at each step on this, and would need billions of them."""
    n = 20_000
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n))
    solver = spf.Solver(place.matrix(line), "gmres", restart=1, maxiter=10**12)
    return solver, place.array(np.ones(n))


def test_objects_keep_what_they_were_made_from(place: Place) -> None:
    device = spf.Device(place.device)
    solver = spf.Solver(
        spf.Matrix(laplacian(8), device=device),
        "cg",
        M=spf.amg(spf.Matrix(laplacian(8), device=device)),
    )
    del device
    gc.collect()
    b = integers((64,))
    assert residual(laplacian(8), place.numpy(solver.solve(place.array(b))[0]), b) < 2e-8


def test_a_view_and_its_matrix_go_in_either_order(place: Place) -> None:
    for dropped, kept in itertools.permutations(range(2)):
        pair = {0: place.matrix(S)}
        pair[1] = pair[0].T
        place.check(pair[1] @ place.array([1.0, 1]), [1.0, 3, 2])
        del pair[dropped]
        dense = (S, S.T)[kept]
        place.check(pair[kept] @ place.array(np.ones(dense.shape[1])), dense.sum(axis=1))


def test_a_callback_may_drop_matrices(place: Place) -> None:
    others = [place.matrix(S) for _ in range(3)]
    b = place.array(np.ones(36))
    assert spf.solve(place.matrix(laplacian(6)), b, callback=lambda *_: others.clear())[1].converged


def test_threads_share_a_matrix(place: Place) -> None:
    dense = integers((60, 50), density=0.3)
    a = place.matrix(dense, "coo")

    def work(seed: int) -> None:
        x, u = integers((50,), seed=seed), integers((60,), seed=seed)
        for _ in range(20):
            place.check(a @ place.array(x), dense @ x)
            place.check(a.copy().T @ place.array(u), dense.T @ u)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_another_thread_runs_and_ctrl_c_stops_a_solve(place: Place) -> None:
    """The signal comes from a Python thread, which could not send it if the solve kept the GIL."""
    solver, b = endless(place)
    sender = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012 (the timer may fire at once)
            sender.start()
            solver.solve(b)
    finally:
        sender.join()
        signal.signal(signal.SIGINT, previous)
    place.check(place.matrix(S) @ place.array([1.0, 3, 5]), [11.0, 9])


def test_the_process_ends_during_a_daemon_threads_solve() -> None:
    program = """
import threading
import numpy as np
import sparsefmt as spf
a, other = spf.gallery("poisson2d:n=300"), spf.gallery("poisson2d:n=3")
started = threading.Event()
options = dict(method="gmres", restart=1, maxiter=10**12, callback=lambda *_: started.set())
threading.Thread(target=spf.solve, args=(a, np.ones(90000)), kwargs=options, daemon=True).start()
started.wait()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
