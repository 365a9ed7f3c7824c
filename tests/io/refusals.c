/* Files that must be refused, with the line and the cause. */
#include "io/text.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

static void expect_refusal(const char *path, spf_type type, spf_status status, const char *words)
{
    spf_matrix *a = NULL;
    EXPECT_ERROR(spf_matrix_read(test_context(SPF_BACKEND_CPU), path, type, &a), status, words);
    EXPECT(a == NULL && strstr(spf_last_error(), path) != NULL);
}

static void expect_malformed(const char *path, const char *words)
{
    expect_refusal(path, SPF_F64, SPF_ERROR_PARSE, words);
}

static const struct {
    const char *text, *words;
} malformed[] = {
    {"", "line 1: the file is empty"},
    {"2 2 1\n1 1 1\n", "line 1: the file starts with '2', not with a banner"},
    {"\n%%MatrixMarkt matrix array real general\n1 1\n1\n",
     "line 2: the file starts with '%%MatrixMarkt'"},
    {"% only\n", "line 2: the file ends before its %%MatrixMarket banner"},
    {"Title\n 4 1 1 2 0\nRUA    2  2  2  0\n(3I8) (2I8) (2E16.8)\n", "Harwell-Boeing"},
    {"\xff\xfe%", "UTF-16"},
    {BANNER("matrix coordinate complex hermitian"),
     "line 1: the values are complex, and f64 would"},
    {BANNER("matrix coordinate real"), "line 1: the banner ends before its symmetry"},
    {BANNER("matrix coordinate really general"), "line 1: the banner's field is 'really'"},
    {BANNER("matrix coordinate real general base0"), "extra word 'base0'"},
    {BANNER("matrix array pattern general"), "cannot be a pattern"},
    {BANNER("matrix coordinate pattern skew-symmetric") "2 2 1\n1 1\n", "nonzero on its diagonal"},
    {BANNER("vector array real symmetric"), "must be general"},
    {GENERAL "%\n", "line 3: the file ends before its size line"},
    {GENERAL "2 2\n", "line 2: the size line should be 'rows columns entries'"},
    {GENERAL "2 -2 0\n", "line 2: the number of columns is '-2', which is negative"},
    {SYMMETRIC "2 3 0\n", "line 2: a symmetric, skew-symmetric or Hermitian matrix must be square"},
    {GENERAL "2 2 1\n0 1 1\n", "line 3: the row index is 0"},
    {GENERAL "2 2 1\n\n%\n1 0 1\n", "(zero-based?)"},
    {GENERAL "2 2 1\n1 3 1\n", "line 3: the column index 3 is outside the matrix's 2 columns"},
    {GENERAL "2 2 1\n18446744073709551617 1 1\n", "row index 18446744073709551617 is outside"},
    {GENERAL "2 2 1\n1 1.5\n", "line 3: the column index '1.5' is not a plain whole number"},
    {GENERAL "2 2 1\n1,1,5\n", "separated by spaces"},
    {GENERAL "2 2 1\n1 1 1,5\n", "line 3: the value '1,5' has a comma (a decimal comma?)"},
    {GENERAL "2 2 1\n1 1 1 0\n", "line 3: extra fields"},
    {GENERAL "2 2 1\n1 1\n", "line 3: missing fields"},
    {GENERAL "2 2 1\n1 1 1e\n", "'1e' is not a number"},
    {GENERAL "2 2 1\n1 1 -.\n", "'-.' is not a number"},
    {GENERAL "2 2 1\n1 1 0x10\n", "'0x10' is not a number"},
    {GENERAL "2 2 1\n1 1 1.5-2\n", "'1.5-2' is not a number"},
    {GENERAL "2 2 1\n1 1 info\n", "'info' is not a number"},
    {GENERAL "2 2 1\n1 1 \033[1\n", "'\\x1b[1' is not a number"},
    {GENERAL "2 2 1\n1 1 1e309\n", "line 3: the value 1e309 overflows double"},
    {BANNER("matrix coordinate pattern general") "2 2 1\n1 1 5\n", "the banner says pattern"},
    {SKEW "2 2 1\n1 1 5\n", "line 3: a skew-symmetric matrix cannot have a nonzero"},
    {SYMMETRIC "2 2 3\n1 2 7\n%\n1 1 5\n2 1 7\n", "both (2, 1) and (1, 2), on lines 6 and 3"},
    {GENERAL "2 2 3\n1 1 1\n2 2 1\n",
     "line 4: the header declares 3 entries, but the file holds 2"},
    {GENERAL "2 2 3\n1 1 1\n2 2 1\n1 2 1\n\n2 1 1\n%\n",
     "line 7: the header declares 3 entries, but the file holds 4"},
    {GENERAL "2 2 0\n1 1 1\n", "line 3: the header declares 0 entries, but the file holds 1"},
    {GENERAL "9 9 900000000000\n1 1 1\n", "declares 900000000000 entries, but the file holds 1"},
    {ARRAY "2147483647 2147483647\n1\n", "declares 4611686014132420609 entries"},
    {ARRAY "2 2\n1 2\n3 4\n", "line 3: extra fields: expected 'value'"}};

START_TEST(malformed_files)
{
    expect_malformed(file_of(malformed[_i].text), malformed[_i].words);
    expect_malformed(gzip_of(malformed[_i].text), malformed[_i].words);
}
END_TEST

START_TEST(limits)
{
    expect_refusal(file_of(GENERAL "2147483648 1 0\n"), SPF_F64, SPF_ERROR_SIZE_LIMIT,
                   "line 2: the shape 2147483648 x 1");
    expect_refusal(file_of(GENERAL "1 1 18446744073709551617\n1 1 1\n"), SPF_F64,
                   SPF_ERROR_SIZE_LIMIT, "overflows");
    expect_refusal(file_of(GENERAL "1 1 1\n1 1 3.5e38\n"), SPF_F32, SPF_ERROR_PARSE,
                   "line 3: the value 3.5e38 overflows float");
}
END_TEST

/* A file whose third line, of `length` bytes, is mostly blanks. */
static const char *with_long_line(const char *second, int length, const char *third_on)
{
    const int room = length + 200;
    char *text = test_alloc(room, 1);
    const int blanks = length - (int)strcspn(third_on, "\r\n");
    snprintf(text, (size_t)room, "%s%s\n%*s%s", GENERAL, second, blanks, "", third_on);
    return file_of(text);
}

START_TEST(line_length)
{
    static const char *const rest[][2] = {
        {"%", "1 1 1\n1 1 7\n"}, {"1 1 1", "1 1 7\r\n"}, {"1 1 1", "%\n1 1 7"}};
    const char *longest = with_long_line(rest[_i][0], SPFI_MAX_LINE, rest[_i][1]);
    EXPECT_MATRIX(read_matrix(test_context(SPF_BACKEND_CPU), longest, SPF_F64),
                  REFERENCE(1, 1, {0, 0, 7}), 0);
    for (int length = SPFI_MAX_LINE + 1; length < 5 * SPFI_MAX_LINE; length *= 4)
        expect_malformed(with_long_line(rest[_i][0], length, rest[_i][1]),
                         "line 3: the line is longer than the limit of 1048576 bytes");
}
END_TEST

START_TEST(damaged_gzip)
{
    size_t size = 0;
    char *bytes = contents_of(gzip_of(GENERAL "2 2 2\n1 1 1\n2 2 12345\n"), &size);
    for (size_t kept = 2; kept < size; kept++)
        expect_malformed(file_of_bytes(bytes, kept), "the gzip stream is cut off");
    bytes[size - 6] ^= 1; /* in the checksum */
    expect_malformed(file_of_bytes(bytes, size), "the gzip stream is corrupt");
}
END_TEST

START_TEST(binary_files)
{
    static const char with_nul[] = GENERAL "1 1 1\n1 1 1\0\n";
    expect_malformed(file_of("\177ELF\2\1\1"), "this is binary data");
    expect_malformed(file_of("MATLAB 5.0 MAT-file"), "this is a MATLAB file");
    expect_malformed(file_of_bytes(with_nul, sizeof with_nul - 1), "'1\\x00' is not a number");
    expect_refusal(scratch_path("missing"), SPF_F64, SPF_ERROR_FILE, "No such file");
    expect_refusal(".", SPF_F64, SPF_ERROR_FILE, "Is a directory");
}
END_TEST

Suite *refusals_suite(void)
{
    Suite *suite = suite_create("refusals");
    test_add_loop(suite, malformed_files, TEST_COUNT(malformed));
    test_add(suite, limits);
    test_add_loop(suite, line_length, 3);
    test_add(suite, damaged_gzip);
    test_add(suite, binary_files);
    return suite;
}
