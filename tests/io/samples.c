#include "samples.h"

#include "io/sink.h"

#include <stdio.h>
#include <string.h>

enum { TAR_BLOCK = 512 };

static sample zeros(size_t size)
{
    return (sample){test_alloc((int64_t)size + 1, 1), size};
}

sample text_of(const char *text)
{
    const sample copy = zeros(strlen(text));
    memcpy(copy.bytes, text, copy.size);
    return copy;
}

sample joined(sample first, sample second)
{
    const sample both = zeros(first.size + second.size);
    memcpy(both.bytes, first.bytes, first.size);
    memcpy(both.bytes + first.size, second.bytes, second.size);
    return both;
}

sample loaded(const char *path)
{
    sample contents;
    contents.bytes = contents_of(path, &contents.size);
    return contents;
}

const char *saved(sample contents, const char *name)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    EXPECT(file != NULL);
    const size_t count = fwrite(contents.bytes, 1, contents.size, file);
    EXPECT(fclose(file) == 0 && count == contents.size);
    return path;
}

static uint64_t bits_of(double number, char kind, int size)
{
    const union {
        double value;
        uint64_t bits;
    } wide = {number};
    const union {
        float value;
        uint32_t bits;
    } narrow = {size == 4 ? (float)number : 0};
    if (kind != 'f')
        return (uint64_t)(int64_t)number;
    return size == 4 ? narrow.bits : wide.bits;
}

sample encoded(const char *dtype, const double *numbers, int count)
{
    const int size = dtype[2] - '0';
    const sample all = zeros((size_t)count * (size_t)size);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < size; k++)
            all.bytes[i * size + (*dtype == '>' ? size - 1 - k : k)] =
                (char)(bits_of(numbers[i], dtype[1], size) >> 8 * k);
    return all;
}

sample npy_with(const char *header, sample elements)
{
    const sample start = joined(text_of("\x93NUMPY"), ENCODED("<u2", 1, (double)strlen(header)));
    return joined(joined(start, text_of(header)), elements);
}

sample petsc_mat(const char *scalar)
{
    return joined(ENCODED(">i4", 1211216, 2, 3, 3, 2, 1, 0, 2, 1), ENCODED(scalar, 1, 2, 3));
}

/* POSIX's ustar header. Its checksum counts its own field as spaces. */
static sample tar_header(member m)
{
    const sample header = zeros(TAR_BLOCK);
    unsigned sum = 0;
    snprintf(header.bytes, 100, "%s", m.name);
    snprintf(header.bytes + 100, 25, "%07o %07o %07o ", 0644, 0, 0);
    snprintf(header.bytes + 124, 34, "%011o %011o %8s0", (unsigned)m.contents.size, 0, "");
    snprintf(header.bytes + 257, 6, "ustar");
    memset(header.bytes + 263, '0', 2);
    for (int i = 0; i < TAR_BLOCK; i++)
        sum += (unsigned char)header.bytes[i];
    snprintf(header.bytes + 148, 7, "%06o", sum & 0777777);
    return header;
}

sample tar_of(const member *members)
{
    sample all = zeros(0);
    for (const member *m = members; m->name != NULL; m++) {
        all = joined(joined(all, tar_header(*m)), m->contents);
        all = joined(all, zeros((TAR_BLOCK - all.size % TAR_BLOCK) % TAR_BLOCK));
    }
    return joined(all, zeros((size_t)2 * TAR_BLOCK));
}

sample zip_of(const member *members)
{
    const char *path = scratch_path("a");
    spfi_sink sink;
    EXPECT_OK(spfi_sink_open(&sink, path, true));
    for (const member *m = members; m->name != NULL; m++) {
        EXPECT_OK(spfi_pack_member(sink.packer, m->name, (int64_t)m->contents.size));
        EXPECT_OK(spfi_sink_write(&sink, m->contents.bytes, m->contents.size));
    }
    EXPECT_OK(spfi_sink_close(&sink, SPF_OK));
    return loaded(path);
}

sample compressed(sample contents, spfi_compression compression)
{
    static const char *const names[] = {[SPFI_PLAIN] = "a",
                                        [SPFI_GZIP] = "a.gz",
                                        [SPFI_BZIP2] = "a.bz2",
                                        [SPFI_XZ] = "a.xz",
                                        [SPFI_ZSTD] = "a.zst"};
    const char *path = scratch_path(names[compression]);
    spfi_sink sink;
    EXPECT_OK(spfi_sink_open(&sink, path, false));
    EXPECT_OK(spfi_sink_close(&sink, spfi_sink_write(&sink, contents.bytes, contents.size)));
    return loaded(path);
}
