sparsefmt_SOURCES += \
	tools/bench/bars.c \
	tools/bench/bench.c \
	tools/bench/cells.c \
	tools/bench/cells.h \
	tools/bench/checks.c \
	tools/bench/checks.h \
	tools/bench/conclusion.c \
	tools/bench/conclusion.h \
	tools/bench/counted_context.c \
	tools/bench/counted_context.h \
	tools/bench/elements.h \
	tools/bench/factor.c \
	tools/bench/factor.h \
	tools/bench/legends.c \
	tools/bench/legends.h \
	tools/bench/machine.h \
	tools/bench/machine_cpu.c \
	tools/bench/measure.c \
	tools/bench/measure.h \
	tools/bench/mkl.c \
	tools/bench/mkl_calls.h \
	tools/bench/mkl_spgemm.c \
	tools/bench/mkl_spmm.c \
	tools/bench/nodes.c \
	tools/bench/nodes.h \
	tools/bench/operations.c \
	tools/bench/peers.c \
	tools/bench/peers.h \
	tools/bench/product.c \
	tools/bench/prolongator.c \
	tools/bench/prolongator.h \
	tools/bench/reorder.c \
	tools/bench/reorder.h \
	tools/bench/report.h \
	tools/bench/report_json.c \
	tools/bench/results.c \
	tools/bench/results.h \
	tools/bench/rsb.c \
	tools/bench/run.c \
	tools/bench/run.h \
	tools/bench/solution.c \
	tools/bench/solver.c \
	tools/bench/spgemm.c \
	tools/bench/spgemm_problem.c \
	tools/bench/spgemm_problem.h \
	tools/bench/spgemm_size.c \
	tools/bench/spmm.c \
	tools/bench/spmm_problem.c \
	tools/bench/spmm_problem.h \
	tools/bench/suites.h \
	tools/bench/table.c \
	tools/bench/table_factor.c \
	tools/bench/table_solution.c \
	tools/bench/table_spgemm.c \
	tools/bench/table_spmm.c \
	tools/bench/values.h
sparsefmt_LDADD += $(CUDA_LIBS) -ldl

if HAVE_CUDA
sparsefmt_SOURCES += tools/bench/gpu.h tools/bench/machine_gpu.cu
endif

if HAVE_CUSPARSE
sparsefmt_SOURCES += \
	tools/bench/bsr.c \
	tools/bench/bsr.h \
	tools/bench/cusparse_bsrmv.c \
	tools/bench/cusparse_calls.c \
	tools/bench/cusparse_calls.h \
	tools/bench/cusparse_cg.c \
	tools/bench/cusparse_factor.c \
	tools/bench/cusparse_heap.c \
	tools/bench/cusparse_product.c \
	tools/bench/cusparse_spgemm.c \
	tools/bench/cusparse_spgemm.h \
	tools/bench/cusparse_spgemm_reuse.c \
	tools/bench/cusparse_spmm.c \
	tools/bench/cusparse_spmv_op.c \
	tools/bench/cusparse_transpose.c \
	tools/bench/peer_kernels.cu
# cuSPARSE is loaded at run time, so only the path to it is linked in.
sparsefmt_LDADD += $(CUSPARSE_LIBS:-lcusparse=)
endif

dist_noinst_SCRIPTS += scripts/application_set.py scripts/report_benchmark.py
dist_check_SCRIPTS += tests/bench/test_bench.sh
EXTRA_DIST += tests/bench/test_bench.py
TESTS += tests/bench/test_bench.sh
