/* Compressed files, and the choice of an archive's member. */
#include "samples.h"

#include <string.h>
#include <unistd.h>

#define HOLDING(value) text_of(ARRAY "1 1\n" #value "\n")

static void expect_value(const char *path, const char *asked, double value)
{
    EXPECT_MATRIX(matrix_in(path, OPTIONS(.member = asked)), REFERENCE(1, 1, {0, 0, value}), 0);
}

/* As the SuiteSparse collection packs a system, after a visit to a Mac. */
static const member *collection(void)
{
    const member list[] = {
        {"bus/._bus.mtx", text_of("\5\26\7")}, {"bus/bus_coord.mtx", text_of(GENERAL "broken")},
        {"bus/bus.mtx", HOLDING(1)},           {"bus/bus_b.mtx", HOLDING(2)},
        {"bus/bus_x.mtx", HOLDING(3)},         {"bus/bus_names.txt", text_of("one\n")},
        {"__MACOSX/bus/bus.mtx", HOLDING(4)},  {NULL, {NULL, 0}}};
    return memcpy(test_alloc(1, sizeof list), list, sizeof list);
}

START_TEST(the_member_named_like_the_archive)
{
    const sample archive = _i > SPFI_ZSTD ? zip_of(collection())
                                          : compressed(tar_of(collection()), (spfi_compression)_i);
    const char *path = saved(archive, "bus.tar.gz");
    expect_value(path, NULL, 1);
    EXPECT_BLOCK(path, 1, 2);
    expect_value(path, "bus_x", 3);
    expect_value(path, "bus_x.mtx", 3);
    expect_value(path, "bus/bus_x.mtx", 3);
    expect_value(path, "./bus/bus_x.mtx", 3);
    expect_value(saved(archive, "download"), NULL, 1);
    EXPECT_REFUSED(try_matrix(path, OPTIONS(.member = "bus_coord")),
                   "bus.tar.gz: bus/bus_coord.mtx: line 2: the size line");
    EXPECT_REFUSED(try_matrix(path, OPTIONS(.member = "tram")),
                   "no member named 'tram'; it holds bus/bus_coord.mtx, bus/bus.mtx, bus/bus_b");
}
END_TEST

START_TEST(a_download_without_b_has_no_right_hand_side)
{
    const sample archive = tar_of(MEMBERS({"bus/bus.mtx", text_of(GENERAL "2 2 1\n1 1 5\n")}));
    const char *path = saved(archive, "bus.tar");
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_dense b;
    EXPECT_REFUSED(spf_dense_read(ctx, path, SPF_F64, NULL, &b),
                   "name ends in _b, so name one: it holds bus/bus.mtx");
    EXPECT_OK(spf_dense_read(ctx, path, SPF_F64, OPTIONS(.member = "bus"), &b));
    EXPECT_VALUES(ctx, b.values, 5, 0, 0, 0);
    spf_array_free(ctx, &b.values);

    const sample wide = text_of(GENERAL "2 3 1\n1 1 5\n");
    EXPECT_REFUSED(try_block(saved(tar_of(MEMBERS({"lp/lp.mtx", wide})), "lp.tar"), NULL),
                   "name ends in _b");
    EXPECT_BLOCK(saved(tar_of(MEMBERS({"loads.mtx", wide})), "loads.tar"), 3, 5, 0, 0, 0, 0, 0);
}
END_TEST

START_TEST(no_other_member_stands_in_for_the_matrix)
{
    const member packed[] = {{"a.mtx.gz", compressed(HOLDING(1), SPFI_GZIP)},
                             {"a.npz", zip_of(MEMBERS({"x", HOLDING(1)}))}};
    const member b = {"a_b.mtx", HOLDING(2)};
    for (int i = 0; i < TEST_COUNT(packed); i++)
        EXPECT_REFUSED(
            try_matrix(saved(tar_of(MEMBERS(packed[i], {"m.mtx", HOLDING(3)})), "a.tar"), NULL),
            "unpack it first");
    EXPECT_REFUSED(try_matrix(saved(tar_of(MEMBERS({"a.rua", HOLDING(1)}, b)), "a.tar"), NULL),
                   "it holds a.rua, a_b.mtx");
    EXPECT_REFUSED(try_matrix(saved(tar_of(MEMBERS({"a_a.mtx", HOLDING(1)}, b)), "a.tar"), NULL),
                   "it holds a_a.mtx, a_b.mtx");
    expect_value(saved(tar_of(MEMBERS(b)), "a.tar"), NULL, 2);
}
END_TEST

START_TEST(other_choices)
{
    const sample two = tar_of(MEMBERS({"a.mtx", HOLDING(1)}, {"./b.mtx", HOLDING(2)}));
    const sample twins = tar_of(MEMBERS({"x/a.mtx", HOLDING(1)}, {"y/a.mtx", HOLDING(2)}));
    expect_value(saved(two, "b (1).tar"), NULL, 2);
    EXPECT_REFUSED(try_matrix(saved(two, "ab.tar"), NULL), "name one: it holds a.mtx, b.mtx");
    EXPECT_REFUSED(try_matrix(saved(twins, "a.tar"), NULL), "it holds x/a.mtx, y/a.mtx");
    EXPECT_REFUSED(try_matrix(saved(twins, "a.tar"), OPTIONS(.member = "a")), "more than one");
    expect_value(saved(twins, "a.tar"), "y/a", 2);
    expect_value(saved(tar_of(MEMBERS({"README", text_of("Hi")}, {"k.mtx", HOLDING(5)})), "a"),
                 NULL, 5);
    EXPECT_REFUSED(try_matrix(saved(tar_of(MEMBERS({".DS_Store", HOLDING(1)})), "a"), NULL),
                   "the archive holds no files");
    EXPECT_REFUSED(try_matrix(saved(HOLDING(1), "a"), OPTIONS(.member = "a")), "no archive");
    EXPECT_REFUSED(try_matrix(saved(zip_of(MEMBERS({"a.tar", two})), "a"), NULL),
                   "unpack it first");
}
END_TEST

START_TEST(a_long_list_is_cut_short)
{
    member many[101] = {{NULL, {NULL, 0}}};
    for (int i = 0; i < 100; i++)
        many[i] = (member){"some/\033folder/matrix.mtx", HOLDING(1)};
    EXPECT_REFUSED(try_matrix(saved(zip_of(many), "a.zip"), NULL),
                   "some/?folder/matrix.mtx and 80 more");
}
END_TEST

START_TEST(a_name_in_utf8_needs_no_locale)
{
    const sample zip = zip_of(MEMBERS({"\xc3\xb6.mtx", HOLDING(1)}, {"o.mtx", HOLDING(2)}));
    zip.bytes[7] |= 8; /* the first member's flag for UTF-8 */
    expect_value(saved(zip, "\xc3\xb6.zip"), NULL, 1);
}
END_TEST

static void restore_input(void *descriptor)
{
    dup2(*(int *)descriptor, STDIN_FILENO);
    close(*(int *)descriptor);
}

START_TEST(from_a_pipe)
{
    const sample archive = _i ? zip_of(collection()) : compressed(tar_of(collection()), SPFI_GZIP);
    int *input = test_alloc(1, sizeof *input);
    int ends[2];
    *input = dup(STDIN_FILENO);
    test_defer(restore_input, input);
    EXPECT(pipe(ends) == 0 && write(ends[1], archive.bytes, archive.size) == (ssize_t)archive.size);
    EXPECT(dup2(ends[0], STDIN_FILENO) >= 0 && close(ends[0]) == 0 && close(ends[1]) == 0);
    expect_value("-", NULL, 1);
}
END_TEST

static spf_status try_part(sample whole, size_t size)
{
    const int mark = test_mark();
    test_label(TEST_LABEL_STEP, "%zu of %zu bytes", size, whole.size);
    const spf_status status = try_matrix(file_of_bytes(whole.bytes, size), NULL);
    test_release_to(mark);
    return status;
}

/* Also where the member that is wanted has come out whole. */
START_TEST(every_cut_is_noticed)
{
    const sample files[] = {HOLDING(12345), tar_of(collection()), petsc_mat(">f8"),
                            NPY("<f8", "(2,)", 1, 2)};
    for (int i = 0; i < TEST_COUNT(files); i++) {
        const sample whole = compressed(files[i], (spfi_compression)(SPFI_GZIP + _i));
        EXPECT_OK(try_part(whole, whole.size));
        for (size_t size = 1; size < whole.size; size++)
            EXPECT_REFUSED(try_part(whole, size), "");
    }
}
END_TEST

START_TEST(a_cut_member_is_noticed)
{
    const member *members = MEMBERS({"a.mtx", HOLDING(12345)});
    const sample tar = tar_of(members);
    const sample zip = zip_of(members);
    EXPECT_REFUSED(try_part(tar, 512 + members->contents.size - 3), "cut off");
    for (size_t size = 4; memcmp(zip.bytes + size, "PK\1\2", 4) != 0; size++)
        EXPECT_REFUSED(try_part(zip, size), "");
}
END_TEST

/* Either the damage is noticed, or it was to something that does not matter. */
START_TEST(no_flipped_bit_changes_the_matrix)
{
    const member *members = MEMBERS({"a.mtx", HOLDING(1234567.890625)});
    const sample whole =
        _i == 0 ? zip_of(members) : compressed(tar_of(members), (spfi_compression)_i);
    for (size_t i = 0; i < whole.size; i++) {
        const int mark = test_mark();
        const sample damaged = joined(whole, text_of(""));
        damaged.bytes[i] ^= 1;
        if (try_part(damaged, damaged.size) == SPF_OK)
            expect_value(saved(damaged, "a"), NULL, 1234567.890625);
        test_release_to(mark);
    }
}
END_TEST

START_TEST(the_checksum_after_a_tar_is_verified)
{
    const sample whole = compressed(tar_of(collection()), SPFI_GZIP);
    whole.bytes[whole.size - 6] ^= 1;
    EXPECT_REFUSED(try_matrix(saved(whole, "bus.tar.gz"), NULL), "the gzip stream is corrupt");
    EXPECT_REFUSED(try_matrix(saved(compressed(whole, SPFI_XZ), "a"), NULL), "compressed twice");
}
END_TEST

START_TEST(a_member_of_many_blocks)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference wanted = test_laplacian(100);
    const char *path = scratch_path("a.mtx");
    EXPECT_OK(spf_matrix_write(test_matrix(cell, wanted), path));
    const sample tar = tar_of(MEMBERS({"b.mtx", loaded(path)}, {"a.mtx", loaded(path)}));
    EXPECT_MATRIX(read_matrix(cell.ctx, saved(compressed(tar, SPFI_ZSTD), "a.tzst"), SPF_F64),
                  wanted, 0);
}
END_TEST

Suite *archives_suite(void)
{
    Suite *suite = suite_create("archives");
    if (!can_test_archives("archives"))
        return suite;
    test_add_loop(suite, the_member_named_like_the_archive, SPFI_ZSTD + 2);
    test_add(suite, a_download_without_b_has_no_right_hand_side);
    test_add(suite, no_other_member_stands_in_for_the_matrix);
    test_add(suite, other_choices);
    test_add(suite, a_long_list_is_cut_short);
    test_add(suite, a_name_in_utf8_needs_no_locale);
    test_add_loop(suite, from_a_pipe, 2);
    test_add_loop(suite, every_cut_is_noticed, SPFI_ZSTD);
    test_add(suite, a_cut_member_is_noticed);
    /* libarchive gives a zstd stream no checksum. */
    test_add_loop(suite, no_flipped_bit_changes_the_matrix, SPFI_ZSTD);
    test_add(suite, the_checksum_after_a_tar_is_verified);
    test_add_backends(suite, a_member_of_many_blocks);
    return suite;
}
