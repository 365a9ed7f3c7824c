#!/bin/sh
# The tests and the example of <sparsefmt/eigen.hpp>.
set -eu

if ! test -x tests/test_eigen; then
    echo 'SKIP: the Eigen tests need Eigen 3.4 and a C++ compiler'
    exit 77
fi
tests/test_eigen
examples/eigen_solve
