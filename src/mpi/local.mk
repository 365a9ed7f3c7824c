# libsparsefmt-mpi, and the programs that use it. It reaches the core through the public API alone.

MPI_PROGRAM_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
MPI_PROGRAM_LIBS = libsparsefmt-mpi.la libsparsefmt.la $(MPI_LIBS) -lm

if HAVE_MPI
noinst_LTLIBRARIES += libspfi-mpi.la
lib_LTLIBRARIES += libsparsefmt-mpi.la
sparsefmtinclude_HEADERS += include/sparsefmt/mpi.h
noinst_PROGRAMS += examples/mpi_solve tools/mpi_scaling tools/mpi_timing
endif

# As with libspfi.la, tests link this.
libspfi_mpi_la_SOURCES = \
	src/mpi/arrays.c \
	src/mpi/arrays.h \
	src/mpi/construct.c \
	src/mpi/construct.h \
	src/mpi/deliver.c \
	src/mpi/deliver.h \
	src/mpi/dirichlet.c \
	src/mpi/distributed.c \
	src/mpi/distributed.h \
	src/mpi/exchange.c \
	src/mpi/from_coo.c \
	src/mpi/from_csr.c \
	src/mpi/group.c \
	src/mpi/group.h \
	src/mpi/halo.c \
	src/mpi/halo.h \
	src/mpi/merge.c \
	src/mpi/network.c \
	src/mpi/network.h \
	src/mpi/norms.c \
	src/mpi/operators.c \
	src/mpi/placement.c \
	src/mpi/preconditioners.c \
	src/mpi/read.c \
	src/mpi/scale.c \
	src/mpi/solvers.c \
	src/mpi/split.c \
	src/mpi/split.h \
	src/mpi/spmm.c \
	src/mpi/staging.h \
	src/mpi/triplets.c \
	src/mpi/triplets.h \
	src/mpi/values.c
if HAVE_CUDA
libspfi_mpi_la_SOURCES += src/backend/cuda/driver.c src/mpi/staging.c
endif
libspfi_mpi_la_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS)

libsparsefmt_mpi_la_SOURCES =
libsparsefmt_mpi_la_LIBADD = libspfi-mpi.la libsparsefmt.la $(MPI_LIBS) $(CUDA_LIBS) -lm
libsparsefmt_mpi_la_LDFLAGS = $(PUBLIC_LIBRARY_LDFLAGS)
libsparsefmt_mpi_la_LIBTOOLFLAGS =

examples_mpi_solve_SOURCES = examples/mpi_solve.c
examples_mpi_solve_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS)
examples_mpi_solve_LDADD = $(MPI_PROGRAM_LIBS)

tools_mpi_timing_SOURCES = tools/mpi_timing.c tools/mpi_problem.c tools/mpi_problem.h
tools_mpi_timing_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS)
tools_mpi_timing_LDADD = $(MPI_PROGRAM_LIBS)

tools_mpi_scaling_SOURCES = tools/mpi_scaling.c tools/mpi_problem.c tools/mpi_problem.h
tools_mpi_scaling_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS)
tools_mpi_scaling_LDADD = $(MPI_PROGRAM_LIBS)
dist_noinst_SCRIPTS += tools/mpi_scaling.sh
