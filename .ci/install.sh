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

# use_pkg_config PREFIX [OPTION]: the README's program, linked with each library that is there.
use_pkg_config() {
    local prefix=$1 strict=(-Wall -Wextra -Wpedantic -Werror) flags
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    shift
    read -ra flags < <(pkg-config "$@" --cflags --libs sparsefmt)
    cc -std=c99 "${strict[@]}" example.c "${flags[@]}" -o default
    expect_readme_output env LD_LIBRARY_PATH="$prefix/lib" ./default

    [ -e "$prefix/lib/libsparsefmt.a" ] || return 0
    read -ra flags < <(pkg-config "$@" --static --cflags --libs sparsefmt)
    cc example.c "${flags[@]/#-lsparsefmt/-l:libsparsefmt.a}" -o static
    expect_readme_output ./static
}

# use_fortran PREFIX [OPTION]: the manual's program, if the module is installed.
use_fortran() {
    local prefix=$1 flags
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    shift
    [ -e "$prefix/lib/libsparsefmt-fortran.a" ] || return 0
    read -ra flags < <(pkg-config "$@" --cflags --libs sparsefmt-fortran)
    gfortran "$prefix/share/doc/libsparsefmt/examples/fortran_solve.f90" "${flags[@]}" -o fortran
    LD_LIBRARY_PATH=$prefix/lib ./fortran
}

# use_cmake PREFIX: the README's program, which must get the shared library if there is one.
use_cmake() {
    local prefix=$1
    rm -rf cmake
    quietly cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build cmake
    expect_readme_output cmake/example
    [ ! -e "$prefix/lib/libsparsefmt.so" ] || [[ $(ldd cmake/example) == *"$prefix/lib/"* ]] ||
        die "CMake did not link $prefix/lib/libsparsefmt.so"
}

# expect_cmake_finds PREFIX 1|0 REQUEST...: whether find_package accepts each request for a version.
expect_cmake_finds() {
    local prefix=$1 wanted=$2 request
    shift 2
    for request in "$@"; do
        rm -rf versions && mkdir versions
        printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(versions C)' \
            "find_package(sparsefmt $request QUIET PATHS $prefix NO_DEFAULT_PATH)" \
            "message(STATUS found=\${sparsefmt_FOUND})" >versions/CMakeLists.txt
        [[ $(cmake -S versions -B versions/build) == *"found=$wanted"* ]] ||
            die "find_package(sparsefmt $request) should give sparsefmt_FOUND=$wanted"
    done
}

check_cmake_versions() (
    local prefix=$1 version
    cd "$scratch" || exit
    version=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion sparsefmt)
    expect_cmake_finds "$prefix" 1 '' "$version EXACT" "0...$version" "$version...<99"
    expect_cmake_finds "$prefix" 0 "$version.1" 99 "0...<$version" 0...0.0.1 "$version.1...99"
)

# use_installation PREFIX: builds and runs the README's program in every way that the manual gives,
# and again after the prefix has been moved.
use_installation() (
    local prefix=$1
    cd "$(mktemp -d "$scratch/user.XXXXXX")" || exit
    code_block "$root/README.md" c >example.c
    code_block "$root/docs/install.md" cmake >CMakeLists.txt
    ! grep -rE '@[A-Za-z_]+@' "$prefix/lib/pkgconfig" "$prefix/lib/cmake" ||
        die "configure left those variables unsubstituted"
    use_pkg_config "$prefix"
    use_fortran "$prefix"
    use_cmake "$prefix"
    "$prefix/bin/sparsefmt" --version

    mv "$prefix" "$prefix-moved"
    use_pkg_config "$prefix-moved" --define-prefix
    use_fortran "$prefix-moved" --define-prefix
    use_cmake "$prefix-moved"
    mv "$prefix-moved" "$prefix"
)

# install_use_uninstall BUILD-DIR PREFIX: for a build that is configured with that prefix.
install_use_uninstall() {
    local build=$1 prefix=$2 left
    quietly make -C "$build" -j"$jobs" install
    use_installation "$prefix"
    check_cmake_versions "$prefix"
    quietly make -C "$build" uninstall
    left=$(find "$prefix" -mindepth 1 \( ! -type d -o -name '*sparsefmt*' \))
    [ -z "$left" ] || die "make uninstall left: $left"
}

# install_from SOURCE-DIR OPTION...: builds there for the CPU, which spares compiling the kernels.
install_from() {
    (cd "$1" && quietly ./configure --prefix="$1-prefix" --without-cuda "${@:2}" \
        CFLAGS=-O0 FCFLAGS=-O0)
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
    SPF_TEST_DATA='' SPF_TEST_QUICK=1 quietly make -C "$main_build" -j"$jobs" distcheck \
        DISTCHECK_CONFIGURE_FLAGS='--without-cuda --without-petsc --without-eigen CFLAGS=-O1 FCFLAGS=-O0'
    check_tarball_is_complete "$tarball"

    say "Installing from the tarball, without the static library and libarchive"
    mkdir "$scratch/tarball"
    tar -xf "$tarball" -C "$scratch/tarball" --strip-components=1
    install_from "$scratch/tarball" --disable-static --without-libarchive
    ! readelf --dynamic "$scratch/tarball/.libs/libsparsefmt.so" | grep 'NEEDED.*libarchive' ||
        die "--without-libarchive still links it"

    say "The README's first command, in a clone"
    git clone --quiet "file://$root" "$scratch/clone"
    "$scratch/clone/scripts/demo" --without-cuda --without-fortran CFLAGS=-O1

    say "Installing from the clone, without the shared library"
    install_from "$scratch/clone" --disable-shared

    say "Installing the main build"
    rm -rf "$main_prefix" "$main_prefix-moved"
    install_use_uninstall "$main_build" "$main_prefix"
}
