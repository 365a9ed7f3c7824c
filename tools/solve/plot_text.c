#include "../describe.h"
#include "history.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 64, MOST_STEPS = 14, NUMBERED_CURVES = 9 };

typedef char grid[MOST_STEPS + 1][WIDTH + 1];

static void draw(grid marks, int lines, const plot_axes *axes, const curve *c, char mark)
{
    for (int64_t i = 0; i < c->count; i++)
        if (isfinite(c->residuals[i]))
            marks[lround(plot_depth(axes, c->residuals[i]) * lines)]
                 [lround((double)i / (double)axes->last * WIDTH)] = mark;
}

static void print_line(FILE *stream, const char *label, const char *marks)
{
    int length = WIDTH + 1;
    while (length > 0 && marks[length - 1] == ' ')
        length--;
    fprintf(stream, "%8s |%.*s\n", label, length, marks);
}

void plot_text(FILE *stream, const history *h)
{
    const plot_axes axes = history_axes(h, MOST_STEPS);
    const int steps = (axes.top - axes.bottom) / axes.step;
    const int lines_in_step = MOST_STEPS / steps;
    const int lines = steps * lines_in_step;
    const bool numbers = h->count > 1 && h->count <= NUMBERED_CURVES;
    grid marks;
    memset(marks, ' ', sizeof marks);
    for (int64_t j = 0; j < h->count; j++)
        draw(marks, lines, &axes, &h->curves[j], (char)(numbers ? '1' + j : '*'));
    fprintf(stream, "\nRelative residual%s\n", numbers ? " of each right-hand side" : "");
    for (int line = 0; line <= lines; line++) {
        char label[16] = "";
        if (line % lines_in_step == 0)
            snprintf(label, sizeof label, "1e%+03d", axes.top - line / lines_in_step * axes.step);
        print_line(stream, label, marks[line]);
    }
    memset(marks[0], '-', sizeof marks[0]);
    fprintf(stream, "%9s+%.*s\n%10s0%*s%*s\n", "", WIDTH + 1, marks[0], "", WIDTH / 2 + 4,
            "iteration", WIDTH / 2 - 4, describe_count(axes.last).text);
}
