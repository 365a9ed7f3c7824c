if HAVE_CHECK
check_PROGRAMS += tests/test_interchange
TESTS += tests/test_interchange
endif

tests_test_interchange_LDADD = $(TEST_LIBS)
tests_test_interchange_SOURCES = \
	tests/interchange/examples.c \
	tests/interchange/flags.c \
	tests/interchange/main.c \
	tests/interchange/refusals.c \
	tests/interchange/round_trips.c \
	tests/interchange/suites.h
