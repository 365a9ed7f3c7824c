/* ELL SpMV on the CPU, with a lane to a row as on the vector machines of ELLPACK. Threads take
 * equal numbers of rows. A processor follows only a few arrays through memory at once, so a tile of
 * rows goes through its slots a few at a time, and keeps its sums in a buffer. */
#include "formats/cpu/row_sums.h"
#include "formats/ell/ell.h"

enum { ELL_TILE_ROWS = 1024, ELL_SLOTS_AT_ONCE = 5, ELL_AHEAD_ROWS = 8 * LINE_ELEMENTS };

SPFI_KERNEL_INLINE bool ell_has_padding(const int32_t *columns)
{
    uint64_t signs = 0;
    if (LANES == 1)
        return *columns < 0;
    SPFI_UNROLL
    for (int pair = 0; pair < LANES / 2; pair++)
        signs |= spfi_get_element(columns, sizeof signs, pair);
    return (signs & UINT64_C(0x8000000080000000)) != 0;
}

/* Adds `count` slots of a tile, from the one at `first`, to `sums`. The tile's next slots are
 * `next` further on. */
SPFI_KERNEL_INLINE void ell_add_slots(const spfi_ell *ell, const element *x, bool conjugates,
                                      int64_t first, int64_t count, int64_t next, int64_t rows,
                                      element *sums)
{
    const int64_t stride = ell->stride;
    const int32_t *columns = ell->columns + first;
    const spfi_value *values = (const spfi_value *)ell->values + first;
    for (int64_t row = 0; row < rows; row += LANES) {
        const int64_t ahead = ELL_AHEAD_ROWS + (row + ELL_AHEAD_ROWS < rows ? 0 : next - rows);
        const int64_t end = row + count * stride;
        lanes sum = lanes_load(sums + row);
        for (int64_t slot = row; slot < end && row % LINE_ELEMENTS == 0; slot += stride) {
            prefetch_at((uintptr_t)columns, (slot + ahead) * (int64_t)sizeof *columns);
            prefetch_at((uintptr_t)values, (slot + ahead) * (int64_t)sizeof *values);
        }
        /* Padding comes last in a row, so the last slot speaks for them all. */
        if (ell_has_padding(columns + end - stride))
            for (int64_t slot = row; slot < end; slot += stride)
                sum += lanes_padded(lanes_of_values(values + slot, conjugates), x, columns + slot);
        else
            for (int64_t slot = row; slot < end; slot += stride)
                sum += lanes_of_values(values + slot, conjugates) * lanes_gather(x, columns + slot);
        lanes_store(sums + row, sum);
    }
}

SPFI_KERNEL void ell_rows(const spfi_ell *ell, const spfi_spmv *spmv, int64_t begin, int64_t end)
{
    _Alignas(64) element sums[ELL_TILE_ROWS];
    const spfi_value *values = ell->values;
    const element *x = spmv->x;
    const output out = output_of(spmv);
    int64_t row = begin;
    for (int64_t rows = 0; row + LANES <= end; row += rows) {
        rows = spfi_min(ELL_TILE_ROWS, (end - row) / LANES * LANES);
        memset(sums, 0, (size_t)rows * sizeof *sums);
        for (int64_t entry = 0; entry < ell->width; entry += ELL_SLOTS_AT_ONCE) {
            const int64_t left = ell->width - entry;
            const int64_t next = left > ELL_SLOTS_AT_ONCE ? ELL_SLOTS_AT_ONCE * ell->stride
                                                          : rows - entry * ell->stride;
            ell_add_slots(ell, x, spmv->conjugates, entry * ell->stride + row,
                          spfi_min(left, ELL_SLOTS_AT_ONCE), next, rows, sums);
        }
        for (int64_t i = 0; i < rows; i += LANES)
            put_lanes(out, row + i, lanes_load(sums + i));
    }
    for (; row < end; row++) {
        element sum = 0;
        for (int64_t slot = row; slot < ell->width * ell->stride && ell->columns[slot] >= 0;
             slot += ell->stride)
            sum += spfi_factor_of(values[slot], spmv->conjugates) * x[ell->columns[slot]];
        put_row(out, row, sum);
    }
}

/* Shares begin on a cache line of each array. */
enum { ROW_ALIGNMENT = 16 };

typedef struct {
    const spf_matrix *a;
    const spfi_ell *ell;
    const spfi_spmv *spmv;
} job;

static void spmv_share(void *args, int part, int parts)
{
    const job *j = args;
    const int64_t groups = spfi_ceil_div(j->a->rows, ROW_ALIGNMENT);
    const int64_t begin = spfi_cpu_split(groups, part, parts) * ROW_ALIGNMENT;
    const int64_t end = spfi_cpu_split(groups, part + 1, parts) * ROW_ALIGNMENT;
    ell_rows(j->ell, j->spmv, begin, spfi_min(end, j->a->rows));
}

spf_status SPFI_SIMD_INSTANCE(spfi_ell_spmv_cpu)(const spf_matrix *a, const spfi_ell *ell,
                                                 const spfi_spmv *spmv)
{
    spfi_cpu_parallel(spfi_cpu_parts(a->ctx, a->rows * ell->width), spmv_share,
                      &(job){a, ell, spmv});
    return SPF_OK;
}
