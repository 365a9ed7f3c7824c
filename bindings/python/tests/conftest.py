"""The grid of array libraries, devices, types and formats, and a summary for count-tests.awk."""

from typing import Any

import numpy as np
import pytest

from support import GPU_PLACES, PLACES, Place


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "filterwarnings", "ignore:Sparse .* (in beta state|implicitly disabled)"
    )


@pytest.fixture(params=PLACES)
def place(request: pytest.FixtureRequest) -> Place:
    return Place(request.param)


@pytest.fixture(params=GPU_PLACES)
def gpu(request: pytest.FixtureRequest) -> Place:
    """A library whose arrays are in the GPU's memory."""
    return Place(request.param)


@pytest.fixture(params=["float32", "float64", "complex64", "complex128"])
def dtype(request: pytest.FixtureRequest) -> Any:
    return np.dtype(request.param)


@pytest.fixture(params=["float64", "complex128"])
def wide(request: pytest.FixtureRequest) -> Any:
    return np.dtype(request.param)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Check's own summary, and one line for each reason to skip."""
    stats = terminalreporter.stats
    passed, failed, errors = (len(stats.get(key, ())) for key in ("passed", "failed", "error"))
    total = passed + failed + errors
    for reason in sorted({report.longrepr[2] for report in stats.get("skipped", ())}):
        terminalreporter.line(f"SKIP: Python: {reason.removeprefix('Skipped: ')}")
    terminalreporter.line(
        f"{100 * passed // max(total, 1)}%: Checks: {total}, Failures: {failed}, Errors: {errors}"
    )
