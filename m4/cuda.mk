# Rules for .cu files, in libraries (.lo) and in programs (.o). CFLAGS never reach nvcc.
# NDEBUG removes the assertions in CUB, since the library never aborts.

AM_NVCCFLAGS = -std=c++17 --forward-unknown-to-host-compiler -fvisibility=hidden \
	-Xfatbin=-compress-all -DCCCL_DISABLE_NVTX -DNDEBUG $(CUDA_ARCH_FLAGS) $(WARNING_NVCCFLAGS)
NVCC_COMPILE = $(NVCC) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_NVCCFLAGS) $(NVCCFLAGS) \
	-MMD -MP -MT $@ -MF $@.d -c -o $@
LTNVCC_COMPILE = $(LIBTOOL) $(AM_V_lt) --tag=CC $(AM_LIBTOOLFLAGS) --mode=compile $(NVCC_COMPILE)

nvcc_verbose = $(nvcc_verbose_@AM_V@)
nvcc_verbose_ = $(nvcc_verbose_@AM_DEFAULT_V@)
nvcc_verbose_0 = @echo "  NVCC    " $@;

SUFFIXES = .cu

.cu.lo:
	$(nvcc_verbose)$(LTNVCC_COMPILE) $<

.cu.o:
	$(nvcc_verbose)$(NVCC_COMPILE) $<

cuda_stems = $(basename $(filter %.cu,$(SOURCES)))
cuda_dependencies = $(cuda_stems:=.lo.d) $(cuda_stems:=.o.d)
DISTCLEANFILES += $(cuda_dependencies)
-include $(wildcard $(cuda_dependencies))
