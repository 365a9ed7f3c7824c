sparsefmtinclude_HEADERS += \
	include/sparsefmt/cusparse.h \
	include/sparsefmt/operations.h \
	include/sparsefmt/product.h

libspfi_la_SOURCES += \
	src/ops/add.c \
	src/ops/bilinear.c \
	src/ops/calls.c \
	src/ops/calls.h \
	src/ops/combine.h \
	src/ops/complex_parts.c \
	src/ops/diagonal.c \
	src/ops/diagonal.h \
	src/ops/entrywise/add_scalar.c \
	src/ops/entrywise/axpby.c \
	src/ops/entrywise/compress.c \
	src/ops/entrywise/conjugate.c \
	src/ops/entrywise/dense_vector.c \
	src/ops/entrywise/dirichlet.c \
	src/ops/entrywise/divide.c \
	src/ops/entrywise/scale.c \
	src/ops/entrywise/scale_by_diagonal.c \
	src/ops/entrywise/set_values.c \
	src/ops/filter.c \
	src/ops/filter.h \
	src/ops/indexed_submatrix.c \
	src/ops/norms.c \
	src/ops/part.h \
	src/ops/permute.c \
	src/ops/residual.c \
	src/ops/row_lengths.c \
	src/ops/selection.c \
	src/ops/selection.h \
	src/ops/spmm.c \
	src/ops/spmv.c \
	src/ops/submatrix.c \
	src/ops/symmetric_pattern.c \
	src/ops/symmetric_pattern.h \
	src/ops/symmetrize.c \
	src/ops/transpose.c \
	src/ops/transpose.h \
	src/ops/transposed_copy.c \
	src/ops/transposed_copy.h \
	src/ops/union.c \
	src/ops/union.h

kernels += \
	src/ops/complex_parts_kernels.h \
	src/ops/filter_kernels.h \
	src/ops/indexed_submatrix_kernels.h \
	src/ops/permute_kernels.h \
	src/ops/selection_kernels.h \
	src/ops/submatrix_kernels.h \
	src/ops/symmetric_pattern_kernels.h \
	src/ops/transpose_kernels.h \
	src/ops/union_kernels.h

typed_kernels += \
	src/ops/add_kernels.h \
	src/ops/diagonal_kernels.h \
	src/ops/entrywise/add_scalar_kernels.h \
	src/ops/entrywise/axpby_kernels.h \
	src/ops/entrywise/compact_kernels.h \
	src/ops/entrywise/compress_kernels.h \
	src/ops/entrywise/conjugate_kernels.h \
	src/ops/entrywise/copy_transposed_kernels.h \
	src/ops/entrywise/dense_vector_kernels.h \
	src/ops/entrywise/dirichlet_kernels.h \
	src/ops/entrywise/divide_kernels.h \
	src/ops/entrywise/scale_by_diagonal_kernels.h \
	src/ops/entrywise/scale_kernels.h \
	src/ops/entrywise/set_values_kernels.h \
	src/ops/residual_kernels.h \
	src/ops/symmetrize_kernels.h
