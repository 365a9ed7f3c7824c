#include "io/sieve.h"

#include "backend/opaque.h"

#include <string.h>

static bool in_window(const spfi_sieve *sieve, int64_t row)
{
    return row >= sieve->first && row - sieve->first < sieve->count;
}

/* The window of a vector runs along it, whichever way it lies. */
static bool is_row_vector(const spfi_reader *reader)
{
    return reader->wanted == SPFI_WANT_VECTOR && reader->header.rows == 1;
}

/* Each step can be undone, so a change to one word always shows. */
static uint64_t mixed(uint64_t checksum, uint64_t word)
{
    return spfi_mix(checksum ^ word) + 1;
}

static uint64_t mixed_entry(uint64_t checksum, const spfi_entries *e, int64_t i, size_t size)
{
    const spfi_bits value = spfi_get_bits(e->values, size, i);
    checksum = mixed(checksum, (uint64_t)e->rows[i] << 32 | (uint32_t)e->columns[i]);
    return mixed(mixed(checksum, value.low), value.high);
}

/* An edge list declares no size, so the bins widen as higher rows turn up. */
static void count_in_row(spfi_sieve *sieve, int64_t row)
{
    int64_t *bins = sieve->bins;
    for (; row >> sieve->seen.shift >= SPFI_ROW_BINS; sieve->seen.shift++)
        for (int64_t i = 0; i < SPFI_ROW_BINS; i++)
            bins[i] = i < SPFI_ROW_BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
    bins[row >> sieve->seen.shift]++;
}

/* Gives an array's value its indices, and says whether it is an entry. A dense vector's zeros are,
 * for their signs. */
static bool place_value(spfi_reader *reader, int64_t i)
{
    const spfi_header *header = &reader->header;
    spfi_sieve *sieve = reader->sieve;
    if (sieve->seen.listed == 0)
        sieve->seen.row = spfi_first_listed_row(header, 0);
    else if (++sieve->seen.row == header->rows)
        sieve->seen.row = spfi_first_listed_row(header, ++sieve->seen.column);
    reader->entries.rows[i] = (int32_t)sieve->seen.row;
    reader->entries.columns[i] = (int32_t)sieve->seen.column;
    return reader->wanted == SPFI_WANT_VECTOR ||
           spfi_is_nonzero(spfi_value_type_of(reader->type), reader->entries.values, i);
}

static void move_entry(spfi_entries *e, size_t size, int64_t to, int64_t from)
{
    e->rows[to] = e->rows[from];
    e->columns[to] = e->columns[from];
    spfi_move(size, e->values, to, e->values, from);
    if (e->lines != NULL)
        e->lines[to] = e->lines[from];
}

/* Takes note of an entry, and says whether the window needs it. */
static bool note_entry(spfi_reader *reader, int64_t i, size_t size)
{
    spfi_sieve *sieve = reader->sieve;
    spfi_entries *e = &reader->entries;
    if (is_row_vector(reader)) {
        e->rows[i] = e->columns[i];
        e->columns[i] = 0;
    }
    const int64_t row = e->rows[i];
    const int64_t column = e->columns[i];
    const bool has_image = reader->header.symmetry != SPF_FILE_GENERAL && row != column;
    sieve->seen.checksum = mixed_entry(sieve->seen.checksum, e, i, size);
    sieve->seen.nodes = spfi_max(sieve->seen.nodes, spfi_max(row, column) + 1);
    if (sieve->bins != NULL)
        count_in_row(sieve, row);
    if (sieve->bins != NULL && has_image)
        count_in_row(sieve, column);
    return in_window(sieve, row) || (has_image && in_window(sieve, column));
}

void spfi_sift(spfi_reader *reader)
{
    spfi_sieve *sieve = reader->sieve;
    spfi_entries *e = &reader->entries;
    const size_t size = spf_type_size(reader->type);
    for (int64_t i = sieve->seen.kept; i < e->count; i++, sieve->seen.listed++)
        if ((reader->header.indices > 0 || place_value(reader, i)) && note_entry(reader, i, size))
            move_entry(e, size, sieve->seen.kept++, i);
    e->count = sieve->seen.kept;
}

void spfi_restart_entries(spfi_reader *reader)
{
    spfi_sieve *sieve = reader->sieve;
    spfi_entries_free(&reader->entries);
    if (sieve == NULL || sieve->seen.listed == 0)
        return;
    memset(&sieve->seen, 0, sizeof sieve->seen);
    if (sieve->bins != NULL)
        memset(sieve->bins, 0, SPFI_ROW_BINS * sizeof *sieve->bins);
}

static spf_file_info describe_file(const spfi_reader *reader)
{
    const spfi_header *header = &reader->header;
    const int64_t rows = is_row_vector(reader) ? header->cols : header->rows;
    const int64_t cols = is_row_vector(reader) ? 1 : header->cols;
    uint64_t checksum = mixed(reader->sieve->seen.checksum, (uint64_t)(rows << 32 | cols));
    checksum = mixed(checksum, (uint64_t)header->symmetry << 32 | reader->type);
    return (spf_file_info){sizeof(spf_file_info), rows, cols, (int64_t)(checksum >> 1)};
}

spf_status spfi_cut_window(spfi_reader *reader)
{
    spfi_sieve *sieve = reader->sieve;
    spfi_entries *e = &reader->entries;
    const size_t size = spf_type_size(reader->type);
    spfi_sift(reader);
    sieve->file = describe_file(reader);
    reader->header.indices = 2;
    SPFI_TRY(spfi_expand_entries(reader));
    int64_t kept = 0;
    for (int64_t i = 0; i < e->count; i++) {
        if (in_window(sieve, e->rows[i])) {
            move_entry(e, size, kept, i);
            e->rows[kept++] -= (int32_t)sieve->first;
        }
    }
    e->count = kept;
    const int64_t rows = spfi_max(spfi_min(sieve->count, sieve->file.rows - sieve->first), 0);
    reader->header = (spfi_header){.indices = 2, .rows = rows, .cols = sieve->file.cols};
    return SPF_OK;
}

/* A bin goes to the block that holds its middle entry. */
void spfi_balance_rows(const spfi_sieve *sieve, int64_t parts, int64_t *starts)
{
    const int shift = sieve->seen.shift;
    const int64_t rows = sieve->file.rows;
    const int64_t bins = spfi_min(spfi_ceil_div(rows, INT64_C(1) << shift), SPFI_ROW_BINS);
    int64_t total = 0;
    for (int64_t bin = 0; bin < bins; bin++)
        total += sieve->bins[bin];
    for (int64_t part = 0, bin = 0, before = 0; part < parts; part++) {
        const double share = (double)total * (double)part / (double)parts;
        while (bin < bins && (double)before + (double)sieve->bins[bin] / 2 < share)
            before += sieve->bins[bin++];
        starts[part] = spfi_min(bin << shift, rows);
    }
    starts[parts] = rows;
}
