#!/bin/sh
# What each shell offers for the Tab key.
set -eu

PATH=$(dirname "${SPARSEFMT:-$PWD/sparsefmt}"):$PATH
scripts=$(cd "$(dirname "$0")/../../tools/completion" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/files"
cd "$folder/files"
: >web.mtx
export HOME="$folder" XDG_CONFIG_HOME="$folder" XDG_DATA_HOME="$folder" XDG_CACHE_HOME="$folder"

# These print what can replace the last word of a line. Bash's last word begins after any =.
in_bash() {
    # shellcheck disable=SC2016 # bash expands them
    bash -c 'source "$1"; COMP_LINE=$2 COMP_POINT=${#2} word=${2##*[ =]} whole=${2##* }
        _sparsefmt sparsefmt "$word"
        for each in "${COMPREPLY[@]}"; do echo "${whole%"$word"}$each"; done' \
        bash "$scripts/bash/sparsefmt" "$1"
}

in_fish() {
    # shellcheck disable=SC2016 # fish expands them
    fish --no-config -c 'source $argv[1]; complete --do-complete $argv[2]' \
        "$scripts/sparsefmt.fish" "$1" | cut -f 1
}

# Zsh completes only on a terminal, so its two helpers are replaced by ones that print.
in_zsh() {
    # shellcheck disable=SC2016 # zsh expands them
    zsh -f -c '_describe() { print -rl -- ${${(P)2}%%:*} }
        _files() { print -rl -- $PREFIX*(N) }
        complete() { source $1 }
        words=("${(@s: :)2}") && CURRENT=$#words PREFIX=$words[-1] && complete $1' \
        zsh "$scripts/_sparsefmt" "$1"
}

# expect LINE WORDS
expect() {
    found=$("in_$shell" "sparsefmt $1" | LC_ALL=C sort -u | xargs echo)
    [ "$found" = "$2" ] || {
        echo "FAIL: in $shell, '$1' gives '$found', not '$2'"
        exit 1
    }
}

for shell in bash fish zsh; do
    if ! command -v "$shell" >/dev/null; then
        echo "SKIP: completion in $shell: it is not installed"
        continue
    fi
    expect 's' 'solve spy'
    expect 'solve a.mtx --rh' '--rhs --rhs-member'
    expect 'info --mem' '--member'
    expect 'generate --mem' ''
    expect 'solve --method ' 'bicgstab cg fgmres gmres lsqr minres'
    expect 'solve --precond=i' '--precond=ic0 --precond=ilu0'
    expect 'bench --format csr,p' 'csr,packed'
    expect 'solve --rtol ' ''
    expect 'info ' 'web.mtx'
    expect 'info --threads 2 we' 'web web.mtx web_mid'
    expect 'generate we' 'web web_mid'
    expect 'convert mesh3d:n=5 we' 'web.mtx'
    expect 'spy a.mtx -o we' 'web.mtx'
    expect 'info a.mtx we' ''
    expect 'nothing we' ''
    # These two rest on zsh's own _files, which is replaced above.
    [ "$shell" != zsh ] || continue
    expect 'solve a.mtx --rhs=we' '--rhs=web.mtx'
    # shellcheck disable=SC2088 # the tilde must stay
    expect 'info ~/files/we' '~/files/web.mtx'
done
