# The manual is installed in the source's layout, with the examples, so that its links still resolve.
nobase_dist_doc_DATA = \
	docs/api.md \
	docs/architecture.md \
	docs/benchmark.md \
	docs/command.md \
	docs/complex.md \
	docs/cpu.md \
	docs/factorizations.md \
	docs/files.md \
	docs/formats.md \
	docs/install.md \
	docs/limits.md \
	docs/migration.md \
	docs/mpi.md \
	docs/multigrid.md \
	docs/operations.md \
	docs/operators.md \
	docs/performance.md \
	docs/products.md \
	docs/python.md \
	docs/solvers.md \
	docs/testing.md \
	docs/images/coo.svg \
	docs/images/csr.svg \
	docs/images/ell.svg \
	docs/images/hyb.svg \
	docs/images/packed.svg \
	docs/images/speed.svg \
	examples/eigenpairs.c \
	examples/heat.c \
	examples/helmholtz.c \
	examples/mpi_solve.c \
	examples/pagerank.c \
	examples/stencil.c \
	examples/stencil_cuda.cu \
	examples/stokes.c
