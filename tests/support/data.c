#include "data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *test_data_path(const char *folder, const char *name)
{
    static char path[sizeof(((test_data_file *)0)->path)];
    const char *root = getenv("SPF_TEST_DATA");
    if (root == NULL)
        return NULL;
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

static void parse(char *line, test_data_file *file)
{
    const size_t length = strcspn(line, "\t");
    char *next = line + length;
    snprintf(file->name, sizeof file->name, "%.*s", (int)length, line);
    file->rows = strtoll(next, &next, 10);
    file->cols = strtoll(next, &next, 10);
    file->entries = strtoll(next, &next, 10);
    file->norm_one = strtod(next, &next);
    file->norm_inf = strtod(next, &next);
    file->norm_frobenius = strtod(next, &next);
    file->norm_ax = strtod(next, &next);
    file->norm_atx = strtod(next, &next);
}

/* Counts the rows below the heading, and parses the one numbered `index`. */
static int scan_table(const char *folder, int index, test_data_file *file)
{
    const char *path = test_data_path(folder, "EXPECTED.tsv");
    FILE *table = path != NULL ? fopen(path, "r") : NULL;
    char line[4096];
    int row = -1;
    if (table == NULL)
        return 0;
    for (; fgets(line, sizeof line, table) != NULL; row++)
        if (row == index)
            parse(line, file);
    fclose(table);
    return row > 0 ? row : 0;
}

int test_data_count(const char *folder)
{
    test_data_file first;
    const int count = scan_table(folder, 0, &first);
    if (count == 0)
        test_skip("real files: SPF_TEST_DATA names no folder with %s/EXPECTED.tsv", folder);
    return count;
}

test_data_file test_data_at(const char *folder, int index)
{
    test_data_file file = {.rows = 0};
    EXPECT(scan_table(folder, index, &file) > index);
    test_label(TEST_LABEL_SHAPE, "%s", file.name);
    const char *path = test_data_path(folder, file.name);
    EXPECT_MSG(path != NULL, "the file is listed but missing");
    snprintf(file.path, sizeof file.path, "%s", path);
    return file;
}

double *test_data_vector(int64_t size)
{
    double *x = test_alloc(size, sizeof *x);
    for (int64_t j = 0; j < size; j++)
        x[j] = 1 + (double)(j % 7) / 8;
    return x;
}

double test_norm(const double *values, int64_t size)
{
    long double sum = 0;
    for (int64_t i = 0; i < size; i++)
        sum += (long double)values[i] * values[i];
    return (double)sqrtl(sum);
}
