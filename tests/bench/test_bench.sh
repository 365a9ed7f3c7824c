#!/bin/sh
# Runs the tests of `sparsefmt bench`, from the build directory.

here=$(dirname "$0")
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
    echo "SKIP: the tests of sparsefmt bench need Python 3.10"
    exit 77
fi
exec python3 "$here/test_bench.py" ./sparsefmt "$here/../../scripts/report_benchmark.py"
