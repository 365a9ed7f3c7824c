# The Fortran module. Its library is static, so a program holds the wrappers that it was compiled
# with, and depends on the C library's stable interface alone.

fortran_generator = \
	bindings/fortran/generate.py \
	bindings/fortran/headers.py \
	bindings/fortran/meanings.py \
	bindings/fortran/parameters.py \
	bindings/fortran/procedures.py \
	bindings/fortran/scalars.py
fortran_generated = bindings/fortran/sparsefmt.f90 bindings/fortran/sparsefmt_c.f90
fortran_modules = sparsefmt.mod sparsefmt_arguments.mod sparsefmt_c.mod
EXTRA_DIST += $(fortran_generator)
CLEANFILES += $(fortran_generated) $(fortran_generated:=.new) *.mod

AM_FCFLAGS = $(WARNING_FCFLAGS)
FORTRAN_PROGRAM_LIBS = libsparsefmt-fortran.a libsparsefmt.la $(DEFAULT_LINK_LIBS)

if HAVE_FORTRAN
lib_LIBRARIES = libsparsefmt-fortran.a
libsparsefmt_fortran_a_SOURCES = bindings/fortran/arguments.f90
nodist_libsparsefmt_fortran_a_SOURCES = $(fortran_generated)
$(libsparsefmt_fortran_a_OBJECTS): AM_FCFLAGS += $(PIC_FCFLAGS)
fortranmoduledir = $(sparsefmtincludedir)/fortran
nodist_fortranmodule_HEADERS = $(fortran_modules)
pkgconfig_DATA += packaging/sparsefmt-fortran.pc

noinst_PROGRAMS += examples/fortran_solve
examples_fortran_solve_SOURCES = examples/fortran_solve.f90
examples_fortran_solve_LDADD = $(FORTRAN_PROGRAM_LIBS)
$(examples_fortran_solve_OBJECTS): libsparsefmt-fortran.a
endif

$(fortran_generated): $(fortran_generator) $(include_HEADERS) $(sparsefmtinclude_HEADERS)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(PYTHON) -B $(top_srcdir)/bindings/fortran/generate.py $(top_srcdir)/include \
	    $(basename $(@F)) >$@.new && mv $@.new $@

# Compiling a module writes the .mod file that its users need.
$(fortran_modules): libsparsefmt-fortran.a ;
bindings/fortran/arguments.o: bindings/fortran/sparsefmt_c.o
bindings/fortran/sparsefmt.o: bindings/fortran/arguments.o
