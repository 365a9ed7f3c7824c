#!/bin/sh
# Runs the examples of the operations and the tutorial on problems whose answers are known.
set -eu

# It compares itself with the exact solution.
examples/heat

# Page 0 links to page 1, which links to none: the ranks are 20/57 and 37/57.
ranks=$(printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 -7\n' |
    examples/pagerank - | tail -n 2 | tr '\n' ' ')
echo "$ranks"
test "$ranks" = "page 1: 0.649123 page 0: 0.350877 "

# The values are the sums of the grid's sine series. Jacobi would take hundreds of iterations.
printed=$(examples/tutorial)
echo "$printed"
echo "$printed" | grep -q '^cg with amg: '
values=$(echo "$printed" | awk '$1 == "u" && $8 < 40 { printf "%s ", $3 }')
test "$values" = "0.07367 0.04694 "
