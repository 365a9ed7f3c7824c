# libFuzzer targets. They need a build made with clang and -fsanitize=fuzzer-no-link, as
# `.ci/run fuzz` makes.

fuzzers = \
	tests/fuzz/archive \
	tests/fuzz/columns \
	tests/fuzz/construct \
	tests/fuzz/edges \
	tests/fuzz/matrix_market \
	tests/fuzz/npy \
	tests/fuzz/npz \
	tests/fuzz/petsc
EXTRA_PROGRAMS += $(fuzzers)
CLEANFILES += $(fuzzers)
EXTRA_DIST += tests/fuzz/matrix_market.dict tests/fuzz/seeds.py

$(fuzzers): AM_LDFLAGS = -fsanitize=fuzzer

fuzz_harness = tests/fuzz/harness.c tests/fuzz/harness.h
tests_fuzz_archive_SOURCES = tests/fuzz/archive.c $(fuzz_harness)
tests_fuzz_archive_LDADD = libspfi.la
tests_fuzz_columns_SOURCES = tests/fuzz/columns.c $(fuzz_harness)
tests_fuzz_columns_LDADD = libspfi.la
tests_fuzz_edges_SOURCES = tests/fuzz/edges.c $(fuzz_harness)
tests_fuzz_edges_LDADD = libspfi.la
tests_fuzz_matrix_market_SOURCES = tests/fuzz/matrix_market.c $(fuzz_harness)
tests_fuzz_matrix_market_LDADD = libspfi.la
tests_fuzz_npy_SOURCES = tests/fuzz/npy.c $(fuzz_harness)
tests_fuzz_npy_LDADD = libspfi.la
tests_fuzz_npz_SOURCES = tests/fuzz/npz.c $(fuzz_harness)
tests_fuzz_npz_LDADD = libspfi.la
tests_fuzz_petsc_SOURCES = tests/fuzz/petsc.c $(fuzz_harness)
tests_fuzz_petsc_LDADD = libspfi.la
tests_fuzz_construct_LDADD = libspfi.la

.PHONY: fuzzers
fuzzers: $(fuzzers)
