#include "row_lengths.h"

#include "describe.h"

enum { BAR_WIDTH = 40 };

static int64_t shortest_in_bin(int bin)
{
    return (INT64_C(1) << bin) / 2;
}

static int64_t longest_in_bin(int bin)
{
    return (INT64_C(1) << bin) - 1;
}

void row_lengths_print(const spf_profile *p)
{
    int64_t fullest = 0;
    printf("Row lengths: %s to %s, mean %.1f, deviation %.1f\n",
           describe_count(p->min_row_length).text, describe_count(p->max_row_length).text,
           p->mean_row_length, p->row_length_deviation);
    for (int bin = 0; bin < SPF_PROFILE_BINS; bin++)
        fullest = p->histogram[bin] > fullest ? p->histogram[bin] : fullest;
    printf("  %19s %13s\n", "entries", "rows");
    for (int bin = 0; bin < SPF_PROFILE_BINS; bin++) {
        char range[80];
        if (p->histogram[bin] == 0)
            continue;
        snprintf(range, sizeof range, "%s%s%s", describe_count(shortest_in_bin(bin)).text,
                 bin > 1 ? " - " : "", bin > 1 ? describe_count(longest_in_bin(bin)).text : "");
        printf("  %19s %13s  ", range, describe_count(p->histogram[bin]).text);
        describe_bar((double)p->histogram[bin] / (double)fullest, BAR_WIDTH);
        putchar('\n');
    }
}

void row_lengths_json(json_writer *json, const spf_profile *p)
{
    json_begin_object(json, "row_lengths");
    json_integer(json, "min", p->min_row_length);
    json_integer(json, "max", p->max_row_length);
    json_number(json, "mean", p->mean_row_length);
    json_number(json, "deviation", p->row_length_deviation);
    json_integer(json, "empty_rows", p->empty_rows);
    json_begin_array(json, "histogram");
    for (int bin = 0; bin < SPF_PROFILE_BINS; bin++) {
        if (p->histogram[bin] == 0)
            continue;
        json_begin_object(json, NULL);
        json_integer(json, "from", shortest_in_bin(bin));
        json_integer(json, "to", longest_in_bin(bin));
        json_integer(json, "rows", p->histogram[bin]);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
