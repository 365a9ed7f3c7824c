include_HEADERS += include/sparsefmt.h

sparsefmtinclude_HEADERS += include/sparsefmt/base.h

libspfi_la_SOURCES += \
	src/core/bitmask.h \
	src/core/index_hint.h \
	src/core/mix.h \
	src/core/names.c \
	src/core/numeric.h \
	src/core/sized.c \
	src/core/sized.h \
	src/core/spelling.h \
	src/core/status.c \
	src/core/status.h \
	src/core/value/c128.h \
	src/core/value/c64.h \
	src/core/value/complex.h \
	src/core/value/f32.h \
	src/core/value/f64.h \
	src/core/value/traits.h \
	src/core/value/types.c \
	src/core/value/types.h

if HAVE_CUDA
libspfi_la_SOURCES += src/core/value/complex.cuh
endif
