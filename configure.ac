AC_PREREQ([2.69])
AC_INIT([libsparsefmt], [0.1.0])
AC_CONFIG_SRCDIR([packaging/sparsefmt.pc.in])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# current:revision:age of the shared libraries, by libtool's rules. It is not the release number.
AC_SUBST([LIBTOOL_VERSION], [0:0:0])

: "${CFLAGS=-O3 -g1}"
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [$AR_FLAGS])
: "${CXXFLAGS=-O2}"
# The Fortran module only passes calls on to C, so more optimization would just lengthen the build.
: "${FCFLAGS=-O1}"
AC_PROG_CC
AC_PROG_CXX
AC_PROG_FC
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

SPF_OPENMP
SPF_COMPLEX
SPF_ZLIB
SPF_LIBARCHIVE
SPF_CUDA
SPF_CUSPARSE
SPF_MPI
SPF_FORTRAN
SPF_PETSC
SPF_EIGEN
SPF_CHECK
SPF_WARNINGS

# What must follow libsparsefmt.a in a link. With no shared library, every program needs it.
AC_SUBST([STATIC_LINK_LIBS], ["$OPENMP_CFLAGS $CUDA_LIBS $LIBARCHIVE_LIBS $ZLIB_LIBS -lm"])
AS_IF([test "$enable_shared" = yes], [DEFAULT_LINK_LIBS=], [DEFAULT_LINK_LIBS=$STATIC_LINK_LIBS])
AC_SUBST([DEFAULT_LINK_LIBS])
AC_SUBST([enable_shared])

AC_CONFIG_FILES([
  Makefile
  packaging/sparsefmt.pc
  packaging/sparsefmt-fortran.pc
  packaging/sparsefmt-mpi.pc
  packaging/sparsefmt-config.cmake
  packaging/sparsefmt-config-version.cmake
])
AC_OUTPUT

cat <<SUMMARY

$PACKAGE_STRING is configured:

  prefix       $prefix
  libraries    shared: $enable_shared, static: $enable_static
  C compiler   $CC $CFLAGS $OPENMP_CFLAGS
  CUDA         $spf_cuda_summary
  GPU code     $spf_arch_summary
  cuSPARSE     $spf_cusparse_summary
  libarchive   $spf_libarchive_summary
  MPI          $spf_mpi_summary
  Fortran      $spf_fortran_summary
  tests        $spf_check_summary
  PETSc tests  $spf_petsc_summary
  Eigen tests  $spf_eigen_summary

SUMMARY
