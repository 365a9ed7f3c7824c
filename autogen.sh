#!/bin/sh
# Creates ./configure in a git checkout. A release tarball already has it.
set -eu
cd "$(dirname "$0")"

for tool in autoreconf automake libtoolize pkg-config; do
    if ! command -v "$tool" >/dev/null; then
        echo "autogen.sh: $tool is missing. Install autoconf, automake, libtool and pkg-config." >&2
        exit 1
    fi
done
exec autoreconf --install "$@"
