#include "scene.h"

#include "ops/transposed_copy.h"

#include <stdio.h>
#include <string.h>

static int64_t memory_words(spf_type type)
{
    return type == SPF_C128 ? 13000 : 8192;
}

/* A Laplacian bordered by a dense first row and column, whose entries are weak and inexact. */
static test_reference bordered_laplacian(spf_type type)
{
    const test_reference mesh = test_laplacian(SCENE_SIDE);
    const double *border = test_reals(type, SCENE_ORDER, 1);
    test_triplet *triplets = test_alloc(mesh.nnz + 2 * SCENE_ORDER, sizeof *triplets);
    memcpy(triplets, test_to_triplets(mesh), (size_t)mesh.nnz * sizeof *triplets);
    for (int64_t i = 0; i < SCENE_ORDER; i++) {
        triplets[mesh.nnz + 2 * i] = (test_triplet){0, i, border[i] / 128};
        triplets[mesh.nnz + 2 * i + 1] = (test_triplet){i, 0, border[i] / 128};
    }
    test_reference r =
        test_from_triplets(SCENE_ORDER, SCENE_ORDER, triplets, mesh.nnz + 2 * SCENE_ORDER);
    r.imaginary = test_alloc(r.nnz, sizeof *r.imaginary);
    for (int64_t i = 1; i < SCENE_ORDER; i++) {
        r.imaginary[i] = border[i - 1] / 128;
        r.imaginary[r.offsets[i]] = -r.imaginary[i];
    }
    return r;
}

/* Lays arrays out in the scene's memory, and their first contents in an image of it on the host. */
typedef struct {
    spf_array memory, image;
    int64_t used;
} layout;

static spf_array place_copy(layout *l, spf_array host)
{
    const size_t bytes = (size_t)host.size * spf_type_size(host.type);
    l->used += host.type == SPF_C128 ? l->used % 2 : 0;
    const int64_t first = l->used;
    l->used += (int64_t)(bytes + 7) / 8;
    EXPECT(l->used <= l->memory.size);
    memcpy((int64_t *)l->image.data + first, host.data, bytes);
    return (spf_array){(int64_t *)l->memory.data + first, host.size, host.type};
}

static spf_array place(layout *l, spf_type type, int64_t size, const double *values)
{
    return place_copy(l, test_host_array(type, values, size));
}

static spf_array random_values(spf_type type, int64_t size, uint64_t seed)
{
    return test_host_pairs(type, test_reals(type, size, seed), test_reals(type, size, ~seed), size);
}

static void place_pattern(layout *l, scene *s, test_reference r)
{
    const test_triplet *triplets = test_to_triplets(r);
    double *numbers = test_alloc(r.nnz, sizeof *numbers);
    for (int64_t i = 0; i <= r.rows; i++)
        numbers[i] = (double)r.offsets[i];
    s->offsets = place(l, SPF_I64, r.rows + 1, numbers);
    for (int64_t k = 0; k < r.nnz; k++)
        numbers[k] = r.columns[k];
    s->columns = s->triplet_rows = place(l, SPF_I32, r.nnz, numbers);
    for (int64_t k = 0; k < r.nnz; k++)
        numbers[k] = (double)triplets[k].row;
    s->triplet_columns = place(l, SPF_I64, r.nnz, numbers);
    for (int64_t i = 0; i < r.rows; i++)
        numbers[i] = (double)((5 * i + 3) % SCENE_ORDER);
    s->permutation = place(l, SPF_I32, r.rows, numbers);
}

static spf_dense place_block(layout *l, spf_type type, spf_order order, uint64_t seed)
{
    const int64_t size = SCENE_ORDER * SCENE_WIDTH;
    return (spf_dense){place_copy(l, random_values(type, size, seed)), SCENE_ORDER, SCENE_WIDTH,
                       order == SPF_ROW_MAJOR ? SCENE_WIDTH : SCENE_ORDER, order};
}

/* Gives the place of the reference's own values. */
static spf_array place_arrays(scene *s, test_reference r)
{
    const spf_type type = s->cell.type;
    layout l = {s->memory, test_host_array(SPF_I64, NULL, s->memory.size), 0};
    const spf_array own_values = place_copy(&l, test_values_of(type, r));
    place_pattern(&l, s, r);
    s->x = place_copy(&l, random_values(type, r.rows, 2));
    s->y = place_copy(&l, random_values(type, r.rows, 3));
    s->z = place_copy(&l, random_values(type, r.rows, 4));
    s->values = place_copy(&l, random_values(type, r.nnz, 5));
    s->x_block = place_block(&l, type, SPF_ROW_MAJOR, 8);
    s->y_block = place_block(&l, type, SPF_COLUMN_MAJOR, 9);
    s->lengths = place(&l, SPF_I64, r.rows, NULL);
    s->result = place(&l, SPF_F64, 1, NULL).data;
    s->complex_result = place(&l, SPF_F64, 2, NULL).data;
    s->probe.offsets = place(&l, s->cell.wide ? SPF_I64 : SPF_I32, r.rows + 1, NULL);
    s->probe.columns = place(&l, SPF_I32, r.nnz, NULL);
    s->probe.values = place(&l, type, r.nnz, NULL);
    s->probe.long_x = place_copy(&l, random_values(type, SCENE_MESH_ORDER, 6));
    s->probe.x = spf_array_slice(s->probe.long_x, 0, r.rows);
    s->probe.y = place(&l, type, r.rows, NULL);
    s->probe.transposed_y = place(&l, type, r.rows, NULL);
    EXPECT_OK(spf_array_copy(s->cell.ctx, l.image, s->memory));
    return own_values;
}

static void warm_up(scene *s)
{
    const spf_convert_options same_format = {.size = sizeof same_format,
                                             .ell_padding_limit = 1e9,
                                             .allowed_formats = SPF_FORMAT_BIT(s->cell.format)};
    EXPECT_OK(spf_matrix_prepare_transpose(s->a, &same_format));
    EXPECT_OK(spf_bilinear_z(s->x, s->a, s->y, s->complex_result));
    EXPECT_OK(spf_matrix_add_scalar(s->a, SPF_PART_DIAGONAL, 1));
}

/* The scene's own address stands in an output before a call, to show whether a failure clears it.
 */
static bool is_made(const scene *s, const void *output)
{
    return output != NULL && output != s;
}

static void destroy_outputs(void *object)
{
    scene *s = object;
    if (is_made(s, s->made.dirichlet))
        spf_dirichlet_destroy(s->made.dirichlet);
    if (is_made(s, s->made.solver))
        spf_solver_destroy(s->made.solver);
    if (is_made(s, s->made.op))
        spf_operator_destroy(s->made.op);
    if (is_made(s, s->made.matrix))
        spf_matrix_destroy(s->made.matrix);
    if (is_made(s, s->made.context))
        spf_context_destroy(s->made.context);
    if (is_made(s, s->made.array.data))
        spf_array_free(s->cell.ctx, &s->made.array);
}

scene *scene_new(test_cell cell)
{
    scene *s = test_alloc(1, sizeof *s);
    const test_reference r = bordered_laplacian(cell.type);
    s->cell = cell;
    s->memory = test_zeros(cell.ctx, SPF_I64, memory_words(cell.type));
    s->snapshot = test_zeros(cell.ctx, SPF_I64, memory_words(cell.type));
    s->host_values = random_values(cell.type, r.nnz, 7);
    const spf_array values = place_arrays(s, r);
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, r.rows, r.cols, s->triplet_rows, s->triplet_columns,
                                  values, SPF_KEEP_ASSEMBLY, &s->a));
    EXPECT_OK(spf_matrix_extract(test_keep(s->a), SPF_PART_DIAGONAL, &s->b));
    test_keep(s->b);
    if (cell.format != SPF_FORMAT_CSR)
        s->a = test_convert(s->a, cell.format);
    if (scene_is_warm(cell))
        warm_up(s);
    test_defer(destroy_outputs, s);
    return s;
}

void scene_destroy_solver(void *object)
{
    scene *s = object;
    spf_solver_destroy(s->solver);
    spf_operator_destroy(s->preconditioner);
    spf_operator_destroy(s->chebyshev);
    spf_operator_destroy(s->jacobi);
    spf_operator_destroy(s->op);
}

void scene_add_solver(scene *s)
{
    test_defer(scene_destroy_solver, s);
    EXPECT_OK(spf_operator_from_matrix(s->a, &s->op));
    EXPECT_OK(spf_operator_jacobi(s->a, &s->jacobi));
    EXPECT_OK(spf_operator_chebyshev(s->op, s->jacobi, NULL, &s->chebyshev));
    EXPECT_OK(spf_solver_create(SPF_METHOD_CG, s->op, s->jacobi, NULL, &s->solver));
}

void scene_add_blocks(scene *s)
{
    spf_matrix *half = NULL;
    EXPECT_OK(spf_matrix_submatrix(s->a, 0, 0, SCENE_ORDER / 2, SCENE_ORDER / 2, &half));
    EXPECT_OK(spf_operator_from_matrix(test_keep(half), &s->op));
    test_defer(scene_destroy_solver, s);
}

void scene_add_singular_solver(scene *s)
{
    const spf_matrix *a = test_matrix(s->cell, REFERENCE(3, 3, {0, 0, 1}));
    s->null_space = (spf_dense){VECTOR(s->cell, 0, 1, 1, 0, 1, 2), 3, 2, 3, SPF_COLUMN_MAJOR};
    test_defer(scene_destroy_solver, s);
    EXPECT_OK(spf_operator_from_matrix(a, &s->op));
    EXPECT_OK(spf_solver_create(SPF_METHOD_CG, s->op, NULL, NULL, &s->solver));
}

void scene_add_multigrid(scene *s)
{
    s->mesh = test_matrix(s->cell, test_laplacian(SCENE_MESH_SIDE));
    test_defer(scene_destroy_solver, s);
    EXPECT_OK(spf_operator_amg(s->mesh, NULL, &s->preconditioner));
}

static void destroy_dirichlet(void *dirichlet)
{
    spf_dirichlet_destroy(dirichlet);
}

void scene_add_dirichlet(scene *s)
{
    EXPECT_OK(spf_dirichlet_create(s->a, spf_array_slice(s->permutation, 0, 20), 2, &s->dirichlet));
    test_defer(destroy_dirichlet, s->dirichlet);
}

void scene_prepare_spmm(scene *s)
{
    const spf_dense x = {s->x, SCENE_ORDER, 1, SCENE_ORDER, SPF_COLUMN_MAJOR};
    const spf_dense z = {s->z, SCENE_ORDER, 1, SCENE_ORDER, SPF_COLUMN_MAJOR};
    EXPECT_OK(spf_spmm(SPF_NO_TRANSPOSE, 1, s->a, x, 0, z));
    EXPECT_OK(spf_spmm(SPF_TRANSPOSE, 1, s->a, x, 0, z));
}

void scene_add_products(scene *s)
{
    EXPECT_OK(spf_spgemm(s->a, s->b, SPF_KEEP_PLAN, &s->product));
    test_keep(s->product);
    EXPECT_OK(spf_galerkin(s->a, s->b, SPF_KEEP_PLAN, &s->galerkin));
    test_keep(s->galerkin);
    EXPECT_OK(spf_matrix_scale(s->a, SPF_PART_ALL, 3));
    s->twin = test_matrix(s->cell, test_entries(s->a));
}

void scene_add_empty_context(scene *s)
{
    s->empty = test_context(s->cell.backend);
}

void scene_add_files(scene *s)
{
    s->matrix_path = test_temporary_file("");
    s->vector_path = test_temporary_file("");
    s->output_path = test_temporary_file("the old contents");
    EXPECT_OK(spf_matrix_write(s->a, s->matrix_path));
    EXPECT_OK(spf_array_write(s->cell.ctx, s->x, s->vector_path));
}

bool scene_made_nothing(const scene *s)
{
    return s->made.context == NULL && s->made.matrix == NULL && s->made.op == NULL &&
           s->made.solver == NULL && s->made.dirichlet == NULL && s->made.array.data == NULL &&
           s->made.array.size == 0;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash ^= word;
    return test_random(&hash);
}

static uint64_t mix_array(uint64_t hash, spf_context *ctx, spf_array array)
{
    array = test_parts(array);
    const char *bytes = test_on_host(ctx, array).data;
    const size_t size = spf_type_size(array.type);
    for (size_t i = 0; i < (size_t)array.size; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * size, size);
        hash = mix(hash, word);
    }
    return hash;
}

static uint64_t mix_file(uint64_t hash, const char *path)
{
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    for (int byte = getc(file); byte != EOF; byte = getc(file))
        hash = mix(hash, (uint64_t)byte);
    fclose(file);
    return hash;
}

static uint64_t mix_matrix(uint64_t hash, const spf_matrix *a)
{
    spf_context *ctx = spf_matrix_context(a);
    const test_reference r = test_entries(a);
    hash = mix_array(hash, ctx, spf_array_i64(r.offsets, r.rows + 1));
    hash = mix_array(hash, ctx, spf_array_i32(r.columns, r.nnz));
    return mix_array(hash, ctx, test_values_of(spf_matrix_type(a), r));
}

static uint64_t mix_operator(uint64_t hash, const scene *s, spf_operator *op)
{
    const int64_t n = spf_operator_rows(op);
    const spf_array y = spf_array_slice(s->probe.values, 0, n);
    EXPECT_OK(spf_operator_apply(op, spf_array_slice(s->probe.long_x, 0, n), y));
    return mix_array(hash, s->cell.ctx, y);
}

static uint64_t mix_outputs(uint64_t hash, const scene *s)
{
    spf_context *ctx = s->cell.ctx;
    if (is_made(s, s->made.matrix))
        hash = mix_matrix(hash, s->made.matrix);
    if (is_made(s, s->made.op))
        hash = mix_operator(hash, s, s->made.op);
    return is_made(s, s->made.array.data) ? mix_array(hash, ctx, s->made.array) : hash;
}

uint64_t scene_fingerprint(scene *s)
{
    const int mark = test_mark();
    uint64_t hash = mix_outputs((uint64_t)spf_matrix_bytes(s->a), s);
    if (s->chebyshev != NULL)
        hash = mix_operator(hash, s, s->chebyshev);
    if (s->preconditioner != NULL)
        hash = mix_operator(hash, s, s->preconditioner);
    if (s->product != NULL)
        hash = mix_matrix(mix_matrix(hash, s->product), s->galerkin);
    if (s->output_path != NULL)
        hash = mix_file(hash, s->output_path);
    EXPECT_OK(spf_matrix_to_csr(s->a, s->probe.offsets, s->probe.columns, s->probe.values));
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, s->a, s->probe.x, 0, s->probe.y));
    if (spfi_transposed_copy(s->a) != NULL)
        EXPECT_OK(spf_spmv(SPF_TRANSPOSE, 1, s->a, s->probe.x, 0, s->probe.transposed_y));
    hash = mix_array(hash, s->cell.ctx, s->memory);
    hash = mix_array(hash, s->cell.ctx, spf_array_f64(&s->host_result, 1));
    hash = mix_array(hash, s->cell.ctx, spf_array_c128(&s->complex_host_result, 1));
    hash = mix_array(hash, s->cell.ctx, s->host_values);
    test_release_to(mark);
    return hash;
}
