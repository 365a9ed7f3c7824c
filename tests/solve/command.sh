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

for method in minres fgmres lsqr; do
    expect 0 "method +$method" poisson2d:n=12 --method $method
done
for precond in amg ilu0 ic0 block-jacobi; do
    expect 0 "preconditioner +$precond" poisson2d:n=20 --precond $precond
done
printf '%s\n' "$banner coordinate real general" '2 1 2' '1 1 1' '2 1 1' >"$work/tall.mtx"
expect 0 '^6\.(5|49999)' "$work/tall.mtx" --rhs "$work/b.mtx" --method lsqr -o -
expect 2 'lsqr takes --precond none' poisson2d:n=12 --method lsqr --precond amg
printf '%s\n' "$banner coordinate real symmetric" '4 4 8' '1 1 5' '2 1 -3' '4 1 3' '2 2 5' \
    '3 2 -3' '3 3 5' '4 3 -3' '4 4 5' >"$work/kershaw.mtx"
expect 0 'diagonal shift +0.064' "$work/kershaw.mtx" --precond ic0
expect 0 '"shift": ?0.064' "$work/kershaw.mtx" --precond ic0 --json
for options in '' '--method cg' '--precond amg' '--method lsqr --precond jacobi'; do
    # shellcheck disable=SC2086 # options and their arguments
    expect 2 '2 x 1, not square.*--method lsqr' "$work/tall.mtx" --backend cpu $options
done
expect 0 'tall.mtx: 2 x 1, 2 entries' "$work/tall.mtx" --method lsqr

# With neither a method nor a preconditioner, it chooses.
expect 0 'level 1 +[0-9]+ rows' poisson2d:n=30
expect 0 'chosen because +A is symmetric' "$work/swap.mtx"
expect 0 '"choice": ?"A is symmetric' poisson2d:n=30 --json
expect 0 '"choice": ?null' poisson2d:n=12 --method cg --json
expect 0 'storage +ell' poisson2d:n=12 --format ell
printf '%s\n' "$banner coordinate real symmetric" '3 3 5' '1 1 1e30' '2 1 -1' '2 2 2' '3 2 -1' \
    '3 3 1e30' >"$work/penalty.mtx"
printf '%s\n' "$banner array real general" '3 1' 1e30 0 4e30 >"$work/held.mtx"
expect 0 '^2\.(5$|50000|49999)' "$work/penalty.mtx" --rhs "$work/held.mtx" -o -

# Six rigid-body modes at each coarse node show that the coordinates were used.
./sparsefmt generate tet_elasticity:n=6 "$work/solid.mtx" >/dev/null
./sparsefmt generate tet_elasticity:n=6 --coordinates "$work/nodes.mtx" >/dev/null
expect 0 '"block_size": ?6' tet_elasticity:n=6 --json
expect 0 '"block_size": ?6' "$work/solid.mtx" --coordinates "$work/nodes.mtx" --json
expect 0 '"block_size": ?6' "$work/solid.mtx" --coordinates "$work/nodes.mtx" --precond amg --json
expect 2 'coordinates for 2 nodes' poisson2d:n=3 --coordinates "$work/b.mtx" --backend cpu
expect 2 '1 to 3 columns' poisson2d:n=3 --coordinates "$work/solid.mtx" --backend cpu
expect 2 'needs --precond amg' poisson2d:n=3 --coordinates "$work/b.mtx" --method cg --backend cpu
expect 1 'try a larger --max-iterations.*--coordinates' "$work/solid.mtx" --max-iterations 1
expect 1 'try a larger --max-iterations or --rtol$' tet_elasticity:n=6 --max-iterations 1

# A Laplacian's rows sum to zero, and b.mtx is outside its range.
printf '%s\n' "$banner coordinate real symmetric" '2 2 3' '1 1 1' '2 1 -1' '2 2 1' >"$work/free.mtx"
expect 0 'right-hand side +A times ones$' "$work/d.mtx"
expect 0 'A times ones, which is zero' "$work/free.mtx"
expect 0 'right-hand side .*b.mtx$' "$work/free.mtx" --rhs "$work/b.mtx" --method lsqr
expect 1 'method lsqr accepts' "$work/free.mtx" --rhs "$work/b.mtx" --svg "$work/free.svg"
grep -q 'after other choices failed' "$work/free.svg"

# Several right-hand sides, and a row for a column.
printf '%s\n' '2 0 6' '4 0 10' >"$work/three.txt"
expect 0 'column 2 +converged at iteration 0' "$work/d.mtx" --rhs "$work/three.txt" \
    --precond jacobi -o "$work/x.csv"
test "$(tr -d ' ' <"$work/x.csv" | xargs)" = '1,0,3 1,0,2.5'
expect 0 '^1.5$' "$work/d.mtx" --rhs - --precond jacobi --kind tsv -o - <<EOF
3 10
EOF
expect 0 '"columns"' "$work/d.mtx" --rhs "$work/three.txt" --json
expect 0 '"iterations"' "$work/d.mtx" --json
test "$(grep -c '"iterations"' "$work/log")" = 1
expect 2 'b is 2 x 3, but needs A.s 9 rows' poisson2d:n=3 --rhs "$work/three.txt"
expect 2 'needs --rhs' poisson2d:n=3 --rhs-member b
printf '%s\n' '2 2' '0 4' >"$work/two.txt"
expect 1 'column 2 of b: cg did not' "$work/d.mtx" --rhs "$work/two.txt" --method cg \
    --max-iterations 1 -o "$work/none.mtx"
test ! -e "$work/none.mtx"

# CG on diag(2, 4) and b = (2, 4) leaves 2/9 of b after its first step.
expect 0 '^ +1e\+00 \|\*' "$work/d.mtx" --method cg --plot
expect 0 'iteration +2$' "$work/d.mtx" --method cg --plot
expect 0 '0\.22222' "$work/d.mtx" --method cg --plot --json
expect 0 'each right-hand side' "$work/d.mtx" --rhs "$work/three.txt" --plot
expect 1 'iteration +3$' poisson2d:n=30 --max-iterations 3 --plot --svg "$work/failed.svg"
test "$(grep -o '<circle' "$work/failed.svg" | wc -l)" = 4
printf '%s\n' "$banner array real general" '2 1' nan 1 >"$work/nan.mtx"
expect 1 'no iteration to plot' "$work/d.mtx" --rhs "$work/nan.mtx" --plot --svg "$work/nan.svg"

# A failed solve leaves the earlier solution alone.
cp "$work/x.mtx" "$work/kept.mtx"
expect 1 '"reason": ?"limit"' poisson2d:n=30 --max-iterations 3 --json -o "$work/x.mtx"
cmp "$work/x.mtx" "$work/kept.mtx"

expect 1 'row 0.*--precond none' "$work/swap.mtx" --precond jacobi --backend cpu
expect 2 'b has 2 elements where 9' poisson2d:n=3 --rhs "$work/b.mtx" --backend cpu
expect 2 'rtol' poisson2d:n=3 --rtol -1
expect 3 'missing.mtx' poisson2d:n=3 --rhs "$work/missing.mtx" --backend cpu
