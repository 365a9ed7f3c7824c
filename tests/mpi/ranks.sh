#!/bin/sh
# The MPI tests and example at 1, 2 and 3 ranks, or at the counts given, on this machine alone.
# Without counts, multigrid's iterations are tested at 4 and 8 too.
set -eu

mpirun=${MPIRUN:-mpirun}
if ! test -x tests/test_mpi || ! command -v "$mpirun" >/dev/null; then
    echo 'SKIP: the MPI tests need MPI and its launcher'
    exit 77
fi

# shellcheck source=tests/mpi/environment.sh
. "$(dirname "$0")/environment.sh"

iterations_in() {
    tr -d '\n' | sed -n 's/.*"converged": *true.*"iterations": *\([0-9]*\).*/\1/p'
}

# compare RANKS PRECOND PERCENT SERIAL_OPERAND [ARGUMENT]...: the example converges within that
# share of the serial count, rounded up.
compare() {
    count=$1
    serial=$(./sparsefmt solve "$4" --precond "$2" --backend cpu --json | iterations_in)
    margin=$((($3 * serial + 99) / 100))
    shift 4
    line=$("$mpirun" -n "$count" examples/mpi_solve "$@")
    echo "$line"
    echo "$line" | grep -q "\"ranks\": $count,"
    got=$(echo "$line" | iterations_in)
    test "$got" -ge "$((serial - margin))"
    test "$got" -le "$((serial + margin))"
}

# refuse RANKS WORDS ARGUMENT...: the example fails, with those words.
refuse() {
    count=$1 words=$2
    shift 2
    if message=$("$mpirun" -n "$count" examples/mpi_solve "$@" 2>&1); then
        echo "FAIL: mpi_solve accepted $*"
        exit 1
    fi
    echo "$message" | grep "$words"
}

real=${SPF_TEST_DATA:-}/matrices/bcsstk14.mtx.gz
test -f "$real" || echo 'SKIP: a real system over MPI: SPF_TEST_DATA does not hold the matrices'
if test $# -eq 0; then
    set -- 1 2 3
    for ranks in 4 8; do
        CK_RUN_CASE=iterations_stay_near_the_serial_count "$mpirun" -n "$ranks" tests/test_mpi
    done
fi
for ranks; do
    "$mpirun" -n "$ranks" tests/test_mpi
    compare "$ranks" jacobi 5 poisson2d:n=200
    compare "$ranks" amg 30 poisson2d:n=200 --precond amg
    test ! -f "$real" || compare "$ranks" jacobi 5 "$real" "$real" --precond=jacobi
done
refuse "$ranks" 'usage: mpi_solve' --precond ilu
refuse "$ranks" 'no-such-file.mtx' no-such-file.mtx
