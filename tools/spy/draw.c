/* Counts the entries in each cell of a grid, which is the picture's or, if coarser, the matrix's.
 */
#include "../cli.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMNS_PER_COPY = 1 << 18, LARGE_PICTURE = 400 * 400 };

/* Divides `size` rows or columns among `cells`. */
typedef struct {
    int64_t size, cells;
} axis;

typedef struct {
    spf_context *ctx;
    spf_csr_view csr;
    axis across, down;
    int32_t *columns; /* a batch on the host */
    int64_t *counts;  /* of one row of cells */
    float *densities; /* of every cell */
} grid;

/* In a large picture of few entries, single pixels would be hard to see. */
static int pixels_per_cell(const spf_matrix *a, const picture *p)
{
    const int64_t nnz = spf_matrix_nnz(a);
    const int64_t pixels = (int64_t)p->width * p->height;
    if (pixels < LARGE_PICTURE)
        return 1;
    return 1 + (nnz < pixels / 8) + (nnz < pixels / 64);
}

static axis make_axis(int64_t size, int pixels, int per_cell)
{
    const int cells = (pixels + per_cell - 1) / per_cell;
    return (axis){size, size <= pixels ? size : cells};
}

static int64_t first_in_cell(axis a, int64_t cell)
{
    return (cell * a.size + a.cells - 1) / a.cells;
}

static double cell_length(axis a, int64_t cell)
{
    return (double)(first_in_cell(a, cell + 1) - first_in_cell(a, cell));
}

static spf_status first_entry(const grid *g, int64_t y, int64_t *entry)
{
    return spf_array_copy(g->ctx, spf_array_slice(g->csr.offsets, first_in_cell(g->down, y), 1),
                          spf_array_i64(entry, 1));
}

static spf_status measure_row(const grid *g, int64_t y)
{
    int64_t next = 0;
    int64_t end = 0;
    spf_status status = first_entry(g, y, &next);
    if (status == SPF_OK)
        status = first_entry(g, y + 1, &end);
    for (; status == SPF_OK && next < end; next += COLUMNS_PER_COPY) {
        const int64_t count = end - next < COLUMNS_PER_COPY ? end - next : COLUMNS_PER_COPY;
        status = spf_array_copy(g->ctx, spf_array_slice(g->csr.columns, next, count),
                                spf_array_i32(g->columns, count));
        for (int64_t i = 0; status == SPF_OK && i < count; i++)
            g->counts[g->columns[i] * g->across.cells / g->across.size]++;
    }
    for (int64_t x = 0; x < g->across.cells; x++) {
        const double area = cell_length(g->across, x) * cell_length(g->down, y);
        g->densities[y * g->across.cells + x] = (float)((double)g->counts[x] / area);
        g->counts[x] = 0;
    }
    return status;
}

static void shade(const grid *g, picture *p)
{
    /* Without a least range, cells that differ by a row or an entry would look far apart. */
    const float least_range = 8;
    float least = 1;
    float most = 0;
    for (int64_t i = 0; i < g->across.cells * g->down.cells; i++) {
        least = g->densities[i] > 0 ? fminf(least, g->densities[i]) : least;
        most = fmaxf(most, g->densities[i]);
    }
    const float range = logf(fmaxf(most / least, least_range));
    for (int64_t y = 0; y < p->height; y++) {
        const float *row = g->densities + y * g->down.cells / p->height * g->across.cells;
        for (int64_t x = 0; x < p->width; x++) {
            const float density = row[x * g->across.cells / p->width];
            if (density > 0)
                p->shades[y * p->width + x] =
                    (unsigned char)(PICTURE_DARKEST -
                                    lroundf((PICTURE_DARKEST - 1) * logf(most / density) / range));
        }
    }
}

static int draw_on_grid(const spf_matrix *a, grid *g, picture *p)
{
    spf_status status = spf_matrix_csr_view(a, &g->csr);
    for (int64_t y = 0; status == SPF_OK && y < g->down.cells; y++)
        status = measure_row(g, y);
    if (status == SPF_OK)
        shade(g, p);
    return cli_report(status);
}

int picture_draw(const spf_matrix *a, picture *p)
{
    const size_t pixels = (size_t)p->width * (size_t)p->height;
    grid g = {spf_matrix_context(a),
              SPF_CSR_VIEW_INIT,
              make_axis(spf_matrix_cols(a), p->width, pixels_per_cell(a, p)),
              make_axis(spf_matrix_rows(a), p->height, pixels_per_cell(a, p)),
              calloc(COLUMNS_PER_COPY, sizeof *g.columns),
              calloc((size_t)p->width, sizeof *g.counts),
              calloc(pixels, sizeof *g.densities)};
    int exit_code = CLI_EXIT_OK;
    p->shades = calloc(pixels, 1);
    if (g.columns == NULL || g.counts == NULL || g.densities == NULL || p->shades == NULL)
        exit_code = cli_error(CLI_EXIT_MEMORY, "out of memory: the picture needs %zu bytes",
                              pixels * (sizeof *g.densities + 1));
    else if (spf_matrix_nnz(a) > 0)
        exit_code = draw_on_grid(a, &g, p);
    free(g.columns);
    free(g.counts);
    free(g.densities);
    return exit_code;
}
