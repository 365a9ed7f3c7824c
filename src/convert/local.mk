sparsefmtinclude_HEADERS += include/sparsefmt/convert.h

libspfi_la_SOURCES += \
	src/convert/assemble.c \
	src/convert/assemble.h \
	src/convert/assemble_cpu.c \
	src/convert/assemble_kernels.h \
	src/convert/choose.c \
	src/convert/choose.h \
	src/convert/construct.c \
	src/convert/construct_kernels.h \
	src/convert/convert.c \
	src/convert/convert.h \
	src/convert/cost_model.c \
	src/convert/cost_model.h \
	src/convert/export.c \
	src/convert/profile.c \
	src/convert/row_lengths.c \
	src/convert/row_lengths.h \
	src/convert/row_lengths_kernels.h

if HAVE_CUDA
libspfi_la_SOURCES += \
	src/convert/assemble_kernels.cu \
	src/convert/construct_kernels.cu \
	src/convert/row_lengths_kernels.cu
endif
