#!/bin/sh
# The sparsefmt command as a user meets it: its output, its messages and its exit codes.
set -eu

program=${SPARSEFMT:-$PWD/sparsefmt}
manual=$(cd "$(dirname "$0")/../../tools" && pwd)/sparsefmt.1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
general='%%MatrixMarket matrix coordinate real general'

fail() {
    echo "FAIL: $*"
    cat out err
    exit 1
}

# expect CODE WORDS ARGUMENT...: success prints WORDS and nothing on standard error, and a failure
# the other way round.
expect() {
    wanted=$1 words=$2 code=0 loud=err silent=out
    shift 2
    "$program" "$@" >out 2>err || code=$?
    [ "$code" = "$wanted" ] || fail "'$*' exited with $code, not $wanted"
    [ "$code" != 0 ] || loud=out silent=err
    [ -z "$words" ] || grep -qF -e "$words" "$loud" || fail "'$*' did not print '$words'"
    [ ! -s "$silent" ] || fail "'$*' wrote to std$silent"
}

# The last output, from its second line on, is these lines.
expect_lines() {
    printf '%s\n' "$@" >wanted
    sed 1d out | cmp -s - wanted || fail "the output is not: $*"
}

# Runs a Python condition on the last output's JSON, j.
expect_json() {
    python3 -c "import json
j = json.load(open('out', encoding='utf-8'), parse_constant=int)
assert $1" || fail "the JSON does not have $1"
}

usage() {
    expect 0 'sparsefmt ' --version
    expect 0 'Exit codes' --help
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' out)
    for command in $commands; do
        expect 0 'Examples:' "$command" --help
        ! grep '.\{81\}' out || fail "the help of $command is too wide"
        options=$(sed -n 's/^  [ -]...--\([a-z-]*\).*/\1/p' out)
        for option in $options; do
            tr -d '\134' <"$manual" | grep -qe "--$option" || fail "the man page lacks --$option"
        done
    done
    expect 2 'Usage:'
    expect 2 "no command 'plot'" plot
    expect 2 'did you mean solve?' slove
    expect 2 'did you mean --plot?' solve a.mtx --plto
    expect 2 'did you mean elasticity?' generate Elasticty
    expect 3 'did you mean the generator poisson2d?' info poison2d:scale=0.1
    expect 3 'generate --list' info nothing
    expect 3 'road.mtx: cannot open' info road.mtx
    ! grep -q generat err || fail "a missing file was taken for a generator"
    expect 2 'needs MATRIX' info
    expect 2 "also given 'b'" info a b
    expect 2 'bogus' info a.mtx --bogus
    expect 2 "'--t' is ambiguous" info a.mtx --t
    expect 0 'gmres' solve poisson2d:n=3 --me gmres --p=none --backend cpu
    expect 0 '' convert --c 0 a.mtx -
    expect 2 "'--me' is ambiguous" solve poisson2d:n=3 --me
    expect 2 '--output requires an argument' spy a.mtx -o
    expect 2 '--json takes no argument' info a.mtx --json=1
    expect 2 'auto|cpu|cuda' info a.mtx --backend tpu
    expect 2 'whole number' info a.mtx --threads 1.5
    expect 2 'at least 0' convert a.mtx --compress -1
}

failures() {
    expect 3 'missing.mtx: cannot open' info missing.mtx
    expect 3 'cannot write' convert a.mtx no/folder.mtx
    printf '%s\n' "$general" '2 2 1' '0 1 1' >bad.mtx
    expect 4 'bad.mtx: line 3' info bad.mtx
    expect 4 'standard input: line 3' convert - <bad.mtx
    (
        export CUDA_VISIBLE_DEVICES=-1
        expect 6 'GPU' info a.mtx --backend cuda
    )
    echo old >kept.mtx
    (
        ulimit -f 8
        expect 3 'kept.mtx: cannot write' generate poisson2d -n 100 kept.mtx
    )
    [ "$(cat kept.mtx)" = old ] || fail "a failed write changed the old file"
}

subcommands() {
    expect 0 'a.mtx: 2 x 3, 3 entries' info a.mtx
    # The last slice has one row, so its diagonals are too short to count as constant.
    for words in '100.0%  diagonals' '>99.9%  constant' '<0.1%  mirrored'; do
        expect 0 "$words" info poisson2d:n=255 --backend cpu
    done
    expect 0 '' convert a.mtx --transpose --compress 0.5
    expect_lines '3 2 2' '1 1 0.25' '3 1 7'
    printf '%s\n' "$general" '3 3 3' '1 3 4' '2 2 1' '3 1 2' >square.mtx
    expect 0 'Bandwidth: 2' info square.mtx
    expect 0 '100.0% of the entries have a stored mirror, and 33.3% an equal one' info square.mtx
    expect 0 'Diagonal: 0 stored as zero, 2 missing' info square.mtx
    expect 0 'tried first: bicgstab, preconditioned by ilu0' info square.mtx
    expect 0 'method lsqr' info a.mtx
    for words in 'Symmetry: exact' 'no entry is zero' 'Block size: 3' 'cg, preconditioned by amg'; do
        expect 0 "$words" info tet_elasticity:n=3
    done
    expect 0 'Reordering should' info mesh3d:n=150000,degree=8,ordering=shuffled --backend cpu
    expect 0 '' convert square.mtx --symmetrize --reorder rcm
    expect_lines '3 3 3' '1 1 1' '2 3 3' '3 2 3'
    expect 2 'square matrix' convert a.mtx --reorder color
    expect 0 '' convert a.mtx a.mtx.gz
    gzip -dc a.mtx.gz | cmp - a.mtx
    expect 0 '' convert - <a.mtx.gz
    cmp out a.mtx
    expect 0 'mesh3d' generate --list
    expect 2 'poisson2d' generate nothing
    expect 0 '' generate mesh3d -n 50 --seed 3 -o mesh.mtx
    expect 0 '' generate mesh3d:n=50,seed=3
    cmp out mesh.mtx
    expect 0 '' spy a.mtx --size 8
    expect_lines '+------+' '|@@  @@|' '|@@    |' '+------+'
    expect 2 '.png' spy a.mtx -o a.mtx
    printf '%s\n' "$general" '1000000 2000000000 1' '1000000 2000000000 1' >corner.mtx
    expect 0 ' @|' spy corner.mtx
    printf '%s\n' "$general" '0 0 0' >empty.mtx
    expect 0 '0 x 0' info empty.mtx
    expect 0 '' spy empty.mtx -o empty.png
}

reordering() {
    printf '%s\n' "$general" '4 4 4' '1 4 1' '4 1 2' '2 3 3' '3 2 4' >crossed.mtx
    expect 0 '' convert crossed.mtx --reorder rcm --permutation p.csv banded.mtx
    expect 0 'Bandwidth: 1' info banded.mtx
    # The permutation must take each entry to where it is now.
    awk 'NR == FNR { p[NR] = $1 + 1; next } FNR > 2 { print p[$1], p[$2], $3 }' p.csv crossed.mtx |
        sort >moved
    sed 1,2d banded.mtx | cmp - moved
    expect 0 '' spy banded.mtx --size 8
    sed 1d out >banded.txt
    expect 0 '' spy crossed.mtx --size 8 --reorder rcm
    sed 1d out | cmp - banded.txt
    expect 2 'square matrix' spy a.mtx --reorder rcm
    expect 2 'needs --reorder' convert crossed.mtx --permutation p.csv
    for name in - crossed.mtx ./crossed.mtx; do
        expect 2 'file of its own' convert crossed.mtx --reorder rcm --permutation "$name"
    done
}

kinds_of_file() {
    for options in '' '--petsc-index i64' '--petsc-scalar f32'; do
        # shellcheck disable=SC2086 # an option and its argument
        expect 0 '' convert a.mtx a.petsc $options
        wc -c <a.petsc >>sizes
        expect 0 '' convert a.petsc
        cmp out a.mtx
    done
    [ "$(xargs <sizes)" = '60 96 48' ] || fail "the PETSc files have $(xargs <sizes) bytes"
    expect 4 'f64' convert a.petsc --petsc-input f64
    expect 0 '' convert a.mtx --kind petsc --petsc-scalar f32
    cmp out a.petsc
    expect 0 '2 x 3, 3 entries' info - <a.petsc

    printf '%s\n' '1 2' '2 3' >graph.txt
    expect 4 'see --edges' info graph.txt
    expect 0 '4 x 4, 2 entries' info graph.txt --edges 0
    expect 0 '3 x 3, 4 entries' spy graph.txt --edges 1 --undirected
    expect 0 'graph.txt' bench graph.txt --edges 1 --no-peers --batches 1 --calls 1
    expect 2 'needs --edges' info graph.txt --undirected
    expect 0 'pattern symmetric' convert graph.txt --edges 1 --undirected --symmetry symmetric \
        --pattern
    expect_lines '3 3 2' '2 1' '3 2'
    expect 2 'symmetric' convert square.mtx --symmetry symmetric
    expect 0 'real symmetric' generate poisson2d -n 3 --symmetry symmetric
    expect 0 '' generate tet_heat -n 1 --coordinates nodes.tsv
    [ "$(awk '{ print NF }' nodes.tsv | xargs)" = '3 3 3 3' ] || fail "nodes.tsv is not 4 x 3"
}

# The input does not exist, so these are refused before it is read.
unwritable_names() {
    expect 2 'sparsefmt: sub/o.mat: MATLAB files cannot be written' convert missing.mtx sub/o.mat
    expect 2 'not written as .npy' convert missing.mtx o.npy
    expect 2 'only a sparse matrix in Matrix Market' convert missing.mtx o.petsc --pattern
    expect 2 'not written as .npz' convert missing.mtx o.mtx --reorder rcm --permutation p.npz
    expect 2 'not written as .npz' solve missing.mtx -o x.npz
    expect 2 'archives' generate nothing o.tar.gz
    expect 2 '.svg' solve missing.mtx --svg plot.png
    for writer in 'convert missing.mtx' 'spy missing.mtx -o' 'solve missing.mtx -o' \
        'solve missing.mtx --svg'; do
        # shellcheck disable=SC2086 # a command and its options
        expect 3 'no/folder: cannot write' $writer no/folder
    done
}

archives() {
    expect 0 '' convert a.npz a.mtx.zst
    expect 0 '' convert a.mtx.zst
    cmp out a.mtx
    tar -czf set.tar.gz a.mtx square.mtx
    expect 4 'see --member' info set.tar.gz
    expect 0 '3 x 3' info set.tar.gz --member square
    printf '%s\n' 8 3 2 >loads.txt
    tar -czf square.tar.gz square.mtx loads.txt
    expect 0 converged solve square.tar.gz --rhs square.tar.gz --rhs-member loads.txt -o x.csv
    [ "$(awk '{ printf "%.3f ", $1 }' x.csv)" = '1.000 3.000 2.000 ' ] || fail "x is wrong"
    # A file comes before the generator that it is named like.
    cp a.npz web
    expect 0 '2 x 3' info web
    rm web
}

complex_values() {
    banner='%%MatrixMarket matrix coordinate complex'
    printf '%s\n' "$banner hermitian" '2 2 3' '1 1 8 0' '2 1 3 4' '2 2 8 0' >z.mtx
    expect 0 'Recommended for c128' info z.mtx
    expect 0 'Recommended for c64' info z.mtx --type c64
    expect 4 'read the file as c128' info z.mtx --type f64
    expect 0 'The matrix is Hermitian' info z.mtx
    expect 0 '@' spy z.mtx
    expect 0 "$banner general" convert - <z.mtx
    expect_lines '2 2 4' '1 1 8 0' '1 2 3 -4' '2 1 3 4' '2 2 8 0'
    expect 0 '' convert a.mtx --type c128 --transpose --conjugate
    expect_lines '3 2 3' '1 1 0.25 -0' '1 2 -0.5 -0' '3 1 7 -0'
    printf '%s\n' "$banner general" '2 2 1' '2 1 2 4' >lower.mtx
    expect 0 'not exactly Hermitian' info lower.mtx
    expect 0 '' convert lower.mtx --hermitian-part
    expect_lines '2 2 2' '1 2 1 -2' '2 1 1 2'
    expect 0 "$banner general" generate mesh3d -n 50 --type c64
    expect 2 'coordinates are f32 or f64' generate tet_heat -n 2 --coordinates --type c64
    expect 0 'c128' solve z.mtx
    expect 2 'complex values are not written as .csv' solve z.mtx -o z.csv
    printf '%s\n' "$general" '1 1 1' '1 1 2' >two.mtx
    printf '%s\n' '%%MatrixMarket matrix array complex general' '1 1' '0 4' >rhs.mtx
    expect 0 'c128' solve two.mtx --rhs rhs.mtx --method cg -o x.mtx
    [ "$(sed -n '$p' x.mtx)" = '0 2' ] || fail "the solution is not 2i"
    expect 0 'c128' solve rhs.mtx --rhs two.mtx --method gmres
    expect 4 'rhs.mtx: line 1: the values are complex' solve two.mtx --rhs rhs.mtx --type f64
}

json_and_png() {
    name=$(printf 'a"\\\t\377\303\251.mtx')
    cp a.mtx "$name"
    expect 0 '' info "$name" --json
    expect_json "j['matrix'] == 'a\"\\\\\\t\\ufffd\\xe9.mtx' and j['formats']['csr']['bytes'] == 48"
    expect_json "(j['bandwidth'], j['value_symmetry'], j['reordering_pays']) == (2, 1 / 3, False)"
    expect_json "(j['zero_diagonals'], j['missing_diagonals'], j['block_size']) == (0, 1, 1)"
    expect_json "j['solver'] is None"
    expect 0 '' info poisson2d:n=9 --json
    expect_json "(j['solver']['method'], j['solver']['preconditioner']) == ('cg', 'amg')"
    expect 0 '' generate tet_heat -n 1 --coordinates nodes.npy --json
    expect_json "(j['rows'], j['cols'], j['output']) == (4, 3, 'nodes.npy')"
    expect 0 '' info empty.mtx --json
    expect_json "j['formats']['csr']['bytes_per_entry'] is None"
    expect 0 '' convert a.mtx b.mtx --json
    expect_json "j['output'] == 'b.mtx' and j['entries'] == 3"
    expect 0 '' spy a.mtx -o a.png --size 8 --json
    expect_json "(j['width'], j['height']) == (8, 6)"
    python3 -c "import zlib
png = open('a.png', 'rb').read()
pixels = zlib.decompress(png[png.index(b'IDAT') + 4:])
assert list(pixels[9:18]) == [0, 255, 254, 254, 0, 0, 254, 254, 255]" || fail "the PNG is wrong"
}

same_on_gpu() {
    for command in spy 'convert --transpose --compress 0.5' 'convert --symmetrize --reorder rcm'; do
        for backend in cpu cuda; do
            # shellcheck disable=SC2086 # a command and its options
            expect 0 '' $command mesh.mtx --backend "$backend"
            cp out "$backend.txt"
        done
        cmp cpu.txt cuda.txt
    done
}

limits() {
    printf '%s\n' "$general" '9 9 900000000000' '1 1 1' >big.mtx
    expect 4 'declares 900000000000 entries' convert big.mtx
    printf '%s\n' "$general" '2147483648 1 0' >big.mtx
    expect 5 'past the limit' convert big.mtx
    printf '%s\n' "$general" '1 1 99999999999999999999' >big.mtx
    expect 5 'overflows' convert big.mtx
    printf '%s\n' "$general" '2147483647 1 1' '1 1 1' >big.mtx
    expect 5 'bytes were needed' convert big.mtx
    expect 4 'longer than the limit' convert - </dev/zero
}

# cap_address_space [KIB]
cap_address_space() {
    # shellcheck disable=SC3045 # dash and bash both have it
    ulimit -v "${1:-2097152}"
}

# A whole zstd frame of one byte, which asks for a window of 128 MiB.
large_window() {
    printf '\050\265\057\375\000\210\011\000\0001' >window.zst
    expect 4 'banner' convert window.zst
    if (cap_address_space 120000 && "$program" convert a.mtx --threads 1) >/dev/null 2>&1; then
        (cap_address_space 120000 && expect 5 'out of host memory' convert window.zst --threads 1)
    else
        echo "SKIP: zstd's window: this build does not run in 120 MB of address space"
    fi
}

printf '%s\n' "$general" '2 3 3' '1 1 0.25' '1 3 7' '2 1 -0.5' >a.mtx
usage
failures
subcommands
reordering
kinds_of_file
unwritable_names
if "$program" convert a.mtx a.npz 2>err; then
    archives
    large_window
else
    expect 2 'need libarchive' convert missing.mtx a.npz
    echo "SKIP: archives and .npz: this build has no libarchive"
fi
complex_values
if command -v python3 >/dev/null; then
    json_and_png
else
    echo "SKIP: JSON and PNG output: python3 is not installed"
fi
if [ "${SPF_REQUIRE_GPU:-0}" = 1 ] || "$program" info a.mtx --backend cuda >/dev/null 2>&1; then
    same_on_gpu
else
    echo "SKIP: the command on a GPU: there is none"
fi
if (cap_address_space && "$program" --version) >/dev/null 2>&1; then
    (cap_address_space && limits)
else
    echo "SKIP: limits: this build does not start in 2 GiB of address space"
fi
