if HAVE_CHECK
check_PROGRAMS += tests/test_io
TESTS += tests/test_io
endif

tests_test_io_LDADD = $(TEST_LIBS)
tests_test_io_SOURCES = \
	tests/io/complex.c \
	tests/io/files.c \
	tests/io/main.c \
	tests/io/numbers.c \
	tests/io/real_files.c \
	tests/io/refusals.c \
	tests/io/spellings.c \
	tests/io/suites.h \
	tests/io/writing.c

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
