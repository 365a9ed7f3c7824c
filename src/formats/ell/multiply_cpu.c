/* ELL's product on the CPU: threads take equal numbers of rows. */
#include "backend/cpu/cpu.h"
#include "formats/ell/ell.h"

typedef struct {
    spf_type type;
    const spfi_ell *ell;
    const spfi_product *product;
} job;

static void multiply_rows(const void *args, int64_t begin, int64_t end)
{
    const job j = *(const job *)args;
    const spfi_product *p = j.product;
    for (int64_t row = begin; row < end; row++) {
        double sum = 0;
        for (int64_t slot = row; slot < j.ell->width * j.ell->stride && j.ell->columns[slot] >= 0;
             slot += j.ell->stride)
            sum += spfi_load(j.type, j.ell->values, slot) *
                   spfi_load(j.type, p->x, j.ell->columns[slot]);
        spfi_store(j.type, p->y, row,
                   p->alpha * sum + (p->beta == 0 ? 0 : p->beta * spfi_load(j.type, p->y, row)));
    }
}

spf_status spfi_ell_multiply_cpu(const spf_matrix *a, const spfi_ell *ell,
                                 const spfi_product *product)
{
    return spfi_cpu_map(a->ctx, a->rows, multiply_rows, &(job){a->type, ell, product});
}
