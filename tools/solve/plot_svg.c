#include "../describe.h"
#include "../printable.h"
#include "history.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The picture's size, and the edges of the plot in it. */
enum { WIDTH = 720, HEIGHT = 440, LEFT = 76, RIGHT = 640, TOP = 60, BOTTOM = 384 };

enum { MOST_STEPS = 10, MOST_DOTS = 60 };

/* Okabe and Ito's, which the colour-blind can tell apart. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

enum { COLOURS = sizeof colours / sizeof *colours };

static double x_of(const plot_axes *axes, int64_t iteration)
{
    return LEFT + (RIGHT - LEFT) * (double)iteration / (double)axes->last;
}

static void put_text(FILE *stream, double x, double y, const char *attributes, const char *text)
{
    const printable_text safe = printable(text);
    fprintf(stream, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
    for (const char *c = safe.text; *c != '\0'; c++)
        if (strchr("<>&", *c) != NULL)
            fprintf(stream, "&#%d;", *c);
        else
            putc(*c, stream);
    fputs("</text>\n", stream);
}

/* The least of 1, 2, 5, 10, 20 and so on that gives few enough ticks. */
static int64_t tick_spacing(int64_t last)
{
    int64_t spacing = 1;
    for (int i = 0; last / spacing > 8; i++)
        spacing = i % 3 == 1 ? spacing / 2 * 5 : spacing * 2;
    return spacing;
}

static void put_axes(FILE *stream, const plot_axes *axes)
{
    for (int exponent = axes->top; exponent >= axes->bottom; exponent -= axes->step) {
        const double y =
            TOP + (BOTTOM - TOP) * (double)(axes->top - exponent) / (axes->top - axes->bottom);
        char label[16];
        snprintf(label, sizeof label, exponent != 0 ? "1e%d" : "1", exponent);
        fprintf(stream, "<path d='M%d %.1fH%d' stroke='#ddd'/>\n", LEFT, y, RIGHT);
        put_text(stream, LEFT - 8, y + 4, "text-anchor='end'", label);
    }
    for (int64_t i = 0; i <= axes->last; i += tick_spacing(axes->last)) {
        fprintf(stream, "<path d='M%.1f %dv5' stroke='#333'/>\n", x_of(axes, i), BOTTOM);
        put_text(stream, x_of(axes, i), BOTTOM + 20, "text-anchor='middle'",
                 describe_count(i).text);
    }
    fprintf(stream, "<path d='M%d %dV%dH%d' stroke='#333' fill='none'/>\n", LEFT, TOP, BOTTOM,
            RIGHT);
    put_text(stream, 0.5 * (LEFT + RIGHT), BOTTOM + 42, "text-anchor='middle'", "iteration");
    put_text(stream, -0.5 * (TOP + BOTTOM), 20, "text-anchor='middle' transform='rotate(-90)'",
             "relative residual");
}

static void put_points(FILE *stream, const plot_axes *axes, const curve *c, bool as_dots)
{
    for (int64_t i = 0; i < curve_points(c); i++)
        if (isfinite(c->residuals[i]))
            fprintf(stream, as_dots ? "<circle cx='%.1f' cy='%.1f' r='3'/>" : "%.1f,%.1f ",
                    x_of(axes, i), TOP + (BOTTOM - TOP) * plot_depth(axes, c->residuals[i]));
}

static void put_curve(FILE *stream, const plot_axes *axes, const history *h, int64_t j)
{
    const char *colour = colours[j % COLOURS];
    char label[32];
    fprintf(stream,
            "<g fill='%s'><polyline fill='none' stroke='%s' stroke-width='2' "
            "stroke-linejoin='round' points='",
            colour, colour);
    put_points(stream, axes, &h->curves[j], false);
    fputs("'/>\n", stream);
    if (axes->last <= MOST_DOTS)
        put_points(stream, axes, &h->curves[j], true);
    snprintf(label, sizeof label, "column %" PRId64, j + 1);
    if (h->count > 1 && h->count <= COLOURS)
        put_text(stream, RIGHT + 12, TOP + 4 + 18 * (double)j, "", label);
    fputs("</g>\n", stream);
}

void plot_svg(FILE *stream, const void *data)
{
    const history *h = data;
    const plot_axes axes = history_axes(h, MOST_STEPS);
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='13' fill='#333'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT);
    put_text(stream, LEFT, 24, "font-size='15' font-weight='bold'", h->title);
    put_text(stream, LEFT, 43, "", h->subtitle);
    put_axes(stream, &axes);
    for (int64_t j = 0; j < h->count; j++)
        put_curve(stream, &axes, h, j);
    fputs("</svg>\n", stream);
}
