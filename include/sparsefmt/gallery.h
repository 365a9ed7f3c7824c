/* Generated matrices, for tests and benchmarks. Each comes as CSR, and depends only on the
 * arguments: not on the back end or the thread count. An f32 matrix is the f64 one, rounded, and a
 * c64 matrix the c128 one.
 *
 * A complex matrix has the real one as its real part. SPF_VALUES_RANDOM and SPF_VALUES_SYMMETRIC
 * draw the imaginary part likewise and independently, so the second is complex symmetric, not
 * Hermitian. All other values stay real.
 *
 * A matrix with more than 2^31 - 1 rows or columns gives SPF_ERROR_SIZE_LIMIT. */
#ifndef SPARSEFMT_GALLERY_H
#define SPARSEFMT_GALLERY_H

#include <sparsefmt/matrix.h>
#include <sparsefmt/ordering.h>

SPF_BEGIN_DECLARATIONS

/* The identity of order n. Synchronous. */
SPF_API spf_status spf_gallery_identity(spf_context *ctx, int64_t n, spf_type type,
                                        spf_matrix **out);

/* The Poisson stencil of 3, 5, 9, 7 or 27 points on an nx by ny by nz grid, with x varying fastest:
 * points - 1 on the diagonal and -1 for each neighbour inside the grid. The 3-point stencil needs
 * ny = nz = 1, and those of 5 and 9 points nz = 1. Synchronous. */
SPF_API spf_status spf_gallery_stencil(spf_context *ctx, int points, int64_t nx, int64_t ny,
                                       int64_t nz, spf_type type, spf_matrix **out);

typedef enum {
    /* The equation's for "poisson2d", "poisson3d", "layers", "tet_heat" and "tet_elasticity", which
     * are then symmetric to the bit and positive definite. Random for the rest. */
    SPF_VALUES_DEFAULT = 0,
    SPF_VALUES_RANDOM = 1, /* uniform in (-1, 1) */
    SPF_VALUES_ONES = 2,
    /* For stencils and meshes: a graph Laplacian with weights uniform in (0, 1), plus 0.01 on the
     * diagonal. It is symmetric and positive definite. */
    SPF_VALUES_LAPLACIAN = 3,
    /* For stencils and meshes: uniform in (-1, 1), and each equal to its mirror image. */
    SPF_VALUES_SYMMETRIC = 4
} spf_values;

/* Start from SPF_GALLERY_OPTIONS_INIT. Zero in any other field means the generator's default. */
typedef struct {
    size_t size;
    /* Multiplies the number of rows, and so about the number of entries. */
    double scale;
    /* The side of a grid, or the rows of any other matrix before `block` applies. It
     * takes the place of `scale`. "rmat" rounds either to a power of two. */
    int64_t n;
    /* The columns of "lp_wide", "tall" or "random". */
    int64_t cols;
    int64_t seed;
    /* Each entry becomes a dense block of this order, at most 64. */
    int64_t block;
    /* Sets the row lengths, as each generator's description says. Grids have none. */
    double degree;
    spf_ordering ordering; /* default, natural or shuffled */
    spf_values values;
} spf_gallery_options;

/* clang-format off */
#define SPF_GALLERY_OPTIONS_INIT \
    {sizeof(spf_gallery_options), 0.0, 0, 0, 0, 0, 0.0, SPF_ORDERING_DEFAULT, SPF_VALUES_DEFAULT}
/* clang-format on */

/* Makes the matrix that `spec` names, such as "mesh3d" or "mesh3d:scale=0.3,ordering=shuffled".
 * Settings after the colon are named as the fields of `options`, which they override and which may
 * be NULL. Synchronous. An unknown name, or a setting that the generator lacks, gives
 * SPF_ERROR_INVALID_ARGUMENT. */
SPF_API spf_status spf_gallery_matrix(spf_context *ctx, const char *spec,
                                      const spf_gallery_options *options, spf_type type,
                                      spf_matrix **out);

/* The x, y and z of each node of "tet_heat" or "tet_elasticity" in turn, in the order of the rows
 * (or blocks of rows) that spf_gallery_matrix gives for the same arguments. The array is real and
 * in the context's memory, for spf_array_free; a failure leaves it empty. Synchronous. Any other
 * generator gives SPF_ERROR_INVALID_ARGUMENT. */
SPF_API spf_status spf_gallery_coordinates(spf_context *ctx, const char *spec,
                                           const spf_gallery_options *options, spf_type type,
                                           spf_array *out);

/* The name and a one-line description of the generator numbered `index`, from 0, as static
 * strings; NULL past the last. Neither waits. */
SPF_API const char *spf_gallery_name(int index);
SPF_API const char *spf_gallery_description(int index);

/* The number of the generator that `spec` names, or -1. Its settings are not read. Never waits. */
SPF_API int spf_gallery_find(const char *spec);

SPF_END_DECLARATIONS

#endif
