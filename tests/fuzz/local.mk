# libFuzzer targets. They need a build made with clang and -fsanitize=fuzzer-no-link, as
# `.ci/run fuzz` makes.

fuzzers = tests/fuzz/construct tests/fuzz/read
EXTRA_PROGRAMS += $(fuzzers)
CLEANFILES += $(fuzzers)
EXTRA_DIST += tests/fuzz/read.dict

tests_fuzz_construct_LDADD = libspfi.la
tests_fuzz_construct_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_read_LDADD = libspfi.la
tests_fuzz_read_LDFLAGS = -fsanitize=fuzzer

.PHONY: fuzzers
fuzzers: $(fuzzers)
