bin_PROGRAMS += sparsefmt
dist_man_MANS += tools/sparsefmt.1

# Each shell looks in these folders of the prefixes that it knows.
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_bashcompletion_DATA = tools/completion/bash/sparsefmt
dist_zshcompletion_DATA = tools/completion/_sparsefmt
dist_fishcompletion_DATA = tools/completion/sparsefmt.fish

sparsefmt_SOURCES = \
	tools/cli.c \
	tools/cli.h \
	tools/clock.h \
	tools/commands.h \
	tools/complete.c \
	tools/complete.h \
	tools/convert.c \
	tools/describe.c \
	tools/describe.h \
	tools/generate.c \
	tools/info.c \
	tools/json.c \
	tools/json.h \
	tools/levels.c \
	tools/levels.h \
	tools/load.c \
	tools/load.h \
	tools/main.c \
	tools/output.c \
	tools/output.h \
	tools/printable.c \
	tools/printable.h \
	tools/progress.c \
	tools/progress.h \
	tools/reordering.c \
	tools/reordering.h \
	tools/row_lengths.c \
	tools/row_lengths.h \
	tools/save.c \
	tools/save.h \
	tools/solve/history.c \
	tools/solve/history.h \
	tools/solve/job.h \
	tools/solve/plot_svg.c \
	tools/solve/plot_text.c \
	tools/solve/report.c \
	tools/solve/solve.c \
	tools/solve/solver.c \
	tools/solve/system.c \
	tools/spy/draw.c \
	tools/spy/picture.h \
	tools/spy/png.c \
	tools/spy/spy.c \
	tools/spy/terminal.c
sparsefmt_LDADD = libsparsefmt.la libspfi_destination.la $(ZLIB_LIBS) -lm
