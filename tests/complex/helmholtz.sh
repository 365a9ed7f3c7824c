#!/bin/sh
# The example of docs/complex.md. The value is the sum of the grid's sine series.
set -eu
printed=$(examples/helmholtz)
echo "$printed"
test "$printed" = "at the source, u = 0.3988+0.2376i"
