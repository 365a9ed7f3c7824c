if HAVE_CHECK
check_PROGRAMS += tests/test_amg
TESTS += tests/test_amg
endif

tests_test_amg_LDADD = $(WATCHED_TEST_LIBS)
tests_test_amg_DEPENDENCIES = $(WATCHED_TEST_DEPENDENCIES)
tests_test_amg_SOURCES = \
	$(watch_sources) \
	tests/amg/convergence.c \
	tests/amg/cycle.c \
	tests/amg/fixtures.c tests/amg/fixtures.h \
	tests/amg/hermitian.c \
	tests/amg/main.c \
	tests/amg/memory.c \
	tests/amg/modes.c \
	tests/amg/refusals.c \
	tests/amg/update.c \
	tests/factor/complex_systems.c tests/factor/complex_systems.h \
	tests/solve/systems.c tests/solve/systems.h
