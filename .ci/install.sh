# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The install stage of .ci/run: what a new user does, in a folder outside the checkout.

# code_block FILE LANGUAGE: prints a Markdown file's first code block in that language.
code_block() {
    awk -v fence="\`\`\`$2" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$1"
}

# expect_readme_output COMMAND...: the command must print what the README says it does.
expect_readme_output() {
    "$@" | diff <(code_block "$root/README.md" text) - ||
        die "$* does not print what the README says"
}

# use_installation PREFIX: builds and runs the README's program in every way that the manual gives.
use_installation() (
    local prefix=$1
    cd "$(mktemp -d "$scratch/user.XXXXXX")" || exit
    code_block "$root/README.md" c >example.c
    code_block "$root/docs/install.md" cmake >CMakeLists.txt
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

    local strict=(-Wall -Wextra -Wpedantic -Werror) flags
    read -ra flags < <(pkg-config --cflags --libs sparsefmt)
    cc -std=c99 "${strict[@]}" example.c "${flags[@]}" -o shared
    expect_readme_output env LD_LIBRARY_PATH="$prefix/lib" ./shared

    read -ra flags < <(pkg-config --static --cflags --libs sparsefmt)
    cc example.c "${flags[@]/#-lsparsefmt/-l:libsparsefmt.a}" -o static
    expect_readme_output ./static

    quietly cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build cmake
    expect_readme_output cmake/example

    "$prefix/bin/sparsefmt" --version
)

# install_use_uninstall BUILD-DIR PREFIX: for a build that is configured with that prefix.
install_use_uninstall() {
    local build=$1 prefix=$2 left
    quietly make -C "$build" -j"$jobs" install
    use_installation "$prefix"
    quietly make -C "$build" uninstall
    left=$(find "$prefix" -mindepth 1 \( ! -type d -o -name '*sparsefmt*' \))
    [ -z "$left" ] || die "make uninstall left: $left"
}

# install_from SOURCE-DIR: builds there for the CPU, which spares compiling every kernel again.
install_from() {
    (cd "$1" && quietly ./configure --prefix="$1-prefix" --without-cuda CFLAGS=-O0)
    install_use_uninstall "$1" "$1-prefix"
}

# The CPU-only builds would not notice a forgotten header of a kernel, nor any build a lost page.
check_tarball_is_complete() {
    local missing
    missing=$(comm -23 <(git ls-files -- ':!.*' | sort) <(tar -tf "$1" | cut -d/ -f2- | sort))
    [ -z "$missing" ] || die "make dist leaves out: $missing"
}

stage_install() {
    install_packages git cmake
    configure_main_build
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT

    local tarball
    tarball=$main_build/$(make_variable distdir).tar.gz
    say "make distcheck"
    SPF_TEST_DATA='' quietly make -C "$main_build" -j"$jobs" distcheck \
        DISTCHECK_CONFIGURE_FLAGS='--without-cuda CFLAGS=-O1'
    check_tarball_is_complete "$tarball"

    say "Installing from the tarball"
    mkdir "$scratch/tarball"
    tar -xf "$tarball" -C "$scratch/tarball" --strip-components=1
    install_from "$scratch/tarball"

    say "The README's first command, in a clone"
    git clone --quiet "file://$root" "$scratch/clone"
    "$scratch/clone/scripts/demo" --without-cuda

    say "Installing from the clone"
    install_from "$scratch/clone"

    say "Installing the main build"
    rm -rf "$main_prefix"
    install_use_uninstall "$main_build" "$main_prefix"
}
