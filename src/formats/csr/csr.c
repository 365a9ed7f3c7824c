#include "formats/csr/csr.h"

#include "core/sized.h"
#include "formats/cpu/prefetch.h"
#include "formats/entrywise.h"
#include "formats/norms/norm.h"
#include "formats/spmm/spmm.h"

#include <sparsefmt/layout.h>

static spfi_csr arrays_of(const spf_matrix *a)
{
    return spfi_csr_with(a, spfi_csr_storage_of(a)->columns, spfi_csr_storage_of(a)->values);
}

spf_status spfi_csr_allocate(spf_matrix *a, spfi_csr *arrays)
{
    spfi_csr_storage *csr = spfi_csr_storage_of(a);
    SPFI_TRY(spfi_alloc(&a->memory, a->nnz, sizeof *csr->columns, &csr->columns));
    SPFI_TRY(spfi_alloc(&a->memory, a->nnz, spf_type_size(a->type), &csr->values));
    *arrays = arrays_of(a);
    return SPF_OK;
}

spf_status spfi_csr_start(spf_context *ctx, spfi_csr *arrays, spf_matrix **out)
{
    SPFI_TRY(spfi_matrix_start(ctx, SPF_FORMAT_CSR, arrays, out));
    return spfi_csr_allocate(*out, arrays);
}

spf_status spfi_csr_start_with_pattern(spf_context *ctx, spfi_csr *arrays, spf_matrix **out)
{
    const spfi_csr pattern = *arrays;
    SPFI_TRY(spfi_csr_start(ctx, arrays, out));
    SPFI_TRY(spfi_transfer(ctx, spfi_array_of(pattern.offsets, pattern.rows + 1),
                           spfi_array_of(arrays->offsets, pattern.rows + 1)));
    return spfi_copy_bytes(ctx, arrays->columns, pattern.columns,
                           pattern.nnz * (int64_t)sizeof *pattern.columns);
}

spf_status spfi_csr_finish(spf_matrix *a)
{
    const spfi_workload work = {a->offsets, a->rows, a->nnz, 1, a->type, false};
    spfi_csr_storage *csr = spfi_csr_storage_of(a);
    spfi_partition *partition = &csr->partition;
    csr->scattered = spfi_cpu_is_scattered(a, csr->columns, a->nnz);
    if (!spfi_is_gpu(a->ctx) || a->nnz == 0)
        return SPF_OK;
    SPFI_TRY(spfi_partition_build(&a->memory, &work, partition, NULL));
    return spfi_partition_flag_rows(&a->memory, &work, partition);
}

spf_status spfi_csr_wrap(spf_context *ctx, const spfi_csr *arrays, spf_matrix **out)
{
    SPFI_TRY(spfi_matrix_new(ctx, SPF_FORMAT_CSR, arrays, out));
    spf_matrix *a = *out;
    a->offsets = arrays->offsets;
    spfi_csr_storage_of(a)->columns = arrays->columns;
    spfi_csr_storage_of(a)->values = arrays->values;
    return spfi_csr_finish(a);
}

spf_status spfi_csr_borrow(spf_context *ctx, const spfi_csr *arrays, spf_matrix **out)
{
    const spf_status status = spfi_csr_wrap(ctx, arrays, out);
    if (*out != NULL)
        (*out)->borrowed_bytes = spfi_csr_bytes(*out);
    return status;
}

static spfi_cost cost(const spfi_statistics *s, spfi_split unused)
{
    (void)unused;
    return (spfi_cost){.bytes = spfi_bytes_as_csr(s),
                       .spmv = spfi_overhead_time(s) +
                               spfi_rate(s, 1.08, 1) * (double)(s->nnz * spfi_entry_bytes(s))};
}

spf_status spfi_cpu_rows_spmv(const spf_matrix *a, const spfi_cpu_rows *rows, const spfi_spmv *spmv)
{
    return SPFI_CALL_SIMD(spfi_csr_spmv_cpu, a->ctx->isa, a->type, spmv->type,
                          (a->ctx, rows, spmv));
}

static spf_status spmv(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_csr_storage *csr = spfi_csr_storage_of(a);
    const spfi_cpu_rows rows = {a->rows,      a->nnz,      a->offsets,
                                csr->columns, csr->values, csr->scattered};
    return SPFI_DISPATCH(a->ctx,
                         SPFI_CALL_MIXED(spfi_csr_spmv_cuda, a->type, spmv->type, (a, spmv)),
                         spfi_cpu_rows_spmv(a, &rows, spmv));
}

static spf_status traverse(const spf_matrix *a, const spfi_entrywise *op)
{
    const spfi_csr csr = arrays_of(a);
    const csr_by_rows_args args = {spfi_needs(op, SPFI_NEEDS_COLUMN) ? csr.columns : NULL,
                                   csr.values};
    const spfi_walk_name name =
        spfi_needs(op, SPFI_NEEDS_ROW) ? SPFI_WALK_csr_by_rows : SPFI_WALK_csr_by_entries;
    return spfi_take_walk(a, op, (spfi_walk){name, &args, a->nnz, a->offsets, a->rows});
}

static spfi_rows rows(const spf_matrix *a)
{
    const spfi_csr csr = arrays_of(a);
    return spfi_rows_of_csr(&csr);
}

const spfi_format spfi_csr_format = {
    .name = "csr",
    .storage_size = sizeof(spfi_csr_storage),
    .cost = cost,
    .merit = "CSR stays balanced, and no other format would repay its conversion",
    .from_csr = spfi_csr_to_csr,
    .plan_spmm = spfi_plan_spmm_of_rows,
    .spmv = spmv,
    .spmm = spfi_spmm_of_rows,
    .traverse = traverse,
    .row_norms = spfi_norms_of_rows,
    .rows = rows,
};

spf_status spf_matrix_csr_view(const spf_matrix *a, spf_csr_view *view)
{
    SPFI_TRY(spfi_check_format(a, SPF_FORMAT_CSR));
    SPFI_TRY(spfi_sized_check("CSR view", view, SPFI_SIZE_THROUGH(spf_csr_view, values)));
    const spfi_csr csr = arrays_of(a);
    const spf_csr_view known = {0,
                                spfi_array_of(a->offsets, a->rows + 1),
                                spf_array_i32(csr.columns, a->nnz),
                                {csr.values, a->nnz, a->type}};
    spfi_sized_write(view, &known, sizeof known);
    return SPF_OK;
}
