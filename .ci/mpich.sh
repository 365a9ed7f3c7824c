# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The mpich stage of .ci/run: the MPI library, its tests and its example, with a second MPI.

# These know nothing of MPI, so they are borrowed from the main build.
borrowed=(libspfi.la libsparsefmt.la tests/support/libsupport.la tests/libwatched.a sparsefmt)

# borrow FILE DIR: links one of them into another build, with what libtool keeps beside it.
borrow() {
    local folder
    folder=$(dirname "$1")
    mkdir -p "$2/$folder/.libs"
    ln -sf "$main_build/$1" "$2/$1"
    [[ $1 != *.la ]] ||
        ln -sf "$main_build/$folder/.libs/$(basename "$1" .la)".* "$2/$folder/.libs"
}

stage_mpich() {
    local dir=$work/mpich file ranks=(2)
    # Debian prefers Open MPI, which this installs, so mpicc, mpirun and PETSc stay with that.
    configure_main_build
    install_packages libmpich-dev mpich
    if ! command -v mpicc.mpich >/dev/null; then
        skip_stage "there is no mpicc.mpich"
        return
    fi
    quietly make -C "$main_build" -j"$jobs" "${borrowed[@]}"
    configure_in "$dir" --enable-werror --with-mpi "$cuda_option" "${without_bindings[@]}" \
        MPICC=mpicc.mpich MPIRUN=mpirun.mpich
    for file in "${borrowed[@]}"; do
        borrow "$file" "$dir"
    done
    rm -f "$dir/tests/test_mpi" "$dir/libsparsefmt-mpi.la"
    quietly make -C "$dir" -j"$jobs" "${borrowed[@]/#/--assume-old=}" \
        tests/test_mpi examples/mpi_solve
    grep -q 'NEEDED.*libmpich' <(readelf --dynamic "$dir/.libs/libsparsefmt-mpi.so") ||
        die "libsparsefmt-mpi.so was not linked with MPICH"
    # MPICH spins while it waits, so each rank needs a core.
    [ "$(nproc)" -lt 3 ] || ranks+=(3)
    (cd "$dir" && MPIRUN=mpirun.mpich "$root/tests/mpi/ranks.sh" "${ranks[@]}")
}
