sparsefmtinclude_HEADERS += include/sparsefmt/product.h

libspfi_la_SOURCES += \
	src/ops/product.c
