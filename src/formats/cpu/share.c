#include "formats/cpu/share.h"

_Static_assert(sizeof(spfi_cpu_pieces) <= SPFI_REDUCE_STATE_BYTES, "pieces must fit the scratch");

typedef struct {
    spfi_cpu_share *share;
    const void *args;
    spfi_cpu_pieces *left;
} job;

static void run_share(void *args, int part, int parts)
{
    const job *j = args;
    spfi_cpu_pieces pieces = {.ended_row = -1};
    j->share(j->args, part, parts, &pieces);
    j->left[part] = pieces;
}

void spfi_cpu_share_product(const spf_matrix *a, const spfi_product *product, int64_t work,
                            spfi_cpu_share *share, const void *args)
{
    const int parts = spfi_cpu_parts(a->ctx, work);
    job j = {share, args, a->ctx->reduce_parts};
    double sum = 0;
    spfi_cpu_parallel(parts, run_share, &j);
    for (const spfi_cpu_pieces *left = j.left; left < j.left + parts; left++) {
        const int64_t row = left->ended_row;
        if (row >= 0) {
            const double old = product->beta == 0 ? 0 : spfi_load(a->type, product->y, row);
            spfi_store(a->type, product->y, row,
                       product->alpha * (sum + left->ended_sum) + product->beta * old);
            sum = 0;
        }
        sum += left->open_sum;
    }
}
