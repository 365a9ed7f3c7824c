/* CSR's product on the CPU: threads take equal numbers of rows. */
#include "backend/cpu/cpu.h"
#include "formats/csr/csr.h"

typedef struct {
    const spf_matrix *a;
    const spfi_product *product;
} job;

static void multiply_rows(const void *args, int64_t begin, int64_t end)
{
    const spf_matrix *a = ((const job *)args)->a;
    const spfi_product *p = ((const job *)args)->product;
    const spfi_csr_storage *csr = spfi_csr_storage_of(a);
    for (int64_t row = begin; row < end; row++) {
        double sum = 0;
        for (int64_t i = spfi_index(a->offsets, row); i < spfi_index(a->offsets, row + 1); i++)
            sum += spfi_load(a->type, csr->values, i) * spfi_load(a->type, p->x, csr->columns[i]);
        spfi_store(a->type, p->y, row,
                   p->alpha * sum + (p->beta == 0 ? 0 : p->beta * spfi_load(a->type, p->y, row)));
    }
}

spf_status spfi_csr_multiply_cpu(const spf_matrix *a, const spfi_product *product)
{
    return spfi_cpu_map(a->ctx, a->rows, multiply_rows, &(job){a, product});
}
