"""What the C declarations do not say. An integer or an array that is missing here stops the build,
so that no new function reaches Fortran counting from 0."""

from enum import Enum

# Integers, by the name of the parameter or field, or by the last word of the function.
POSITIONS = set("col failed_row find first i index j row".split())
LOGICALS = set(
    "allowed fixed_shift full_precision pattern reordered reordering_pays scaled sparse".split()
)
QUANTITIES = set(
    """allowed_formats bandwidth block block_size bytes cached_bytes checksum colors cols count degree
    device empty_rows entries expected_products fallbacks flags format_bytes format_padding histogram
    hyb_width iterations levels limit max_iterations max_row_length min_row_length
    missing_diagonals n nnz nx ny nz points restart rows seed size stride threads used_bytes width
    zero_diagonals block_height block_width slice_size message_bytes messages processes""".split()
)

# Parameters that may be left out, as "type name". Options always may.
OPTIONAL = {
    "const spf_allocator* allocator",
    "double* norm",
    "spf_operator* preconditioner",
    "spf_operator* scaling",
    "spf_solver_result* result",
    "spf_solver_result* results",
    "unsigned flags",
    "void* data",
}


class Role(Enum):
    """What a function does with an array. The names are constants of arguments.f90 too."""

    READ = 1
    WRITE = 2  # and perhaps read
    READ_INDICES = 3
    WRITE_INDICES = 4


READ, WRITE, READ_INDICES, WRITE_INDICES = Role

# The roles of each function's vectors and blocks, in order. A _z sibling has the same.
ROLES = {
    "spf_array_copy": [READ, WRITE],
    "spf_array_slice": [],  # only a view will do
    "spf_array_write": [READ],
    "spf_bilinear": [READ, READ],
    "spf_dense_write": [READ],
    "spf_dirichlet_apply": [READ, WRITE],
    "spf_dirichlet_create": [READ_INDICES],
    "spf_file_split_rows": [WRITE_INDICES],
    "spf_matrix_assemble": [READ],
    "spf_matrix_coloring": [WRITE_INDICES, WRITE_INDICES],
    "spf_matrix_column": [WRITE],
    "spf_matrix_column_norms": [WRITE],
    "spf_matrix_diagonal": [WRITE],
    "spf_matrix_from_blocked_ell": [READ_INDICES, READ],
    "spf_matrix_from_bsr": [READ_INDICES, READ_INDICES, READ],
    "spf_matrix_from_coo": [READ_INDICES, READ_INDICES, READ],
    "spf_matrix_from_csc": [READ_INDICES, READ_INDICES, READ],
    "spf_matrix_from_csr": [READ_INDICES, READ_INDICES, READ],
    "spf_matrix_from_dense": [READ],
    "spf_matrix_from_dia": [READ, READ],
    "spf_matrix_from_ell": [READ_INDICES, READ],
    "spf_matrix_from_sliced_ell": [READ_INDICES, READ_INDICES, READ],
    "spf_matrix_indexed_submatrix": [READ_INDICES, READ_INDICES],
    "spf_matrix_inverse_diagonal": [WRITE],
    "spf_matrix_ordering": [WRITE_INDICES],
    "spf_matrix_permute": [READ_INDICES, READ_INDICES],
    "spf_matrix_replace_column": [READ],
    "spf_matrix_row": [WRITE],
    "spf_matrix_row_lengths": [WRITE],
    "spf_matrix_row_norms": [WRITE],
    "spf_matrix_scale_columns": [READ],
    "spf_matrix_scale_rows": [READ],
    "spf_matrix_set_values": [READ],
    "spf_matrix_to_bsr": [WRITE_INDICES, WRITE_INDICES, WRITE],
    "spf_matrix_to_csc": [WRITE_INDICES, WRITE_INDICES, WRITE],
    "spf_matrix_to_csr": [WRITE_INDICES, WRITE_INDICES, WRITE],
    "spf_matrix_to_dense": [WRITE],
    "spf_matrix_to_dia": [WRITE, WRITE],
    "spf_matrix_to_ell": [WRITE_INDICES, WRITE],
    "spf_matrix_to_sliced_ell": [WRITE_INDICES, WRITE_INDICES, WRITE],
    "spf_matrix_zero_rows": [READ_INDICES],
    "spf_matrix_zero_rows_columns": [READ_INDICES, READ, WRITE],
    "spf_operator_apply": [READ, WRITE],
    "spf_operator_from_diagonal": [READ],
    "spf_residual": [READ, READ, WRITE],
    "spf_solve": [READ, WRITE],
    "spf_solver_set_null_space": [READ],
    "spf_solver_solve": [READ, WRITE],
    "spf_solver_solve_block": [READ, WRITE],
    "spf_spmm": [READ, WRITE],
    "spf_spmv": [READ, WRITE],
    "spf_vector_axpby": [READ, WRITE],
    "spf_vector_conjugate": [WRITE],
    "spf_vector_copy": [READ, WRITE],
    "spf_vector_dot": [READ, READ],
    "spf_vector_fill": [WRITE],
    "spf_vector_gather": [READ, READ_INDICES, WRITE],
    "spf_vector_multiply": [READ, READ, WRITE],
    "spf_vector_norm": [READ],
    "spf_vector_permute": [READ, READ_INDICES, WRITE],
    "spf_vector_scale": [WRITE],
    "spf_vector_scatter_add": [READ, READ_INDICES, WRITE],
    "spf_vector_unpermute": [READ, READ_INDICES, WRITE],
}

# Arrays of integers that do not count from 1, by the parameter's name.
DISTANCES = {"diagonals"}

# These take indices from 1 themselves, given SPF_ONE_BASED.
CONSTRUCTORS = {name for name in ROLES if name.startswith("spf_matrix_from_")}
EXPORTERS = {name for name in ROLES if name.startswith("spf_matrix_to_")}

# These take host memory on a GPU too.
TAKE_HOST_MEMORY = {
    *CONSTRUCTORS,
    *EXPORTERS,
    "spf_array_copy",
    "spf_array_write",
    "spf_dense_write",
    "spf_file_split_rows",
    "spf_matrix_assemble",
    "spf_matrix_set_values",
    "spf_operator_from_diagonal",
}

# Each element type in Fortran, by the name that the library gives it.
VALUE_TYPES = {
    "f32": "real(c_float)",
    "f64": "real(c_double)",
    "c64": "complex(c_float_complex)",
    "c128": "complex(c_double_complex)",
}
INDEX_TYPES = {"i32": "integer(c_int32_t)", "i64": "integer(c_int64_t)"}
ALL_TYPES = VALUE_TYPES | INDEX_TYPES

# What a function's arrays hold, apart from its indices, if that is not values.
ELEMENT_TYPES = {
    "spf_array_copy": ALL_TYPES,
    "spf_matrix_row_lengths": INDEX_TYPES,
    "spf_vector_permute": ALL_TYPES,
    "spf_vector_unpermute": ALL_TYPES,
}
