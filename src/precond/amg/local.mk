sparsefmtinclude_HEADERS += include/sparsefmt/amg.h

libspfi_la_SOURCES += \
	src/precond/amg/aggregation.c \
	src/precond/amg/amg.c \
	src/precond/amg/amg.h \
	src/precond/amg/coarsest.c \
	src/precond/amg/cycle.c \
	src/precond/amg/distributed/aggregates.c \
	src/precond/amg/distributed/ghosts.c \
	src/precond/amg/distributed/matrices.c \
	src/precond/amg/distributed/modes.c \
	src/precond/amg/distributed/numbering.c \
	src/precond/amg/distributed/prolongator.c \
	src/precond/amg/distributed/share.h \
	src/precond/amg/hierarchy.c \
	src/precond/amg/hierarchy.h \
	src/precond/amg/lanczos.c \
	src/precond/amg/modes.c \
	src/precond/amg/prolongator.c \
	src/precond/amg/scaling.c \
	src/precond/amg/storage.c \
	src/precond/amg/weight.h

kernels += \
	src/precond/amg/aggregation_kernels.h \
	src/precond/amg/pattern_kernels.h

typed_kernels += \
	src/precond/amg/coarsest_kernels.h \
	src/precond/amg/cycle_kernels.h \
	src/precond/amg/import_kernels.h \
	src/precond/amg/lanczos_kernels.h \
	src/precond/amg/modes_kernels.h \
	src/precond/amg/prolongator_kernels.h \
	src/precond/amg/scaling_kernels.h \
	src/precond/amg/skew_kernels.h \
	src/precond/amg/strength_kernels.h
