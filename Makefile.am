# One non-recursive build. Each folder lists its own files in a local.mk.

ACLOCAL_AMFLAGS = -I m4

# The sources need none of Autoconf's PACKAGE_ and HAVE_ macros.
DEFS =
AM_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/src $(CUDA_CPPFLAGS) \
	-D_POSIX_C_SOURCE=200809L -D_DEFAULT_SOURCE \
	-DSPFI_HAVE_CUDA=$(SPFI_HAVE_CUDA) -DSPFI_HAVE_CUSPARSE=$(SPFI_HAVE_CUSPARSE)
# Without contraction, the order of roundings is the one written in the source.
AM_CFLAGS = -std=c11 $(OPENMP_CFLAGS) -fvisibility=hidden -ffp-contract=off $(COMPLEX_CFLAGS) \
	$(WARNING_CFLAGS)
# Compile each file once: the static library is made from the same PIC objects as the shared one.
AM_LIBTOOLFLAGS = --tag=disable-static
# A program with .cu files or CUDA calls of its own needs the runtime; the library keeps its copy private.
LDADD = libsparsefmt.la $(CUDA_LIBS) -lm

sparsefmtincludedir = $(includedir)/sparsefmt

include_HEADERS =
sparsefmtinclude_HEADERS =
noinst_HEADERS =
dist_doc_DATA = README.md LICENSE
dist_man_MANS =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_LTLIBRARIES =
dist_check_SCRIPTS =
dist_noinst_SCRIPTS = autogen.sh scripts/demo scripts/repeat_matrices.py scripts/test
TESTS =
# Several test programs may run at once, and spinning threads would starve one another.
AM_TESTS_ENVIRONMENT = export OMP_WAIT_POLICY=passive;
BUILT_SOURCES =
EXTRA_DIST = scripts/common.sh scripts/count-tests.awk
CLEANFILES =
DISTCLEANFILES =
.PHONY:

# libspfi.la holds all of the library's code. Tests link it, to reach internal functions.
noinst_LTLIBRARIES = libspfi.la
libspfi_la_SOURCES =
SYSTEM_LIBS = $(CUDA_LIBS) $(LIBARCHIVE_LIBS) $(ZLIB_LIBS) -lm
libspfi_la_LIBADD = $(SYSTEM_LIBS)

# Hidden visibility alone would let C++ template instantiations through, hence the pattern.
PUBLIC_LIBRARY_LDFLAGS = -version-info $(LIBTOOL_VERSION) -no-undefined -export-symbols-regex '^spf_' \
	-Wl,--compress-debug-sections=zlib
lib_LTLIBRARIES = libsparsefmt.la
libsparsefmt_la_SOURCES =
libsparsefmt_la_LIBADD = libspfi.la
libsparsefmt_la_LDFLAGS = $(PUBLIC_LIBRARY_LDFLAGS)
libsparsefmt_la_LIBTOOLFLAGS =

include m4/cuda.mk
include m4/instances.mk

include src/core/local.mk
include src/backend/local.mk
include src/vector/local.mk
include src/formats/local.mk
include src/construct/local.mk
include src/construct/layouts/local.mk
include src/convert/local.mk
include src/ops/local.mk
include src/spgemm/local.mk
include src/order/local.mk
include src/operator/local.mk
include src/precond/local.mk
include src/precond/factor/local.mk
include src/precond/amg/local.mk
include src/solve/local.mk
include src/solve/auto/local.mk
include src/io/local.mk
include src/gallery/local.mk
include src/mpi/local.mk
include tools/local.mk
include tools/bench/local.mk
include examples/local.mk
include tests/local.mk
include tests/watch/local.mk
include tests/promises/local.mk
include tests/scaling/local.mk
include tests/gpu/local.mk
include tests/fuzz/local.mk
include tests/cpu/local.mk
include tests/packed/local.mk
include tests/solve/local.mk
include tests/factor/local.mk
include tests/amg/local.mk
include tests/mpi/local.mk
include tests/interface/local.mk
include tests/interchange/local.mk
include tests/ops/local.mk
include tests/products/local.mk
include tests/complex/local.mk
include tests/io/local.mk
include tests/bindings/local.mk
include bindings/python/local.mk
include docs/local.mk
include packaging/local.mk
include bindings/fortran/local.mk

if !HAVE_CHECK
check-local:
	@echo "The tests need Check. Install check and pkg-config, then run configure again."; exit 1
endif
