/* From the entries that a file lists to all of the matrix's triplets. */
#include "backend/cpu/cpu.h"
#include "backend/opaque.h"
#include "construct/assemble.h"
#include "io/reader.h"

#include <math.h>
#include <stdlib.h>

static spf_status index_nonzeros(spfi_reader *reader)
{
    spfi_entries *e = &reader->entries;
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    int64_t nonzeros = 0;
    for (int64_t i = 0; i < e->count; i++)
        nonzeros += spfi_is_nonzero(type, e->values, i);
    SPFI_TRY(spfi_host_resize(nonzeros, sizeof *e->rows, &e->rows));
    SPFI_TRY(spfi_host_resize(nonzeros, sizeof *e->columns, &e->columns));

    int64_t row = spfi_first_listed_row(&reader->header, 0);
    int64_t column = 0;
    e->count = 0;
    for (int64_t i = 0; e->count < nonzeros; i++) {
        if (spfi_is_nonzero(type, e->values, i)) {
            e->rows[e->count] = (int32_t)row;
            e->columns[e->count] = (int32_t)column;
            if (e->lines != NULL)
                e->lines[e->count] = e->lines[i];
            spfi_move(type->size, e->values, e->count++, e->values, i);
        }
        if (++row == reader->header.rows)
            row = spfi_first_listed_row(&reader->header, ++column);
    }
    return SPF_OK;
}

static spf_status check_real_diagonal(spfi_reader *reader)
{
    const spfi_entries *e = &reader->entries;
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    for (int64_t i = 0; i < e->count; i++) {
        if (e->rows[i] != e->columns[i])
            continue;
        const double imaginary = type->get(e->values, 2 * i + 1);
        if (spfi_is_far_from_real((spf_complex){type->get(e->values, 2 * i), imaginary},
                                  type->epsilon)) {
            reader->line = e->lines[i];
            return SPFI_MALFORMED("a Hermitian matrix has a real diagonal, but (%d, %d) has the "
                                  "imaginary part %g; if it equals its transpose, change the "
                                  "banner to symmetric",
                                  e->rows[i] + 1, e->rows[i] + 1, imaginary);
        }
    }
    return SPF_OK;
}

typedef struct {
    int32_t row, column;
    int64_t line;
} position;

static int compare_positions(const void *left, const void *right)
{
    const position *a = left;
    const position *b = right;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

/* `mirrors` are the upper triangle's entries, transposed and sorted. */
static spf_status refuse_listed_mirror(spfi_reader *reader, const position *mirrors, int64_t count)
{
    static const char *const names[] = {[SPF_FILE_SYMMETRIC] = "symmetric",
                                        [SPF_FILE_SKEW_SYMMETRIC] = "skew-symmetric",
                                        [SPF_FILE_HERMITIAN] = "Hermitian"};
    const spfi_entries *e = &reader->entries;
    const int base = !reader->header.zero_based;
    for (int64_t i = 0; i < e->count; i++) {
        const position lower = {e->rows[i], e->columns[i], e->lines[i]};
        if (lower.row <= lower.column)
            continue;
        const position *upper =
            bsearch(&lower, mirrors, (size_t)count, sizeof *mirrors, compare_positions);
        if (upper == NULL)
            continue;
        reader->line = spfi_max(lower.line, upper->line);
        return SPFI_MALFORMED(
            "a %s file lists one triangle, but this has both (%d, %d) and (%d, %d), on "
            "lines %" PRId64 " and %" PRId64 "; if it lists the whole matrix, %s",
            names[reader->header.symmetry], lower.row + base, lower.column + base,
            lower.column + base, lower.row + base, lower.line, upper->line,
            reader->header.is_edge_list ? "do not ask for its edges to be mirrored"
                                        : "change the banner to general");
    }
    return SPF_OK;
}

/* Entries may lie in both triangles, so long as none is the mirror image of another. */
static spf_status check_triangles(spfi_reader *reader, int64_t upper_count)
{
    const spfi_entries *e = &reader->entries;
    position *mirrors = NULL;
    SPFI_TRY(spfi_host_alloc(upper_count, sizeof *mirrors, &mirrors));
    for (int64_t i = 0, next = 0; i < e->count; i++)
        if (e->rows[i] < e->columns[i])
            mirrors[next++] = (position){e->columns[i], e->rows[i], e->lines[i]};
    qsort(mirrors, (size_t)upper_count, sizeof *mirrors, compare_positions);
    const spf_status status = refuse_listed_mirror(reader, mirrors, upper_count);
    free(mirrors);
    return status;
}

/* Each part counts its entries off the diagonal, and then appends their images in order. */
typedef struct {
    const spfi_reader *reader;
    struct {
        int64_t lower, upper, first_image;
    } parts[SPFI_MAX_THREADS];
} mirroring;

static void count_triangles(void *args, int part, int parts)
{
    mirroring *m = args;
    const spfi_entries e = m->reader->entries;
    const int64_t end = spfi_cpu_split(e.count, part + 1, parts);
    int64_t lower = 0;
    int64_t upper = 0;
    for (int64_t i = spfi_cpu_split(e.count, part, parts); i < end; i++) {
        lower += e.rows[i] > e.columns[i];
        upper += e.rows[i] < e.columns[i];
    }
    m->parts[part].lower = lower;
    m->parts[part].upper = upper;
}

static inline void copy_part(const spfi_value_type *type, void *values, int64_t to, int64_t from,
                             bool negates)
{
    const double value = type->get(values, from);
    type->set(values, to, negates ? -value : value);
}

static void append_images(void *args, int part, int parts)
{
    const mirroring *m = args;
    const spfi_entries e = m->reader->entries;
    const spfi_value_type *type = spfi_value_type_of(m->reader->type);
    const spfi_header *header = &m->reader->header;
    const bool skew = header->symmetry == SPF_FILE_SKEW_SYMMETRIC;
    const int64_t stride = type->parts;
    /* A real file's imaginary parts stay +0. */
    const bool negates_imaginary =
        header->symmetry != SPF_FILE_SYMMETRIC && header->field == SPFI_COMPLEX_FIELD;
    const int64_t end = spfi_cpu_split(e.count, part + 1, parts);
    int64_t next = m->parts[part].first_image;
    for (int64_t i = spfi_cpu_split(e.count, part, parts); i < end; i++) {
        if (e.rows[i] != e.columns[i]) {
            e.rows[next] = e.columns[i];
            e.columns[next] = e.rows[i];
            copy_part(type, e.values, next * stride, i * stride, skew);
            if (stride > 1)
                copy_part(type, e.values, 2 * next + 1, 2 * i + 1, negates_imaginary);
            next++;
        }
    }
}

static spf_status mirror(spfi_reader *reader)
{
    spfi_entries *e = &reader->entries;
    const int parts = spfi_cpu_parts(reader->ctx, e->count);
    mirroring m = {.reader = reader};
    int64_t lower = 0;
    int64_t upper = 0;
    spfi_cpu_parallel(parts, count_triangles, &m);
    for (int part = 0; part < parts; part++) {
        m.parts[part].first_image = e->count + lower + upper;
        lower += m.parts[part].lower;
        upper += m.parts[part].upper;
    }
    if (lower > 0 && upper > 0)
        SPFI_TRY(check_triangles(reader, upper));
    free(e->lines);
    e->lines = NULL;

    SPFI_TRY(spfi_entries_resize(e, e->count + lower + upper, reader->type, true, false));
    spfi_cpu_parallel(parts, append_images, &m);
    e->count += lower + upper;
    return SPF_OK;
}

spf_status spfi_expand_entries(spfi_reader *reader)
{
    if (reader->header.indices == 0)
        SPFI_TRY(index_nonzeros(reader));
    if (reader->header.symmetry == SPF_FILE_HERMITIAN)
        SPFI_TRY(check_real_diagonal(reader));
    return reader->header.symmetry == SPF_FILE_GENERAL ? SPF_OK : mirror(reader);
}
