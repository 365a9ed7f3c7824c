/* What the tables are made of. All of it goes to standard output. */
#ifndef SPARSEFMT_TOOLS_BENCH_CELLS_H
#define SPARSEFMT_TOOLS_BENCH_CELLS_H

#include "../printable.h"
#include "results.h"

enum { CELL_WIDTH = 7 };

void put_text(const char *text);

/* At least three significant digits. */
void put_number(double value);

/* In units of that many seconds. */
void put_timing(const timing *t, double unit);
void put_microseconds(const timing *t);
void put_bar(void);

/* The reason, if it was refused. */
void put_refusal(const timing *t);

/* A file goes by its base name, without ".mtx". */
printable_text short_name(const char *name);

void begin_table(const char *title);
void begin_row(const bench_result *r);
void put_format_headings(const bench_setup *setup);

bool has_peers(const bench_setup *setup);

void put_summary_headings(const char *title, result_group group);
void put_summary(const char *label, const summary *s);

#endif
