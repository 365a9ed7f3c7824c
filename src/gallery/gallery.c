/* The table of generators, and the gallery's public calls. */
#include "core/spelling.h"
#include "formats/matrix.h"
#include "gallery/pattern.h"
#include "gallery/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a generator allows, and where its defaults differ from most. */
enum {
    SYMMETRIC = 1,
    ANY_COLUMNS = 2,
    SHUFFLED = 4,
    POISSON_VALUES = 8,
    OWN_VALUES = 16, /* for its own block size only */
    TETRAHEDRA = 32  /* n counts the cells along a side, and the nodes have coordinates */
};

typedef struct {
    const char *name, *description;
    spfi_generator *start;
    int64_t n;
    double degree;
    unsigned traits;
    int points;   /* of a stencil, or the most in a row of another grid */
    int64_t cols; /* 0 if square */
    int64_t block;
} generator;

/* clang-format off */
static const generator generators[] = {
    {"poisson2d", "5-point Poisson stencil on a square grid of side n = 3,000",
     spfi_gallery_stencil, 3000, 0, SYMMETRIC | POISSON_VALUES, 5, 0, 1},
    {"diffusion3d", "7-point stencil with random values on a cubic grid of side n = 200",
     spfi_gallery_stencil, 200, 0, SYMMETRIC, 7, 0, 1},
    {"box27", "27-point stencil with random values on a cubic grid of side n = 125",
     spfi_gallery_stencil, 125, 0, SYMMETRIC, 27, 0, 1},
    {"elasticity", "3D mesh of n = 400,000 points with degree = 14 neighbours, block = 3",
     spfi_gallery_geometric_3d, 400000, 14, SYMMETRIC, 0, 0, 3},
    {"mesh3d", "3D mesh of n = 3,000,000 points with degree = 14 neighbours",
     spfi_gallery_geometric_3d, 3000000, 14, SYMMETRIC, 0, 0, 1},
    {"road", "2D network of n = 12,000,000 points with degree = 2.5 neighbours",
     spfi_gallery_geometric_2d, 12000000, 2.5, SYMMETRIC, 0, 0, 1},
    {"circuit", "n = 6,000,000 rows, degree = 4.5 entries near the diagonal, 16 hubs",
     spfi_gallery_circuit, 6000000, 4.5, 0, 0, 0, 1},
    {"web", "n = 4,000,000 rows, empty or of power-law length from degree = 4 up",
     spfi_gallery_web, 4000000, 4, 0, 0, 0, 1},
    {"rmat", "shuffled R-MAT graph of n = 2^22 vertices with degree = 12 edges each",
     spfi_gallery_rmat, 1 << 22, 12, SHUFFLED, 0, 0, 1},
    {"random", "n = 6,000,000 rows with degree = 8 uniform columns each",
     spfi_gallery_random, 6000000, 8, ANY_COLUMNS, 0, 0, 1},
    {"lp_wide", "n = 8,000 by cols = 1,000,000, degree = 4,050 entries a row on average",
     spfi_gallery_lp_wide, 8000, 4050, ANY_COLUMNS, 0, 1000000, 1},
    {"tall", "n = 8,000,000 by cols = 20,000, degree = 5 entries a row on average",
     spfi_gallery_tall, 8000000, 5, ANY_COLUMNS, 0, 20000, 1},
    {"mesh_mid", "mesh3d with n = 200,000",
     spfi_gallery_geometric_3d, 200000, 14, SYMMETRIC, 0, 0, 1},
    {"web_mid", "web with n = 200,000",
     spfi_gallery_web, 200000, 4, 0, 0, 0, 1},
    {"mesh_small", "mesh3d with n = 10,000",
     spfi_gallery_geometric_3d, 10000, 14, SYMMETRIC, 0, 0, 1},
    {"poisson3d", "7-point Poisson stencil on a cubic grid of side n = 200",
     spfi_gallery_stencil, 200, 0, SYMMETRIC | POISSON_VALUES, 7, 0, 1},
    {"layers", "7-point finite volumes in layered rock, on a cubic grid of side n = 160",
     spfi_gallery_layers, 160, 0, SYMMETRIC | OWN_VALUES, 7, 0, 1},
    {"tet_heat", "heat conduction on linear tetrahedra, in a cube of n = 110 cells a side",
     spfi_gallery_tet_heat, 110, 0, SYMMETRIC | OWN_VALUES | TETRAHEDRA, 27, 0, 1},
    {"tet_elasticity", "elasticity on linear tetrahedra, in a cube of n = 55 cells a side",
     spfi_gallery_tet_elasticity, 55, 0, SYMMETRIC | OWN_VALUES | TETRAHEDRA, 27, 0, 3},
};
/* clang-format on */

enum { GENERATORS = SPFI_COUNT(generators) };

const char *spf_gallery_name(int index)
{
    return index >= 0 && index < GENERATORS ? generators[index].name : NULL;
}

const char *spf_gallery_description(int index)
{
    return index >= 0 && index < GENERATORS ? generators[index].description : NULL;
}

int spf_gallery_find(const char *spec)
{
    for (int i = 0; spec != NULL && i < GENERATORS; i++) {
        const size_t length = strlen(generators[i].name);
        if (strcspn(spec, ":") == length && strncmp(spec, generators[i].name, length) == 0)
            return i;
    }
    return -1;
}

static spf_status unknown_name(const char *spec)
{
    spfi_guess guess = {.word = spec, .length = strcspn(spec, ":")};
    char names[GENERATORS * 16] = "";
    for (int i = 0; i < GENERATORS; i++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? ", " : "", generators[i].name);
        spfi_consider(&guess, generators[i].name);
    }
    if (guess.nearest != NULL)
        return SPFI_INVALID("the gallery has no matrix \"%.*s\"; did you mean %s?",
                            (int)guess.length, spec, guess.nearest);
    return SPFI_INVALID("the gallery has no matrix \"%.*s\"; it has %s",
                        (int)spfi_min(100, (int64_t)guess.length), spec, names);
}

static spf_status check_context_and_type(const spf_context *ctx, spf_type type)
{
    SPFI_REQUIRE(ctx);
    if (!spfi_is_value_type(type))
        return SPFI_INVALID("the type is %s where f32, f64, c64 or c128 is needed",
                            spf_type_name(type));
    return SPF_OK;
}

static spf_status check_call(const spf_context *ctx, spf_type type, spf_matrix **out)
{
    SPFI_REQUIRE(out);
    *out = NULL;
    return check_context_and_type(ctx, type);
}

static spf_status check_size(const spfi_pattern *pattern, int64_t block)
{
    return spfi_check_dimensions(spfi_saturating(pattern->rows, block, 0),
                                 spfi_saturating(pattern->cols, block, 0));
}

static spf_status build(spf_context *ctx, spfi_generator *start, spfi_pattern *pattern,
                        const spf_gallery_options *settings, spf_type type, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(check_size(pattern, settings->block));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    spf_status status = start(ctx, pattern);
    if (status == SPF_OK) /* a generator may round its size up */
        status = check_size(pattern, settings->block);
    if (status == SPF_OK)
        status = spfi_pattern_build(ctx, pattern, settings, type, out);
    free(pattern->tables);
    return spfi_leave_with(&call, status, out);
}

static spfi_pattern stencil_pattern(int points, int64_t nx, int64_t ny, int64_t nz)
{
    const int64_t rows = spfi_saturating(spfi_saturating(nx, ny, 0), nz, 0);
    return (spfi_pattern){.rows = rows, .cols = rows, .points = points, .grid = {nx, ny, nz}};
}

spf_status spf_gallery_identity(spf_context *ctx, int64_t n, spf_type type, spf_matrix **out)
{
    const spf_gallery_options settings = {.block = 1, .values = SPF_VALUES_ONES};
    SPFI_TRY(check_call(ctx, type, out));
    SPFI_TRY(spfi_check_dimensions(n, n));
    spfi_pattern pattern = stencil_pattern(1, n, 1, 1);
    return build(ctx, spfi_gallery_stencil, &pattern, &settings, type, out);
}

spf_status spf_gallery_stencil(spf_context *ctx, int points, int64_t nx, int64_t ny, int64_t nz,
                               spf_type type, spf_matrix **out)
{
    const spf_gallery_options settings = {.block = 1};
    const bool solid = points == 7 || points == 27;
    SPFI_TRY(check_call(ctx, type, out));
    if (!solid && points != 3 && points != 5 && points != 9)
        return SPFI_INVALID("a stencil has 3, 5, 9, 7 or 27 points, not %d", points);
    if (nx < 0 || ny < 0 || nz < 0 || (!solid && nz != 1) || (points == 3 && ny != 1))
        return SPFI_INVALID("a %d-point stencil cannot have a grid of %" PRId64 " by %" PRId64
                            " by %" PRId64,
                            points, nx, ny, nz);
    spfi_pattern pattern = stencil_pattern(points, nx, ny, nz);
    return build(ctx, spfi_gallery_stencil, &pattern, &settings, type, out);
}

static spf_status check_settings(const generator *g, const spf_gallery_options *s)
{
    if (s->degree != 0 && g->points != 0)
        return SPFI_INVALID("%s lies on a grid, and takes no degree", g->name);
    if (s->cols != 0 && (g->traits & ANY_COLUMNS) == 0)
        return SPFI_INVALID("%s is square, and takes no cols", g->name);
    if ((s->values == SPF_VALUES_LAPLACIAN || s->values == SPF_VALUES_SYMMETRIC) &&
        (g->traits & SYMMETRIC) == 0)
        return SPFI_INVALID("values=%s needs a symmetric pattern, which %s lacks",
                            s->values == SPF_VALUES_LAPLACIAN ? "laplacian" : "symmetric", g->name);
    if ((g->traits & OWN_VALUES) != 0 && s->values == SPF_VALUES_DEFAULT && s->block != 0 &&
        s->block != g->block)
        return SPFI_INVALID("%s has values of its own for block=%" PRId64
                            " only; choose others, such as values=symmetric",
                            g->name, g->block);
    return SPF_OK;
}

static void take_defaults(const generator *g, spf_gallery_options *s)
{
    if (s->n == 0) {
        const double dimensions = g->points == 0 ? 1 : 2 + (g->points != 5);
        const double n = (double)g->n * (s->scale == 0 ? 1 : pow(s->scale, 1 / dimensions));
        s->n = spfi_max(1, llround(fmin(n, 1e18)));
    }
    if (s->cols == 0)
        s->cols = g->cols != 0 ? g->cols : s->n;
    if (s->block == 0)
        s->block = g->block;
    if (s->degree == 0)
        s->degree = g->degree;
    if (s->ordering == SPF_ORDERING_DEFAULT && (g->traits & SHUFFLED) != 0)
        s->ordering = SPF_ORDERING_SHUFFLED;
    if (s->values == SPF_VALUES_DEFAULT && (g->traits & (POISSON_VALUES | OWN_VALUES)) == 0)
        s->values = SPF_VALUES_RANDOM;
}

static spfi_pattern pattern_of(const generator *g, const spf_gallery_options *s)
{
    const int64_t across = spfi_saturating(s->n, 1, (g->traits & TETRAHEDRA) != 0);
    spfi_pattern pattern = {.rows = s->n, .cols = s->cols, .degree = s->degree};
    if (g->points != 0)
        pattern = stencil_pattern(g->points, s->n, across, g->points == 5 ? 1 : across);
    pattern.seed = s->seed;
    return pattern;
}

/* Finds the generator, and settles every setting. */
static spf_status read_spec(const char *spec, const spf_gallery_options *options,
                            const generator **g, spf_gallery_options *settings)
{
    SPFI_REQUIRE(spec);
    const int index = spf_gallery_find(spec);
    if (index < 0)
        return unknown_name(spec);
    *g = &generators[index];
    SPFI_TRY(spfi_gallery_settings(spec, options, settings));
    SPFI_TRY(check_settings(*g, settings));
    take_defaults(*g, settings);
    return SPF_OK;
}

spf_status spf_gallery_matrix(spf_context *ctx, const char *spec,
                              const spf_gallery_options *options, spf_type type, spf_matrix **out)
{
    const generator *g = generators;
    spf_gallery_options s = {0};
    SPFI_TRY(check_call(ctx, type, out));
    SPFI_TRY(read_spec(spec, options, &g, &s));
    spfi_pattern pattern = pattern_of(g, &s);
    return build(ctx, g->start, &pattern, &s, type, out);
}

spf_status spf_gallery_coordinates(spf_context *ctx, const char *spec,
                                   const spf_gallery_options *options, spf_type type,
                                   spf_array *out)
{
    const generator *g = generators;
    spf_gallery_options s = {0};
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = (spf_array){NULL, 0, type};
    SPFI_TRY(check_context_and_type(ctx, type));
    if (spfi_is_complex(type))
        return SPFI_INVALID("coordinates are f32 or f64, not %s", spf_type_name(type));
    SPFI_TRY(read_spec(spec, options, &g, &s));
    if ((g->traits & TETRAHEDRA) == 0)
        return SPFI_INVALID("%s has no coordinates; tet_heat and tet_elasticity do", g->name);
    spfi_pattern pattern = pattern_of(g, &s);
    SPFI_TRY(check_size(&pattern, s.block));
    SPFI_TRY(g->start(ctx, &pattern));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    const bool shuffled = s.ordering == SPF_ORDERING_SHUFFLED;
    const spf_status status =
        spfi_leave(&call, spfi_pattern_coordinates(ctx, &pattern, shuffled, type, out));
    if (status != SPF_OK)
        spf_array_free(ctx, out);
    return status;
}
