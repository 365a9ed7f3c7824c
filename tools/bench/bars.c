/* SpMV on one matrix as a picture: its rows, and each format's size and time as bars. */
#include "../describe.h"
#include "../row_lengths.h"
#include "cells.h"
#include "report.h"

#include <math.h>

enum { BAR_WIDTH = 20 };

/* What fills a bar. */
typedef struct {
    double bytes, seconds;
} extent;

/* AUTO's choice stands in for a format that was not asked for. */
static const format_result *shown(const bench_result *r, spf_format format)
{
    const format_result *automatic = &r->formats[SPF_FORMAT_AUTO];
    return r->formats[format].product.outcome == TIMING_ABSENT && automatic->format == format
               ? automatic
               : &r->formats[format];
}

static extent extent_of(const bench_result *r)
{
    extent most = {0, timing_seconds(peers_fastest(r->peers))};
    for (spf_format format = SPF_FORMAT_CSR; (int)format < cli_format_count(); format++) {
        most.bytes = fmax(most.bytes, (double)shown(r, format)->bytes);
        most.seconds = fmax(most.seconds, timing_seconds(&shown(r, format)->product));
    }
    return most;
}

static void put_time(const timing *t, extent most, const char *remark)
{
    printf(" %9s ", describe_seconds(t->seconds).text);
    const int marks = describe_bar(t->seconds > 0 ? t->seconds / most.seconds : 0, BAR_WIDTH);
    printf("%*s%s\n", remark[0] != '\0' ? BAR_WIDTH + 1 - marks : 0, "", remark);
}

static void put_format(const bench_result *r, spf_format format, extent most)
{
    const format_result *f = shown(r, format);
    if (f->product.outcome == TIMING_ABSENT)
        return;
    if (f->product.outcome != TIMING_MEASURED) {
        char lead[32];
        snprintf(lead, sizeof lead, "  %-7s %s: ", spf_format_name(format),
                 f->product.outcome == TIMING_FAILED ? "FAILED" : "refused");
        describe_wrapped(stdout, lead, f->product.note);
        return;
    }
    printf("  %-7s %7s ", spf_format_name(format), describe_bytes(f->bytes).text);
    printf("%*s", BAR_WIDTH - describe_bar((double)f->bytes / most.bytes, BAR_WIDTH), "");
    put_time(&f->product, most, r->formats[SPF_FORMAT_AUTO].format == format ? "<- chosen" : "");
}

void bars_rows(const bench_setup *setup, const bench_result *r)
{
    const format_result *automatic = &r->formats[SPF_FORMAT_AUTO];
    const timing *theirs = peers_fastest(r->peers);
    const extent most = extent_of(r);
    (void)setup;
    printf("\n%s%s in %s: %s x %s, %s entries\n", short_name(r->name).text,
           r->group.reordered ? ", reordered," : "", type_names[r->group.type],
           describe_count(r->rows).text, describe_count(r->cols).text, describe_count(r->nnz).text);
    row_lengths_print(&r->profile);
    printf("%-9s %7s %*s %9s\n", "Formats:", "size", BAR_WIDTH, "", "y = Ax");
    for (spf_format format = SPF_FORMAT_CSR; (int)format < cli_format_count(); format++)
        put_format(r, format, most);
    if (theirs->outcome == TIMING_MEASURED) {
        printf("  %-*s", 16 + BAR_WIDTH, best_peer_title(r));
        put_time(theirs, most, "");
    }
    if (automatic->format != SPF_FORMAT_AUTO) {
        printf("AUTO chooses %s:\n", spf_format_name(automatic->format));
        describe_wrapped(stdout, "  ", automatic->reason);
    }
}
