#include "cells.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 16, LABEL_WIDTH = 35 };

void put_text(const char *text)
{
    printf(" %*s", CELL_WIDTH - 1, text);
}

void put_number(double value)
{
    if (isfinite(value))
        printf(" %*.*f", CELL_WIDTH - 1, (value < 99.95) + (value < 9.995), value);
    else
        put_text("-");
}

void put_timing(const timing *t, double unit)
{
    if (t->outcome == TIMING_FAILED)
        put_text("FAILED");
    else
        put_number(timing_seconds(t) / unit);
}

void put_microseconds(const timing *t)
{
    put_timing(t, 1e-6);
}

void put_bar(void)
{
    fputs(" |", stdout);
}

void put_refusal(const timing *t)
{
    if (t->outcome == TIMING_REFUSED)
        printf("  %s", t->note);
}

void begin_table(const char *title)
{
    printf("\n%s\n%-*s  type", title, NAME_WIDTH, "matrix");
}

printable_text short_name(const char *name)
{
    const char *slash = strrchr(name, '/');
    printable_text result = printable(slash != NULL ? slash + 1 : name);
    char *suffix = strstr(result.text, ".mtx");
    if (suffix != NULL)
        *suffix = '\0';
    return result;
}

/* A long name gets a line of its own. */
void begin_row(const bench_result *r)
{
    int width = printf("%s%s", short_name(r->name).text, r->group.reordered ? " +rcm" : "");
    if (width > NAME_WIDTH) {
        putchar('\n');
        width = 0;
    }
    printf("%*s %5s", NAME_WIDTH - width, "", type_names[r->group.type]);
}

void put_format_headings(const bench_setup *setup)
{
    put_bar();
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            put_text(spf_format_name(format_at(i)));
}

bool has_peers(const bench_setup *setup)
{
    return setup->peer_versions[0] != '\0';
}

void put_summary_headings(const char *title, result_group group)
{
    char text[64];
    snprintf(text, sizeof text, "%s, %s, %s%s", title, type_names[group.type],
             group.generated ? "generated" : "files", group.reordered ? " +rcm" : "");
    printf("\n%-*s  count no loss geomean    most   least\n", LABEL_WIDTH, text);
}

void put_summary(const char *label, const summary *s)
{
    printf("%-*s %6d %7d %7.2f %7.2f %7.2f %s\n", LABEL_WIDTH, label, s->count,
           s->at_least_95_percent, s->geometric_mean, s->most, s->least,
           printable(s->least_matrix).text);
}
