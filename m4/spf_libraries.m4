# SPF_TRY_LINK(CPPFLAGS, LIBS, HEADER, STATEMENT, IF-LINKED, IF-NOT)
# Links a C program with extra flags, and leaves the user's flags as they were.
AC_DEFUN([SPF_TRY_LINK], [
spf_saved_cppflags=$CPPFLAGS
spf_saved_libs=$LIBS
CPPFLAGS="$1 $CPPFLAGS"
LIBS="$2 $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$3>]], [[$4]])], [spf_linked=yes], [spf_linked=no])
CPPFLAGS=$spf_saved_cppflags
LIBS=$spf_saved_libs
AS_IF([test "$spf_linked" = yes], [$5], [$6])
])

# SPF_OPENMP: sets OPENMP_CFLAGS. The CPU back end needs it.
AC_DEFUN([SPF_OPENMP], [
AC_OPENMP
SPF_TRY_LINK([$OPENMP_CFLAGS], [], [omp.h], [return omp_get_max_threads();], [],
  [AC_MSG_ERROR([OpenMP is required. GCC includes it; Clang needs libomp-dev (Debian, Ubuntu).])])
])

# SPF_ZLIB: sets ZLIB_LIBS, for gzip files.
AC_DEFUN([SPF_ZLIB], [
AC_MSG_CHECKING([for zlib])
SPF_TRY_LINK([], [-lz], [zlib.h], [return gzbuffer(0, 0);], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([zlib is required. On Debian and Ubuntu, install zlib1g-dev.])])
AC_SUBST([ZLIB_LIBS], [-lz])
])

# SPF_LIBARCHIVE: sets LIBARCHIVE_LIBS and the conditional HAVE_LIBARCHIVE. zstd came with 3.3.3.
AC_DEFUN([SPF_LIBARCHIVE], [
AC_ARG_WITH([libarchive],
  [AS_HELP_STRING([--without-libarchive], [do without .npz, tar, zip, bzip2, xz and zstd files])],
  [], [with_libarchive=check])
AC_MSG_CHECKING([for libarchive])
spf_have_libarchive=no
AS_IF([test "$with_libarchive" != no],
  [SPF_TRY_LINK([], [-larchive], [archive.h], [return archive_read_support_filter_zstd(0);],
    [spf_have_libarchive=yes LIBARCHIVE_LIBS=-larchive])])
AC_MSG_RESULT([$spf_have_libarchive])
AS_CASE([$spf_have_libarchive/$with_libarchive],
  [yes/*], [spf_libarchive_summary=yes],
  [no/no], [spf_libarchive_summary="no (--without-libarchive)"],
  [no/check],
    [spf_libarchive_summary="no (.npz, tar, zip, bzip2, xz and zstd files need libarchive-dev)"],
  [AC_MSG_ERROR([libarchive 3.3.3 or later was not found. On Debian and Ubuntu, install libarchive-dev.])])
dnl A wholly static program also needs what libarchive.a does, which is not always installed.
AS_IF([test "$spf_have_libarchive" = yes &&
       spf_libs=`$PKG_CONFIG --static --libs libarchive 2>/dev/null`],
  [SPF_TRY_LINK([], [$spf_libs], [archive.h], [return archive_version_number();],
    [LIBARCHIVE_PRIVATE_LIBS=$spf_libs])])
AC_SUBST([LIBARCHIVE_LIBS])
AC_SUBST([LIBARCHIVE_PRIVATE_LIBS])
AM_CONDITIONAL([HAVE_LIBARCHIVE], [test "$spf_have_libarchive" = yes])
])

# SPF_CHECK: sets CHECK_CFLAGS, CHECK_LIBS and the conditional HAVE_CHECK.
AC_DEFUN([SPF_CHECK], [
PKG_CHECK_MODULES([CHECK], [check >= 0.13],
  [spf_have_check=yes spf_check_summary="yes (make check)"],
  [spf_have_check=no spf_check_summary="no (make check needs the packages check and pkg-config)"])
AM_CONDITIONAL([HAVE_CHECK], [test "$spf_have_check" = yes])
])

# SPF_COMPLEX: sets COMPLEX_CFLAGS. By C's own rules each complex product is followed by a test for
# NaN, which Fortran's drop; both scale a division.
AC_DEFUN([SPF_COMPLEX], [
spf_saved_cflags=$CFLAGS
CFLAGS="$CFLAGS -Werror -fcx-fortran-rules"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [COMPLEX_CFLAGS=-fcx-fortran-rules])
CFLAGS=$spf_saved_cflags
AC_SUBST([COMPLEX_CFLAGS])
])
