if HAVE_CHECK
check_PROGRAMS += tests/test_factor
TESTS += tests/test_factor
endif

tests_test_factor_LDADD = $(WATCHED_TEST_LIBS)
tests_test_factor_DEPENDENCIES = $(WATCHED_TEST_DEPENDENCIES)
tests_test_factor_SOURCES = \
	$(watch_sources) \
	tests/factor/complex.c \
	tests/factor/complex_systems.c tests/factor/complex_systems.h \
	tests/factor/fixtures.c tests/factor/fixtures.h \
	tests/factor/incomplete.c \
	tests/factor/jacobi.c \
	tests/factor/main.c \
	tests/factor/pivots.c \
	tests/factor/promises.c \
	tests/factor/serial.c tests/factor/serial.h \
	tests/factor/triangular.c
