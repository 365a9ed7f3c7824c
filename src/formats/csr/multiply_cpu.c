/* CSR's product on the CPU. Threads take equal shares of rows plus entries. A share ends with a row
 * unless that row is long; then each thread sums its piece, and the pieces are added in order. */
#include "formats/cpu/products.h"
#include "formats/csr/csr.h"

/* A row costs about as much as this many entries. */
enum { ROW_WORK = 2, LONGEST_WHOLE_ROW = 1024 };

/* Where a share begins: at `position`, with `row` the first that is not finished. */
typedef struct {
    int64_t row, position;
} boundary;

/* What a share leaves of split rows: the end of one that began before it, and the beginning or the
 * middle of one that goes on. A row of -1 means none. */
typedef struct {
    int64_t ended_row;
    double ended_sum, open_sum;
} pieces;

_Static_assert(sizeof(pieces) <= SPFI_REDUCE_STATE_BYTES, "pieces must fit the context's scratch");

typedef struct {
    const spfi_cpu_kernels *kernels;
    const spfi_cpu_rows *a;
    const spfi_product *product;
    pieces *left;
} job;

static int64_t work_before(const spfi_cpu_rows *a, int64_t row)
{
    return spfi_index(a->offsets, row) + ROW_WORK * row;
}

static boundary find_boundary(const spfi_cpu_rows *a, int part, int parts)
{
    const int64_t work = spfi_cpu_split(work_before(a, a->rows), part, parts);
    int64_t row = 0;
    for (int64_t high = a->rows; row < high;) {
        const int64_t middle = high - (high - row) / 2;
        if (work_before(a, middle) <= work)
            row = middle;
        else
            high = middle - 1;
    }
    const int64_t length = row < a->rows ? spfi_row_length(a->offsets, row) : 0;
    const int64_t into = length > LONGEST_WHOLE_ROW ? work - work_before(a, row) : 0;
    return (boundary){row, spfi_index(a->offsets, row) + spfi_min(into, length)};
}

static void multiply_share(void *args, int part, int parts)
{
    const job *j = args;
    const spfi_indices offsets = j->a->offsets;
    const boundary end = find_boundary(j->a, part + 1, parts);
    boundary at = find_boundary(j->a, part, parts);
    pieces left = {.ended_row = -1};
    if (at.row < end.row && at.position > spfi_index(offsets, at.row)) {
        left.ended_row = at.row++;
        left.ended_sum =
            j->kernels->csr_sum(j->a, j->product->x, at.position, spfi_index(offsets, at.row));
    }
    j->kernels->csr_rows(j->a, j->product, at.row, end.row);
    left.open_sum = j->kernels->csr_sum(
        j->a, j->product->x, spfi_max(at.position, spfi_index(offsets, end.row)), end.position);
    j->left[part] = left;
}

static void finish_split_rows(const job *j, spf_type type, int parts)
{
    const spfi_product *p = j->product;
    double sum = 0;
    for (const pieces *left = j->left; left < j->left + parts; left++) {
        if (left->ended_row >= 0) {
            const double old = p->beta == 0 ? 0 : p->beta * spfi_load(type, p->y, left->ended_row);
            spfi_store(type, p->y, left->ended_row, p->alpha * (sum + left->ended_sum) + old);
            sum = 0;
        }
        sum += left->open_sum;
    }
}

void spfi_cpu_multiply_rows(const spf_matrix *a, const spfi_cpu_rows *rows,
                            const spfi_product *product)
{
    job j = {spfi_cpu_kernels_of(a), rows, product, a->ctx->reduce_parts};
    const int parts = spfi_cpu_parts(a->ctx, work_before(rows, rows->rows));
    if (parts == 1) {
        j.kernels->csr_rows(rows, product, 0, rows->rows);
        return;
    }
    spfi_cpu_parallel(parts, multiply_share, &j);
    finish_split_rows(&j, a->type, parts);
}

spf_status spfi_csr_multiply_cpu(const spf_matrix *a, const spfi_product *product)
{
    const spfi_csr_storage *csr = spfi_csr_storage_of(a);
    const spfi_cpu_rows rows = {a->rows,      a->nnz,      a->offsets,
                                csr->columns, csr->values, csr->scattered};
    spfi_cpu_multiply_rows(a, &rows, product);
    return SPF_OK;
}
