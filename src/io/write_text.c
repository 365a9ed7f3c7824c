/* Matrix Market and plain columns. The threads format a batch of entries, which is then written in
 * order. */
#include "backend/cpu/cpu.h"
#include "io/decimal.h"
#include "io/text.h"
#include "io/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH_ENTRIES = 1 << 18, MOST_PARTS = 32 };

typedef struct {
    const spfi_writer *writer;
    const char *separator; /* between plain columns, or NULL for an entry on each line */
    /* The current batch, with entry_bytes() of text for each entry. */
    int64_t first, count;
    char *text;
    spfi_text parts[MOST_PARTS];
    spfi_powers powers;
} batch;

static int64_t entry_bytes(const spfi_value_type *type)
{
    return 2 * (int64_t)sizeof "2147483647" + (int64_t)type->parts * SPFI_REAL_CHARACTERS;
}

static void format_part(void *args, int part, int parts)
{
    batch *b = args;
    const spfi_writer *w = b->writer;
    const spfi_csr data = w->data;
    const spfi_value_type *type = spfi_value_type_of(data.type);
    const int numbers = w->options.pattern ? 0 : type->parts;
    const spf_order order = b->separator != NULL ? SPF_ROW_MAJOR : SPF_COLUMN_MAJOR;
    const int64_t begin = b->first + spfi_cpu_split(b->count, part, parts);
    const int64_t end = b->first + spfi_cpu_split(b->count, part + 1, parts);
    char *const start = b->text + (begin - b->first) * entry_bytes(type);
    char *to = start;
    /* Counting from 1, an entry's row is the first whose end lies past it. */
    int64_t row = w->is_sparse ? spfi_lower_bound(data.offsets, 0, data.rows, begin + 1) : 0;
    for (int64_t i = begin; i < end; i++) {
        if (w->is_sparse) {
            while (spfi_index(data.offsets, row) <= i)
                row++;
            to = spfi_format_integer(to, (uint64_t)row);
            *to++ = ' ';
            to = spfi_format_integer(to, (uint64_t)data.columns[i] + 1);
            *to++ = ' ';
        }
        const int64_t first = spfi_place_of(w, order, i) * type->parts;
        for (int64_t k = first; k < first + numbers; k++) {
            to = spfi_format_real(&b->powers, to, type->real, type->get(data.values, k));
            *to++ = ' ';
        }
        if (b->separator != NULL && (i + 1) % data.cols != 0)
            to = stpcpy(to - 1, b->separator);
        else
            to[-1] = '\n';
    }
    b->parts[part] = (spfi_text){start, to};
}

static spf_status write_entries(spfi_writer *w, const char *separator)
{
    const int64_t total = w->data.nnz;
    batch b = {.writer = w, .separator = separator};
    spfi_powers_init(&b.powers);
    SPFI_TRY(spfi_writer_alloc(w, spfi_min(total, BATCH_ENTRIES),
                               (size_t)entry_bytes(spfi_value_type_of(w->data.type)), &b.text));
    for (; b.first < total; b.first += b.count) {
        b.count = spfi_min(total - b.first, BATCH_ENTRIES);
        const int parts = (int)spfi_min(spfi_cpu_parts(w->ctx, b.count), MOST_PARTS);
        spfi_cpu_parallel(parts, format_part, &b);
        for (const spfi_text *part = b.parts; part < b.parts + parts; part++)
            SPFI_TRY(spfi_sink_write(&w->sink, part->begin, (size_t)(part->end - part->begin)));
        spfi_report_written(w, b.first + b.count);
    }
    return SPF_OK;
}

static spf_status write_text(spfi_writer *w, const char *text)
{
    return spfi_sink_write(&w->sink, text, strlen(text));
}

/* Long lines are broken to fit the format's own limit, which other readers hold to. */
static spf_status write_comment(spfi_writer *w, const char *text)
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

spf_status spfi_write_matrix_market(spfi_writer *w)
{
    const char *field = spfi_is_complex(w->data.type) ? "complex" : "real";
    char line[96];
    snprintf(line, sizeof line, "%%%%MatrixMarket matrix %s %s %s\n",
             w->is_sparse ? "coordinate" : "array", w->options.pattern ? "pattern" : field,
             spfi_symmetry_name(w->options.symmetry));
    SPFI_TRY(write_text(w, line));
    SPFI_TRY(write_comment(w, w->options.comment));
    snprintf(line, sizeof line, "%" PRId64 " %" PRId64, w->data.rows, w->data.cols);
    SPFI_TRY(write_text(w, line));
    snprintf(line, sizeof line, " %" PRId64 "\n", w->data.nnz);
    SPFI_TRY(write_text(w, w->is_sparse ? line : "\n"));
    return write_entries(w, NULL);
}

/* With a space after it, a comma cannot be taken for a decimal one. */
spf_status spfi_write_columns(spfi_writer *w)
{
    return write_entries(w, w->options.kind == SPF_FILE_CSV ? ", " : "\t");
}
