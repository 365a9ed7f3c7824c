#!/bin/sh
# Runs the Python package's tests against the one that `make python` built.
set -eu
if [ -z "${SPF_PYTHON-}" ]; then
    echo "SKIP: the Python package needs the shared library and SPF_PYTHON, which scripts/test sets"
    exit 77
fi
export PYTHONPATH="$PWD/build-python" PYTHONDONTWRITEBYTECODE=1
exec "$SPF_PYTHON" -m pytest -q --tb=short "$(dirname "$0")" "$@"
