sparsefmtinclude_HEADERS += include/sparsefmt/interchange.h

libspfi_la_SOURCES += \
	src/construct/layouts/bsr.c \
	src/construct/layouts/common.c \
	src/construct/layouts/common.h \
	src/construct/layouts/csc.c \
	src/construct/layouts/dense.c \
	src/construct/layouts/dia.c \
	src/construct/layouts/ell.c

kernels += \
	src/construct/layouts/bsr_kernels.h \
	src/construct/layouts/dense_kernels.h \
	src/construct/layouts/dia_kernels.h \
	src/construct/layouts/ell_kernels.h
