if HAVE_MPI
if HAVE_CHECK
check_PROGRAMS += tests/test_mpi
endif
endif

# The script skips where there is no MPI.
dist_check_SCRIPTS += tests/mpi/ranks.sh
TESTS += tests/mpi/ranks.sh
AM_TESTS_ENVIRONMENT += MPIRUN='$(MPIRUN)'; export MPIRUN;

tests_test_mpi_SOURCES = \
	tests/mpi/agreement.c \
	tests/mpi/assembly.c \
	tests/mpi/automatic.c \
	tests/mpi/complex.c \
	tests/mpi/distributed.c \
	tests/mpi/factors.c \
	tests/mpi/fixtures.c \
	tests/mpi/main.c \
	tests/mpi/memory.c \
	tests/mpi/multigrid.c \
	tests/mpi/operations.c \
	tests/mpi/placement.c \
	tests/mpi/reading.c \
	tests/mpi/suites.h \
	tests/mpi/systems.c \
	tests/mpi/systems.h \
	$(watch_sources)
tests_test_mpi_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS)
tests_test_mpi_LDADD = libspfi-mpi.la $(WATCHED_TEST_LIBS) $(MPI_LIBS)
tests_test_mpi_DEPENDENCIES = libspfi-mpi.la $(WATCHED_TEST_DEPENDENCIES)

EXTRA_DIST += tests/mpi/environment.sh
