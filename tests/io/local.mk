if HAVE_CHECK
check_PROGRAMS += tests/test_io tests/test_io_without_libarchive
TESTS += tests/test_io tests/test_io_without_libarchive
endif

io_test_helpers = tests/io/files.c tests/io/samples.c tests/io/samples.h tests/io/suites.h

tests_test_io_LDADD = $(WATCHED_TEST_LIBS)
tests_test_io_DEPENDENCIES = $(WATCHED_TEST_DEPENDENCIES)
tests_test_io_SOURCES = \
	$(io_test_helpers) \
	$(watch_sources) \
	tests/io/archives.c \
	tests/io/complex.c \
	tests/io/kinds.c \
	tests/io/main.c \
	tests/io/memory.c \
	tests/io/numbers.c \
	tests/io/numpy.c \
	tests/io/petsc.c \
	tests/io/real_files.c \
	tests/io/refusals.c \
	tests/io/spellings.c \
	tests/io/tables.c \
	tests/io/windows.c \
	tests/io/writing.c

# The linker takes archive_absent.c first, and so leaves out the library's use of libarchive. Flags
# of its own give that file a second object.
tests_test_io_without_libarchive_LDADD = $(TEST_LIBS)
tests_test_io_without_libarchive_CPPFLAGS = $(AM_CPPFLAGS)
tests_test_io_without_libarchive_SOURCES = \
	$(io_test_helpers) \
	src/io/archive_absent.c \
	tests/io/refusals.c \
	tests/io/spellings.c \
	tests/io/without_libarchive.c

# Few machines have a locale with a decimal comma, so make one. If that fails, its test is skipped.
EXTRA_tests_test_io_DEPENDENCIES = tests/io/locales
tests/io/locales:
	$(AM_V_GEN)$(MKDIR_P) $@ && { localedef -i de_DE -f ISO-8859-1 $@/de_DE || true; }

clean-local: clean-test-locales
.PHONY: clean-test-locales
clean-test-locales:
	rm -rf tests/io/locales

dist_check_SCRIPTS += tests/io/command.sh tests/io/completion.sh tests/io/outputs.sh
EXTRA_DIST += tests/io/outputs.py
TESTS += tests/io/command.sh tests/io/completion.sh tests/io/outputs.sh
