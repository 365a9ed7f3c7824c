# SPF_WARNINGS: sets WARNING_CFLAGS and its like for each language. It comes last in configure.ac,
# so that -Werror cannot disturb a feature test.
AC_DEFUN([SPF_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])

WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2"
WARNING_CXXFLAGS=$WARNING_CFLAGS
WARNING_CFLAGS="$WARNING_CFLAGS -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith -Wundef -Wvla"
WARNING_NVCCFLAGS="-Xcompiler=-Wall -Xcompiler=-Wextra"
AS_IF([test "$enable_werror,$ac_cv_fc_compiler_gnu" = yes,yes],
  [WARNING_FCFLAGS="-std=f2018 -Wall -Wextra -Wno-compare-reals -Werror"])
AS_IF([test "$enable_werror" = yes], [
  WARNING_CXXFLAGS="$WARNING_CXXFLAGS -Werror"
  WARNING_CFLAGS="$WARNING_CFLAGS -Werror"
  WARNING_NVCCFLAGS="$WARNING_NVCCFLAGS --Werror=all-warnings -Xcompiler=-Werror"
])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([WARNING_CXXFLAGS])
AC_SUBST([WARNING_FCFLAGS])
AC_SUBST([WARNING_NVCCFLAGS])
])
