sparsefmtinclude_HEADERS += include/sparsefmt/operations.h include/sparsefmt/product.h

libspfi_la_SOURCES += \
	src/ops/product.c
