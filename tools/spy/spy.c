/* sparsefmt spy: draws the pattern by density, as a PNG or in the terminal. */
#include "../commands.h"
#include "../describe.h"
#include "../load.h"
#include "../output.h"
#include "../progress.h"
#include "../reordering.h"
#include "picture.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PNG_SIZE = 1000, TEXT_SIZE = 64, MOST_SIZE = 16384, MOST_ASPECT = 8 };

/* The largest picture within `width` by `height`. A small matrix gets whole pixels for each entry,
 * and a very thin one is stretched enough to be seen. */
static picture fit(const spf_matrix *a, double width, double height)
{
    const double rows = fmax((double)spf_matrix_rows(a), 1);
    const double cols = fmax((double)spf_matrix_cols(a), 1);
    double zoom = fmin(width / cols, height / rows);
    if (zoom > 1)
        zoom = floor(zoom);
    const double least = fmin(fmax(rows, cols) * zoom / MOST_ASPECT, fmin(width, height));
    return (picture){(int)fmax(round(fmax(cols * zoom, least)), 1),
                     (int)fmax(round(fmax(rows * zoom, least)), 1), NULL};
}

static bool terminal_has_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    if (!isatty(STDOUT_FILENO) || (no_colour != NULL && *no_colour != '\0') || terminal == NULL ||
        strcmp(terminal, "dumb") == 0)
        return false;
    setlocale(LC_CTYPE, "");
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* A character is twice as tall as it is wide, so without half blocks it stands for two pixels. */
static picture fit_terminal(const spf_matrix *a, int64_t size, bool in_colour)
{
    const int margin = 3;
    struct winsize window = {0};
    double width = size > 0 ? (double)size : TEXT_SIZE;
    double height = width;
    if (size == 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > margin &&
        window.ws_row > margin) {
        width = fmin(window.ws_col - margin, MOST_SIZE);
        height = fmin(2 * (window.ws_row - margin), MOST_SIZE);
    }
    /* Drawn at half size and widened, so that a small matrix keeps whole lines for each row. */
    picture p = in_colour ? fit(a, width, height) : fit(a, floor(width / 2), floor(height / 2));
    p.width *= in_colour ? 1 : 2;
    return p;
}

static void print_rule(int width)
{
    putchar('+');
    for (int x = 0; x < width; x++)
        putchar('-');
    puts("+");
}

static void print_framed(const picture *p)
{
    char row[MOST_SIZE + 1];
    print_rule(p->width);
    for (int y = 0; y < p->height; y++) {
        picture_row_as_text(p, y, row);
        printf("|%s|\n", row);
    }
    print_rule(p->width);
}

static void print_json(const char *name, const spf_matrix *a, const picture *p, const char *path)
{
    char row[MOST_SIZE + 1];
    json_writer json = {0};
    describe_begin_json(&json, name, a);
    if (path != NULL) {
        json_string(&json, "output", path);
        json_integer(&json, "width", p->width + 2);
        json_integer(&json, "height", p->height + 2);
    } else {
        json_begin_array(&json, "picture");
        for (int y = 0; y < p->height; y++) {
            picture_row_as_text(p, y, row);
            json_string(&json, NULL, row);
        }
        json_end_array(&json);
    }
    json_end_object(&json);
}

static int show(const cli_session *session, const spf_matrix *a, const char *path, int64_t size)
{
    const char *name = session->operands[0];
    const bool in_colour = !session->json && terminal_has_colour();
    const double inside_frame = (double)(size > 0 ? size : PNG_SIZE) - 2;
    picture p =
        path != NULL ? fit(a, inside_frame, inside_frame) : fit_terminal(a, size, in_colour);
    progress_announce("Drawing");
    int exit_code = picture_draw(a, &p);
    progress_end();
    if (exit_code == CLI_EXIT_OK && path != NULL)
        exit_code = picture_write_png(&p, path);
    if (exit_code == CLI_EXIT_OK && session->json) {
        print_json(name, a, &p, path);
    } else if (exit_code == CLI_EXIT_OK && path == NULL) {
        describe_shape(name, a);
        (in_colour ? picture_print_in_colour : print_framed)(&p);
    }
    free(p.shades);
    return exit_code;
}

static int check_output(const cli_session *session, const char *path)
{
    if (session->json && output_is_stdout(path))
        return cli_error(CLI_EXIT_USAGE, "--json uses standard output, so name an output file");
    return output_check_picture(path, ".png");
}

static int run(cli_session *session)
{
    const char *path = NULL;
    int64_t size = 0;
    int ordering = 0;
    const cli_option options[] = {
        {"output", 'o', "FILE", .text = &path, .help = "write a PNG; - is standard output"},
        {"size", 's', "N", .integer = &size, .least = 8, .most = MOST_SIZE,
         .help = "most pixels a side (default: 1000, or the terminal's)"},
        reordering_option(&ordering),
        {0}};
    cli_start(session, options);
    spf_matrix *a = NULL;
    int exit_code = path != NULL ? check_output(session, path) : CLI_EXIT_OK;
    if (exit_code == CLI_EXIT_OK)
        exit_code = cli_report(
            load_matrix(session->ctx, session->operands[0], session->type, session->input, &a));
    if (exit_code == CLI_EXIT_OK && ordering != 0)
        exit_code = cli_report(reordering_apply(&a, (spf_ordering)ordering, NULL));
    if (exit_code == CLI_EXIT_OK)
        exit_code = show(session, a, path, size);
    spf_matrix_destroy(a);
    return exit_code;
}

const cli_command spy_command = {
    .name = "spy",
    .summary = "draw a matrix's pattern, in the terminal or as a PNG",
    .operands = "MATRIX",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Draws where the stored entries of a file or generated matrix lie. Darker is\n"
                   "denser, on a logarithmic scale, and a lone entry shows at any size.\n",
    .examples = "  sparsefmt spy matrix.mtx.gz\n"
                "  sparsefmt spy matrix.mtx.gz --reorder rcm\n"
                "  sparsefmt spy mesh3d:scale=0.1 -o mesh.png --size 2000\n",
    .reads = true,
    .prefers_cpu = true,
    .run = run};
