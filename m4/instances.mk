# Files that are compiled several times. A folder adds each to one of these lists:
#
#   kernels        *_kernels.h on the pattern alone: for the GPU
#   typed_kernels  *_kernels.h on values: for each value type, for the CPU and for the GPU
#   typed_sources  .c or .cu: for each value type, for the CPU or for the GPU
#   mixed_sources  for the GPU, for each pair of a matrix's and the vectors' types
#   simd_sources   for the CPU, for each such pair, and with real vectors for each instruction set
#
# An object is named SOURCE.TARGET.MATRIX.VECTORS.lo, or SOURCE.cuda.lo if it has no types.

kernels =
typed_kernels =
typed_sources =
mixed_sources =
simd_sources =

type_list = $(top_srcdir)/src/core/value/types.h
value_types := $(shell sed -En 's/^ +VALUE.([a-z0-9]+),.*/\1.\1/p' $(type_list))
type_pairs := $(value_types) \
	$(shell sed -En 's/^ +MIXED.([a-z0-9]+), ([a-z0-9]+),.*/\1.\2/p' $(type_list))
real_pairs := $(filter %.f32 %.f64,$(type_pairs))
instruction_sets = portable avx2 avx512

instances_of = $(foreach source,$(1),$(foreach types,$(3),$(source).$(2).$(types).lo))
instances = \
	$(call instances_of,$(typed_kernels) $(filter %.c,$(typed_sources)),cpu,$(value_types)) \
	$(foreach isa,$(instruction_sets),$(call instances_of,$(simd_sources),$(isa),$(real_pairs))) \
	$(call instances_of,$(simd_sources),portable,$(filter-out $(real_pairs),$(type_pairs)))
if HAVE_CUDA
instances += $(kernels:=.cuda.lo) \
	$(call instances_of,$(typed_kernels) $(filter %.cu,$(typed_sources)),cuda,$(value_types)) \
	$(call instances_of,$(mixed_sources),cuda,$(type_pairs))
endif

libspfi_la_LIBADD += $(instances)
EXTRA_libspfi_la_DEPENDENCIES = $(instances)
EXTRA_DIST += m4/instance_rules.mk \
	$(kernels) $(typed_kernels) $(typed_sources) $(mixed_sources) $(simd_sources)
CLEANFILES += $(instances) $(instances:.lo=.o) \
	$(join $(dir $(instances)),$(addprefix .libs/,$(notdir $(instances:.lo=.o))))
DISTCLEANFILES += $(instances:=.d)

# Automake would misread the rules, and does not look into a file that is included this way.
-include $(top_srcdir)/m4/instance_rules.mk
