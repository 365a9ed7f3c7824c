sparsefmtinclude_HEADERS += include/sparsefmt/auto.h

libspfi_la_SOURCES += \
	src/solve/auto/attempt.c \
	src/solve/auto/auto.c \
	src/solve/auto/auto.h \
	src/solve/auto/choice.c \
	src/solve/auto/entry_points.c \
	src/solve/auto/plan.c \
	src/solve/auto/plan.h \
	src/solve/auto/refine.c \
	src/solve/auto/remote.c \
	src/solve/auto/remote.h \
	src/solve/auto/schur.c \
	src/solve/auto/schur.h \
	src/solve/auto/statistics.c \
	src/solve/auto/statistics.h \
	src/solve/auto/system.c \
	src/solve/auto/system.h \
	src/solve/auto/update.c

kernels += \
	src/solve/auto/fingerprint_kernels.h \
	src/solve/auto/system_kernels.h

typed_kernels += \
	src/solve/auto/refine_kernels.h \
	src/solve/auto/schur_kernels.h \
	src/solve/auto/statistics_kernels.h
