/* CSR SpMV on the CPU, by merge path (Merrill and Garland, 2016). Threads take equal shares of rows
 * plus entries. A share ends with a row unless that row is long. */
#include "formats/csr/csr.h"
#include "formats/csr/spmv_simd.h"

enum { LONGEST_WHOLE_ROW = 1024 };

typedef struct {
    const spfi_cpu_rows *rows;
    const spfi_spmv *spmv;
} job;

static int64_t work_before(const void *rows, int64_t row)
{
    return spfi_cpu_work(row, spfi_index(((const spfi_cpu_rows *)rows)->offsets, row));
}

static spfi_cpu_boundary find_boundary(const spfi_cpu_rows *a, int part, int parts)
{
    if (part == 0 || part == parts)
        return part == 0 ? (spfi_cpu_boundary){0, 0} : (spfi_cpu_boundary){a->rows, a->nnz};
    const int64_t work = spfi_cpu_split(work_before(a, a->rows), part, parts);
    const int64_t row = spfi_last_within(work, a->rows - 1, work_before, a);
    const int64_t length = spfi_row_length(a->offsets, row);
    const int64_t into = length > LONGEST_WHOLE_ROW ? work - work_before(a, row) : 0;
    return (spfi_cpu_boundary){row, spfi_index(a->offsets, row) + spfi_min(into, length)};
}

SPFI_KERNEL void csr_range(const spfi_cpu_rows *a, const spfi_spmv *spmv, spfi_cpu_boundary from,
                           spfi_cpu_boundary to, spfi_cpu_carry *carry)
{
    const csr_entries entries = {.columns = a->columns,
                                 .values = a->values,
                                 .x = spmv->x,
                                 .safe_end = a->nnz - (a->scattered ? CSR_OVERRUN : LINE_ELEMENTS),
                                 .scattered = a->scattered,
                                 .conjugates = spmv->conjugates,
                                 .upcoming =
                                     (uintptr_t)a->columns + ENTRIES_AHEAD * sizeof(int32_t),
                                 .upcoming_stride = sizeof(int32_t)};
    csr_view_range(&(csr_view){entries, a->offsets, output_of(spmv)}, from, to, carry);
}

static void spmv_share(const void *args, int part, int parts, spfi_cpu_carry *carry)
{
    const job *j = args;
    csr_range(j->rows, j->spmv, find_boundary(j->rows, part, parts),
              find_boundary(j->rows, part + 1, parts), carry);
}

spf_status SPFI_SIMD_INSTANCE(spfi_csr_spmv_cpu)(const spf_context *ctx, const spfi_cpu_rows *rows,
                                                 const spfi_spmv *spmv)
{
    return spfi_cpu_share_spmv(ctx, spmv, spfi_cpu_work(rows->rows, rows->nnz), spmv_share,
                               &(job){rows, spmv});
}
