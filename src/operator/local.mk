sparsefmtinclude_HEADERS += include/sparsefmt/compose.h include/sparsefmt/operator.h

libspfi_la_SOURCES += \
	src/operator/block.c \
	src/operator/collective.c \
	src/operator/collective.h \
	src/operator/composite.c \
	src/operator/composite.h \
	src/operator/network.h \
	src/operator/operator.c \
	src/operator/operator.h \
	src/operator/product.c \
	src/operator/rendezvous.c \
	src/operator/rendezvous.h \
	src/operator/transposed.c \
	src/operator/transposed.h
