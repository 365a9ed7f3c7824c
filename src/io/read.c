/* The public readers. A file is parsed on the host and assembled on the context's device. */
#include "formats/matrix.h"
#include "io/arguments.h"
#include "io/reader.h"

#include <stdlib.h>
#include <string.h>

static spf_status take_arguments(spfi_reader *reader, const char *path,
                                 const spf_file_options *options)
{
    const spf_type type = reader->type == SPF_TYPE_OF_FILE ? SPF_F64 : reader->type;
    return spfi_file_arguments(path, type, options, &reader->options);
}

static spf_status start(spfi_reader *reader, const char *path)
{
    spfi_powers_init(&reader->powers);
    SPFI_TRY(spfi_source_open(&reader->source, path));
    return spfi_read_header(reader);
}

static spf_status read_rest(spfi_reader *reader)
{
    SPFI_TRY(spfi_read_entries(reader));
    spfi_source_close(&reader->source);
    reader->line = 0;
    return SPF_OK;
}

static spf_status finish(spfi_reader *reader, const char *path, spf_status status)
{
    const bool has_place = status == SPF_ERROR_PARSE || status == SPF_ERROR_SIZE_LIMIT;
    spfi_source_close(&reader->source);
    spfi_entries_free(&reader->entries);
    return spfi_locate(status, strcmp(path, "-") == 0 ? "standard input" : path,
                       has_place ? reader->line : 0);
}

static spf_status read_matrix(spf_context *ctx, spfi_reader *reader, const char *path,
                              spf_matrix **out)
{
    const spfi_entries *e = &reader->entries;
    SPFI_TRY(start(reader, path));
    SPFI_TRY(read_rest(reader));
    SPFI_TRY(spfi_expand_entries(reader));
    return spf_matrix_from_coo(ctx, reader->header.rows, reader->header.cols,
                               spf_array_i32(e->rows, e->count),
                               spf_array_i32(e->columns, e->count),
                               (spf_array){e->values, e->count, reader->type}, 0, out);
}

spf_status spf_matrix_read_with(spf_context *ctx, const char *path, spf_type type,
                                const spf_file_options *options, spf_matrix **out)
{
    spfi_reader reader = {.ctx = ctx, .type = type};
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(take_arguments(&reader, path, options));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, finish(&reader, path, read_matrix(ctx, &reader, path, out)), out);
}

spf_status spf_matrix_read(spf_context *ctx, const char *path, spf_type type, spf_matrix **out)
{
    return spf_matrix_read_with(ctx, path, type, NULL, out);
}

/* Replaces the values of a vector's triplets by all `size` of its elements. */
static spf_status make_dense(spfi_reader *reader, int64_t size)
{
    spfi_entries *e = &reader->entries;
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    void *dense = NULL;
    SPFI_TRY(spfi_expand_entries(reader));
    SPFI_TRY(spfi_host_alloc(size, type->size, &dense));
    for (int64_t i = 0; i < e->count; i++) {
        for (int part = 0; part < type->parts; part++) {
            const int64_t place = (int64_t)(e->rows[i] + e->columns[i]) * type->parts + part;
            const double sum = type->get(dense, place);
            const double value = type->get(e->values, i * type->parts + part);
            type->set(dense, place, sum == 0 ? value : sum + value);
        }
    }
    free(e->values);
    e->values = dense;
    return SPF_OK;
}

static spf_status read_array(spf_context *ctx, spfi_reader *reader, const char *path,
                             spf_array *out)
{
    const spfi_header *header = &reader->header;
    SPFI_TRY(start(reader, path));
    if (header->rows != 1 && header->cols != 1) {
        reader->line--;
        return SPFI_MALFORMED("a vector has one column or one row, but this is %" PRId64
                              " x %" PRId64,
                              header->rows, header->cols);
    }
    const int64_t size = header->rows * header->cols;
    SPFI_TRY(read_rest(reader));
    if (header->indices > 0 || header->entries != size)
        SPFI_TRY(make_dense(reader, size));
    SPFI_TRY(spf_array_alloc(ctx, reader->type, size, out));
    return spf_array_copy(ctx, (spf_array){reader->entries.values, size, reader->type}, *out);
}

spf_status spf_array_read(spf_context *ctx, const char *path, spf_type type, spf_array *out)
{
    spfi_reader reader = {.ctx = ctx, .type = type};
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = (spf_array){NULL, 0, type};
    SPFI_REQUIRE(ctx);
    SPFI_TRY(take_arguments(&reader, path, NULL));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status =
        spfi_leave(&call, finish(&reader, path, read_array(ctx, &reader, path, out)));
    if (status != SPF_OK)
        spf_array_free(ctx, out);
    return status;
}
