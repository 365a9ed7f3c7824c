"""Builds the Python package's extension with the project's own configure and make.

configure reads CC, CFLAGS and its other variables from the environment, and takes its options from
SPF_CONFIGURE_ARGS. make reads CXX and CXXFLAGS, and runs JOBS at once.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent
MODULE = "build-python/sparsefmt/_native.so"


def create_configure() -> None:
    if not (ROOT / "configure").exists():
        subprocess.run(["sh", "autogen.sh"], cwd=ROOT, check=True)


class BuildWithMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        create_configure()
        options = shlex.split(os.environ.get("SPF_CONFIGURE_ARGS", ""))
        jobs = os.environ.get("JOBS") or len(os.sched_getaffinity(0))
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        # A new folder, since objects do not depend on options. Relative paths let ccache find them.
        with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as folder:
            for command in (
                ["sh", "../configure", "--without-mpi", *options],
                ["make", f"-j{jobs}", f"SPF_PYTHON={sys.executable}", MODULE],
                ["strip", "--strip-unneeded", MODULE],
            ):
                subprocess.run(command, cwd=folder, check=True)
            self.copy_file(Path(folder, MODULE), target)


class SdistWithConfigure(sdist):  # type: ignore[misc]
    def run(self) -> None:
        create_configure()
        super().run()


setup(
    version=re.findall(r"AC_INIT\(\[\w+\], \[(.+?)\]", (ROOT / "configure.ac").read_text())[0],
    ext_modules=[Extension("sparsefmt._native", sources=[])],
    cmdclass={"build_ext": BuildWithMake, "sdist": SdistWithConfigure},
)
