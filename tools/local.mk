bin_PROGRAMS += sparsefmt

sparsefmt_SOURCES = \
	tools/cli.c \
	tools/cli.h \
	tools/commands.h \
	tools/json.c \
	tools/json.h \
	tools/load.c \
	tools/load.h \
	tools/main.c \
	tools/progress.c \
	tools/progress.h
sparsefmt_LDADD = libsparsefmt.la $(ZLIB_LIBS) -lm
