/* Text other than plain Matrix Market: columns of numbers, edge lists and AMGX's systems. */
#include "suites.h"

#include <stdio.h>

/* Each is [1.5 -2; 3 0; 5 6]. */
static const char *const columns[] = {"1.5 -2\n3 0\n5 6",
                                      "1.5,-2\r\n3,0\r\n5,6\r\n",
                                      "\357\273\2771.5;-2\r3;0\r5;6\r",
                                      "\xef\xbb\xbf\"load 1\",wind\n1.5 , -2,\n3, 0,\n5, 6,\n",
                                      "\"a\",\"b\"\n\"1.5\",\"-2\"\n\"3\",\"0\"\n\"5\",\"6\"\n",
                                      "1.5,-2\r\n3,0\r\n5,6\r\n,\r\n,\r\n",
                                      "b1\tb2\n1.5\t-2\n\n3\t0\n5\t6\n\n",
                                      "# 3 x 2\n% too\n  0.15D+01 -2.\n  3 0 # calm\n +5 6e0\n"};

START_TEST(plain_columns)
{
    EXPECT_BLOCK(file_of(columns[_i]), 2, 1.5, 3, 5, -2, 0, 6);
}
END_TEST

static const struct {
    const char *text, *words;
} wrong_columns[] = {{"1,5\n2,25\n", "line 1: each line could be two numbers"},
                     {"b\n1,5\n-2,25\n", "line 2: each line could be two numbers"},
                     {"1,5\n2\n", "line 2: the line has 1 number, but those before it have 2"},
                     {"2\n1,5\n", "line 2: the value '1,5' has a comma"},
                     {"1,5;2,5\n", "a decimal comma?"},
                     {"1,5\t2,5\n", "a decimal comma?"},
                     {"1.5,,2\n", "a field is empty"},
                     {"1\nN/A\n", "line 2: the value 'N/A' is not a number"},
                     {"N/A, 1\n2, 3\n", "line 1: the value 'N/A' is not a number"},
                     {"NA\n1\n2\n", "line 1: the value 'NA' is not a number"},
                     {"#N/A\n1\n2\n", "line 1: the value '#N/A' is not a number"},
                     {"1\n#DIV/0!\n2\n", "line 2: the value '#DIV/0!' is not a number"},
                     {"1.5,#REF!\n2.5,#REF!\n", "line 1: the value '#REF!' is not a number"},
                     {"\342\210\2221.5\n2\n", "line 1: the value '\\xe2\\x88\\x921.5' is not"},
                     {"1.5,2\n,\n,\n3,4\n", "line 2: a row is empty"},
                     {"b,c\n,\n", "line 2: a field is empty"},
                     {",b\n0,1.5\n", "row names"},
                     {"\"\",\"x\"\n\"1\",\"1.5\"\n", "row names"},
                     {"\"x\"\n\"1\" 1.5\n", "row names"},
                     {"\"1,5\"\n", "a decimal comma?"},
                     {"\"1.5\n", "is not a number"},
                     {"\"force, N\"\n1,5\n2,5\n", "line 2: each line could be two numbers"},
                     {"(1+2j)\n", "is not a number"},
                     {"b\n# none\n", "ends before its first number"},
                     {"%%MatrixMarkt matrix array real general\n1\n", "not with a banner"}};

START_TEST(refused_columns)
{
    EXPECT_REFUSED(try_block(file_of(wrong_columns[_i].text), NULL), wrong_columns[_i].words);
}
END_TEST

START_TEST(a_vector_is_a_column_or_a_row)
{
    const test_cell cell = test_grid_cell(_i);
    static const char *const texts[] = {"0.1\n2\n3\n", "0.1,2,3", "b\n0.1\n2\n3\n"};
    spf_array v;
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        EXPECT_OK(spf_array_read(cell.ctx, file_of(texts[i]), cell.type, &v));
        EXPECT_VALUES(cell.ctx, v, 0.1, 2, 3);
        spf_array_free(cell.ctx, &v);
    }
    EXPECT_REFUSED(spf_array_read(cell.ctx, file_of(columns[0]), cell.type, &v), "this is 3 x 2");
    EXPECT_BLOCK(file_of("x,y\n1,5\n"), 2, 1, 5);
}
END_TEST

#define FROM_0 OPTIONS(.kind = SPF_FILE_EDGES_FROM_0)
#define FROM_1 OPTIONS(.kind = SPF_FILE_EDGES_FROM_1)
#define UNDIRECTED OPTIONS(.kind = SPF_FILE_EDGES_FROM_0, .symmetry = SPF_FILE_SYMMETRIC)

START_TEST(edge_lists)
{
    const char *path = gzip_of("# Nodes: 3\n# From\tTo\n1\t2\r\n2\t2\r\n1\t2");
    EXPECT_MATRIX(matrix_in(path, FROM_0), REFERENCE(3, 3, {1, 2, 2}, {2, 2, 1}), 0);
    EXPECT_MATRIX(matrix_in(path, FROM_1), REFERENCE(2, 2, {0, 1, 2}, {1, 1, 1}), 0);
    EXPECT_MATRIX(matrix_in(file_of("source,target,weight\n0,1,2.5\n1, 1, 0\n"), UNDIRECTED),
                  REFERENCE(2, 2, {0, 1, 2.5}, {1, 0, 2.5}, {1, 1, 0}), 0);
    EXPECT_MATRIX(matrix_in(file_of(ARRAY "1 1\n4\n"), FROM_0), REFERENCE(1, 1, {0, 0, 4}), 0);
    EXPECT_REFUSED(try_matrix(path, NULL), "say whether its nodes count from 0 or from 1");
    EXPECT_REFUSED(try_matrix(file_of("1 2\n0 1\n"), FROM_1), "line 2: there is a node 0");
    EXPECT_REFUSED(try_matrix(file_of("1 -2\n"), FROM_0), "the node -2 is negative");
    EXPECT_REFUSED(try_matrix(file_of("1 2\n1 2 3\n"), FROM_0), "line 2: extra fields");
    EXPECT_REFUSED(try_matrix(file_of("1 2 1 1199145600\n"), FROM_0), "the line has 4 fields");
    EXPECT_REFUSED(try_matrix(file_of("0,,5\n1,,7\n"), FROM_0), "line 1: a field is empty");
    EXPECT_REFUSED(try_matrix(file_of("0,1,2\n0,1, ,2\n"), FROM_0), "line 2: a field is empty");
    EXPECT_REFUSED(try_matrix(file_of("0,1\n,1,2\n"), FROM_0), "line 2: a field is empty");
    EXPECT_REFUSED(try_matrix(file_of(GENERAL "2 2 1\n2 1 1\n"), UNDIRECTED), "no edge list");
    EXPECT_MATRIX(matrix_in(file_of(SYMMETRIC "2 2 1\n2 1 1\n"), UNDIRECTED),
                  REFERENCE(2, 2, {0, 1, 1}, {1, 0, 1}), 0);
    EXPECT_REFUSED(try_matrix(file_of("0 1 {}\n"), FROM_0), "data=False");
    EXPECT_REFUSED(try_matrix(file_of("0 1\n1 0\n"), UNDIRECTED), "both (1, 0) and (0, 1)");
    EXPECT_ERROR(try_matrix(file_of("0 2147483647\n"), FROM_0), SPF_ERROR_SIZE_LIMIT, "the node");
}
END_TEST

enum { LINES = 50000 };

/* `start`, many lines of `line`, and `end`. */
static const char *long_file(const char *start, const char *line, const char *end)
{
    const size_t room = (size_t)16 * LINES;
    char *text = test_alloc((int64_t)room, 1);
    size_t used = (size_t)snprintf(text, room, "%s", start);
    for (int i = 0; i < LINES; i++)
        used += (size_t)snprintf(text + used, room - used, "%s", line);
    snprintf(text + used, room - used, "%s", end);
    return file_of(text);
}

#define AMGX(words) GENERAL "%%AMGX " words "\n"

START_TEST(files_of_many_blocks)
{
    const char *system = long_file(AMGX("rhs") "1 1 50000\n", "1 1 1\n", "7\n");
    EXPECT_MATRIX(matrix_in(system, NULL), REFERENCE(1, 1, {0, 0, LINES}), 0);
    EXPECT_BLOCK(system, 1, 7);
    EXPECT_MATRIX(matrix_in(long_file("", "0,1,2\n", ""), FROM_0),
                  REFERENCE(2, 2, {0, 1, 2 * LINES}), 0);
    EXPECT_REFUSED(try_block(long_file("", "0.5,1\n", "2\n"), NULL), "line 50001: the line has 1");
}
END_TEST

#define ENTRIES "2 2 3\n1 1 4\n1 2 -1\n2 2 2\n"

/* Each has A = [4 -1; 0 2] and b = (3, 2). */
static const char *const systems[] = {GENERAL "%%NVAMG 1 1 rhs \n" ENTRIES "2\n3.0e+00\n2.0e+00\n",
                                      AMGX("rhs") ENTRIES "3\n2\n",
                                      AMGX("1 1 sorted rhs solution") ENTRIES "2\n3\n2\n2\n0\n0\n",
                                      AMGX("base0 rhs") "2 2 3\n0 0 4\n0 1 -1\n1 1 2\n% b\n3\n2\n",
                                      AMGX("diagonal rhs") "2 2 1\n1 2 -1\n4\n2\n2\n3\n2\n"};

START_TEST(amgx_systems)
{
    const char *path = file_of(systems[_i]);
    EXPECT_MATRIX(matrix_in(path, NULL), REFERENCE(2, 2, {0, 0, 4}, {0, 1, -1}, {1, 1, 2}), 0);
    EXPECT_BLOCK(path, 1, 3, 2);
}
END_TEST

START_TEST(amgx_ambiguities)
{
    EXPECT_BLOCK(file_of(AMGX("rhs") ENTRIES "2\n2\n5\n"), 1, 2, 5);
    EXPECT_REFUSED(try_block(file_of(AMGX("rhs") ENTRIES "2\n3\n"), NULL), "holds fewer");
    EXPECT_REFUSED(try_block(file_of(AMGX("rhs") ENTRIES "3\n2\n1\n"), NULL), "holds more");
    EXPECT_REFUSED(try_block(file_of(AMGX("rhs") ENTRIES), NULL), "holds fewer");
    EXPECT_REFUSED(try_matrix(file_of(GENERAL ENTRIES "3\n2\n"), NULL), "line 6: ");
}
END_TEST

Suite *tables_suite(void)
{
    Suite *suite = suite_create("tables");
    test_add_loop(suite, plain_columns, TEST_COUNT(columns));
    test_add_loop(suite, refused_columns, TEST_COUNT(wrong_columns));
    test_add_typed_grid(suite, a_vector_is_a_column_or_a_row);
    test_add(suite, edge_lists);
    test_add(suite, files_of_many_blocks);
    test_add_loop(suite, amgx_systems, TEST_COUNT(systems));
    test_add(suite, amgx_ambiguities);
    return suite;
}
