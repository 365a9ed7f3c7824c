/* The public readers. A file is parsed on the host and assembled on the context's device. */
#include "formats/matrix.h"
#include "io/arguments.h"
#include "io/sieve.h"

#include <stdlib.h>
#include <string.h>

/* A sparse file of several columns is made dense only if it is small, or not very sparse. */
enum { SMALL_BLOCK = 1 << 27, MOST_ELEMENTS_PER_ENTRY = 16 };

static spf_status take_arguments(spfi_reader *reader, const char *path,
                                 const spf_file_options *options)
{
    const spf_type type = reader->type == SPF_TYPE_OF_FILE ? SPF_F64 : reader->type;
    return spfi_file_arguments(path, type, options, &reader->options);
}

static spf_status parse(spfi_reader *reader, const char *path)
{
    const spfi_header *header = &reader->header;
    SPFI_TRY(spfi_read_file(reader, path));
    if (spfi_wants_edges(reader) && reader->options.symmetry != SPF_FILE_GENERAL &&
        header->symmetry == SPF_FILE_GENERAL)
        return SPFI_MALFORMED("the edges are to be mirrored, but this is no edge list: the file "
                              "says that it holds the whole matrix");
    const spfi_sieve *sieve = reader->sieve;
    const int64_t count =
        reader->entries.count + (sieve != NULL ? sieve->seen.listed - sieve->seen.kept : 0);
    if (reader->options.progress != NULL && !header->reports_progress && count > 0)
        reader->options.progress(reader->options.progress_data, count, count);
    return sieve != NULL ? spfi_cut_window(reader) : SPF_OK;
}

static spf_status finish(spfi_reader *reader, const char *path, spf_status status)
{
    const bool has_place = status == SPF_ERROR_PARSE || status == SPF_ERROR_SIZE_LIMIT;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    const int64_t line = has_place ? reader->line : 0;
    spfi_entries_free(&reader->entries);
    if (reader->member.text[0] == '\0')
        return spfi_locate(status, name, line);
    return spfi_locate(spfi_locate(status, reader->member.text, line), name, 0);
}

static spf_status read_matrix(spf_context *ctx, spfi_reader *reader, const char *path,
                              spf_matrix **out)
{
    const spfi_entries *e = &reader->entries;
    SPFI_TRY(parse(reader, path));
    SPFI_TRY(spfi_expand_entries(reader));
    return spf_matrix_from_coo(ctx, reader->header.rows, reader->header.cols,
                               spf_array_i32(e->rows, e->count),
                               spf_array_i32(e->columns, e->count),
                               (spf_array){e->values, e->count, reader->type}, 0, out);
}

static spf_status read_sparse(spf_context *ctx, spfi_reader *reader, const char *path,
                              const spf_file_options *options, spf_matrix **out)
{
    spfi_call call;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(take_arguments(reader, path, options));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, finish(reader, path, read_matrix(ctx, reader, path, out)), out);
}

spf_status spf_matrix_read_with(spf_context *ctx, const char *path, spf_type type,
                                const spf_file_options *options, spf_matrix **out)
{
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_MATRIX, .type = type};
    SPFI_REQUIRE(out);
    *out = NULL;
    return read_sparse(ctx, &reader, path, options, out);
}

spf_status spf_matrix_read(spf_context *ctx, const char *path, spf_type type, spf_matrix **out)
{
    return spf_matrix_read_with(ctx, path, type, NULL, out);
}

/* Replaces the values of the triplets by all `size` elements, in column-major order. */
static spf_status make_dense(spfi_reader *reader, int64_t size)
{
    const spfi_header *header = &reader->header;
    spfi_entries *e = &reader->entries;
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    void *dense = NULL;
    if (spfi_min(header->rows, header->cols) > 1 && size > SMALL_BLOCK &&
        size / MOST_ELEMENTS_PER_ENTRY > e->count)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT,
                         "this is a sparse %" PRId64 " x %" PRId64 " matrix of %" PRId64
                         " entries, too large to read as dense columns",
                         header->rows, header->cols, e->count);
    SPFI_TRY(spfi_expand_entries(reader));
    SPFI_TRY(spfi_host_alloc(size, type->size, &dense));
    for (int64_t i = 0; i < e->count; i++) {
        for (int part = 0; part < type->parts; part++) {
            const int64_t place = (e->rows[i] + e->columns[i] * header->rows) * type->parts + part;
            const double sum = type->get(dense, place);
            const double value = type->get(e->values, i * type->parts + part);
            type->set(dense, place, sum == 0 ? value : sum + value);
        }
    }
    free(e->values);
    e->values = dense;
    return SPF_OK;
}

static spf_status read_values(spf_context *ctx, spfi_reader *reader, const char *path,
                              spf_array *out)
{
    const spfi_header *header = &reader->header;
    SPFI_TRY(parse(reader, path));
    const int64_t size = header->rows * header->cols;
    if (header->indices > 0 || header->entries != size)
        SPFI_TRY(make_dense(reader, size));
    SPFI_TRY(spf_array_alloc(ctx, reader->type, size, out));
    return spf_array_copy(ctx, (spf_array){reader->entries.values, size, reader->type}, *out);
}

static spf_status read_dense(spf_context *ctx, spfi_reader *reader, const char *path,
                             const spf_file_options *options, spf_array *out)
{
    spfi_call call;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(take_arguments(reader, path, options));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status =
        spfi_leave(&call, finish(reader, path, read_values(ctx, reader, path, out)));
    if (status != SPF_OK)
        spf_array_free(ctx, out);
    return status;
}

spf_status spf_dense_read(spf_context *ctx, const char *path, spf_type type,
                          const spf_file_options *options, spf_dense *out)
{
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_BLOCK, .type = type};
    SPFI_REQUIRE(out);
    *out = (spf_dense){{NULL, 0, type}, 0, 0, 0, SPF_COLUMN_MAJOR};
    SPFI_TRY(read_dense(ctx, &reader, path, options, &out->values));
    out->rows = out->leading = reader.header.rows;
    out->cols = reader.header.cols;
    return SPF_OK;
}

spf_status spf_array_read_with(spf_context *ctx, const char *path, spf_type type,
                               const spf_file_options *options, spf_array *out)
{
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_VECTOR, .type = type};
    SPFI_REQUIRE(out);
    *out = (spf_array){NULL, 0, type};
    return read_dense(ctx, &reader, path, options, out);
}

spf_status spf_array_read(spf_context *ctx, const char *path, spf_type type, spf_array *out)
{
    return spf_array_read_with(ctx, path, type, NULL, out);
}

static spf_status check_window(const spfi_sieve *sieve, const spf_file_info *info)
{
    if (sieve->first < 0 || sieve->count < 0)
        return SPFI_INVALID("first and count cannot be negative, but are %" PRId64 " and %" PRId64,
                            sieve->first, sieve->count);
    return spfi_sized_check("info", info, SPFI_SIZE_THROUGH(spf_file_info, checksum));
}

spf_status spf_matrix_read_rows(spf_context *ctx, const char *path, spf_type type,
                                const spf_file_options *options, int64_t first, int64_t count,
                                spf_file_info *info, spf_matrix **out)
{
    spfi_sieve sieve = {.first = first, .count = count};
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_MATRIX, .type = type, .sieve = &sieve};
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_TRY(check_window(&sieve, info));
    SPFI_TRY(read_sparse(ctx, &reader, path, options, out));
    spfi_sized_write(info, &sieve.file, sizeof sieve.file);
    return SPF_OK;
}

spf_status spf_array_read_rows(spf_context *ctx, const char *path, spf_type type,
                               const spf_file_options *options, int64_t first, int64_t count,
                               spf_file_info *info, spf_array *out)
{
    spfi_sieve sieve = {.first = first, .count = count};
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_VECTOR, .type = type, .sieve = &sieve};
    SPFI_REQUIRE(out);
    *out = (spf_array){NULL, 0, type};
    SPFI_TRY(check_window(&sieve, info));
    SPFI_TRY(read_dense(ctx, &reader, path, options, out));
    spfi_sized_write(info, &sieve.file, sizeof sieve.file);
    return SPF_OK;
}

/* The starts are worked out on the host, after the bins. */
static spf_status split_rows(spf_context *ctx, spfi_reader *reader, const char *path,
                             spf_array starts)
{
    spfi_sieve *sieve = reader->sieve;
    SPFI_TRY(spfi_host_alloc(SPFI_ROW_BINS + starts.size, sizeof *sieve->bins, &sieve->bins));
    SPFI_TRY(finish(reader, path, parse(reader, path)));
    int64_t *found = sieve->bins + SPFI_ROW_BINS;
    spfi_balance_rows(sieve, starts.size - 1, found);
    return spf_array_copy(ctx, spf_array_i64(found, starts.size), starts);
}

spf_status spf_file_split_rows(spf_context *ctx, const char *path, const spf_file_options *options,
                               spf_array starts)
{
    spfi_sieve sieve = {0};
    spfi_reader reader = {.ctx = ctx, .wanted = SPFI_WANT_MATRIX, .sieve = &sieve};
    spfi_call call;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(take_arguments(&reader, path, options));
    if (!spfi_is_index_type(starts.type) || starts.size < 2 || starts.size > INT32_MAX)
        return SPFI_INVALID(
            "starts needs from 2 to 2^31 - 1 elements of i32 or i64, but has %" PRId64 " of %s",
            starts.size, spf_type_name(starts.type));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status = spfi_leave(&call, split_rows(ctx, &reader, path, starts));
    free(sieve.bins);
    return status;
}
