/* COO's product on the CPU: threads take equal numbers of rows. */
#include "backend/cpu/cpu.h"
#include "formats/coo/coo.h"

typedef struct {
    spf_type type;
    const spfi_coo *coo;
    const spfi_product *product;
} job;

static void multiply_rows(const void *args, int64_t begin, int64_t end)
{
    const job j = *(const job *)args;
    const spfi_product *p = j.product;
    int64_t i = spfi_index(j.coo->offsets, begin);
    for (int64_t row = begin; row < end; row++) {
        double sum = 0;
        for (; i < j.coo->nnz && j.coo->rows[i] == row; i++)
            sum += spfi_load(j.type, j.coo->values, i) * spfi_load(j.type, p->x, j.coo->columns[i]);
        spfi_store(j.type, p->y, row,
                   p->alpha * sum + (p->beta == 0 ? 0 : p->beta * spfi_load(j.type, p->y, row)));
    }
}

spf_status spfi_coo_multiply_cpu(const spf_matrix *a, const spfi_coo *coo,
                                 const spfi_product *product)
{
    return spfi_cpu_map(a->ctx, a->rows, multiply_rows, &(job){a->type, coo, product});
}
