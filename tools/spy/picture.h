/* A matrix's pattern as a grid of shades, and the ways to show it. */
#ifndef SPARSEFMT_TOOLS_SPY_PICTURE_H
#define SPARSEFMT_TOOLS_SPY_PICTURE_H

#include <sparsefmt.h>

#include <stdio.h>

enum { PICTURE_DARKEST = 254 };

/* Row by row. Shade 0 has no entries; the rest go from 1 to PICTURE_DARKEST with the logarithm of
 * the density. */
typedef struct {
    int width, height;
    unsigned char *shades;
} picture;

/* Draws a CSR matrix at the size that `p` has, in memory that grows with the picture alone. The
 * caller frees the shades, also after a failure. Returns an exit code. */
int picture_draw(const spf_matrix *a, picture *p);

/* Writes a PNG with a frame of one pixel; "-" is standard output. Returns an exit code. */
int picture_write_png(const picture *p, const char *path);

/* A row as one character for each shade. `text` has room for them and a terminator. */
void picture_row_as_text(const picture *p, int y, char *text);

/* Prints two rows to a line, with Unicode half blocks and 256 colours. */
void picture_print_in_colour(const picture *p);

#endif
