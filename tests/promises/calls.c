/* Every public function that returns a status, with the kind that its comment promises. */
#include "spoil.h"

#include <stdlib.h>

/* The scene of the attempt under way. */
#define S (t->scene)

static spf_array some_rows(trial *t)
{
    return array(t, spf_array_slice(S->permutation, 0, 20), RESIDENT);
}

static spf_array indices(trial *t, spf_array good)
{
    return array(t, good, SIZED);
}

static void *result_struct(trial *t, void *good)
{
    return required(t, sized(t, good));
}

static void context_calls(trial *t)
{
    TRY(t, CALL_ON_HOST,
        spf_context_create((spf_backend)enumerator(t, (int)t->cell.backend), out_context(t)));
    if (t->cell.backend == SPF_BACKEND_CUDA)
        TRY(t, CALL_ON_HOST,
            spf_context_create_on_device(spf_context_device(t->cell.ctx), out_context(t)));
    TRY(t, CALL_ON_HOST, spf_context_set_stream(context(t), spf_context_stream(t->cell.ctx)));
    TRY(t, CALL_ON_HOST, spf_context_set_dependent_launch(context(t), 0));
    TRY(t, CALL_ON_HOST, spf_context_set_threads(context(t), spf_context_threads(t->cell.ctx)));
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE, spf_context_synchronize(context(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_array_alloc(context(t), (spf_type)enumerator(t, SPF_F64), 100, out_array(t)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_array_copy(context(t), array(t, S->x, SIZED | TYPED), array(t, S->y, SIZED | TYPED)));
    TRY(t, CALL_SYNCHRONOUS, spf_array_copy(context(t), S->lengths, S->permutation));
}

static void *allocate_nothing(size_t bytes, void *stream, void *data)
{
    (void)bytes;
    (void)stream;
    (void)data;
    return NULL;
}

static void deallocate_nothing(void *pointer, size_t bytes, void *stream, void *data)
{
    (void)pointer;
    (void)bytes;
    (void)stream;
    (void)data;
}

static int64_t byte_count(trial *t)
{
    return required(t, t) != NULL ? 4096 : -1;
}

static void memory_calls(trial *t)
{
    spf_allocator allocator = {sizeof allocator, allocate_nothing, deallocate_nothing, NULL, NULL};
    spf_memory_usage usage = SPF_MEMORY_USAGE_INIT;
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE, spf_context_trim_pool(context(t), byte_count(t)));
    TRY(t, CALL_ON_HOST, spf_context_memory_usage(context(t), result_struct(t, &usage)));
    TRY(t, CALL_ON_HOST,
        spf_matrix_set_release(matrix(t), required(t, t) != NULL ? free : NULL, NULL));
    t->furnish = scene_add_empty_context;
    TRY(t, CALL_ON_HOST, spf_context_set_allocator(required(t, S->empty), sized(t, &allocator)));
    TRY(t, CALL_ON_HOST, spf_context_set_pool(required(t, S->empty), byte_count(t)));
    t->furnish = NULL;
}

static void vector_calls(trial *t)
{
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_fill(context(t), 2, array(t, S->x, RESIDENT)));
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_copy(context(t), vector(t, S->x), vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_scale(context(t), 3, array(t, S->x, RESIDENT)));
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_axpby(context(t), 3, vector(t, S->x), 2, vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_multiply(context(t), vector(t, S->x), vector(t, S->y), vector(t, S->z)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_norm(context(t), array(t, S->x, RESIDENT),
                        (spf_norm)enumerator(t, SPF_NORM_FROBENIUS), required(t, S->result)));
    TRY(t, CALL_SYNCHRONOUS, spf_vector_norm(context(t), S->x, SPF_NORM_ONE, &S->host_result));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_gather(context(t), array(t, S->x, RESIDENT | TYPED), vector(t, S->permutation),
                          vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_scatter_add(context(t), vector(t, S->x), vector(t, S->permutation),
                               array(t, S->y, RESIDENT | TYPED)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_permute(context(t), vector(t, S->x), vector(t, S->permutation),
                           vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_unpermute(context(t), vector(t, S->x), vector(t, S->permutation),
                             vector(t, S->y)));
}

static void real_vector_calls(trial *t)
{
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_dot(context(t), vector(t, S->x), vector(t, S->y), required(t, S->result)));
    TRY(t, CALL_SYNCHRONOUS, spf_vector_dot(context(t), S->x, S->y, &S->host_result));
}

static void complex_vector_calls(trial *t)
{
    const spf_complex s = {2, -1};
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_fill_z(context(t), s, array(t, S->x, RESIDENT)));
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_scale_z(context(t), s, array(t, S->x, RESIDENT)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_axpby_z(context(t), s, vector(t, S->x), s, vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_vector_conjugate(context(t), array(t, S->x, RESIDENT)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_vector_dot_z(context(t), vector(t, S->x), vector(t, S->y),
                         required(t, S->complex_result)));
    TRY(t, CALL_SYNCHRONOUS, spf_vector_dot_z(context(t), S->x, S->y, &S->complex_host_result));
}

static void construction_calls(trial *t)
{
    const unsigned triangle = test_is_complex(t->cell.type) ? SPF_HERMITIAN : SPF_SYMMETRIC;
    const int64_t n = SCENE_ORDER;
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_csr(context(t), dimension(t, n), dimension(t, n), indices(t, S->offsets),
                            indices(t, S->columns), array(t, S->host_values, SIZED), 0,
                            out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_csr(context(t), n, n, vector(t, S->offsets), vector(t, S->columns),
                            array(t, S->values, RESIDENT), SPF_BORROW, out_matrix(t)));
    /* Its rows repeat one column. */
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_csr(context(t), n, n, S->offsets, S->triplet_columns, S->values,
                            SPF_KEEP_ASSEMBLY, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_coo(context(t), dimension(t, n), dimension(t, n),
                            indices(t, S->triplet_rows), indices(t, S->triplet_columns),
                            array(t, S->host_values, SIZED), SPF_KEEP_ASSEMBLY, out_matrix(t)));
    /* The first row alone, past the diagonal, which lies in the upper triangle. */
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_coo(context(t), n, n, spf_array_slice(S->triplet_columns, 1, n - 1),
                            spf_array_slice(S->columns, 1, n - 1), spf_array_slice(S->x, 1, n - 1),
                            triangle | SPF_KEEP_ASSEMBLY, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_gallery_identity(context(t), dimension(t, 50), value_type(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_gallery_stencil(context(t), enumerator(t, 7), dimension(t, 3), dimension(t, 4),
                            dimension(t, 5), value_type(t), out_matrix(t)));
    for (int i = 0; spf_gallery_name(i) != NULL; i++) {
        spf_gallery_options small = {
            .size = sizeof small, .scale = 1e-5, .ordering = SPF_ORDERING_SHUFFLED};
        TRY(t, CALL_SYNCHRONOUS,
            spf_gallery_matrix(context(t), text(t, spf_gallery_name(i)), sized(t, &small),
                               value_type(t), out_matrix(t)));
    }
    TRY(t, CALL_SYNCHRONOUS,
        spf_gallery_coordinates(context(t), text(t, "tet_heat:n=3,ordering=shuffled"),
                                sized(t, NULL), test_real_type(value_type(t)), out_array(t)));
}

static spf_status read_block(spf_context *ctx, const char *path, spf_type type,
                             const spf_file_options *options, spf_array *out)
{
    spf_dense read = {0};
    const spf_status status = spf_dense_read(ctx, path, type, options, out != NULL ? &read : NULL);
    if (out != NULL)
        *out = read.values;
    return status;
}

static void file_window_calls(trial *t)
{
    spf_file_info info = SPF_FILE_INFO_INIT;
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_read_rows(context(t), text(t, S->matrix_path), value_type(t), sized(t, NULL), 3,
                             50, result_struct(t, &info), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_array_read_rows(context(t), text(t, S->vector_path), value_type(t), sized(t, NULL), 3,
                            50, result_struct(t, &info), out_array(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_file_split_rows(context(t), text(t, S->matrix_path), sized(t, NULL),
                            array(t, S->lengths, 0)));
}

static void file_calls(trial *t)
{
    t->furnish = scene_add_files;
    file_window_calls(t);
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_read(context(t), text(t, S->matrix_path), value_type(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_read_with(context(t), text(t, S->matrix_path), value_type(t), sized(t, NULL),
                             out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_write(matrix(t), text(t, S->output_path)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_write_with(matrix(t), text(t, S->output_path), sized(t, NULL)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_array_read(context(t), text(t, S->vector_path), value_type(t), out_array(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_array_write(context(t), array(t, S->x, 0), text(t, S->output_path)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_array_read_with(context(t), text(t, S->vector_path), value_type(t), sized(t, NULL),
                            out_array(t)));
    TRY(t, CALL_SYNCHRONOUS,
        read_block(context(t), text(t, S->matrix_path), value_type(t), sized(t, NULL),
                   out_array(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_dense_write(context(t),
                        (spf_dense){array(t, S->x, 0), SCENE_ORDER / 2, 2, 2, SPF_ROW_MAJOR},
                        text(t, S->output_path), sized(t, NULL)));
    TRY(t, CALL_ON_HOST,
        spf_file_check_writable(text(t, S->output_path), 1, value_type(t), sized(t, NULL)));
    t->furnish = NULL;
}

static spf_status copy_vector(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    (void)data;
    return spf_vector_copy(ctx, x, y);
}

static spf_status sum_alone(double *values, int count, void *data) /* NOLINT(*-non-const-*) */
{
    (void)values;
    (void)count;
    (void)data;
    return SPF_OK;
}

static void add_spare_operator(scene *s)
{
    EXPECT_OK(spf_operator_from_matrix(s->a, &s->op));
    test_defer(scene_destroy_solver, s);
}

static void add_least_squares_solver(scene *s)
{
    const spf_solver_options loose = {sizeof loose, .relative_tolerance = 0.1};
    add_spare_operator(s);
    EXPECT_OK(spf_solver_create(SPF_METHOD_LSQR, s->op, NULL, &loose, &s->solver));
}

/* FGMRES around MINRES. */
static void add_nested_solver(scene *s)
{
    const spf_solver_options loose = {sizeof loose, .relative_tolerance = 0.01};
    spf_operator *inner = NULL;
    add_spare_operator(s);
    EXPECT_OK(spf_solver_create(SPF_METHOD_MINRES, s->op, NULL, &loose, &s->solver));
    EXPECT_OK(spf_operator_from_solver(s->solver, &inner));
    spf_solver_destroy(s->solver);
    EXPECT_OK(spf_solver_create(SPF_METHOD_FGMRES, s->op, inner, NULL, &s->solver));
    spf_operator_destroy(inner);
}

/* Any number of columns would do. */
static spf_dense null_vectors(trial *t)
{
    spf_dense vectors = S->null_space;
    vectors.values = array(t, vectors.values, RESIDENT | TYPED);
    vectors.rows = dimension(t, vectors.rows);
    vectors.cols = dimension(t, vectors.cols);
    return vectors;
}

static void solver_calls(trial *t)
{
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    const int64_t n = SCENE_ORDER;
    TRY(t, CALL_ON_HOST,
        spf_operator_create(context(t), dimension(t, n), dimension(t, n), value_type(t),
                            required(t, t) != NULL ? copy_vector : NULL, NULL, out_operator(t)));
    TRY(t, CALL_ON_HOST, spf_operator_from_matrix(matrix(t), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_from_diagonal(context(t), array(t, S->x, 0), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_jacobi(matrix(t), out_operator(t)));
    t->furnish = add_spare_operator;
    TRY(t, CALL_ON_HOST, spf_operator_set_sum(required(t, S->op), sum_alone, NULL));
    t->furnish = scene_add_solver;
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_chebyshev(required(t, S->op), S->jacobi, sized(t, NULL), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_update(required(t, S->chebyshev)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_operator_apply(required(t, S->chebyshev), vector(t, S->x), vector(t, S->y)));
    for (int method = SPF_METHOD_CG; method <= SPF_METHOD_FGMRES; method++)
        TRY(t, CALL_SYNCHRONOUS,
            spf_solver_create((spf_method)enumerator(t, method), required(t, S->op), S->chebyshev,
                              sized(t, NULL), out_solver(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_solver_create(SPF_METHOD_LSQR, required(t, S->op), S->jacobi, NULL, out_solver(t)));
    TRY(t, CALL_ON_HOST, spf_solver_set_options(required(t, S->solver), sized(t, NULL)));
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE,
        spf_solver_solve(required(t, S->solver), vector(t, S->x), vector(t, S->y),
                         sized(t, &result)));
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE,
        spf_solver_solve_block(required(t, S->solver), block(t, S->y_block), block(t, S->x_block),
                               sized(t, NULL)));
    t->furnish = scene_add_singular_solver;
    TRY(t, CALL_SYNCHRONOUS, spf_solver_set_null_space(required(t, S->solver), null_vectors(t)));
    t->furnish = add_least_squares_solver;
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE, spf_solver_solve(S->solver, S->x, S->y, NULL));
    t->furnish = add_nested_solver;
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE, spf_solver_solve(S->solver, S->x, S->y, NULL));
    t->furnish = NULL;
}

static void add_callback(scene *s)
{
    EXPECT_OK(spf_operator_create(s->cell.ctx, 1, 1, s->cell.type, copy_vector, NULL, &s->op));
    test_defer(scene_destroy_solver, s);
}

/* Every kind of composite that only launches: [H H; 0 H'] diag(H, H). */
static void add_composite(scene *s)
{
    spf_operator *parts[3] = {NULL};
    scene_add_blocks(s);
    EXPECT_OK(spf_operator_transposed(s->op, &parts[0]));
    EXPECT_OK(spf_operator_block_triangular(SPF_PART_UPPER, s->op, s->op, parts[0], &parts[1]));
    EXPECT_OK(spf_operator_block_diagonal(2, (spf_operator *[]){s->op, s->op}, &parts[2]));
    spf_operator_destroy(s->op);
    EXPECT_OK(spf_operator_product(parts[1], parts[2], &s->op));
    for (int i = 0; i < TEST_COUNT(parts); i++)
        spf_operator_destroy(parts[i]);
}

static void composing_calls(trial *t)
{
    t->furnish = add_callback;
    TRY(t, CALL_ON_HOST,
        spf_operator_set_transpose(required(t, S->op),
                                   required(t, t) != NULL ? copy_vector : NULL));
    TRY(t, CALL_ON_HOST,
        spf_operator_set_adjoint(required(t, S->op), required(t, t) != NULL ? copy_vector : NULL));
    t->furnish = scene_add_solver;
    TRY(t, CALL_SYNCHRONOUS, spf_operator_adjoint(required(t, S->op), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_transposed(required(t, S->op), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_product(required(t, S->op), required(t, S->jacobi), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_from_solver(required(t, S->solver), out_operator(t)));
    t->furnish = scene_add_blocks;
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_block_diagonal(2, required(t, (spf_operator *[]){S->op, required(t, S->op)}),
                                    out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_block_triangular((spf_part)enumerator(t, SPF_PART_LOWER), required(t, S->op),
                                      required(t, S->op), required(t, S->op), out_operator(t)));
    t->furnish = add_composite;
    TRY(t, CALL_SYNCHRONOUS, spf_operator_transposed(S->op, out_operator(t)));
    TRY(t, CALL_ASYNCHRONOUS, spf_operator_apply(S->op, S->x, S->y));
    t->furnish = NULL;
}

static void add_factors(scene *s)
{
    test_defer(scene_destroy_solver, s);
    EXPECT_OK(spf_operator_ilu0(s->a, NULL, &s->preconditioner));
}

static void factor_calls(trial *t)
{
    spf_factor_options colored = {.size = sizeof colored, .ordering = SPF_FACTOR_MULTICOLOR};
    spf_factor_info info = SPF_FACTOR_INFO_INIT;
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_triangular_solve(matrix(t), (spf_part)enumerator(t, SPF_PART_UPPER),
                                      (spf_diagonal_kind)enumerator(t, SPF_STORED_DIAGONAL),
                                      out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_ilu0(matrix(t), sized(t, NULL), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_ic0(matrix(t), sized(t, &colored), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_operator_block_jacobi(matrix(t), enumerator(t, 5), out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_jacobi_skip_zeros(matrix(t), out_operator(t)));
    t->furnish = add_factors;
    TRY(t, CALL_ON_HOST,
        spf_operator_factor_info(required(t, S->preconditioner), result_struct(t, &info)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_update(required(t, S->preconditioner)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_operator_apply(required(t, S->preconditioner), vector(t, S->x), vector(t, S->y)));
    t->furnish = NULL;
}

static void multigrid_calls(trial *t)
{
    spf_amg_level level = SPF_AMG_LEVEL_INIT;
    TRY(t, CALL_SYNCHRONOUS, spf_operator_amg(matrix(t), sized(t, NULL), out_operator(t)));
    t->furnish = scene_add_multigrid;
    TRY(t, CALL_ON_HOST,
        spf_operator_amg_level(required(t, S->preconditioner), enumerator(t, 1),
                               result_struct(t, &level)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_amg(S->mesh, NULL, out_operator(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_operator_update(required(t, S->preconditioner)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_operator_apply(required(t, S->preconditioner),
                           vector(t, spf_array_slice(S->values, 0, SCENE_MESH_ORDER)),
                           vector(t, spf_array_slice(S->x_block.values, 0, SCENE_MESH_ORDER))));
    t->furnish = NULL;
}

static void add_automatic_solver(scene *s)
{
    test_defer(scene_destroy_solver, s);
    EXPECT_OK(spf_solver_create_auto(s->a, NULL, &s->solver));
}

static void automatic_calls(trial *t)
{
    spf_auto_choice choice = SPF_AUTO_CHOICE_INIT;
    TRY(t, CALL_SYNCHRONOUS, spf_solver_create_auto(matrix(t), sized(t, NULL), out_solver(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_solve(matrix(t), vector(t, S->x), vector(t, S->y), sized(t, NULL), sized(t, NULL)));
    TRY(t, CALL_SYNCHRONOUS, spf_solver_predict(matrix(t), result_struct(t, &choice)));
    t->furnish = add_automatic_solver;
    TRY(t, CALL_ON_HOST, spf_solver_choice(required(t, S->solver), result_struct(t, &choice)));
    TRY(t, CALL_SYNCHRONOUS_IN_PLACE,
        spf_solver_solve(required(t, S->solver), vector(t, S->x), vector(t, S->y), sized(t, NULL)));
    t->furnish = NULL;
}

static void layout_calls(trial *t)
{
    spf_csr_view csr = SPF_CSR_VIEW_INIT;
    spf_ell_view ell = SPF_ELL_VIEW_INIT;
    spf_coo_view coo = SPF_COO_VIEW_INIT;
    const char *name = NULL;
    int64_t entries = 0;
    if (t->cell.format == SPF_FORMAT_CSR)
        TRY(t, CALL_ON_HOST, spf_matrix_csr_view(matrix(t), result_struct(t, &csr)));
    if (t->cell.format == SPF_FORMAT_ELL)
        TRY(t, CALL_ON_HOST, spf_matrix_ell_view(matrix(t), result_struct(t, &ell)));
    if (t->cell.format == SPF_FORMAT_COO)
        TRY(t, CALL_ON_HOST, spf_matrix_coo_view(matrix(t), result_struct(t, &coo)));
    if (t->cell.format == SPF_FORMAT_HYB)
        TRY(t, CALL_ON_HOST,
            spf_matrix_hyb_view(matrix(t), result_struct(t, &ell), result_struct(t, &coo)));
    if (t->cell.format == SPF_FORMAT_PACKED)
        TRY(t, CALL_SYNCHRONOUS,
            spf_matrix_encoding(matrix(t), 0, required(t, &name), required(t, &entries)));
}

static void conversion_calls(trial *t)
{
    spf_convert_options retyped = {.size = sizeof retyped,
                                   .value_type = other_value_type(t->cell.type)};
    spf_convert_options defaults = SPF_CONVERT_OPTIONS_INIT;
    spf_profile profile = SPF_PROFILE_INIT;
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_csr(matrix(t), indices(t, S->offsets), indices(t, S->triplet_columns),
                          array(t, S->host_values, SIZED | TYPED)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_convert(matrix(t), (spf_format)enumerator(t, (int)t->cell.format), sized(t, &retyped),
                    out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_convert(matrix(t), SPF_FORMAT_AUTO, NULL, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_profile(matrix(t), sized(t, NULL), result_struct(t, &profile)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_prepare_transpose(matrix(t), sized(t, &defaults)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_drop_transpose(matrix(t)));
}

static void reading_calls(trial *t)
{
    const call_kind once_warm = scene_is_warm(t->cell) ? CALL_ASYNCHRONOUS : CALL_SYNCHRONOUS;
    const call_kind transposes = scene_is_warm(t->cell) ? CALL_ASYNCHRONOUS : CALL_PREPARES;
    TRY(t, CALL_ASYNCHRONOUS,
        spf_spmv((spf_transpose)enumerator(t, SPF_NO_TRANSPOSE), 2, matrix(t), vector(t, S->x), 3,
                 vector(t, S->y)));
    TRY(t, transposes, spf_spmv(SPF_TRANSPOSE, 2, matrix(t), vector(t, S->x), 3, vector(t, S->y)));
    if (test_is_complex(t->cell.type))
        TRY(t, once_warm,
            spf_bilinear_z(vector(t, S->x), matrix(t), vector(t, S->z),
                           required(t, S->complex_result)));
    else
        TRY(t, once_warm,
            spf_bilinear(vector(t, S->x), matrix(t), vector(t, S->z), required(t, S->result)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_residual(matrix(t), vector(t, S->x), vector(t, S->y), vector(t, S->z), S->result));
    TRY(t, CALL_SYNCHRONOUS, spf_residual(matrix(t), S->x, S->y, S->y, &S->host_result));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_matrix_norm(matrix(t), (spf_norm)enumerator(t, SPF_NORM_FROBENIUS),
                        required(t, S->result)));
    TRY(t, transposes, spf_matrix_norm(matrix(t), SPF_NORM_ONE, S->result));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_norm(matrix(t), SPF_NORM_INF, &S->host_result));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_matrix_row_norms(matrix(t), (spf_norm)enumerator(t, SPF_NORM_ONE), vector(t, S->y)));
    TRY(t, transposes,
        spf_matrix_column_norms(matrix(t), (spf_norm)enumerator(t, SPF_NORM_FROBENIUS),
                                vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_diagonal(matrix(t), vector(t, S->y)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_inverse_diagonal(matrix(t), vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_row(matrix(t), within(t, 5), vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_column(matrix(t), within(t, 5), vector(t, S->y)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_row_lengths(matrix(t), vector(t, S->lengths)));
}

static void changing_calls(trial *t)
{
    const call_kind once_warm = scene_is_warm(t->cell) ? CALL_ASYNCHRONOUS : CALL_PREPARES;
    const call_kind from_host =
        t->cell.backend == SPF_BACKEND_CPU ? CALL_ASYNCHRONOUS : CALL_SYNCHRONOUS;
    TRY(t, CALL_ASYNCHRONOUS,
        spf_matrix_scale(matrix(t), (spf_part)enumerator(t, SPF_PART_LOWER), finite_scalar(t, 3)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_divide(matrix(t), finite_scalar(t, 3)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_matrix_add_scalar(matrix(t), (spf_part)enumerator(t, SPF_PART_UPPER),
                              finite_scalar(t, 3)));
    TRY(t, once_warm, spf_matrix_add_scalar(matrix(t), SPF_PART_DIAGONAL, 3));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_scale_rows(matrix(t), vector(t, S->x)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_scale_columns(matrix(t), vector(t, S->x)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_set_values(matrix(t), array(t, S->values, SIZED | TYPED)));
    TRY(t, from_host, spf_matrix_set_values(matrix(t), S->host_values));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_assemble(matrix(t), array(t, S->values, SIZED | TYPED)));
    TRY(t, from_host, spf_matrix_assemble(matrix(t), S->host_values));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_values_changed(matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_axpby(matrix(t), finite_scalar(t, 2), finite_scalar(t, 3), second_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_symmetrize(matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_zero_rows(matrix(t), some_rows(t), finite_scalar(t, 2)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_zero_rows_columns(matrix(t), some_rows(t), finite_scalar(t, 2), vector(t, S->x),
                                     vector(t, S->y)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_dirichlet_create(matrix(t), some_rows(t), finite_scalar(t, 2), out_dirichlet(t)));
    t->furnish = scene_add_dirichlet;
    TRY(t, CALL_ASYNCHRONOUS,
        spf_dirichlet_apply(required(t, S->dirichlet), vector(t, S->x), vector(t, S->y)));
    t->furnish = NULL;
}

static void deriving_calls(trial *t)
{
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_extract(matrix(t), (spf_part)enumerator(t, SPF_PART_UPPER), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_submatrix(matrix(t), within(t, 1), within(t, 2), within(t, 50), within(t, 60),
                             out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_indexed_submatrix(matrix(t), some_rows(t), array(t, S->permutation, RESIDENT),
                                     out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_permute(matrix(t), vector(t, S->permutation), vector(t, S->permutation),
                           out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_symmetric_part(matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_transpose(matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_add(finite_scalar(t, 2), matrix(t), finite_scalar(t, 3), second_matrix(t),
                       out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_compress(matrix(t), required(t, t) != NULL ? 0.5 : -1, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_replace_column(matrix(t), within(t, 7), vector(t, S->x), out_matrix(t)));
}

static void complex_matrix_calls(trial *t)
{
    const call_kind transposes = scene_is_warm(t->cell) ? CALL_ASYNCHRONOUS : CALL_PREPARES;
    const spf_complex s = {2, -1};
    TRY(t, transposes,
        spf_spmv_z(SPF_CONJUGATE_TRANSPOSE, s, matrix(t), vector(t, S->x), s, vector(t, S->y)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_spmm_z(SPF_CONJUGATE_TRANSPOSE, s, matrix(t), block(t, S->x_block), s,
                   block(t, S->y_block)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_scale_z(matrix(t), SPF_PART_ALL, finite_complex(t, 3, 1)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_divide_z(matrix(t), finite_complex(t, 3, 1)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_matrix_add_scalar_z(matrix(t), SPF_PART_ALL, finite_complex(t, 3, 1)));
    TRY(t, CALL_ASYNCHRONOUS, spf_matrix_conjugate(matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_axpby_z(matrix(t), finite_complex(t, 2, 1), finite_complex(t, 0, 3),
                           second_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_add_z(finite_complex(t, 2, 1), matrix(t), finite_complex(t, 0, 3),
                         second_matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_conjugate_transpose(matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_hermitian_part(matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_real_part(matrix(t), out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_imaginary_part(matrix(t), out_matrix(t)));
}

static void spmm_calls(trial *t)
{
    for (int op = SPF_NO_TRANSPOSE; op <= SPF_TRANSPOSE; op++) {
        TRY(t, CALL_ASYNCHRONOUS,
            spf_spmm((spf_transpose)op, 0, matrix(t), S->x_block, 3, S->y_block));
        TRY(t, CALL_SYNCHRONOUS,
            spf_spmm((spf_transpose)enumerator(t, op), 2, matrix(t), block(t, S->x_block), 3,
                     block(t, S->y_block)));
        t->furnish = scene_prepare_spmm;
        TRY(t, CALL_ASYNCHRONOUS,
            spf_spmm((spf_transpose)op, 2, matrix(t), S->y_block, 3, S->x_block));
        t->furnish = NULL;
    }
}

static void spgemm_calls(trial *t)
{
    for (int flags = 0; flags <= SPF_KEEP_PLAN; flags++) {
        TRY(t, CALL_SYNCHRONOUS,
            spf_spgemm(matrix(t), right_factor(t), (unsigned)enumerator(t, flags), out_matrix(t)));
        TRY(t, CALL_SYNCHRONOUS,
            spf_galerkin(matrix(t), right_factor(t), (unsigned)enumerator(t, flags),
                         out_matrix(t)));
    }
    t->furnish = scene_add_products;
    TRY(t, CALL_ASYNCHRONOUS,
        spf_spgemm_update(required(t, S->product), matrix(t), second_matrix(t)));
    TRY(t, CALL_ASYNCHRONOUS,
        spf_galerkin_update(required(t, S->galerkin), matrix(t), second_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS, spf_spgemm_update(S->product, S->twin, S->b));
    TRY(t, CALL_SYNCHRONOUS, spf_galerkin_update(S->galerkin, S->twin, S->b));
    t->furnish = NULL;
}

static void ordering_calls(trial *t)
{
    int64_t colors = 0;
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_ordering(matrix(t), (spf_ordering)enumerator(t, SPF_ORDERING_RCM),
                            vector(t, S->permutation)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_coloring(matrix(t), vector(t, S->permutation), array(t, S->lengths, 0),
                            required(t, &colors)));
}

void try_every_call(sweep how, test_cell cell)
{
    trial t = {.sweep = how, .cell = cell};
    if (cell.format == SPF_FORMAT_CSR) {
        context_calls(&t);
        memory_calls(&t);
        vector_calls(&t);
        (test_is_complex(cell.type) ? complex_vector_calls : real_vector_calls)(&t);
        construction_calls(&t);
        interchange_input_calls(&t);
        interchange_output_calls(&t);
        file_calls(&t);
        solver_calls(&t);
        composing_calls(&t);
        factor_calls(&t);
        multigrid_calls(&t);
    }
    automatic_calls(&t);
    layout_calls(&t);
    conversion_calls(&t);
    reading_calls(&t);
    changing_calls(&t);
    deriving_calls(&t);
    ordering_calls(&t);
    spgemm_calls(&t);
    spmm_calls(&t);
    if (test_is_complex(cell.type))
        complex_matrix_calls(&t);
}
