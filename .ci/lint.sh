# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The lint stage of .ci/run. It runs every checker before it fails, so one run shows everything.

# project_files PATTERN...: prints the matching files that git tracks, or would track.
project_files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

lint_format() {
    project_files '*.c' '*.h' '*.inc' '*.cpp' '*.hpp' '*.cu' '*.cuh' |
        xargs clang-format --dry-run --Werror
}

# These pages show a whole program, which must be the example that the tests run.
lint_manual() {
    code_block docs/fortran.md fortran | diff - examples/fortran_solve.f90 &&
        code_block docs/tutorial.md c | diff - examples/tutorial.c &&
        code_block docs/petsc.md c | diff - examples/petsc_solve.c &&
        code_block docs/eigen.md cpp | diff - examples/eigen_solve.cpp
}

# Without a toolkit, only the files that are built: the others need CUDA's headers.
c_sources() {
    if [ "$cuda_option" = --without-cuda ]; then
        make_variable SOURCES | tr ' ' '\n' | grep '\.c$' | sort -u
    else
        project_files '*.c'
    fi
}

# A file that is compiled for each type is checked for the narrowest, where conversions show.
typed_flags=(-DSPFI_MATRIX_TYPE=f32 -DSPFI_VECTOR_TYPE=f32)

# tidy FLAG...: checks the files that are named on the standard input.
tidy() {
    local flags
    flags="$(make_variable AM_CPPFLAGS) $(make_variable MPI_CFLAGS) $(make_variable CHECK_CFLAGS)"
    flags+=" $(make_variable PETSC_CFLAGS)"
    # shellcheck disable=SC2086  # $flags is a list of words
    xargs -P "$jobs" -I {} clang-tidy --quiet {} -- -x c -std=c11 -fopenmp -Itests $flags "$@" 2>&1 |
        { grep -v ' generated\.$' || true; }
}

# listed VARIABLE...: prints the files in those variables of the Makefile, one to a line.
listed() {
    local name
    for name in "$@"; do
        make_variable "$name"
    done | xargs -n 1
}

lint_c() {
    local status=0 isa
    c_sources | grep -vxFf <(listed typed_sources simd_sources) | tidy || status=1
    listed typed_kernels typed_sources | grep -v '\.cu$' | tidy "${typed_flags[@]}" || status=1
    for isa in $(listed instruction_sets); do
        listed simd_sources | tidy "${typed_flags[@]}" -DSPFI_ISA="$isa" || status=1
    done
    return $status
}

# clang-tidy cannot parse current CUDA headers, so cppcheck and nvcc's warnings cover the kernels.
# A kernel cannot take a reference, hence passedByValue. A complex value starts undefined, as a
# real one does, so that it may live in shared memory.
lint_cuda() {
    { project_files '*.cu' && listed kernels typed_kernels; } |
        xargs -r cppcheck --quiet -j "$jobs" --error-exitcode=1 --inline-suppr \
        --language=c++ --std=c++17 --enable=warning,performance,portability --suppress=passedByValue \
        --suppress=uninitMemberVar:src/core/value/complex.cuh \
        -Iinclude -Isrc -Itests -Itools "${typed_flags[@]}" \
        -DSPFI_HAVE_CUDA=1 -DSPFI_HAVE_CUSPARSE=1 -D__CUDACC__ -D__global__= -D__device__= \
        -D__host__= -D__shared__=static -D__forceinline__=inline -D__restrict__= \
        '-D__launch_bounds__(...)=' '-D__align__(n)='
}

lint_shell() {
    git grep --untracked -lE '^#(!.*[/ ](ba)?sh$| shellcheck shell=)' -- ':!*.md' |
        xargs shellcheck --external-sources
}

# The python stage checks the package, in an environment that has its requirements.
lint_python() {
    project_files '*.py' ':!setup.py' ':!bindings/python' |
        xargs mypy --strict --ignore-missing-imports --cache-dir "$work/mypy"
}

stage_lint() {
    install_packages git clang-format clang-tidy libomp-dev cppcheck shellcheck mypy
    configure_main_build
    local checker failed=()
    for checker in format manual c cuda shell python; do
        say "Lint: $checker"
        "lint_$checker" || failed+=("$checker")
    done
    [ ${#failed[@]} = 0 ] || die "lint failed: ${failed[*]}"
}
