sparsefmtinclude_HEADERS += \
	include/sparsefmt/cusparse.h \
	include/sparsefmt/operations.h \
	include/sparsefmt/product.h

libspfi_la_SOURCES += \
	src/ops/calls.c \
	src/ops/calls.h \
	src/ops/compress.c \
	src/ops/compress_kernels.h \
	src/ops/dirichlet.c \
	src/ops/dirichlet_kernels.h \
	src/ops/lines.c \
	src/ops/lines.h \
	src/ops/lines_kernels.h \
	src/ops/norms.c \
	src/ops/permute.c \
	src/ops/permute_kernels.h \
	src/ops/product.c \
	src/ops/product_kernels.h \
	src/ops/row_norms.h \
	src/ops/row_norms_cpu.c \
	src/ops/sums.c \
	src/ops/sums_kernels.h \
	src/ops/transpose.c \
	src/ops/transpose.h \
	src/ops/transpose_kernels.h \
	src/ops/transposed_copy.c \
	src/ops/transposed_copy.h \
	src/ops/values.c \
	src/ops/windows.c \
	src/ops/windows_kernels.h

if HAVE_CUDA
libspfi_la_SOURCES += \
	src/ops/compress_kernels.cu \
	src/ops/dirichlet_kernels.cu \
	src/ops/lines_kernels.cu \
	src/ops/permute_kernels.cu \
	src/ops/product_kernels.cu \
	src/ops/row_norms_cuda.cu \
	src/ops/sums_kernels.cu \
	src/ops/transpose_kernels.cu \
	src/ops/windows_kernels.cu
endif
