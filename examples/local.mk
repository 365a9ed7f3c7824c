noinst_PROGRAMS += examples/stencil
examples_stencil_SOURCES = examples/stencil.c

if HAVE_CUDA
noinst_PROGRAMS += examples/stencil_cuda
examples_stencil_cuda_SOURCES = examples/stencil_cuda.cu
endif

noinst_PROGRAMS += examples/eigenpairs examples/heat examples/pagerank examples/stokes
examples_eigenpairs_SOURCES = examples/eigenpairs.c
examples_heat_SOURCES = examples/heat.c
examples_pagerank_SOURCES = examples/pagerank.c
examples_stokes_SOURCES = examples/stokes.c

noinst_PROGRAMS += examples/helmholtz examples/tutorial
examples_helmholtz_SOURCES = examples/helmholtz.c
examples_tutorial_SOURCES = examples/tutorial.c
