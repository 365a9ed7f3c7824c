#!/bin/sh
# Fails if a public function that returns a status is missing from the calls that the sweeps try.
# The MPI library has its own tests, and spf_set_error cannot fail.
cd "$(dirname "$0")/../.." || exit
status=0
for header in include/sparsefmt/*.h; do
    [ "$header" != include/sparsefmt/mpi.h ] || continue
    names=$(sed -n 's/^SPF_API spf_status \(spf_[a-z_0-9]*\)(.*/\1/p' "$header")
    for name in $names; do
        if [ "$name" != spf_set_error ] && ! grep -q "$name(" tests/promises/*calls.c; then
            echo "$name, from $header, is not in tests/promises/calls.c"
            status=1
        fi
    done
done
exit $status
