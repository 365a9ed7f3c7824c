# Test programs link $(TEST_LIBS) and include "../support/support.h".

TEST_LIBS = tests/support/libsupport.la libspfi.la $(CHECK_LIBS)

if HAVE_CHECK
check_LTLIBRARIES += tests/support/libsupport.la
check_PROGRAMS += tests/test_core
TESTS += tests/test_core
endif

tests_support_libsupport_la_SOURCES = \
	tests/support/arrays.c tests/support/arrays.h \
	tests/support/complex_values.c tests/support/complex_values.h \
	tests/support/data.c tests/support/data.h \
	tests/support/grid.c tests/support/grid.h \
	tests/support/machine.h \
	tests/support/matrices.c tests/support/matrices.h \
	tests/support/reference.c tests/support/reference.h \
	tests/support/runner.c tests/support/runner.h \
	tests/support/shapes.c tests/support/shapes.h \
	tests/support/streams.c tests/support/streams.h \
	tests/support/support.h

tests_test_core_LDADD = $(TEST_LIBS) $(CUSPARSE_LIBS)
tests_test_core_SOURCES = \
	tests/core/array.c \
	tests/core/construct.c \
	tests/core/context.c \
	tests/core/convert.c \
	tests/core/cusparse_judge.c \
	tests/core/layout.c \
	tests/core/main.c \
	tests/core/product.c \
	tests/core/profile.c \
	tests/core/real_matrices.c \
	tests/core/suites.h \
	tests/core/types.c
