#!/bin/sh
# Fails if the library's own code could print, exit or abort. Run it in the build folder.
used=$(nm --undefined-only .libs/libspfi.a) || exit
forbidden='abort|_?exit|__assert_fail|perror|puts|putchar|(__)?v?printf(_chk)?|stderr|setlocale'
! echo "$used" | grep -E " U ($forbidden)\$"
