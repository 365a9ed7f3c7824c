#!/bin/sh
# Usage: sanitize.sh PROGRAM...
# Runs the quick GPU tests of each program under each of compute-sanitizer's tools, or under those
# that TOOLS names, and fails if a test does or a tool finds anything.
export SPF_TEST_QUICK=1 SPF_REQUIRE_GPU=1
status=0
for tool in ${TOOLS:-memcheck racecheck initcheck synccheck}; do
    for program in "$@"; do
        echo "== $tool: $program"
        # Racecheck looks only at shared memory, and is slow to launch: spare it our kernels that
        # have none, and CUB's and cuSPARSE's.
        filter=
        if [ "$tool" = racecheck ]; then
            for name in map_kernel team_kernel find_kernel 3cub cusparse; do
                filter="$filter --kernel-name-exclude kns=$name"
            done
        fi
        # shellcheck disable=SC2086  # $filter is a list of words
        # Some tests make CUDA calls fail on purpose.
        "${COMPUTE_SANITIZER:-compute-sanitizer}" --tool "$tool" --error-exitcode 1 \
            --report-api-errors no $filter "$program" || status=1
    done
done
exit $status
