/* Prints how the time and memory of each call grow from 1x to 10x the entries, on awkward shapes.
 *
 * It runs on the GPU if there is one, unless SPF_TEST_CPU=1. SPF_TEST_ENTRIES is the size of 1x.
 * Nothing is judged, since times depend on the machine. */
#include "operations.h"

#include <math.h>
#include <stdio.h>

typedef enum { EVEN, DENSE_ROW, DENSE_COLUMN, EMPTY_ROWS, SHAPES } shape;

static const char *const shape_names[] = {"4 to a row", "one dense row", "one dense column",
                                          "99.9% empty rows"};

/* The order is a quarter of the entries, so a dense row or column holds a quarter of them. */
static test_triplet place_of(shape s, int64_t order, int64_t k, uint64_t *state)
{
    const int64_t i = k / 4;
    const int64_t anywhere = test_random_below(state, order);
    if (s == EMPTY_ROWS)
        return (test_triplet){i / 1000 * 1000, anywhere, 0};
    if (s == DENSE_ROW && k % 4 == 0)
        return (test_triplet){0, i, 0};
    return (test_triplet){i, s == DENSE_COLUMN && k % 4 == 0 ? 0 : anywhere, 0};
}

static workload new_workload(spf_context *ctx, shape s, int64_t entries)
{
    workload w = {.ctx = ctx, .order = entries / 4, .path = test_temporary_file("")};
    int32_t *rows = test_alloc(4 * w.order, sizeof *rows);
    int32_t *columns = test_alloc(4 * w.order, sizeof *columns);
    int32_t *permutation = test_alloc(w.order, sizeof *permutation);
    uint64_t state = 1;
    for (int64_t k = 0; k < 4 * w.order; k++) {
        const test_triplet place = place_of(s, w.order, k, &state);
        const int64_t other = test_random_below(&state, k + 1);
        rows[k] = rows[other];
        columns[k] = columns[other];
        rows[other] = (int32_t)place.row;
        columns[other] = (int32_t)place.col;
    }
    for (int32_t i = 0; i < w.order; i++) {
        const int64_t other = test_random_below(&state, i + 1);
        permutation[i] = permutation[other];
        permutation[other] = i;
    }
    w.rows = test_resident(ctx, spf_array_i32(rows, 4 * w.order));
    w.columns = test_resident(ctx, spf_array_i32(columns, 4 * w.order));
    w.values = test_resident(ctx, spf_array_f64(test_reals(SPF_F64, 4 * w.order, 2), 4 * w.order));
    w.permutation = test_resident(ctx, spf_array_i32(permutation, w.order));
    w.x = test_filled(ctx, SPF_F64, w.order, 1);
    w.y = test_zeros(ctx, SPF_F64, w.order);
    EXPECT_OK(spf_matrix_from_coo(ctx, w.order, w.order, w.rows, w.columns, w.values,
                                  SPF_KEEP_ASSEMBLY, &w.csr));
    test_keep(w.csr);
    return w;
}

/* Indexed by format, shape and size. A format that refuses the shape has no measurements. */
static measurements results[SPF_FORMAT_PACKED + 1][SHAPES][2];

static void measure_formats(spf_context *ctx, shape s, int size, int64_t entries)
{
    const int mark = test_mark();
    workload w = new_workload(ctx, s, entries);
    for (spf_format format = SPF_FORMAT_CSR; format <= SPF_FORMAT_PACKED; format++) {
        test_label(TEST_LABEL_SHAPE, "%s, %s", shape_names[s], spf_format_name(format));
        const spf_status status = spf_convert(w.csr, format, NULL, &w.a);
        if (status == SPF_ERROR_SIZE_LIMIT)
            continue;
        EXPECT_OK(status);
        results[format][s][size] = measure_operations(&w);
        spf_matrix_destroy(w.a);
    }
    test_release_to(mark);
}

static void print_format(spf_format format, int64_t entries)
{
    printf("\n%-18s", spf_format_name(format));
    for (shape s = EVEN; s < SHAPES; s++)
        printf(" | %-25s", shape_names[s]);
    for (int i = 0; i < results[format][EVEN][0].count; i++) {
        printf("\n%-18s", results[format][EVEN][0].list[i].name);
        for (shape s = EVEN; s < SHAPES; s++) {
            const measurement small = results[format][s][0].list[i];
            const measurement large = results[format][s][1].list[i];
            if (small.name == NULL || large.name == NULL)
                printf(" | %-25s", "too much padding");
            else
                printf(" | %8.2f %4.1fx %4.1f %4.1fx", 1e3 * large.seconds,
                       large.seconds / small.seconds, (double)large.peak_bytes / (double)entries,
                       (double)large.peak_bytes / fmax(1, (double)small.peak_bytes));
        }
    }
    printf("\n");
}

START_TEST(time_and_memory)
{
    spf_context *ctx =
        test_context(test_setting("SPF_TEST_CPU", 0) != 0 ? SPF_BACKEND_CPU : SPF_BACKEND_AUTO);
    const int64_t entries = test_setting("SPF_TEST_ENTRIES", 1000000);
    EXPECT_OK(spf_context_set_threads(ctx, 0));
    for (shape s = EVEN; s < SHAPES; s++) {
        measure_formats(ctx, s, 0, entries);
        measure_formats(ctx, s, 1, 10 * entries);
    }
    printf("%s, %d threads, double, %lld and %lld entries.\n"
           "Each cell: milliseconds at 10x, their growth, peak bytes per entry at 10x, their "
           "growth.\n",
           spf_context_device_name(ctx), spf_context_threads(ctx), (long long)entries,
           10 * (long long)entries);
    for (spf_format format = SPF_FORMAT_CSR; format <= SPF_FORMAT_PACKED; format++)
        print_format(format, 10 * entries);
}
END_TEST

static Suite *scaling_suite(void)
{
    Suite *suite = suite_create("scaling");
    test_add(suite, time_and_memory);
    return suite;
}

int main(void)
{
    static Suite *(*const suites[])(void) = {scaling_suite};
    return test_main(suites, TEST_COUNT(suites));
}
