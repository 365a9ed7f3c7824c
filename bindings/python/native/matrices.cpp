/* Matrices: making them, their files, products and operations. */
#include "bind.h"

#include <nanobind/stl/tuple.h>

using Matrix = Handle<spf_matrix>;

template <>
struct Parameter<spf_convert_options> {
    using Python = std::tuple<int64_t, double, int64_t, int, unsigned>;
    static spf_convert_options from(Call &, const Python &fields, Access)
    {
        const auto [width, padding, products, type, formats] = fields;
        return {sizeof(spf_convert_options), width, padding, products, spf_type(type), formats};
    }
};

template <>
struct Parameter<spf_file_options> {
    using Python = const std::tuple<nb::bytes, nb::bytes, int, int, bool, int, int> &;
    static spf_file_options from(Call &call, Python fields, Access access)
    {
        const auto &[comment, member, kind, symmetry, pattern, scalar, index] = fields;
        spf_file_options options = SPF_FILE_OPTIONS_INIT;
        options.comment = Parameter<const char *>::from(call, comment, access);
        options.member = Parameter<const char *>::from(call, member, access);
        options.kind = spf_file_kind(kind);
        options.symmetry = spf_file_symmetry(symmetry);
        options.pattern = pattern;
        options.petsc_scalar = spf_type(scalar);
        options.petsc_index = spf_type(index);
        return options;
    }
};

template <size_t N>
static nb::list list_of(const int64_t (&numbers)[N])
{
    nb::list list;
    for (const int64_t number : numbers)
        list.append(number);
    return list;
}

static nb::tuple to_python(Call &, const spf_profile &p)
{
    return nb::make_tuple(int(p.recommended), list_of(p.histogram), list_of(p.format_bytes),
                          list_of(p.format_padding), nb::str(p.reason), p.min_row_length,
                          p.max_row_length, p.mean_row_length, p.row_length_deviation, p.empty_rows,
                          p.hyb_width, p.bandwidth, p.pattern_symmetry, p.value_symmetry,
                          p.reordering_pays != 0, p.zero_diagonals, p.missing_diagonals,
                          p.block_size);
}

/* For an array that a CPU context allocated. */
static nb::tuple to_python(Call &call, spf_array array)
{
    const auto release = [&](spf_array *owned) { spf_array_free(call.context->raw, owned); };
    const std::unique_ptr<spf_array, decltype(release)> owner(&array, release);
    return nb::make_tuple(nb::bytearray(array.data, size_t(array.size) * spf_type_size(array.type)),
                          int(array.type));
}

static nb::tuple to_python(Call &call, spf_dense block)
{
    return nb::make_tuple(to_python(call, block.values), block.rows, block.cols);
}

static nb::tuple describe(const Matrix &a)
{
    return nb::make_tuple(spf_matrix_rows(a.raw), spf_matrix_cols(a.raw), spf_matrix_nnz(a.raw),
                          int(spf_matrix_type(a.raw)), int(spf_matrix_format(a.raw)),
                          spf_matrix_format_reason(a.raw));
}

static spf_status bytes(const spf_matrix *a, int64_t *out)
{
    *out = spf_matrix_bytes(a);
    return SPF_OK;
}

static spf_status convert(const spf_matrix *a, spf_format format, spf_convert_options options,
                          spf_matrix **out)
{
    return spf_convert(a, format, &options, out);
}

static spf_status profile(const spf_matrix *a, spf_convert_options options, spf_profile *out)
{
    *out = SPF_PROFILE_INIT;
    return spf_matrix_profile(a, &options, out);
}

static spf_status prepare_transpose(const spf_matrix *a)
{
    return spf_matrix_prepare_transpose(a, nullptr);
}

/* One of the three readers, with its options by value. */
template <auto read, class T>
static spf_status read_as(spf_context *ctx, const char *path, spf_type type,
                          spf_file_options options, T *out)
{
    return read(ctx, path, type, &options, out);
}

static spf_status write_matrix(const spf_matrix *a, const char *path, spf_file_options options)
{
    return spf_matrix_write_with(a, path, &options);
}

static spf_status write_block(spf_context *ctx, spf_dense block, const char *path,
                              spf_file_options options)
{
    return spf_dense_write(ctx, block, path, &options);
}

static spf_status gallery(spf_context *ctx, const char *spec, spf_type type, spf_matrix **out)
{
    return spf_gallery_matrix(ctx, spec, nullptr, type, out);
}

static spf_status gallery_coordinates(spf_context *ctx, const char *spec, spf_array *out)
{
    return spf_gallery_coordinates(ctx, spec, nullptr, SPF_F64, out);
}

static void bind_storage(nb::module_ &m)
{
    nb::class_<Matrix>(m, "Matrix").def("describe", describe);
    m.def("from_csr", query(spf_matrix_from_csr, Access::anywhere));
    m.def("from_coo", query(spf_matrix_from_coo, Access::anywhere));
    m.def("to_csr", procedure(spf_matrix_to_csr, Access::anywhere));
    m.def("nbytes", query(bytes));
    m.def("convert", query(convert));
    m.def("profile", query(profile));
    m.def("read", query(read_as<spf_matrix_read_with, spf_matrix *>));
    m.def("write", procedure(write_matrix));
    m.def("read_vector", query(read_as<spf_array_read_with, spf_array>));
    m.def("read_block", query(read_as<spf_dense_read, spf_dense>));
    m.def("write_block", procedure(write_block));
    m.def("gallery", query(gallery));
    m.def("gallery_coordinates", query(gallery_coordinates));
}

static void bind_products(nb::module_ &m)
{
    m.def("spmv", procedure(spf_spmv_z, Access::write));
    m.def("spmm", procedure(spf_spmm_z, Access::write));
    m.def("prepare_transpose", procedure(prepare_transpose));
    m.def("drop_transpose", procedure(spf_matrix_drop_transpose));
    m.def("spgemm", query(spf_spgemm));
    m.def("spgemm_update", procedure(spf_spgemm_update));
    m.def("galerkin", query(spf_galerkin));
    m.def("galerkin_update", procedure(spf_galerkin_update));
}

static void bind_reading(nb::module_ &m)
{
    m.def("norm", query(spf_matrix_norm));
    m.def("row_norms", procedure(spf_matrix_row_norms, Access::write));
    m.def("column_norms", procedure(spf_matrix_column_norms, Access::write));
    m.def("diagonal", procedure(spf_matrix_diagonal, Access::write));
    m.def("inverse_diagonal", procedure(spf_matrix_inverse_diagonal, Access::write));
    m.def("row", procedure(spf_matrix_row, Access::write));
    m.def("column", procedure(spf_matrix_column, Access::write));
    m.def("row_lengths", procedure(spf_matrix_row_lengths, Access::write));
    m.def("ordering", procedure(spf_matrix_ordering, Access::write));
}

static void bind_changes(nb::module_ &m)
{
    m.def("scale", procedure(spf_matrix_scale_z));
    m.def("divide", procedure(spf_matrix_divide_z));
    m.def("add_scalar", procedure(spf_matrix_add_scalar_z));
    m.def("conjugate", procedure(spf_matrix_conjugate));
    m.def("scale_rows", procedure(spf_matrix_scale_rows));
    m.def("scale_columns", procedure(spf_matrix_scale_columns));
    m.def("set_values", procedure(spf_matrix_set_values, Access::anywhere));
    m.def("assemble", procedure(spf_matrix_assemble, Access::anywhere));
    m.def("axpby", procedure(spf_matrix_axpby_z));
    m.def("symmetrize", procedure(spf_matrix_symmetrize));
    m.def("zero_rows", procedure(spf_matrix_zero_rows));
}

static void bind_derived(nb::module_ &m)
{
    m.def("extract", query(spf_matrix_extract));
    m.def("submatrix", query(spf_matrix_submatrix));
    m.def("indexed_submatrix", query(spf_matrix_indexed_submatrix));
    m.def("permute", query(spf_matrix_permute));
    m.def("transpose", query(spf_matrix_transpose));
    m.def("conjugate_transpose", query(spf_matrix_conjugate_transpose));
    m.def("real_part", query(spf_matrix_real_part));
    m.def("imaginary_part", query(spf_matrix_imaginary_part));
    m.def("add", query(spf_matrix_add_z));
    m.def("symmetric_part", query(spf_matrix_symmetric_part));
    m.def("hermitian_part", query(spf_matrix_hermitian_part));
    m.def("compress", query(spf_matrix_compress));
    m.def("replace_column", query(spf_matrix_replace_column));
}

void bind_matrices(nb::module_ &m)
{
    bind_storage(m);
    bind_products(m);
    bind_reading(m);
    bind_changes(m);
    bind_derived(m);
}
