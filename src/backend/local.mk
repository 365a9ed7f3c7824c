sparsefmtinclude_HEADERS += include/sparsefmt/array.h include/sparsefmt/context.h
sparsefmtinclude_HEADERS += include/sparsefmt/memory.h

libspfi_la_SOURCES += \
	src/backend/allocator.c \
	src/backend/allocator.h \
	src/backend/array.c \
	src/backend/array.h \
	src/backend/await.c \
	src/backend/await.h \
	src/backend/context.c \
	src/backend/context.h \
	src/backend/cpu/counting_sort.c \
	src/backend/cpu/counting_sort.h \
	src/backend/cpu/cpu.h \
	src/backend/cpu/isa.c \
	src/backend/cpu/isa.h \
	src/backend/cpu/kernel.h \
	src/backend/cpu/lanes.h \
	src/backend/cpu/lanes_avx2.h \
	src/backend/cpu/lanes_avx512.h \
	src/backend/cpu/lanes_complex.h \
	src/backend/cpu/lanes_loads.h \
	src/backend/cpu/lanes_portable.h \
	src/backend/cpu/lanes_real.h \
	src/backend/cpu/loops.c \
	src/backend/cpu/memory.c \
	src/backend/cpu/process.c \
	src/backend/cpu/process.h \
	src/backend/cpu/scan.c \
	src/backend/cpu/sort.c \
	src/backend/cpu/sort_pass.h \
	src/backend/cpu/thread_limits.c \
	src/backend/cpu/thread_limits.h \
	src/backend/cpu/threads.c \
	src/backend/cpu/words_portable.h \
	src/backend/cuda/current.h \
	src/backend/cuda/queue.h \
	src/backend/cuda/runtime.h \
	src/backend/heap.c \
	src/backend/heap.h \
	src/backend/kernel.h \
	src/backend/machine.c \
	src/backend/machine.h \
	src/backend/memory.c \
	src/backend/memory.h \
	src/backend/opaque.h \
	src/backend/pin.h \
	src/backend/primitives.c \
	src/backend/primitives.h \
	src/backend/team.h

kernels += \
	src/backend/array_kernels.h \
	src/backend/primitives_kernels.h

if HAVE_CUDA
libspfi_la_SOURCES += \
	src/backend/cuda/cleanup.c \
	src/backend/cuda/device.c \
	src/backend/cuda/driver.c \
	src/backend/cuda/driver.h \
	src/backend/cuda/complex_intrinsics.cuh \
	src/backend/cuda/intrinsics.cuh \
	src/backend/cuda/kernel.cuh \
	src/backend/cuda/launch.cuh \
	src/backend/cuda/memory.c \
	src/backend/cuda/probe.cu \
	src/backend/cuda/queue.c \
	src/backend/cuda/scan.cu \
	src/backend/cuda/sort.cu \
	src/backend/cuda/two_phase.cuh
else
libspfi_la_SOURCES += src/backend/cuda/absent.c
endif
