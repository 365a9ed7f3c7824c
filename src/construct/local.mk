libspfi_la_SOURCES += \
	src/construct/assemble.c \
	src/construct/assemble.h \
	src/construct/assembly_map.c \
	src/construct/assembly_map.h \
	src/construct/construct.c \
	src/construct/input.c \
	src/construct/input.h \
	src/construct/slots.c \
	src/construct/slots.h \
	src/construct/triangle.c

kernels += \
	src/construct/assemble_kernels.h \
	src/construct/construct_kernels.h \
	src/construct/triangle_kernels.h \
	src/construct/triplet_kernels.h

typed_kernels += \
	src/construct/assemble_values_kernels.h \
	src/construct/triangle_values_kernels.h

typed_sources += \
	src/construct/assemble_cpu.c
