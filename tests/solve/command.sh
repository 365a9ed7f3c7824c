#!/bin/sh
# sparsefmt solve, as a user runs it.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect EXIT_CODE PATTERN ARGUMENT...
expect() {
    wanted=$1 pattern=$2 got=0
    shift 2
    ./sparsefmt solve "$@" >"$work/log" 2>&1 || got=$?
    if test "$got" != "$wanted" || ! grep -Eq -- "$pattern" "$work/log"; then
        echo "FAIL: solve $* exited with $got; wanted $wanted and /$pattern/"
        cat "$work/log"
        exit 1
    fi
}

banner='%%MatrixMarket matrix'
printf '%s\n' "$banner coordinate real general" '2 2 2' '1 1 2' '2 2 4' >"$work/d.mtx"
printf '%s\n' "$banner coordinate real general" '2 2 2' '1 2 1' '2 1 1' >"$work/swap.mtx"
printf '%s\n' "$banner array real general" '2 1' 3 10 >"$work/b.mtx"

expect 0 '"converged": ?true' poisson2d:n=12 --method bicgstab --precond chebyshev --json
expect 0 '"format": ?"hyb"' poisson2d:n=12 --method gmres --restart 5 --format hyb --json
expect 0 'iterations +1$' "$work/d.mtx" --rhs "$work/b.mtx" --precond jacobi -o "$work/x.mtx"
test "$(tail -n 2 "$work/x.mtx" | tr '\n' ' ')" = '1.5 2.5 '

# A failed solve leaves the earlier solution alone.
cp "$work/x.mtx" "$work/kept.mtx"
expect 1 '"reason": ?"limit"' poisson2d:n=12 --max-iterations 3 --json -o "$work/x.mtx"
cmp "$work/x.mtx" "$work/kept.mtx"

expect 1 'row 0.*--precond none' "$work/swap.mtx" --precond jacobi --backend cpu
expect 2 'b has 2 elements where 9' poisson2d:n=3 --rhs "$work/b.mtx" --backend cpu
expect 2 'rtol' poisson2d:n=3 --rtol -1
expect 3 'missing.mtx' poisson2d:n=3 --rhs "$work/missing.mtx" --backend cpu
