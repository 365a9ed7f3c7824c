if HAVE_CHECK
check_PROGRAMS += tests/measure_scaling
endif

tests_measure_scaling_LDADD = $(WATCHED_TEST_LIBS)
tests_measure_scaling_DEPENDENCIES = $(WATCHED_TEST_DEPENDENCIES)
tests_measure_scaling_SOURCES = \
	$(watch_sources) \
	tests/scaling/main.c \
	tests/scaling/operations.c tests/scaling/operations.h

.PHONY: scaling
scaling: tests/measure_scaling
	tests/measure_scaling
