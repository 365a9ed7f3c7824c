/* How the relative residual of each right-hand side fell, and the ways to plot that. */
#ifndef SPARSEFMT_TOOLS_SOLVE_HISTORY_H
#define SPARSEFMT_TOOLS_SOLVE_HISTORY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Indexed by iteration. Start from zeros; the residuals are for free(). */
typedef struct {
    double *residuals;
    int64_t count, room;
} curve;

typedef struct {
    const char *title, *subtitle;
    curve *curves;
    int64_t count;
} history;

/* How many to plot. Without an iteration, as for b = 0, there is nothing to show. */
static inline int64_t curve_points(const curve *c)
{
    return c->count > 1 ? c->count : 0;
}

/* Returns false if there is no memory. */
bool curve_record(curve *c, int64_t iteration, double residual);

/* A plot's extent: the exponents of ten at its edges, which are a whole number of steps apart, and
 * the last iteration, which is at least 1. */
typedef struct {
    int top, bottom, step;
    int64_t last;
} plot_axes;

plot_axes history_axes(const history *h, int most_steps);

/* From 0 at the top to 1 at the bottom, where a residual of 0 lies too. It must be finite. */
double plot_depth(const plot_axes *axes, double residual);

void plot_text(FILE *stream, const history *h);

/* `data` is a history. */
void plot_svg(FILE *stream, const void *data);

#endif
