#include "formats/packed/packed.h"

static spf_status structured_spmv(const spf_matrix *a, const spfi_spmv *spmv)
{
    return spfi_packed_of(a)->dia.nnz > 0 ? SPFI_CALL_SPMV(spfi_dia_spmv, a, spmv, (a, spmv))
                                          : SPFI_CALL_SPMV(spfi_bsr_spmv, a, spmv, (a, spmv));
}

static spf_status spmv(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_packed *packed = spfi_packed_of(a);
    spfi_spmv rest = *spmv;
    if (packed->compressed.nnz < a->nnz) {
        SPFI_TRY(
            SPFI_BEFORE_OWN_KERNEL(a->ctx, packed->compressed.nnz > 0, structured_spmv(a, spmv)));
        rest.beta = spfi_real_scalar(1);
    }
    return packed->compressed.nnz > 0 ? spfi_compressed_spmv(a, &packed->compressed, &rest)
                                      : SPF_OK;
}

/* The entries whose values SpMV now gets by each shortcut. */
typedef struct {
    spfi_shortcut_statistics dia;
    int64_t mirrored_blocks, coded;
} shortcuts;

static spf_status count_shortcuts(const spf_matrix *a, shortcuts *out)
{
    spfi_bsr bsr = spfi_packed_of(a)->bsr;
    spfi_dictionary dictionary = spfi_packed_of(a)->compressed.dictionary;
    int64_t mirrored = 0;
    int32_t size = 0;
    if (bsr.mirrors != NULL)
        SPFI_TRY(spfi_read_back(a->ctx, &mirrored, bsr.mirrored, sizeof mirrored));
    if (dictionary.capacity > 0)
        SPFI_TRY(spfi_read_back(a->ctx, &size, dictionary.size, sizeof size));
    bsr.mirrored = &mirrored;
    dictionary.size = &size;
    out->mirrored_blocks = spfi_uses_mirrors(&bsr) ? mirrored * bsr.size * bsr.size : 0;
    out->coded = spfi_dictionary_holds(&dictionary) ? spfi_packed_of(a)->compressed.nnz : 0;
    return spfi_dia_statistics(a, &spfi_packed_of(a)->dia, &out->dia);
}

static spf_status encoding(const spf_matrix *a, int index, const char **name, int64_t *entries)
{
    const spfi_packed *packed = spfi_packed_of(a);
    const spfi_compressed *compressed = &packed->compressed;
    const spfi_locality *locality = &compressed->locality;
    /* A CPU keeps its window on x in a cache. */
    const bool shares = locality->window > 0 && spfi_is_gpu(a->ctx);
    spfi_column_statistics statistics;
    shortcuts in_use;
    SPFI_TRY(
        spfi_columns_statistics(a->ctx, &compressed->partition, &compressed->columns, &statistics));
    SPFI_TRY(count_shortcuts(a, &in_use));
    const struct {
        const char *name;
        int64_t entries;
    } encodings[] = {
        {"diagonals", packed->dia.nnz},
        {"constant diagonals", in_use.dia.constant},
        {"mirrored diagonals", in_use.dia.mirrored},
        {"blocks", packed->bsr.nnz},
        {"mirrored blocks", in_use.mirrored_blocks},
        {"16-bit offsets", statistics.of_kind[SPFI_COLUMNS_OFFSET16]},
        {"16-bit pages", statistics.of_kind[SPFI_COLUMNS_PAGED16]},
        {"24-bit offsets", statistics.of_kind[SPFI_COLUMNS_OFFSET24]},
        {"plain columns", statistics.of_kind[SPFI_COLUMNS_PLAIN]},
        {"one index per run", statistics.in_runs},
        {"value dictionary", in_use.coded},
        {"cache panels", !shares && locality->column_blocks > 1 ? compressed->nnz : 0},
        {"shared-memory panels", shares && locality->order == NULL ? compressed->nnz : 0},
        {"hot columns", locality->order != NULL ? locality->hot_entries : 0},
    };
    for (size_t i = 0; i < SPFI_COUNT(encodings); i++)
        if (encodings[i].entries > 0 && index-- == 0) {
            *name = encodings[i].name;
            *entries = encodings[i].entries;
        }
    return SPF_OK;
}

const spfi_format spfi_packed_format = {
    .name = "packed",
    .storage_size = sizeof(spfi_packed),
    .cost = spfi_packed_cost,
    .sampled_cost = spfi_packed_sampled_cost,
    .merit = "PACKED moves the fewest bytes in a product and repays its conversion",
    .from_csr = spfi_csr_to_packed,
    .plan_spmm = spfi_packed_plan_spmm,
    .spmv = spmv,
    .spmm = spfi_packed_spmm,
    .traverse = spfi_packed_traverse,
    .row_norms = spfi_packed_row_norms,
    .encoding = encoding,
};
