if HAVE_CHECK
check_PROGRAMS += tests/test_io
TESTS += tests/test_io
endif

tests_test_io_LDADD = $(TEST_LIBS)
tests_test_io_SOURCES = \
	tests/io/files.c \
	tests/io/main.c \
	tests/io/numbers.c \
	tests/io/real_files.c \
	tests/io/refusals.c \
	tests/io/spellings.c \
	tests/io/suites.h \
	tests/io/writing.c

dist_check_SCRIPTS += tests/io/command.sh
TESTS += tests/io/command.sh
