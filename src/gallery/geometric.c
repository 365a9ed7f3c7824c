/* Random geometric graphs, which stand for unstructured meshes: uniform points in the unit square
 * or cube, each joined to itself and to those within a radius. Points are numbered by cells of at
 * least that radius, so a row's columns lie in 3 or 9 runs of cells, in order. */
#include "backend/cpu/cpu.h"
#include "backend/kernel.h"
#include "gallery/pattern.h"
#include "gallery/random.h"

#include <math.h>

typedef struct {
    float x, y, z; /* in cells */
    uint32_t cell;
} point;

/* One allocation, with the points and the starts after it. */
typedef struct {
    int64_t seed;
    uint32_t side, depth;
    float radius_squared;
    point *points;
    int32_t *starts; /* each cell's first point */
} cloud;

static int64_t cell_count(const cloud *c)
{
    return (int64_t)c->side * c->side * c->depth;
}

/* Points first draw only their cell, and then their place in it, which spares a sort. */
static void count_points(const void *args, int64_t begin, int64_t end)
{
    enum { BATCH = 64 };
    const cloud *c = args;
    int32_t *counters[BATCH];
    for (; begin < end; begin += BATCH) {
        const int64_t count = spfi_min(BATCH, end - begin);
        for (int64_t i = 0; i < count; i++) {
            spfi_random random = spfi_random_at(c->seed, SPFI_DRAW_CELL, begin + i);
            counters[i] = &c->starts[spfi_random_below(&random, cell_count(c)) + 1];
            __builtin_prefetch(counters[i], 1);
        }
        for (int64_t i = 0; i < count; i++)
            spfi_atomic_add32(counters[i], 1);
    }
}

static point corner_of(const cloud *c, uint32_t cell)
{
    const uint32_t line = cell / c->side;
    const uint32_t plane = line / c->side;
    return (point){(float)(cell % c->side), (float)(line % c->side), (float)plane, cell};
}

static void place_points(const void *args, int64_t begin, int64_t end)
{
    const cloud *c = args;
    for (int64_t cell = begin; cell < end; cell++) {
        for (int64_t i = c->starts[cell]; i < c->starts[cell + 1]; i++) {
            spfi_random random = spfi_random_at(c->seed, SPFI_DRAW_POINT, i);
            point p = corner_of(c, (uint32_t)cell);
            p.x += (float)spfi_random_unit(&random);
            p.y += (float)spfi_random_unit(&random);
            p.z += c->depth > 1 ? (float)spfi_random_unit(&random) : 0.0F;
            c->points[i] = p;
        }
    }
}

static int64_t neighbours_among(const cloud *c, point p, int32_t begin, int32_t end,
                                int32_t *columns)
{
    int64_t length = 0;
    for (int32_t i = begin; i < end; i++) {
        const float dx = c->points[i].x - p.x;
        const float dy = c->points[i].y - p.y;
        const float dz = c->points[i].z - p.z;
        columns[length] = i;
        length += dx * dx + dy * dy + dz * dz <= c->radius_squared;
    }
    return length;
}

static int64_t geometric_row(const spfi_pattern *pattern, int64_t row, int32_t *columns)
{
    const cloud *c = pattern->tables;
    const point p = c->points[row];
    const int64_t side = c->side;
    const int64_t x = p.cell % c->side;
    const int64_t y = p.cell / c->side % c->side;
    const int64_t z = p.cell / c->side / c->side;
    int64_t length = 0;
    for (int64_t k = spfi_max(0, z - 1); k < spfi_min(c->depth, z + 2); k++) {
        for (int64_t j = spfi_max(0, y - 1); j < spfi_min(side, y + 2); j++) {
            const int32_t *line = c->starts + (k * side + j) * side;
            length += neighbours_among(c, p, line[spfi_max(0, x - 1)], line[spfi_min(side, x + 2)],
                                       columns + length);
        }
    }
    return length;
}

static spf_status geometric(const spf_context *ctx, spfi_pattern *pattern, int dimensions)
{
    const double n = (double)pattern->rows;
    const double unit_ball = dimensions == 2 ? M_PI : 4.0 * M_PI / 3.0;
    const double radius = pow(pattern->degree / (n * unit_ball), 1.0 / dimensions);
    /* A tiny degree gets cells larger than the radius: at most two for each point. */
    const double side = fmax(1.0, floor(fmin(1.0 / radius, pow(2.0 * n, 1.0 / dimensions))));
    cloud c = {.seed = pattern->seed,
               .side = (uint32_t)side,
               .depth = dimensions == 3 ? (uint32_t)side : 1,
               .radius_squared = (float)pow(radius * side, 2)};
    const int64_t cells = cell_count(&c);
    const int64_t bytes = (int64_t)sizeof c + pattern->rows * (int64_t)sizeof(point) +
                          (cells + 1) * (int64_t)sizeof(int32_t);
    pattern->mean_length = fmin(n, pattern->degree + 1.0);
    SPFI_TRY(spfi_gallery_check_bytes((double)bytes + n * pattern->mean_length * sizeof(int32_t)));
    SPFI_TRY(spfi_host_alloc(bytes, 1, &pattern->tables));
    c.points = (point *)((cloud *)pattern->tables + 1);
    c.starts = (int32_t *)(c.points + pattern->rows);
    *(cloud *)pattern->tables = c;

    SPFI_TRY(spfi_cpu_map(ctx, pattern->rows, 1, count_points, &c));
    int64_t fullest = 0;
    for (int64_t cell = 0; cell < cells; cell++) {
        fullest = spfi_max(fullest, c.starts[cell + 1]);
        c.starts[cell + 1] += c.starts[cell];
    }
    pattern->row = geometric_row;
    pattern->longest = spfi_min(pattern->rows, 27 * fullest);
    pattern->ordered = true;
    return spfi_cpu_map(ctx, cells, 1, place_points, &c);
}

spf_status spfi_gallery_geometric_2d(const spf_context *ctx, spfi_pattern *pattern)
{
    return geometric(ctx, pattern, 2);
}

spf_status spfi_gallery_geometric_3d(const spf_context *ctx, spfi_pattern *pattern)
{
    return geometric(ctx, pattern, 3);
}
