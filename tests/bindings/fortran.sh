#!/bin/sh
# The tests and the example of the Fortran module.
set -eu

if ! test -x tests/test_fortran; then
    echo 'SKIP: the Fortran module was not built'
    exit 77
fi
tests/test_fortran_interface
tests/test_fortran
examples/fortran_solve

# expect_stop CASE WORDS: the program stops with an error, and says so.
expect_stop() {
    if output=$(tests/test_fortran "$1" 2>&1) || ! echo "$output" | grep -qF "$2"; then
        echo "FAIL: the case '$1' should stop with '$2', but gave: $output"
        exit 1
    fi
}
expect_stop unconverged 'spf_solve: '
expect_stop zero_diagonal 'numbers rows, columns and entries from 0'
expect_stop real_index 'not an integer'
