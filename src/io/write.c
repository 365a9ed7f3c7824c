/* The public writers. The threads format a batch of entries, which is then written in order. */
#include "backend/cpu/cpu.h"
#include "convert/to_csr.h"
#include "io/arguments.h"
#include "io/decimal.h"
#include "io/sink.h"
#include "io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_ENTRIES = 1 << 18, MOST_PARTS = 32 };

typedef struct {
    spf_context *ctx;
    spf_file_options options;
    /* On the host. An array has only values. */
    spfi_csr data;
    void *host_copies[3];
    int copy_count;
    /* The current batch, with line_bytes() of text for each entry. */
    int64_t first, count;
    char *text;
    spfi_text parts[MOST_PARTS];
    spfi_powers powers;
    spfi_sink sink;
} writer;

/* Points `pointer`, given by its address, at a copy on the host unless it is there already. */
static spf_status bring_to_host(writer *w, void *pointer, int64_t count, size_t size)
{
    void *data = NULL;
    memcpy(&data, pointer, sizeof data);
    if (!spfi_is_gpu(w->ctx) && spfi_is_resident(w->ctx, data))
        return SPF_OK;
    void **copy = &w->host_copies[w->copy_count++];
    SPFI_TRY(spfi_host_alloc(count, size, copy));
    memcpy(pointer, copy, sizeof *copy);
    SPFI_TRY(spfi_copy_bytes(w->ctx, *copy, data, count * (int64_t)size));
    return spf_context_synchronize(w->ctx);
}

static int64_t line_bytes(const spfi_value_type *type)
{
    return 2 * (int64_t)sizeof "2147483647" + (int64_t)type->parts * SPFI_REAL_CHARACTERS;
}

static void format_part(void *args, int part, int parts)
{
    writer *w = args;
    const spfi_csr data = w->data;
    const spfi_value_type *type = spfi_value_type_of(data.type);
    const int64_t begin = w->first + spfi_cpu_split(w->count, part, parts);
    const int64_t end = w->first + spfi_cpu_split(w->count, part + 1, parts);
    char *const start = w->text + (begin - w->first) * line_bytes(type);
    char *to = start;
    /* Counting from 1, an entry's row is the first whose end lies past it. */
    int64_t row = data.columns ? spfi_lower_bound(data.offsets, 0, data.rows, begin + 1) : 0;
    for (int64_t i = begin; i < end; i++) {
        if (data.columns != NULL) {
            while (spfi_index(data.offsets, row) <= i)
                row++;
            to = spfi_format_integer(to, (uint64_t)row);
            *to++ = ' ';
            to = spfi_format_integer(to, (uint64_t)data.columns[i] + 1);
            *to++ = ' ';
        }
        for (int64_t k = i * type->parts; k < (i + 1) * type->parts; k++) {
            to = spfi_format_real(&w->powers, to, type->real, type->get(data.values, k));
            *to++ = ' ';
        }
        to[-1] = '\n';
    }
    w->parts[part] = (spfi_text){start, to};
}

static spf_status write_entries(writer *w)
{
    const int64_t total = w->data.nnz;
    spfi_powers_init(&w->powers);
    SPFI_TRY(spfi_host_alloc(spfi_min(total, BATCH_ENTRIES),
                             (size_t)line_bytes(spfi_value_type_of(w->data.type)), &w->text));
    for (w->first = 0; w->first < total; w->first += w->count) {
        w->count = spfi_min(total - w->first, BATCH_ENTRIES);
        const int parts = (int)spfi_min(spfi_cpu_parts(w->ctx, w->count), MOST_PARTS);
        spfi_cpu_parallel(parts, format_part, w);
        for (const spfi_text *part = w->parts; part < w->parts + parts; part++)
            SPFI_TRY(spfi_sink_write(&w->sink, part->begin, (size_t)(part->end - part->begin)));
        if (w->options.progress != NULL)
            w->options.progress(w->options.progress_data, w->first + w->count, total);
    }
    return SPF_OK;
}

static spf_status write_text(writer *w, const char *text)
{
    return spfi_sink_write(&w->sink, text, strlen(text));
}

/* Long lines are broken to fit the format's own limit, which other readers hold to. */
static spf_status write_comment(writer *w, const char *text)
{
    const int64_t most = 1000;
    while (text != NULL && *text != '\0') {
        const size_t length = (size_t)spfi_min((int64_t)strcspn(text, "\r\n"), most);
        SPFI_TRY(write_text(w, "% "));
        SPFI_TRY(spfi_sink_write(&w->sink, text, length));
        SPFI_TRY(write_text(w, "\n"));
        text = spfi_ends_line(text[length]) ? spfi_next_line(text + length) : text + length;
    }
    return SPF_OK;
}

static spf_status write_file(writer *w, const char *path, const char *format, const char *sizes)
{
    char banner[64];
    snprintf(banner, sizeof banner, "%%%%MatrixMarket matrix %s %s general\n", format,
             spfi_is_complex(w->data.type) ? "complex" : "real");
    SPFI_TRY(bring_to_host(w, &w->data.values, w->data.nnz, spf_type_size(w->data.type)));
    spf_status status = spfi_sink_open(&w->sink, path);
    if (status == SPF_OK)
        status = write_text(w, banner);
    if (status == SPF_OK)
        status = write_comment(w, w->options.comment);
    if (status == SPF_OK)
        status = write_text(w, sizes);
    if (status == SPF_OK)
        status = write_entries(w);
    return spfi_sink_close(&w->sink, status);
}

static spf_status finish(writer *w, const char *path, spf_status status)
{
    for (int i = 0; i < w->copy_count; i++)
        free(w->host_copies[i]);
    free(w->text);
    return spfi_locate(status, strcmp(path, "-") == 0 ? "standard output" : path, 0);
}

static spf_status write_matrix(writer *w, const spf_matrix *a, const char *path)
{
    spfi_csr *csr = &w->data;
    char sizes[64];
    SPFI_TRY(spfi_csr_of(a, csr));
    SPFI_TRY(
        bring_to_host(w, &csr->offsets.data, a->rows + 1, (size_t)spfi_index_size(csr->offsets)));
    SPFI_TRY(bring_to_host(w, &csr->columns, a->nnz, sizeof *csr->columns));
    snprintf(sizes, sizeof sizes, "%" PRId64 " %" PRId64 " %" PRId64 "\n", a->rows, a->cols,
             a->nnz);
    return write_file(w, path, "coordinate", sizes);
}

spf_status spf_matrix_write_with(const spf_matrix *a, const char *path,
                                 const spf_file_options *options)
{
    SPFI_REQUIRE(a);
    writer w = {.ctx = a->ctx};
    spfi_call call;
    SPFI_TRY(spfi_file_arguments(path, a->type, options, &w.options));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, finish(&w, path, write_matrix(&w, a, path)));
}

spf_status spf_matrix_write(const spf_matrix *a, const char *path)
{
    return spf_matrix_write_with(a, path, NULL);
}

spf_status spf_array_write(spf_context *ctx, spf_array values, const char *path)
{
    writer w = {.ctx = ctx,
                .data = {.nnz = values.size, .type = values.type, .values = values.data}};
    spfi_call call;
    char sizes[32];
    SPFI_REQUIRE(ctx);
    SPFI_TRY(spfi_check_array("values", values));
    SPFI_TRY(spfi_check_dimensions(values.size, 1));
    SPFI_TRY(spfi_file_arguments(path, values.type, NULL, &w.options));
    snprintf(sizes, sizeof sizes, "%" PRId64 " 1\n", values.size);
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, finish(&w, path, write_file(&w, path, "array", sizes)));
}
