# SPF_MPI: sets MPI_CFLAGS, MPI_LIBS, MPIRUN and the conditional HAVE_MPI.
AC_DEFUN([SPF_MPI], [
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [do not build libsparsefmt-mpi (default: build it if MPI is found)])],
  [], [with_mpi=auto])
AC_ARG_VAR([MPICC], [MPI compiler wrapper, asked for MPI_CFLAGS and MPI_LIBS])
AC_ARG_VAR([MPI_CFLAGS], [C compiler flags for MPI])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI])
AC_ARG_VAR([MPIRUN], [MPI launcher, for the tests])

spf_have_mpi=no
spf_mpi_summary="no (disabled)"
AS_CASE([$with_mpi], [no], [], [yes|auto], [
  AC_PATH_PROGS([MPIRUN], [mpirun mpiexec])
  AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS"], [_SPF_MPI_ASK_WRAPPER])
  AC_MSG_CHECKING([for MPI])
  SPF_TRY_LINK([$MPI_CFLAGS], [$MPI_LIBS], [mpi.h], [return MPI_Init(0, 0);],
    [spf_have_mpi=yes spf_mpi_summary="yes (launcher: ${MPIRUN:-none})"],
    [spf_mpi_summary="no (not found; optional)"])
  AC_MSG_RESULT([$spf_have_mpi])
], [AC_MSG_ERROR([--with-mpi takes no value. To choose an MPI, set MPICC to its mpicc.])])
AS_IF([test "$with_mpi,$spf_have_mpi" = yes,no],
  [AC_MSG_ERROR([MPI was not found. Install libopenmpi-dev and openmpi-bin, or set MPICC.])])
AM_CONDITIONAL([HAVE_MPI], [test "$spf_have_mpi" = yes])
])

# Open MPI's and MPICH's wrappers both print their command line for -show. Using those flags with
# the ordinary compiler keeps MPI out of the core library.
AC_DEFUN([_SPF_MPI_ASK_WRAPPER], [
AC_CHECK_PROGS([MPICC], [mpicc])
for spf_word in `${MPICC:-false} -show 2>/dev/null`; do
  AS_CASE([$spf_word],
    [-I/usr/include], [],
    [-I*], [MPI_CFLAGS="$MPI_CFLAGS -isystem ${spf_word@%:@-I}"],
    [-D*], [MPI_CFLAGS="$MPI_CFLAGS $spf_word"],
    [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $spf_word"])
done
])
