#!/bin/sh
# The stencil examples print what SciPy's CG gives for the same problem.
set -eu

wanted='converged in 14 iterations; the largest x is 8.73292'

expect() {
    echo "$1"
    test "$1" = "$wanted" || { echo "FAIL: wanted: $wanted"; exit 1; }
}

expect "$(examples/stencil)"

output=$(examples/stencil_cuda 2>&1) || true
case ${SPF_REQUIRE_GPU:-0},$output in
0,*'no GPU can be used'* | 0,*'not found'* | 0,*'No such file'*) echo 'SKIP: the CUDA stencil needs a GPU' ;;
*) expect "$output" ;;
esac
