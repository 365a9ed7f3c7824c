if HAVE_CHECK
check_PROGRAMS += tests/test_solve
TESTS += tests/test_solve
endif

tests_test_solve_LDADD = $(TEST_LIBS)
tests_test_solve_SOURCES = \
	tests/solve/auto.c \
	tests/solve/block.c \
	tests/solve/complex_auto.c \
	tests/solve/complex_methods.c \
	tests/solve/complex_operators.c \
	tests/solve/complex_systems.c \
	tests/solve/complex_systems.h \
	tests/solve/compose.c \
	tests/solve/endings.c \
	tests/solve/failures.c \
	tests/solve/lsqr.c \
	tests/solve/main.c \
	tests/solve/methods.c \
	tests/solve/minres.c \
	tests/solve/null_space.c \
	tests/solve/operator.c \
	tests/solve/real_systems.c \
	tests/solve/systems.c \
	tests/solve/systems.h \
	tests/solve/vector.c

dist_check_SCRIPTS += tests/solve/command.sh tests/solve/stencil.sh tests/solve/stokes.sh
TESTS += tests/solve/command.sh tests/solve/stencil.sh tests/solve/stokes.sh
