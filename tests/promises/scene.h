/* Good arguments for any public call, and a fingerprint of all that a call could change. */
#ifndef TESTS_PROMISES_SCENE_H
#define TESTS_PROMISES_SCENE_H

#include "../support/support.h"

enum { SCENE_SIDE = 12, SCENE_ORDER = SCENE_SIDE * SCENE_SIDE, SCENE_WIDTH = 4 };
enum { SCENE_MESH_SIDE = 16, SCENE_MESH_ORDER = SCENE_MESH_SIDE * SCENE_MESH_SIDE };

/* What a call may create. */
typedef struct {
    spf_context *context;
    spf_matrix *matrix;
    spf_operator *op;
    spf_solver *solver;
    spf_dirichlet *dirichlet;
    spf_array array;
} scene_outputs;

typedef struct {
    test_cell cell;
    /* Hermitian and positive definite, with one dense row, and with an assembly map. */
    spf_matrix *a;
    /* The diagonal of a. */
    spf_matrix *b;

    /* The arrays below are slices of this one, in the context's memory. */
    spf_array memory;
    spf_array x, y, z, lengths, permutation;
    /* a's pattern as CSR, with other values; and as triplets, which are not in order. */
    spf_array offsets, columns, values, triplet_rows, triplet_columns;
    spf_dense x_block, y_block; /* row-major and column-major */
    double *result;
    spf_complex *complex_result;
    /* Apart from that array, and as large. */
    spf_array snapshot;
    /* Only the fingerprint uses these. */
    struct {
        spf_array offsets, columns, values, long_x, x, y, transposed_y;
    } probe;

    double host_result;
    spf_complex complex_host_result;
    spf_array host_values;
    scene_outputs made;

    /* After scene_add_solver: a as an operator, its Jacobi and Chebyshev preconditioners, CG. */
    spf_operator *op, *jacobi, *chebyshev;
    spf_solver *solver;
    /* After scene_add_blocks: a's leading block of half its order, as `op`. After
     * scene_add_singular_solver: `solver` for a matrix with this null space. */
    spf_dense null_space;
    /* After scene_add_multigrid: a Laplacian large enough to be coarsened, and its cycle. */
    spf_matrix *mesh;
    spf_operator *preconditioner;
    /* After scene_add_dirichlet: a condition on some rows of a. */
    spf_dirichlet *dirichlet;
    /* After scene_add_products: a b and b'a b with their plans, made before a was scaled; and a's
     * entries in a matrix that neither has met. */
    spf_matrix *product, *galerkin, *twin;
    /* After scene_add_empty_context: another context, in which nothing is allocated. */
    spf_context *empty;
    /* After scene_add_files: files that hold a and x, and one to overwrite. */
    const char *matrix_path, *vector_path, *output_path;
} scene;

/* In a warm scene, a already has all that a first call would add to it: the transposed copy, a work
 * vector, and the knowledge that its diagonal is complete. */
static inline bool scene_is_warm(test_cell cell)
{
    return cell.wide;
}

scene *scene_new(test_cell cell);
void scene_add_solver(scene *s);
void scene_add_blocks(scene *s);
void scene_add_singular_solver(scene *s);
void scene_add_multigrid(scene *s);
void scene_destroy_solver(void *object);
void scene_add_dirichlet(scene *s);
/* Makes the first SpMM with a and with its transpose, on one column. */
void scene_prepare_spmm(scene *s);
void scene_add_products(scene *s);
void scene_add_empty_context(scene *s);
void scene_add_files(scene *s);

uint64_t scene_fingerprint(scene *s);

/* Whether a call has left every output NULL or empty. */
bool scene_made_nothing(const scene *s);

#endif
