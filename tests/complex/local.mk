if HAVE_CHECK
check_PROGRAMS += tests/test_complex
TESTS += tests/test_complex
endif
dist_check_SCRIPTS += tests/complex/helmholtz.sh
TESTS += tests/complex/helmholtz.sh

tests_test_complex_LDADD = $(TEST_LIBS)
tests_test_complex_SOURCES = \
	tests/complex/alignment.c \
	tests/complex/construct.c \
	tests/complex/convert.c \
	tests/complex/derived.c \
	tests/complex/in_place.c \
	tests/complex/judge.c \
	tests/complex/main.c \
	tests/complex/packed.c \
	tests/complex/products.c \
	tests/complex/reading.c \
	tests/complex/suites.h \
	tests/complex/vectors.c \
	tests/packed/samples.c tests/packed/samples.h
