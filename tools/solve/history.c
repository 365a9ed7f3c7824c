#include "history.h"

#include <math.h>
#include <stdlib.h>

/* A residual of 0 is drawn just below double's rounding errors, or lower. */
static const double exact = 1e-17;

bool curve_record(curve *c, int64_t iteration, double residual)
{
    if (iteration >= c->room) {
        const int64_t room = 2 * iteration + 64;
        double *grown = realloc(c->residuals, (size_t)room * sizeof *grown);
        if (grown == NULL)
            return false;
        c->residuals = grown;
        c->room = room;
    }
    while (c->count <= iteration)
        c->residuals[c->count++] = (double)NAN;
    c->residuals[iteration] = residual;
    return true;
}

plot_axes history_axes(const history *h, int most_steps)
{
    plot_axes axes = {.last = 1};
    double least = 0.5;
    double most = 1;
    for (const curve *c = h->curves; c < h->curves + h->count; c++) {
        axes.last = c->count - 1 > axes.last ? c->count - 1 : axes.last;
        for (const double *r = c->residuals; r != NULL && r < c->residuals + c->count; r++) {
            least = fmin(least, *r == 0 ? exact : *r);
            most = isfinite(*r) ? fmax(most, *r) : most;
        }
    }
    /* The start, at 1, may have rounded up. */
    axes.top = (int)ceil(log10(most) - 1e-3);
    const double decades = axes.top - floor(log10(least));
    axes.step = (int)ceil(decades / most_steps);
    axes.bottom = axes.top - axes.step * (int)ceil(decades / axes.step);
    return axes;
}

double plot_depth(const plot_axes *axes, double residual)
{
    return residual > 0 ? fmax(axes->top - log10(residual), 0) / (axes->top - axes->bottom) : 1;
}
