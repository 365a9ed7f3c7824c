# SPF_WARNINGS: sets WARNING_CFLAGS and WARNING_NVCCFLAGS. It comes last in configure.ac, so that
# -Werror cannot disturb a feature test.
AC_DEFUN([SPF_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])

WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2"
WARNING_CFLAGS="$WARNING_CFLAGS -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith -Wundef -Wvla"
WARNING_NVCCFLAGS="-Xcompiler=-Wall -Xcompiler=-Wextra"
AS_IF([test "$enable_werror" = yes], [
  WARNING_CFLAGS="$WARNING_CFLAGS -Werror"
  WARNING_NVCCFLAGS="$WARNING_NVCCFLAGS --Werror=all-warnings -Xcompiler=-Werror"
])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([WARNING_NVCCFLAGS])
])
