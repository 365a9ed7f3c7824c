# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The python stage of .ci/run: the package's linters, and each way to install it.

lint_python_package() {
    "$tools/pip" install --quiet build mypy ruff
    "$tools/ruff" check --no-cache
    "$tools/ruff" format --no-cache --check
    "$tools/mypy" --cache-dir "$work/mypy-package"
}

# install_and_use NAME SOURCE: in a new environment outside the checkout, with NumPy alone at first.
install_and_use() (
    local python=$scratch/$1/bin/python module
    say "pip install $2"
    python3 -m venv "$scratch/$1"
    quietly "$python" -m pip install --no-cache-dir "$2"
    cd "$scratch" || exit
    module=$("$python" -c 'import sparsefmt; print(sparsefmt._native.__file__)')
    ! readelf --dynamic "$module" | grep -E 'NEEDED.*lib(sparsefmt|cu|nv)' ||
        die "the package must load without libsparsefmt's or CUDA's shared libraries"
    [[ -e ${module%/*}/py.typed && -e ${module%/*}/_native.pyi ]] ||
        die "the package lacks its type annotations"
    "$python" -c 'import sparsefmt; sparsefmt.solve([[2, 1], [0, 3]], [4, 6])'
    quietly "$python" -m pip install scipy
    "$python" <(code_block "$root/docs/python.md" python) |
        diff <(code_block "$root/docs/python.md" text) - ||
        die "the program in docs/python.md does not print what that page says"
)

stage_python() (
    install_packages git ccache
    bootstrap
    create_python_environment "$work/python"
    local tools=$work/python/bin
    lint_python_package

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    # ccache spares all but the first build its compilation.
    export CC='ccache gcc' CXX='ccache g++' CFLAGS=${CFLAGS:--O0} CXXFLAGS=-O0 \
        SPF_CONFIGURE_ARGS=${SPF_CONFIGURE_ARGS:---without-cuda}
    git clone --quiet "file://$root" "$scratch/clone"
    say "Building an sdist, and from it a wheel"
    quietly "$tools/python" -m build --outdir "$scratch/dist" "$scratch/clone"
    install_and_use wheel "$scratch"/dist/*.whl
    install_and_use folder "$scratch/clone"
    install_and_use git "git+file://$root"
)
