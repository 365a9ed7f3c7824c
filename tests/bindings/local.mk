# The Fortran module, and the headers for PETSc and Eigen. Each script skips what was not built.

dist_check_SCRIPTS += tests/bindings/eigen.sh tests/bindings/fortran.sh tests/bindings/petsc.sh
TESTS += tests/bindings/eigen.sh tests/bindings/fortran.sh tests/bindings/petsc.sh
EXTRA_DIST += tests/bindings/fortran_typed.fi tests/bindings/interface.awk

if HAVE_FORTRAN
check_PROGRAMS += tests/test_fortran tests/test_fortran_interface
tests_test_fortran_SOURCES = tests/bindings/fortran.f90
tests_test_fortran_LDADD = $(FORTRAN_PROGRAM_LIBS)
nodist_tests_test_fortran_interface_SOURCES = tests/bindings/interface.f90
tests_test_fortran_interface_LDADD = $(FORTRAN_PROGRAM_LIBS)
$(tests_test_fortran_OBJECTS): libsparsefmt-fortran.a tests/bindings/fortran_typed.fi
$(tests_test_fortran_interface_OBJECTS): libsparsefmt-fortran.a
endif

CLEANFILES += tests/bindings/interface.f90
tests/bindings/interface.f90: tests/bindings/interface.awk tests/interface/sparsefmt.txt
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $^ >$@

if HAVE_CHECK
if HAVE_EIGEN
AM_CXXFLAGS = -std=c++11 $(OPENMP_CFLAGS) $(EIGEN_CFLAGS) $(WARNING_CXXFLAGS)
check_PROGRAMS += examples/eigen_solve tests/test_eigen
examples_eigen_solve_SOURCES = examples/eigen_solve.cpp
tests_test_eigen_SOURCES = tests/bindings/eigen.cpp
tests_test_eigen_LDADD = $(TEST_LIBS)
endif

if HAVE_PETSC
check_PROGRAMS += examples/petsc_solve tests/test_petsc
examples_petsc_solve_SOURCES = examples/petsc_solve.c
examples_petsc_solve_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS) $(PETSC_CFLAGS)
examples_petsc_solve_LDADD = $(LDADD) $(PETSC_LIBS) $(MPI_LIBS)
tests_test_petsc_SOURCES = tests/bindings/petsc.c
tests_test_petsc_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS) $(PETSC_CFLAGS)
tests_test_petsc_LDADD = $(TEST_LIBS) $(PETSC_LIBS) $(MPI_LIBS)
endif

if HAVE_PETSC64
check_PROGRAMS += tests/test_petsc64
tests_test_petsc64_SOURCES = tests/bindings/petsc.c
tests_test_petsc64_CPPFLAGS = $(MPI_PROGRAM_CPPFLAGS) $(PETSC64_CFLAGS)
tests_test_petsc64_LDADD = $(TEST_LIBS) $(PETSC64_LIBS) $(MPI_LIBS)
endif
endif
