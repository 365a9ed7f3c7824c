if HAVE_CHECK
check_PROGRAMS += tests/test_promises
TESTS += tests/test_promises
endif
dist_check_SCRIPTS += tests/promises/complete.sh tests/promises/silent.sh
TESTS += tests/promises/complete.sh tests/promises/silent.sh

tests_test_promises_LDADD = $(WATCHED_TEST_LIBS)
tests_test_promises_DEPENDENCIES = $(WATCHED_TEST_DEPENDENCIES)
tests_test_promises_SOURCES = \
	$(watch_sources) \
	tests/promises/allocations.c \
	tests/promises/allocator.c \
	tests/promises/arguments.c \
	tests/promises/calls.c \
	tests/promises/chains.c \
	tests/promises/destruction.c \
	tests/promises/interchange_calls.c \
	tests/promises/ledger.c tests/promises/ledger.h \
	tests/promises/limits.c \
	tests/promises/main.c \
	tests/promises/model.c tests/promises/model.h \
	tests/promises/neighbours.c \
	tests/promises/pool.c \
	tests/promises/reproducible.c \
	tests/promises/scene.c tests/promises/scene.h \
	tests/promises/spoil.c tests/promises/spoil.h \
	tests/promises/streams.c \
	tests/promises/suites.h \
	tests/promises/threads.c \
	tests/promises/trial.c tests/promises/trial.h

if HAVE_CUDA
tests_test_promises_SOURCES += \
	tests/promises/neighbour_kernels.cu tests/promises/neighbour_kernels.h \
	tests/promises/neighbour_sort.cu
endif

# Built as a caller would build it who names no architecture.
%/neighbour_sort.o: CUDA_ARCH_FLAGS = -Wno-deprecated-gpu-targets
