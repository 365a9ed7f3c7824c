#include "prolongator.h"

#include <stdlib.h>

static const double jacobi_damping = 4.0 / 3;

enum { UNASSIGNED = -1 };

/* A's pattern on the host, and each row's aggregate after either pass. */
typedef struct {
    int64_t rows;
    int64_t *offsets;
    int32_t *columns, *seeded, *aggregates;
} graph;

/* The aggregate that the first pass gave to the row or else to a neighbour, if there is one. */
static int32_t nearest_aggregate(const graph *g, int64_t row)
{
    int32_t found = g->seeded[row];
    for (int64_t i = g->offsets[row]; i < g->offsets[row + 1] && found == UNASSIGNED; i++)
        found = g->seeded[g->columns[i]];
    return found;
}

/* A row whose neighbours are all free makes an aggregate with them. Each other row then joins a
 * neighbour's. Returns the number of aggregates. */
static int32_t aggregate(const graph *g)
{
    int32_t count = 0;
    for (int64_t row = 0; row < g->rows; row++)
        g->seeded[row] = UNASSIGNED;
    for (int64_t row = 0; row < g->rows; row++) {
        if (nearest_aggregate(g, row) != UNASSIGNED)
            continue;
        for (int64_t i = g->offsets[row]; i < g->offsets[row + 1]; i++)
            g->seeded[g->columns[i]] = count;
        g->seeded[row] = count++;
    }
    for (int64_t row = 0; row < g->rows; row++)
        g->aggregates[row] = nearest_aggregate(g, row);
    return count;
}

/* Overwrites the problem's y. */
static spf_status fill_tentative(const problem *p, const graph *g, spf_matrix **t)
{
    spf_context *ctx = p->setup->ctx;
    const spf_array offsets = spf_array_i64(g->offsets, g->rows + 1);
    BENCH_TRY(spf_array_copy(ctx, p->data.csr.offsets, offsets));
    BENCH_TRY(
        spf_array_copy(ctx, p->data.csr.columns, spf_array_i32(g->columns, spf_matrix_nnz(p->a))));
    const int32_t count = aggregate(g);
    for (int64_t row = 0; row <= g->rows; row++)
        g->offsets[row] = row;
    BENCH_TRY(fill_vector(p->setup, p->data.y, 1));
    return spf_matrix_from_csr(ctx, g->rows, count, offsets, spf_array_i32(g->aggregates, g->rows),
                               p->data.y, 0, t);
}

static spf_status make_tentative(const problem *p, spf_matrix **t)
{
    const size_t rows = (size_t)spf_matrix_rows(p->a);
    const graph g = {(int64_t)rows, calloc(rows + 1, sizeof *g.offsets),
                     calloc((size_t)spf_matrix_nnz(p->a), sizeof *g.columns),
                     calloc(rows, sizeof *g.seeded), calloc(rows, sizeof *g.aggregates)};
    const bool allocated =
        g.offsets != NULL && g.columns != NULL && g.seeded != NULL && g.aggregates != NULL;
    const spf_status status =
        allocated ? fill_tentative(p, &g, t) : spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    free(g.offsets);
    free(g.columns);
    free(g.seeded);
    free(g.aggregates);
    return status;
}

static spf_status smooth(const problem *p, const spf_matrix *t, spf_matrix **correction,
                         spf_matrix **out)
{
    const element_data weights = {
        .csr = p->data.csr, .y = p->data.y, .value = jacobi_damping, .norm = SPF_NORM_ONE};
    BENCH_TRY(spf_spgemm(p->a, t, 0, correction));
    BENCH_TRY(run_elements(p->setup, ELEMENT_JACOBI_WEIGHT, &weights, weights.y.size));
    BENCH_TRY(spf_matrix_scale_rows(*correction, weights.y));
    return spf_matrix_add(1, t, -1, *correction, out);
}

/* spf_galerkin conjugates P', which cuSPARSE's transposition cannot. */
static spf_status drop_imaginary_parts(spf_matrix **p)
{
    const spf_convert_options options = {.size = sizeof options, .value_type = spf_matrix_type(*p)};
    spf_matrix *real = NULL;
    BENCH_TRY(spf_matrix_real_part(*p, &real));
    spf_matrix_destroy(*p);
    const spf_status status = spf_convert(real, SPF_FORMAT_CSR, &options, p);
    spf_matrix_destroy(real);
    return status;
}

spf_status make_prolongator(const problem *p, spf_matrix **out)
{
    spf_matrix *t = NULL;
    spf_matrix *correction = NULL;
    spf_status status = make_tentative(p, &t);
    if (status == SPF_OK)
        status = smooth(p, t, &correction, out);
    if (status == SPF_OK && type_is_complex(spf_matrix_type(p->a)))
        status = drop_imaginary_parts(out);
    spf_matrix_destroy(correction);
    spf_matrix_destroy(t);
    return status;
}
