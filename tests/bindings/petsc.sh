#!/bin/sh
# The tests and the example of <sparsefmt/petsc.h>, on this machine alone.
set -eu

mpirun=${MPIRUN:-mpirun}
if ! test -x tests/test_petsc || ! command -v "$mpirun" >/dev/null; then
    echo 'SKIP: the PETSc tests need PETSc 3.18, MPI and its launcher'
    exit 77
fi

# shellcheck source=tests/mpi/environment.sh
. "$(dirname "$0")/../mpi/environment.sh"

"$mpirun" -n 1 examples/petsc_solve
"$mpirun" -n 1 tests/test_petsc
"$mpirun" -n 2 tests/test_petsc
if test -x tests/test_petsc64; then
    "$mpirun" -n 1 tests/test_petsc64
else
    echo 'SKIP: a second PETSc, with 64-bit indices: pkg-config has no petsc64'
fi
