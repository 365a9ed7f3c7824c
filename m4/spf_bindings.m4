# SPF_OPTIONAL(NAME, CONDITIONAL, HELP, WHAT-IT-NEEDS, TEST)
# Adds --with-NAME and --without-NAME, and sets spf_NAME_summary. TEST sets spf_found to yes.
AC_DEFUN([SPF_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [$3])], [], [with_$1=auto])
spf_found=no
AS_CASE([$with_$1], [no], [], [yes|auto], [$5], [AC_MSG_ERROR([--with-$1 takes no value.])])
AS_CASE([$with_$1,$spf_found],
  [*,yes], [spf_$1_summary=yes],
  [no,*], [spf_$1_summary="no (disabled)"],
  [yes,*], [AC_MSG_ERROR([--with-$1 needs $4.])],
  [spf_$1_summary="no (optional; needs $4)"])
AM_CONDITIONAL([$2], [test "$spf_found" = yes])
])

# SPF_FORTRAN: sets PIC_FCFLAGS, PYTHON and the conditional HAVE_FORTRAN.
AC_DEFUN([SPF_FORTRAN], [
AC_SUBST([PIC_FCFLAGS], [$lt_prog_compiler_pic_FC])
AM_PATH_PYTHON([3.9], [], [:])
SPF_OPTIONAL([fortran], [HAVE_FORTRAN], [do not build the Fortran module],
  [a Fortran 2018 compiler and Python 3.9], [
  AC_LANG_PUSH([Fortran])
  AC_MSG_CHECKING([for Fortran 2018])
  AC_COMPILE_IFELSE([[
      subroutine probe(x, message)
      real, contiguous :: x(:)
      character(*) :: message
      if (size(x) == 0) error stop message
      end]], [spf_found=yes])
  AC_MSG_RESULT([$spf_found])
  AC_LANG_POP([Fortran])
  AS_IF([test "$PYTHON" = :], [spf_found=no])])
])

# SPF_SYSTEM_HEADERS(VARIABLE): spares another library's headers our warnings.
AC_DEFUN([SPF_SYSTEM_HEADERS], [
$1=`echo " $$1" | sed 's| -I/| -isystem /|g'`
])

# SPF_PETSC: sets PETSC_CFLAGS, PETSC_LIBS and HAVE_PETSC, for the tests. It follows SPF_MPI. Debian
# offers a second build, with 64-bit indices, for which the same are set with PETSC64.
AC_DEFUN([SPF_PETSC], [
spf_have_petsc64=no
SPF_OPTIONAL([petsc], [HAVE_PETSC], [do not test <sparsefmt/petsc.h>], [PETSc 3.18 and its MPI], [
  PKG_CHECK_MODULES([PETSC], [petsc >= 3.18], [
    SPF_SYSTEM_HEADERS([PETSC_CFLAGS])
    SPF_TRY_LINK([$PETSC_CFLAGS $MPI_CFLAGS], [$PETSC_LIBS $MPI_LIBS], [petscksp.h],
      [return PetscFinalize() || MPI_Finalize();], [spf_found=$spf_have_mpi])], [:])
  PKG_CHECK_MODULES([PETSC64], [petsc64 >= 3.18], [
    SPF_SYSTEM_HEADERS([PETSC64_CFLAGS])
    spf_have_petsc64=$spf_found], [:])])
AM_CONDITIONAL([HAVE_PETSC64], [test "$spf_have_petsc64" = yes])
])

# SPF_EIGEN: sets EIGEN_CFLAGS and the conditional HAVE_EIGEN, for the tests.
AC_DEFUN([SPF_EIGEN], [
SPF_OPTIONAL([eigen], [HAVE_EIGEN], [do not test <sparsefmt/eigen.hpp>],
  [Eigen 3.4 and a C++ compiler], [
  PKG_CHECK_MODULES([EIGEN], [eigen3 >= 3.4], [
    SPF_SYSTEM_HEADERS([EIGEN_CFLAGS])
    AC_LANG_PUSH([C++])
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <complex>]])], [spf_found=yes])
    AC_LANG_POP([C++])], [:])])
])
