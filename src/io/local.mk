sparsefmtinclude_HEADERS += include/sparsefmt/io.h

libspfi_la_SOURCES += \
	src/io/amgx.c \
	src/io/archive.h \
	src/io/arguments.h \
	src/io/binary.c \
	src/io/binary.h \
	src/io/columns.c \
	src/io/contents.c \
	src/io/cursor.c \
	src/io/decimal.c \
	src/io/decimal.h \
	src/io/edges.c \
	src/io/entries.c \
	src/io/expand.c \
	src/io/format_real.c \
	src/io/header.c \
	src/io/lines.c \
	src/io/members.c \
	src/io/names.c \
	src/io/names.h \
	src/io/npy.c \
	src/io/npz.c \
	src/io/numpy.h \
	src/io/petsc.c \
	src/io/read.c \
	src/io/reader.h \
	src/io/scan_real.c \
	src/io/sieve.c \
	src/io/sieve.h \
	src/io/sink.c \
	src/io/sink.h \
	src/io/source.c \
	src/io/source.h \
	src/io/stream.c \
	src/io/stream.h \
	src/io/structure.c \
	src/io/text.c \
	src/io/text.h \
	src/io/triplets.c \
	src/io/write.c \
	src/io/write_binary.c \
	src/io/write_text.c \
	src/io/writer.h

if HAVE_LIBARCHIVE
libspfi_la_SOURCES += src/io/pack.c src/io/unpack.c
else
libspfi_la_SOURCES += src/io/archive_absent.c
endif

# The command links this too, for the files that it writes by itself.
noinst_LTLIBRARIES += libspfi_destination.la
libspfi_destination_la_SOURCES = src/io/destination.c src/io/destination.h
libspfi_la_LIBADD += libspfi_destination.la
