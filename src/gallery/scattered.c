/* Patterns with scattered columns and uneven rows: circuits, web graphs and uniform ones. */
#include "gallery/pattern.h"
#include "gallery/random.h"

#include <math.h>

enum {
    CIRCUIT_HUBS = 16,
    CIRCUIT_BAND = 2000,
    WEB_BAND = 500,
    WEB_LONGEST = 20000,
    /* The ratio of the longest row of a linear program to the shortest. */
    LP_SPREAD = 80
};

static spfi_random row_random(const spfi_pattern *p, int64_t row)
{
    return spfi_random_at(p->seed, SPFI_DRAW_ROW, row);
}

static int64_t whole_length(double length)
{
    return spfi_max(1, llround(length));
}

static int64_t uniform_columns(const spfi_pattern *p, spfi_random *random, int64_t length,
                               int32_t *columns)
{
    for (int64_t i = 0; i < length; i++)
        columns[i] = (int32_t)spfi_random_below(random, p->cols);
    return length;
}

static int64_t near_diagonal(const spfi_pattern *p, spfi_random *random, int64_t row, int64_t band)
{
    return spfi_random_between(random, spfi_max(0, row - band), spfi_min(p->cols - 1, row + band));
}

static spf_status describe(spfi_pattern *pattern,
                           int64_t (*row)(const spfi_pattern *, int64_t, int32_t *),
                           int64_t longest, double mean_length)
{
    pattern->row = row;
    pattern->longest = longest;
    pattern->mean_length = fmin(mean_length, (double)pattern->cols);
    return SPF_OK;
}

static int64_t random_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = row_random(p, row);
    return uniform_columns(p, &random, p->longest, columns);
}

spf_status spfi_gallery_random(const spf_context *ctx, spfi_pattern *pattern)
{
    (void)ctx;
    return describe(pattern, random_row, whole_length(pattern->degree), pattern->degree);
}

static int64_t tall_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = row_random(p, row);
    return uniform_columns(p, &random, spfi_random_between(&random, 1, p->longest), columns);
}

spf_status spfi_gallery_tall(const spf_context *ctx, spfi_pattern *pattern)
{
    (void)ctx;
    return describe(pattern, tall_row, whole_length(2 * pattern->degree - 1), pattern->degree);
}

static int64_t lp_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = row_random(p, row);
    const int64_t shortest = spfi_ceil_div(p->longest, LP_SPREAD);
    return uniform_columns(p, &random, spfi_random_between(&random, shortest, p->longest), columns);
}

spf_status spfi_gallery_lp_wide(const spf_context *ctx, spfi_pattern *pattern)
{
    const double longest = 2 * pattern->degree * LP_SPREAD / (LP_SPREAD + 1);
    (void)ctx;
    return describe(pattern, lp_row, whole_length(longest), pattern->degree);
}

/* The hubs stand in the middles of equal stretches of rows. */
static int64_t circuit_hub(const spfi_pattern *p, int64_t hub)
{
    return (2 * hub + 1) * p->rows / (2 * CIRCUIT_HUBS);
}

static int64_t circuit_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = row_random(p, row);
    int64_t length = 0;
    columns[length++] = (int32_t)row;
    for (int64_t left = spfi_random_between(&random, 1, whole_length(2 * p->degree - 1)); left > 0;
         left--)
        columns[length++] = (int32_t)(spfi_random_unit(&random) < 0.05
                                          ? spfi_random_below(&random, p->cols)
                                          : near_diagonal(p, &random, row, CIRCUIT_BAND));
    if (spfi_random_unit(&random) < 0.6)
        columns[length++] = (int32_t)circuit_hub(p, spfi_random_below(&random, CIRCUIT_HUBS));
    if (row == circuit_hub(p, row * CIRCUIT_HUBS / p->rows))
        length += uniform_columns(p, &random, p->cols / CIRCUIT_HUBS, columns + length);
    return length;
}

spf_status spfi_gallery_circuit(const spf_context *ctx, spfi_pattern *pattern)
{
    const int64_t longest = 2 + whole_length(2 * pattern->degree) + pattern->cols / CIRCUIT_HUBS;
    (void)ctx;
    return describe(pattern, circuit_row, longest, pattern->degree + 2.6);
}

/* The column of rank k is drawn with a probability of about 1 / k. Multiplying by a prime past any
 * number of columns then permutes the ranks, so that the popular columns lie apart. */
static int64_t popular_column(const spfi_pattern *p, spfi_random *random)
{
    const int64_t rank = (int64_t)pow((double)p->cols + 1, spfi_random_unit(random));
    return rank * 2654435761 % p->cols;
}

static int64_t web_row(const spfi_pattern *p, int64_t row, int32_t *columns)
{
    spfi_random random = row_random(p, row);
    if (spfi_random_unit(&random) < 0.15)
        return 0;
    const int64_t length =
        (int64_t)fmin((double)p->longest, p->degree * pow(spfi_random_unit(&random), -1 / 1.3));
    const int64_t band = spfi_max(WEB_BAND, 2 * length);
    for (int64_t i = 0; i < length; i++)
        columns[i] =
            (int32_t)(spfi_random_unit(&random) < 0.85 ? near_diagonal(p, &random, row, band)
                                                       : popular_column(p, &random));
    return length;
}

spf_status spfi_gallery_web(const spf_context *ctx, spfi_pattern *pattern)
{
    (void)ctx;
    return describe(pattern, web_row, WEB_LONGEST, fmin(3.4 * pattern->degree, WEB_LONGEST));
}
