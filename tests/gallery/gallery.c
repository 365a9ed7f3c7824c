/* The generated matrices. */
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small, yet enough for several chunks and threads. */
static spf_gallery_options small_options(const char *name)
{
    spf_gallery_options options = SPF_GALLERY_OPTIONS_INIT;
    if (strstr(name, "_mid") != NULL || strstr(name, "_small") != NULL)
        options.n = test_is_quick() ? 500 : 5000;
    else
        options.scale = test_is_quick() ? 0.0002 : 0.0015;
    return options;
}

static int64_t length_of(test_reference a, int64_t row)
{
    return a.offsets[row + 1] - a.offsets[row];
}

static bool same_pattern(test_reference a, test_reference b)
{
    return a.rows == b.rows && a.nnz == b.nnz &&
           memcmp(a.offsets, b.offsets, (size_t)(a.rows + 1) * sizeof *a.offsets) == 0 &&
           memcmp(a.columns, b.columns, (size_t)a.nnz * sizeof *a.columns) == 0;
}

static void expect_well_formed(test_reference a)
{
    EXPECT(a.offsets[0] == 0 && a.offsets[a.rows] == a.nnz);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t i = a.offsets[row]; i < a.offsets[row + 1]; i++)
            EXPECT(a.columns[i] > (i > a.offsets[row] ? a.columns[i - 1] : -1) &&
                   a.columns[i] < a.cols);
}

static void expect_near(const char *what, double got, double wanted, double relative)
{
    EXPECT_MSG(fabs(got - wanted) <= relative * wanted, "%s is %g, not %g", what, got, wanted);
}

static double share_near_diagonal(test_reference a, int64_t band)
{
    int64_t near = 0;
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t i = a.offsets[row]; i < a.offsets[row + 1]; i++)
            near += llabs(a.columns[i] - row) <= band;
    return (double)near / (double)a.nnz;
}

/* Compares every pair of grid points. */
static test_reference stencil_reference(int points, int nx, int ny, int nz)
{
    const int n = nx * ny * nz;
    test_triplet *triplets = test_alloc(27 * n, sizeof *triplets);
    int count = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            const int dx = abs(i % nx - j % nx);
            const int dy = abs(i / nx % ny - j / nx % ny);
            const int dz = abs(i / nx / ny - j / nx / ny);
            if (points % 9 == 0 ? (dx | dy | dz) <= 1 : dx + dy + dz <= 1)
                triplets[count++] = (test_triplet){i, j, i == j ? points - 1 : -1};
        }
    }
    return test_from_triplets(n, n, triplets, count);
}

START_TEST(identity_and_stencils_are_exact)
{
    static const int grids[][4] = {{3, 6, 1, 1}, {5, 4, 3, 1},  {5, 1, 5, 1},  {9, 3, 4, 1},
                                   {7, 4, 3, 5}, {27, 3, 5, 4}, {27, 1, 1, 1}, {7, 3, 0, 2}};
    const test_cell cell = test_grid_cell(_i);
    spf_matrix *a = NULL;
    EXPECT_OK(spf_gallery_identity(cell.ctx, 3, cell.type, &a));
    EXPECT_MATRIX(test_keep(a), REFERENCE(3, 3, {0, 0, 1}, {1, 1, 1}, {2, 2, 1}), 0);
    EXPECT_OK(spf_gallery_identity(cell.ctx, 0, cell.type, &a));
    EXPECT_MATRIX(test_keep(a), test_new_reference(0, 0, 0), 0);
    for (int i = 0; i < TEST_COUNT(grids); i++) {
        const int *g = grids[i];
        const test_reference wanted = stencil_reference(g[0], g[1], g[2], g[3]);
        EXPECT_OK(spf_gallery_stencil(cell.ctx, g[0], g[1], g[2], g[3], cell.type, &a));
        EXPECT_MATRIX(test_keep(a), wanted, 0);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, a, 0, wanted);
    }
    EXPECT_MATRIX(generate(cell.ctx, "poisson2d:n=7", NULL, cell.type),
                  stencil_reference(5, 7, 7, 1), 0);
    EXPECT_MATRIX(generate(cell.ctx, "poisson3d:n=4", NULL, cell.type),
                  stencil_reference(7, 4, 4, 4), 0);
}
END_TEST

START_TEST(back_end_threads_and_type_do_not_matter)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *serial = test_context(SPF_BACKEND_CPU);
    const spf_type wide = cell.type == SPF_C64 || cell.type == SPF_C128 ? SPF_C128 : SPF_F64;
    EXPECT_OK(spf_context_set_threads(serial, 1));
    for (int i = 0; spf_gallery_name(i) != NULL; i++) {
        const int mark = test_mark();
        const char *name = spf_gallery_name(i);
        const spf_gallery_options options = small_options(name);
        const test_reference wanted = test_entries(generate(serial, name, &options, wide));
        expect_well_formed(wanted);
        EXPECT_MATRIX(generate(cell.ctx, name, &options, cell.type), wanted, 0);
        test_release_to(mark);
    }
}
END_TEST

/* The real or the imaginary parts, from a c128 matrix. */
static test_reference part_of(const char *spec,
                              spf_status (*take)(const spf_matrix *, spf_matrix **))
{
    spf_matrix *part = NULL;
    EXPECT_OK(take(generate(test_context(SPF_BACKEND_AUTO), spec, NULL, SPF_C128), &part));
    return test_entries(test_keep(part));
}

START_TEST(only_random_values_have_imaginary_parts)
{
    static const struct {
        const char *spec;
        bool random, symmetric;
    } cases[] = {{"mesh3d:n=400", true, false},
                 {"mesh3d:n=400,values=symmetric", true, true},
                 {"mesh3d:n=400,values=laplacian", false, true},
                 {"mesh3d:n=400,values=ones", false, true},
                 {"poisson2d:n=9", false, true},
                 {"tet_elasticity:n=2", false, true}};
    for (int c = 0; c < TEST_COUNT(cases); c++) {
        const test_reference re = part_of(cases[c].spec, spf_matrix_real_part);
        const test_reference im = part_of(cases[c].spec, spf_matrix_imaginary_part);
        const size_t bytes = (size_t)re.nnz * sizeof *re.values;
        double squares = 0;
        double products = 0;
        EXPECT(memcmp(re.values, entries_of(cases[c].spec).values, bytes) == 0);
        EXPECT((memcmp(im.values, test_transposed(im).values, bytes) == 0) == cases[c].symmetric);
        for (int64_t i = 0; i < re.nnz; i++) {
            squares += im.values[i] * im.values[i];
            products += re.values[i] * im.values[i];
        }
        expect_near("the mean square", squares / (double)re.nnz, cases[c].random ? 1.0 / 3 : 0,
                    0.1);
        EXPECT(fabs(products) <= 0.1 * squares);
    }
}
END_TEST

START_TEST(every_generator_takes_tiny_sizes)
{
    static const char *const settings[] = {"n=1", "n=2,block=2,ordering=shuffled,values=random",
                                           "n=2,ordering=shuffled", "n=17", "scale=1e-30"};
    for (int i = 0; spf_gallery_name(i) != NULL; i++) {
        for (int k = 0; k < TEST_COUNT(settings); k++) {
            char spec[100];
            snprintf(spec, sizeof spec, "%s:%s", spf_gallery_name(i), settings[k]);
            EXPECT(spf_gallery_find(spec) == i);
            expect_well_formed(entries_of(spec));
        }
        EXPECT(strlen(spf_gallery_description(i)) > 0);
    }
    EXPECT(entries_of("mesh3d:n=30,degree=1000").nnz == 30 * 30);
    EXPECT(entries_of("road:n=30,degree=1e-9").nnz == 30);
    EXPECT(entries_of("random:n=30,cols=1,degree=100").nnz == 30);
}
END_TEST

START_TEST(row_lengths_follow_the_descriptions)
{
    static const struct {
        const char *spec;
        int64_t rows, cols;
        double mean_length;
    } cases[] = {{"diffusion3d:scale=0.001", 8000, 8000, 6.7},
                 {"box27:n=10", 1000, 1000, 21.952},
                 {"mesh_small", 10000, 10000, 13.9},
                 {"elasticity:n=10000", 30000, 30000, 3 * 13.9},
                 {"road:n=20000", 20000, 20000, 3.5},
                 {"road:n=20000,degree=8", 20000, 20000, 9},
                 {"circuit:n=20000", 20000, 20000, 7.07},
                 {"random:n=20000", 20000, 20000, 8},
                 {"tall:n=20000,cols=5000", 20000, 5000, 5},
                 {"lp_wide:n=4000,degree=81", 4000, 1000000, 81}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        const test_reference a = entries_of(cases[i].spec);
        EXPECT(a.rows == cases[i].rows && a.cols == cases[i].cols);
        expect_near("the mean length", (double)a.nnz / (double)a.rows, cases[i].mean_length, 0.03);
    }
}
END_TEST

START_TEST(graphs_have_their_skew)
{
    const test_reference circuit = entries_of("circuit:n=32000");
    const test_reference web = entries_of("web:n=30000");
    const test_reference rmat = entries_of("rmat:n=60000,degree=1,ordering=natural");
    int64_t hubs = 0;
    int64_t empty = 0;
    int64_t quadrants[4] = {0};
    for (int64_t row = 0; row < circuit.rows; row++)
        hubs += length_of(circuit, row) > 1800;
    EXPECT(hubs == 16);
    for (int64_t row = 0; row < web.rows; row++)
        empty += length_of(web, row) == 0;
    expect_near("the share of empty rows", (double)empty / (double)web.rows, 0.15, 0.05);
    EXPECT(test_longest_row(web) > 1000);
    EXPECT(rmat.rows == 65536);
    for (int64_t row = 0; row < rmat.rows; row++)
        for (int64_t i = rmat.offsets[row]; i < rmat.offsets[row + 1]; i++)
            quadrants[2 * (row % 2) + rmat.columns[i] % 2]++;
    for (int i = 0; i < 4; i++)
        expect_near("a quadrant's share", (double)quadrants[i] / (double)rmat.nnz,
                    (double[]){0.57, 0.19, 0.19, 0.05}[i], 0.06);
}
END_TEST

START_TEST(seeds_orderings_and_blocks_change_the_pattern)
{
    const test_reference mesh = entries_of("mesh3d:n=3000");
    const test_reference shuffled = entries_of("mesh3d:n=3000,ordering=shuffled");
    const test_reference blocks = entries_of("mesh3d:n=3000,block=2");
    EXPECT(!same_pattern(mesh, entries_of("mesh3d:n=3000,seed=1")));
    EXPECT(same_pattern(mesh, test_transposed(mesh)));
    EXPECT(share_near_diagonal(mesh, 600) == 1 && share_near_diagonal(shuffled, 600) < 0.5);
    EXPECT(shuffled.nnz == mesh.nnz && same_pattern(shuffled, test_transposed(shuffled)));
    EXPECT(blocks.nnz == 4 * mesh.nnz);
    for (int64_t row = 0; row < blocks.rows; row++)
        for (int64_t i = blocks.offsets[row]; i < blocks.offsets[row + 1]; i++)
            EXPECT(test_find(mesh, row / 2, blocks.columns[i] / 2) >= 0);
}
END_TEST

START_TEST(values_follow_their_setting)
{
    spf_context *ctx = test_backend_context(_i);
    const test_reference uniform = test_entries(generate(ctx, "random:n=2000", NULL, SPF_F64));
    const test_reference ones = test_entries(generate(ctx, "web:n=50,values=ones", NULL, SPF_F64));
    const spf_matrix *a =
        generate(ctx, "elasticity:n=300,ordering=shuffled,values=laplacian", NULL, SPF_F64);
    const test_reference laplacian = test_entries(a);
    int64_t below = 0;
    for (int64_t i = 0; i < uniform.nnz; i++) {
        EXPECT(fabs(uniform.values[i]) < 1);
        below += uniform.values[i] < -0.5;
    }
    expect_near("the share below -0.5", (double)below / (double)uniform.nnz, 0.25, 0.05);
    for (int64_t i = 0; i < ones.nnz; i++)
        EXPECT(ones.values[i] == 1);
    EXPECT_MATRIX(a, test_transposed(laplacian), 0);
    for (int64_t row = 0; row < laplacian.rows; row++) {
        double sum = 0;
        for (int64_t i = laplacian.offsets[row]; i < laplacian.offsets[row + 1]; i++) {
            EXPECT((laplacian.values[i] > 0) == (laplacian.columns[i] == row));
            sum += laplacian.values[i];
        }
        expect_near("a row's sum", sum, 0.01, 1e-9);
    }
}
END_TEST

START_TEST(symmetric_values_are_random_and_mirrored)
{
    static const char *const specs[] = {"poisson2d:n=40",     "box27:n=6,block=2",
                                        "road:n=3000",        "elasticity:n=200,ordering=shuffled",
                                        "layers:n=5,block=5", "tet_elasticity:n=4"};
    spf_gallery_options options = SPF_GALLERY_OPTIONS_INIT;
    options.values = SPF_VALUES_SYMMETRIC;
    for (int k = 0; k < TEST_COUNT(specs); k++) {
        const spf_matrix *a = generate(test_backend_context(_i), specs[k], &options, SPF_F64);
        const test_reference entries = test_entries(a);
        double squares = 0;
        int64_t negative = 0;
        EXPECT_MATRIX(a, test_transposed(entries), 0);
        for (int64_t i = 0; i < entries.nnz; i++) {
            squares += entries.values[i] * entries.values[i];
            negative += entries.values[i] < 0;
        }
        expect_near("the mean square", squares / (double)entries.nnz, 1.0 / 3, 0.06);
        expect_near("the negative share", (double)negative / (double)entries.nnz, 0.5, 0.06);
    }
    EXPECT(same_pattern(entries_of("mesh3d:n=99,values=symmetric"), entries_of("mesh3d:n=99")));
}
END_TEST

START_TEST(the_spec_overrides_the_options)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_gallery_options options = SPF_GALLERY_OPTIONS_INIT;
    options.n = 50;
    options.seed = 7;
    EXPECT_MATRIX(generate(ctx, "web", &options, SPF_F64), entries_of("web:n=50,seed=7"), 0);
    EXPECT_MATRIX(generate(ctx, "web:scale=1e-5", &options, SPF_F64), entries_of("web:seed=7,n=40"),
                  0);
}
END_TEST

START_TEST(bad_requests_name_their_cause)
{
    static const char *const cases[][2] = {
        {"nothing", "mesh3d, road"},
        {"mesh", "did you mean mesh3d?"},
        {"tet_haet:n=3", "did you mean tet_heat?"},
        {"web:size=3", "\"size\""},
        {"web:", "key=value"},
        {"web:n=3,", "key=value"},
        {"web:n=", "whole number"},
        {"web:n=1.5", "\"1.5\""},
        {"web:n=0", "whole number"},
        {"web:seed=99999999999999999999", "2^63"},
        {"web:scale=0,5", "positive"},
        {"web:scale=inf", "finite"},
        {"web:degree=nan", "positive"},
        {"web:block=65", "from 1 to 64"},
        {"web:ordering=rcm", "shuffled"},
        {"web:values=laplacian", "symmetric"},
        {"rmat:values=symmetric", "symmetric pattern, which rmat lacks"},
        {"layers:block=2", "block=1 only"},
        {"tet_elasticity:block=1", "block=3 only"},
        {"box27:degree=3", "no degree"},
        {"road:cols=3", "square"}};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_matrix *a = NULL;
    for (int i = 0; i < TEST_COUNT(cases); i++)
        EXPECT_INVALID(spf_gallery_matrix(ctx, cases[i][0], NULL, SPF_F64, &a), cases[i][1]);
    EXPECT_INVALID(spf_gallery_identity(ctx, 2, SPF_I32, &a), "i32");
    EXPECT_INVALID(spf_gallery_stencil(ctx, 4, 2, 2, 1, SPF_F64, &a), "not 4");
    EXPECT_INVALID(spf_gallery_stencil(ctx, 5, 2, 2, 2, SPF_F64, &a), "2 by 2 by 2");
    EXPECT_ERROR(spf_gallery_matrix(ctx, "box27:scale=1e300", NULL, SPF_F64, &a),
                 SPF_ERROR_SIZE_LIMIT, "");
    EXPECT_ERROR(spf_gallery_matrix(ctx, "rmat:n=2000000000", NULL, SPF_F64, &a),
                 SPF_ERROR_SIZE_LIMIT, "");
    EXPECT_ERROR(spf_gallery_matrix(ctx, "random:degree=1e7", NULL, SPF_F64, &a),
                 SPF_ERROR_OUT_OF_MEMORY, "bytes");
    EXPECT(a == NULL);
    EXPECT(spf_gallery_find("web.mtx") == -1 && spf_gallery_find(NULL) == -1);
    EXPECT(spf_gallery_name(-1) == NULL && spf_gallery_description(1000) == NULL);
}
END_TEST

static Suite *gallery_suite(void)
{
    Suite *suite = suite_create("gallery");
    test_add_typed_grid(suite, identity_and_stencils_are_exact);
    test_add_typed_grid(suite, back_end_threads_and_type_do_not_matter);
    test_add(suite, only_random_values_have_imaginary_parts);
    test_add(suite, every_generator_takes_tiny_sizes);
    test_add(suite, row_lengths_follow_the_descriptions);
    test_add(suite, graphs_have_their_skew);
    test_add(suite, seeds_orderings_and_blocks_change_the_pattern);
    test_add_backends(suite, values_follow_their_setting);
    test_add_backends(suite, symmetric_values_are_random_and_mirrored);
    test_add(suite, the_spec_overrides_the_options);
    test_add(suite, bad_requests_name_their_cause);
    return suite;
}

int main(void)
{
    static Suite *(*const suites[])(void) = {gallery_suite, physics_suite};
    return test_main(suites, TEST_COUNT(suites));
}
