sparsefmtinclude_HEADERS += include/sparsefmt/convert.h

libspfi_la_SOURCES += \
	src/convert/choose.c \
	src/convert/choose.h \
	src/convert/convert.c \
	src/convert/convert.h \
	src/convert/csr_to_coo.c \
	src/convert/csr_to_ell.c \
	src/convert/csr_to_hyb.c \
	src/convert/csr_to_packed.c \
	src/convert/diagonal_count.c \
	src/convert/export.c \
	src/convert/export.h \
	src/convert/fill.c \
	src/convert/fill.h \
	src/convert/profile.c \
	src/convert/row_lengths.c \
	src/convert/row_lengths.h \
	src/convert/scatter.c \
	src/convert/structure.h \
	src/convert/symmetry.c \
	src/convert/to_csr.c \
	src/convert/to_csr.h

kernels += \
	src/convert/fill_kernels.h \
	src/convert/row_lengths_kernels.h \
	src/convert/scatter_kernels.h \
	src/convert/symmetry_kernels.h

typed_kernels += \
	src/convert/diagonal_count_kernels.h \
	src/convert/to_csr_kernels.h
