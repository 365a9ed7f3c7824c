#include "picture.h"

/* The place of a shade in a list of `steps` that starts with the one for no entries. */
static int step_of(int shade, int steps)
{
    return shade == 0 ? 0 : 1 + (shade - 1) * (steps - 1) / PICTURE_DARKEST;
}

void picture_row_as_text(const picture *p, int y, char *text)
{
    static const char ramp[] = " .:+*#@";
    for (int x = 0; x < p->width; x++)
        text[x] = ramp[step_of(p->shades[y * p->width + x], sizeof ramp - 1)];
    text[p->width] = '\0';
}

static int colour_at(const picture *p, int x, int y)
{
    /* White, then ever darker blues, as in the PNG. */
    static const unsigned char ramp[] = {231, 153, 117, 75, 33, 26, 19, 17};
    return ramp[step_of(p->shades[y * p->width + x], sizeof ramp)];
}

void picture_print_in_colour(const picture *p)
{
    static const char upper_half_block[] = "\xe2\x96\x80";
    for (int y = 0; y < p->height; y += 2) {
        for (int x = 0; x < p->width; x++) {
            if (y + 1 < p->height)
                printf("\033[48;5;%dm", colour_at(p, x, y + 1));
            printf("\033[38;5;%dm%s", colour_at(p, x, y), upper_half_block);
        }
        puts("\033[0m");
    }
}
