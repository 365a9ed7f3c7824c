sparsefmtinclude_HEADERS += include/sparsefmt/layout.h include/sparsefmt/matrix.h

libspfi_la_SOURCES += \
	src/formats/coo/coo.c \
	src/formats/coo/coo.h \
	src/formats/coo/coo_kernels.h \
	src/formats/coo/multiply_cpu.c \
	src/formats/cpu/avx2_f32.c \
	src/formats/cpu/avx2_f64.c \
	src/formats/cpu/avx512_f32.c \
	src/formats/cpu/avx512_f64.c \
	src/formats/cpu/portable_f32.c \
	src/formats/cpu/portable_f64.c \
	src/formats/cpu/products.c \
	src/formats/cpu/products.h \
	src/formats/cpu/row_sums.h \
	src/formats/cpu/share.c \
	src/formats/cpu/share.h \
	src/formats/cpu/variant.h \
	src/formats/csr/csr.c \
	src/formats/csr/csr.h \
	src/formats/csr/csr_kernels.h \
	src/formats/csr/multiply_cpu.c \
	src/formats/csr/multiply_cpu_body.h \
	src/formats/ell/ell.c \
	src/formats/ell/ell.h \
	src/formats/ell/ell_kernels.h \
	src/formats/ell/multiply_cpu.c \
	src/formats/ell/multiply_cpu_body.h \
	src/formats/fill.c \
	src/formats/fill.h \
	src/formats/fill_kernels.h \
	src/formats/hyb/hyb.c \
	src/formats/hyb/hyb.h \
	src/formats/layout.c \
	src/formats/matrix.c \
	src/formats/matrix.h \
	src/formats/packed/columns.c \
	src/formats/packed/columns.h \
	src/formats/packed/columns_kernels.h \
	src/formats/packed/diagonals.c \
	src/formats/packed/diagonals.h \
	src/formats/packed/diagonals_cpu_body.h \
	src/formats/packed/diagonals_kernels.h \
	src/formats/packed/dictionary.c \
	src/formats/packed/dictionary.h \
	src/formats/packed/dictionary_kernels.h \
	src/formats/packed/locality.c \
	src/formats/packed/locality.h \
	src/formats/packed/locality_kernels.h \
	src/formats/packed/multiply_cpu.c \
	src/formats/packed/packed.c \
	src/formats/packed/packed.h \
	src/formats/packed/runs_cpu_body.h \
	src/formats/packed/stream.c \
	src/formats/packed/stream.h \
	src/formats/packed/stream_cpu_body.h \
	src/formats/packed/stream_kernels.h \
	src/formats/rows.c \
	src/formats/rows.h \
	src/formats/schedule/schedule.c \
	src/formats/schedule/schedule.h \
	src/formats/schedule/schedule_kernels.h \
	src/formats/visit.h

if HAVE_CUDA
libspfi_la_SOURCES += \
	src/formats/coo/coo_kernels.cu \
	src/formats/coo/multiply_cuda.cu \
	src/formats/csr/csr_kernels.cu \
	src/formats/csr/multiply_cuda.cu \
	src/formats/ell/ell_kernels.cu \
	src/formats/ell/multiply_cuda.cu \
	src/formats/fill_kernels.cu \
	src/formats/packed/columns_kernels.cu \
	src/formats/packed/diagonals_cuda.cu \
	src/formats/packed/diagonals_kernels.cu \
	src/formats/packed/dictionary_kernels.cu \
	src/formats/packed/locality_kernels.cu \
	src/formats/packed/stream_cuda.cu \
	src/formats/packed/stream_decode.cuh \
	src/formats/packed/stream_kernels.cu \
	src/formats/schedule/schedule_kernels.cu \
	src/formats/schedule/plain_terms.cuh \
	src/formats/schedule/row_sums.cuh \
	src/formats/schedule/task.cuh \
	src/formats/output.cuh
endif
