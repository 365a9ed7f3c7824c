"""The manual's programs print what it says."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def first_block(page: str, language: str) -> str:
    blocks: list[str] = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    return blocks[0]


def test_the_python_page() -> None:
    program = first_block("docs/python.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == first_block("docs/python.md", "text")


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_output_in_the_last_comment(page: str) -> None:
    program = first_block(page, "python")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert program.endswith(f"  # {printed}")
