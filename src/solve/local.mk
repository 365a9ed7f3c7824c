sparsefmtinclude_HEADERS += include/sparsefmt/solver.h

libspfi_la_SOURCES += \
	src/solve/best.c \
	src/solve/bicgstab.c \
	src/solve/cg.c \
	src/solve/column.c \
	src/solve/column.h \
	src/solve/gmres.c \
	src/solve/inner.c \
	src/solve/krylov.h \
	src/solve/krylov_kernel.h \
	src/solve/lsqr.c \
	src/solve/minres.c \
	src/solve/null_space.c \
	src/solve/restart.c \
	src/solve/restart.h \
	src/solve/run_ahead.h \
	src/solve/solve.c \
	src/solve/solver.c \
	src/solve/solver.h

typed_kernels += \
	src/solve/bicgstab_kernels.h \
	src/solve/cg_kernels.h \
	src/solve/gmres_kernels.h \
	src/solve/lsqr_kernels.h \
	src/solve/minres_kernels.h \
	src/solve/restart_kernels.h

if HAVE_CUDA
libspfi_la_SOURCES += \
	src/solve/run_ahead.c
endif
