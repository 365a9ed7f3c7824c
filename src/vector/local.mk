sparsefmtinclude_HEADERS += include/sparsefmt/dense.h include/sparsefmt/vector.h

libspfi_la_SOURCES += \
	src/vector/dense.c \
	src/vector/dense.h \
	src/vector/epilogue.h \
	src/vector/noise.h \
	src/vector/permute.c \
	src/vector/precision.c \
	src/vector/scalar_call.c \
	src/vector/scalar_call.h \
	src/vector/squares.h \
	src/vector/vector.c \
	src/vector/vector.h

kernels += \
	src/vector/permute_kernels.h \
	src/vector/precision_kernels.h

typed_kernels += \
	src/vector/dense_kernels.h \
	src/vector/noise_kernels.h \
	src/vector/vector_kernels.h
