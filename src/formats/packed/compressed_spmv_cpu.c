/* Compressed CSR SpMV on the CPU, in the line of CSR-DU and CSR-VI (Kourtis, Goumas and Koziris,
 * 2008). Threads take runs of merge-path tiles of equal work. CSR's kernels take 16-bit offsets as
 * they are. Any other columns of a tile, and its values if they are coded, are first unpacked into
 * the cache with vectors. */
#define CSR_EVERY_FORM
#include "formats/packed/runs_spmv_simd.h"

/* A tile's ends may each move by half a row, and it is unpacked in whole vectors from its origin.
 */
enum { TILE_BUFFER = 2 * SPFI_CPU_TILE_WORK + 8 * SPFI_STEP_ALIGNMENT + CSR_OVERRUN };
enum { TILES_AHEAD = 4 };

/* Unpacks all of a tile's codes, which come in multiples of 16. */
SPFI_KERNEL void unpack_codes(const spfi_columns *columns, spfi_column_header header, int32_t *to)
{
    const uint16_t *low = spfi_low_codes(columns, &header);
    const uint8_t *high_bytes = spfi_high_bytes(columns, &header);
    const uint16_t *high_halves = spfi_high_halves(columns, &header);
    if (header.kind == SPFI_COLUMNS_OFFSET16) {
        for (int i = 0; i < header.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) + header.base);
    } else if (header.kind == SPFI_COLUMNS_PAGED16) {
        int32_t pages[SPFI_PAGES];
        memcpy(pages, spfi_page_table(columns, &header), sizeof pages);
        for (int i = 0; i < header.codes; i += WORDS) {
            const lane_words codes = words_of_halves(low + i);
            words_store(to + i,
                        words_look_up(pages, codes >> SPFI_PAGE_BITS) + (codes & SPFI_PAGE_MASK));
        }
    } else if (header.kind == SPFI_COLUMNS_OFFSET24) {
        for (int i = 0; i < header.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) + (words_of_bytes(high_bytes + i) << 16) +
                                    header.base);
    } else {
        for (int i = 0; i < header.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) +
                                    (words_of_halves(high_halves + i) << 16) + header.base);
    }
}

/* Each run's vectors reach into the next run, which then overwrites them. */
SPFI_KERNEL void unpack_runs(const int32_t *firsts, int64_t run, int64_t count, int32_t *to)
{
    typedef uint32_t four __attribute__((vector_size(4 * sizeof(uint32_t))));
    for (int64_t within = (run - 1) / 4 * 4; within >= 0; within -= 4) {
        const four steps = (four){0, 1, 2, 3} + (uint32_t)within;
        const int32_t *first = firsts;
        for (int64_t i = within; i < count; i += run) {
            const four columns = steps + (uint32_t)*first++;
            memcpy(to + i, &columns, sizeof columns);
        }
    }
}

SPFI_KERNEL void unpack_values(const spfi_dictionary *dictionary, int64_t origin, int64_t end,
                               spfi_value *to)
{
    const spfi_value *table = dictionary->table;
    const uint8_t *codes = dictionary->codes + origin;
    int64_t i = 0;
    for (; i + LANES <= end - origin; i += LANES) {
        spfi_value elements[LANES];
        SPFI_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            elements[lane] = table[codes[i + lane]];
        memcpy(to + i, elements, sizeof elements);
    }
    for (; i < end - origin; i++)
        to[i] = table[codes[i]];
    memset(to + i, 0, LINE_ELEMENTS * sizeof *to);
}

/* Points the prefetches of a tile at the next one's codes, which follow its own. */
SPFI_KERNEL_INLINE void prefetch_next_tile(const spfi_columns *columns, spfi_column_header header,
                                           csr_entries *e)
{
    const int64_t code_bytes = spfi_code_bytes(header.kind);
    e->upcoming = (uintptr_t)spfi_low_codes(columns, &header) + header.codes * code_bytes;
    e->upcoming_stride = header.run > 1 ? 1 : code_bytes;
}

/* Completes the view with the tile's columns, and multiplies. */
SPFI_KERNEL_INLINE void compressed_tile(const spfi_compressed *compressed,
                                        spfi_column_header header, csr_view view,
                                        spfi_cpu_boundary from, spfi_cpu_boundary to, int64_t cols,
                                        spfi_cpu_carry *carry)
{
    _Alignas(64) int32_t columns[TILE_BUFFER];
    _Alignas(64) int32_t firsts[TILE_BUFFER / 2];
    csr_entries *e = &view.entries;
    if (header.run > 1) {
        unpack_codes(&compressed->columns, header, firsts);
        e->columns = firsts;
        if (runs_are_whole(&view, from, to, header, cols)) {
            runs_rows(&view, from.row, to.row, header.run);
            return;
        }
        unpack_runs(firsts, header.run, to.position - from.position, columns);
    } else if (header.kind == SPFI_COLUMNS_OFFSET16) {
        e->narrow_columns = spfi_low_codes(&compressed->columns, &header);
        e->x += header.codes > 0 ? header.base : 0;
        csr_view_range(&view, from, to, carry);
        return;
    } else {
        unpack_codes(&compressed->columns, header, columns);
    }
    e->columns = columns;
    memset(columns + (to.position - e->origin), 0, CSR_OVERRUN * sizeof *columns);
    for (int i = 0; e->scattered && i < X_AHEAD; i++)
        __builtin_prefetch(e->x + columns[from.position - e->origin + i]);
    csr_view_range(&view, from, to, carry);
}

/* Its size, or 0 to read the values themselves. Looking them up is a second gather. */
static int32_t dictionary_in_use(const spf_matrix *a)
{
    const spfi_dictionary *dictionary = &spfi_packed_of(a)->compressed.dictionary;
    const int32_t size = spfi_dictionary_holds(dictionary) ? *dictionary->size : 0;
    return size == 1 || spfi_saturates_memory(a->ctx) ? size : 0;
}

/* Segments are numbered from `first_segment`, which is y's first row. */
SPFI_KERNEL void compressed_tiles(const spf_matrix *a, const spfi_spmv *spmv, int64_t first_segment,
                                  int64_t begin, int64_t end, spfi_cpu_carry *carry)
{
    _Alignas(64) spfi_value values[TILE_BUFFER];
    const spfi_packed *packed = spfi_packed_of(a);
    const spfi_compressed *compressed = &packed->compressed;
    const int64_t cols =
        compressed->locality.order != NULL ? compressed->locality.used_columns : a->cols;
    const int32_t coded_values = dictionary_in_use(a);
    csr_view view = {
        {.x = spmv->x, .scattered = compressed->scattered, .conjugates = spmv->conjugates},
        compressed->offsets,
        output_of(spmv)};
    csr_entries *e = &view.entries;
    view.offsets.data = (char *)view.offsets.data + first_segment * spfi_index_size(view.offsets);
    for (int i = 0; coded_values == 1 && i < TILE_BUFFER; i++)
        values[i] = *(const spfi_value *)compressed->dictionary.table;
    e->uniform = coded_values == 1;
    e->value = e->uniform ? spfi_factor_of(values[0], e->conjugates) : 0;
    for (int64_t tile = begin; tile < end; tile++) {
        const spfi_tile *t = compressed->partition.tiles + tile;
        const spfi_column_header header = compressed->columns.headers[tile];
        prefetch_at((uintptr_t)t, TILES_AHEAD * sizeof *t);
        prefetch_at((uintptr_t)(compressed->columns.headers + tile), TILES_AHEAD * sizeof header);
        e->origin =
            header.run > 1 || header.codes == 0 ? t->position : spfi_tile_origin(t->position);
        e->values = coded_values > 0 ? values : (const spfi_value *)compressed->values + e->origin;
        e->safe_end = compressed->nnz - LINE_ELEMENTS - e->origin;
        if (coded_values > 1)
            unpack_values(&compressed->dictionary, e->origin, t[1].position, values);
        prefetch_next_tile(&compressed->columns, header, e);
        compressed_tile(compressed, header, view,
                        (spfi_cpu_boundary){t[0].row - first_segment, t[0].position},
                        (spfi_cpu_boundary){t[1].row - first_segment, t[1].position}, cols, carry);
    }
}

typedef struct {
    const spf_matrix *a;
    const spfi_spmv *spmv;
    const spfi_tile *tiles; /* from the first on */
    int64_t first, count;
} job;

static int64_t work_before(const void *args, int64_t index)
{
    const spfi_tile *tiles = ((const job *)args)->tiles;
    return spfi_cpu_work(tiles[index].row - tiles->row, tiles[index].position - tiles->position);
}

static void spmv_share(const void *args, int part, int parts, spfi_cpu_carry *carry)
{
    const job *j = args;
    compressed_tiles(j->a, j->spmv, j->tiles->row,
                     j->first + spfi_first_unit(j->count, work_before, j, part, parts),
                     j->first + spfi_first_unit(j->count, work_before, j, part + 1, parts), carry);
}

spf_status SPFI_SIMD_INSTANCE(spfi_compressed_spmv_cpu)(const spf_matrix *a, int32_t first,
                                                        int32_t count, const spfi_spmv *spmv)
{
    const spfi_packed *packed = spfi_packed_of(a);
    const int32_t *tiles = packed->first_tiles + first;
    const job j = {a, spmv, packed->compressed.partition.tiles + tiles[0], tiles[0],
                   tiles[count] - tiles[0]};
    return spfi_cpu_share_spmv(a->ctx, spmv, work_before(&j, j.count), spmv_share, &j);
}
