# shellcheck shell=bash disable=SC2154  # .ci/run sets the variables
# The cuda12 stage of .ci/run: everything must compile with the oldest toolkit that is supported.

oldest_cuda=12.4

# Prints the path of that toolkit's nvcc. Its 480 MB are fetched once for all checkouts.
install_oldest_toolkit() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/libsparsefmt/cuda-$oldest_cuda
    if [ ! -e "$prefix/complete" ]; then
        command -v micromamba >/dev/null || return 0
        say "Installing CUDA $oldest_cuda with micromamba in $prefix"
        quietly micromamba create --yes --prefix "$prefix" --channel conda-forge \
            cuda-version="$oldest_cuda" cuda-nvcc-impl cuda-cudart-static libcusparse-dev \
            libcublas-dev || die "CUDA $oldest_cuda could not be installed"
        touch "$prefix/complete"
    fi
    echo "$prefix/bin/nvcc"
}

# all_objects BUILD-DIR: prints the objects of every library and program, the tests among them.
# Of the kernels it takes the GPU's, in the narrowest type and the widest.
all_objects() {
    # shellcheck disable=SC2016  # make expands them
    local lists='$(foreach list,$(filter %_OBJECTS,$(.VARIABLES)),$($(list)))' \
        kernels='$(filter %.cuda.lo %.cuda.f32.f32.lo %.cuda.c128.c128.lo,$(instances))'
    make_expand "$1" "\$(sort $lists $kernels)"
}

# An nvcc that only tells its version stands for an older toolkit.
check_older_toolkit_is_refused() (
    local dir=$work/cuda-too-old
    mkdir -p "$dir/bin" && cd "$dir" || exit
    printf '#!/bin/sh\necho "Cuda compilation tools, release 12.3, V12.3.107"\n' >bin/nvcc
    chmod +x bin/nvcc
    ! "$root/configure" --with-cuda="$dir" >output 2>&1 || die "configure accepted CUDA 12.3"
    grep -qF "CUDA 12.3, and $oldest_cuda or later is needed" output ||
        die "configure did not say why it refused CUDA 12.3; see $dir/output"
)

stage_cuda12() {
    local dir=$work/cuda12 nvcc objects
    bootstrap
    check_older_toolkit_is_refused
    nvcc=${NVCC_12:-$(install_oldest_toolkit)}
    if [ -z "$nvcc" ]; then
        skip_stage "install micromamba, or name the nvcc of CUDA $oldest_cuda in NVCC_12"
        return
    fi
    install_mpi
    configure_in "$dir" --enable-werror --with-mpi --with-cuda --with-cusparse \
        --with-cuda-arch="${CUDA_ARCH:-90}" "${without_bindings[@]}" NVCC="$nvcc" CFLAGS=-O0
    quietly make -C "$dir" Makefile
    # shellcheck disable=SC2016  # make expands it
    read -ra objects < <(make_expand "$dir" '$(BUILT_SOURCES)')
    [ ${#objects[@]} = 0 ] || quietly make -C "$dir" "${objects[@]}"
    read -ra objects < <(all_objects "$dir")
    make -C "$dir" --no-print-directory --keep-going -j"$jobs" "${objects[@]}"
}
