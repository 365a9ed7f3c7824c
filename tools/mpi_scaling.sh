#!/bin/sh
# Usage: tools/mpi_scaling.sh [PROGRAM]
# Prints every table of mpi_scaling as Markdown, on this machine alone. Run it in a build folder, or
# name the program. These may be set:
#   RANKS     the most ranks (16)
#   SIDE      of a rank's cube on the CPU (63)
#   GPU_SIDE  the same on a GPU (128), or 0 to leave the GPU out
#   LIMIT     the seconds for all, after which the tables that are left are given up (300)
set -u

program=${1:-tools/mpi_scaling}
ranks=${RANKS:-16} side=${SIDE:-63} gpu_side=${GPU_SIDE:-128} status=0

# shellcheck source=tests/mpi/environment.sh
. "$(dirname "$0")/../tests/mpi/environment.sh"
cores=$(env -u OMP_NUM_THREADS nproc)
[ "$cores" -lt "$ranks" ] || OMPI_MCA_mpi_yield_when_idle=0
export OMP_NUM_THREADS=1
deadline=$(($(date +%s) + ${LIMIT:-300}))

# table RANKS ARGUMENT...: a table that fails does not stop the rest.
table() {
    count=$(($1 < ranks ? $1 : ranks)) started=$(date +%s)
    shift
    if [ "$started" -ge "$deadline" ]; then
        echo "$*: no time is left" >&2
        status=1
        return
    fi
    MPIEXEC_TIMEOUT=$((deadline - started)) "${MPIRUN:-mpirun}" -n "$count" "$program" "$@" || status=1
    echo "$*: $(($(date +%s) - started)) s" >&2
}

printf '%s, %s processors; %s\n\n' "$(sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1)" \
    "$cores" "$("${MPIRUN:-mpirun}" --version | head -n 1)"
table "$ranks" weak cpu "$side"
[ "$gpu_side" -eq 0 ] || table 1 overhead cuda "$gpu_side"
table 1 overhead cpu "$side"
table 2 values cpu "$side"
[ "$gpu_side" -eq 0 ] || table 1 values cuda "$gpu_side"
table 8 iterations cpu "$side"
exit "$status"
