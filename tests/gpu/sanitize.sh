#!/bin/sh
# Usage: sanitize.sh PROGRAM...
# Runs the quick GPU tests of each program under each of compute-sanitizer's tools, or under those
# that TOOLS names, and fails if a test does or a tool finds anything.
export SPF_TEST_QUICK=1 SPF_REQUIRE_GPU=1
status=0
for tool in ${TOOLS:-memcheck racecheck initcheck synccheck}; do
    for program in "$@"; do
        echo "== $tool: $program"
        # Some tests make CUDA calls fail on purpose.
        "${COMPUTE_SANITIZER:-compute-sanitizer}" --tool "$tool" --error-exitcode 1 \
            --report-api-errors no "$program" || status=1
    done
done
exit $status
