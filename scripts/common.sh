# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share. Source it; it changes to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
root=$PWD
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# install_packages NAME...: installs those of the Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "Not Debian or Ubuntu: assuming the equivalents of these are installed: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    say "Installing missing packages with apt-get: ${missing[*]}"
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One unreachable third-party source should not stop the installation.
    "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated"
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the tools that the build needs, and creates ./configure where it is missing.
bootstrap() {
    local packages=(build-essential pkg-config zlib1g-dev libarchive-dev check)
    if [ -e .git ] || [ ! -x configure ]; then
        packages+=(autoconf automake libtool)
    fi
    install_packages "${packages[@]}"
    [ -x configure ] || quietly ./autogen.sh
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# configure_in DIR OPTION...: configures DIR, unless it is configured with those options already.
configure_in() {
    local dir=$1
    shift
    if [ -f "$dir/Makefile" ] && [ "$(cat "$dir/configure-options" 2>/dev/null)" = "$*" ]; then
        return
    fi
    say "Configuring in $dir${*:+ with $*}"
    # Objects do not depend on compiler options, so those of the old configuration must go.
    [ ! -f "$dir/Makefile" ] || quietly make -C "$dir" clean
    mkdir -p "$dir"
    rm -f "$dir/configure-options"
    (cd "$dir" && "$root/configure" --quiet "$@") >"$dir/configure.log" 2>&1 || {
        cat "$dir/configure.log" >&2
        die "configure failed; $dir/config.log has the details"
    }
    # Of the summary, only what became of CUDA can surprise.
    grep -E 'WARNING|^  CUDA ' "$dir/configure.log" | grep -v 'no (disabled)' >&2 || true
    printf '%s\n' "$*" >"$dir/configure-options"
}

# What make prints for each step, such as "  CC       src/core/names.lo".
make_step='^  [A-Z0-9]+ +[^ |]+$'

# show_progress TOTAL: counts make's steps on standard input. A terminal gets one changing line, and
# a log a line for each quarter.
show_progress() {
    local total=$1 steps=0 percent quarter=0 line
    while IFS= read -r line; do
        [[ $line =~ $make_step ]] || continue
        steps=$((steps + 1))
        percent=$((steps < total ? 100 * steps / total : 99))
        if [ -t 2 ]; then
            printf '\r    %d%% after %d s' "$percent" "$SECONDS" >&2
        elif ((percent / 25 > quarter)); then
            quarter=$((percent / 25))
            printf '    %d%%\n' "$percent" >&2
        fi
    done
    [ ! -t 2 ] || printf '\r\033[K' >&2
}

# make_with_progress DIR: keeps make's output in DIR/build.log, and shows its errors if it fails.
make_with_progress() {
    local dir=$1 total
    total=$(make -C "$dir" --dry-run --keep-going 2>/dev/null | grep -c 'echo "  [A-Z]') || true
    say "Building in $dir, with the output in $dir/build.log"
    if ! (set -o pipefail && make -C "$dir" --no-print-directory -j"$jobs" 2>&1 |
        tee "$dir/build.log" | show_progress "$total"); then
        grep -Ev "$make_step" "$dir/build.log" >&2
        die "the build failed"
    fi
}

# build_for_this_machine DIR OPTION...: builds in DIR, passing the options to configure.
build_for_this_machine() {
    local dir=$1
    shift
    if [[ "$*" != *-cuda* ]] && ! nvidia-smi --list-gpus >/dev/null 2>&1; then
        say "No NVIDIA GPU found: building for the CPU (add --with-cuda to compile the GPU code too)"
        set -- --without-cuda "$@"
    fi
    bootstrap
    configure_in "$dir" "$@"
    make_with_progress "$dir"
}

# create_python_environment DIR: a virtual environment with what the Python package's tests need.
create_python_environment() {
    local requirements=$root/bindings/python/requirements.txt
    ! cmp -s "$requirements" "$1/requirements.txt" || return 0
    install_packages python3-dev python3-venv
    say "Installing the Python tests' requirements with pip in $1"
    python3 -m venv "$1"
    quietly "$1/bin/python" -m pip install --requirement "$requirements"
    cp "$requirements" "$1"
}

# show_help_if_asked ARGUMENT...: for --help, prints the running script's opening comment and exits.
show_help_if_asked() {
    case ${1-} in
    -h | --help)
        sed -n '2,/^[^#]/s/^# \{0,1\}//p' "scripts/${0##*/}"
        exit
        ;;
    esac
}
