/* A stable sort of the entries' positions by column gives the order of A'. The result's own arrays
 * serve as the sort's buffers, since a large allocation costs as much as a pass of the sort. */
#include "ops/transpose.h"

#include "backend/cpu/group.h"
#include "backend/cuda/runtime.h"
#include "backend/primitives.h"
#include "convert/choose.h"
#include "convert/convert.h"
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/transpose_kernels.h"

#include <sparsefmt/operations.h>
#include <sparsefmt/product.h>

/* Gives t its offsets, and a temporary that says where each of its entries comes in `a`. */
static spf_status sort_by_column(spf_context *ctx, const spfi_csr *a, const spfi_csr *t,
                                 spfi_indices *sources)
{
    int32_t *keys[2] = {t->values, NULL};
    spfi_indices positions[2] = {spfi_narrow_indices(t->columns)};
    const int bits = spfi_bit_length((uint64_t)spfi_max(a->cols - 1, 0));
    int sorted = 0;
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, a->nnz, a->nnz, sources));
    positions[1] = *sources;
    if (sources->wide)
        SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, a->nnz, a->nnz, &positions[0]));
    if (a->type == SPF_F64 && a->nnz > 0)
        keys[1] = keys[0] + a->nnz;
    else
        SPFI_TRY(spfi_alloc(&ctx->temporaries, a->nnz, sizeof *keys[1], &keys[1]));

    SPFI_TRY(
        run_key_by_column(ctx, a->nnz, &(key_by_column_args){a->columns, keys[0], positions[0]}));
    if (a->nnz > 1 && bits > 0)
        SPFI_TRY(SPFI_DISPATCH(ctx, spfi_cuda_sort(ctx, a->nnz, bits, keys, positions, &sorted),
                               spfi_cpu_sort(ctx, a->nnz, bits, keys, positions, &sorted)));
    if (sorted == 0)
        SPFI_TRY(spfi_copy_bytes(ctx, sources->data, positions[0].data,
                                 a->nnz * spfi_index_size(*sources)));
    return spfi_group_offsets(ctx, keys[sorted], a->nnz, t->rows, t->offsets);
}

/* The CPU's quicker way, in which the rows travel with the entries. So do the values, unless the
 * sources are wanted. */
static spf_status group_by_column(spf_context *ctx, const spfi_csr *a, const spfi_csr *t,
                                  spfi_indices *sources)
{
    int32_t *rows = NULL;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, a->nnz, sizeof *rows, &rows));
    SPFI_TRY(spfi_expand_offsets(ctx, a->offsets, a->rows, a->nnz, rows));
    spfi_grouping grouping = {.count = a->nnz,
                              .groups = a->cols,
                              .keys = spfi_narrow_indices(a->columns),
                              .indices = spfi_narrow_indices(rows),
                              .payload = a->values,
                              .payload_size = spf_type_size(a->type),
                              .offsets = t->offsets,
                              .sorted_indices = t->columns,
                              .sorted_payload = t->values};
    if (sources == NULL)
        return spfi_cpu_group(ctx, &grouping);
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, a->nnz, a->nnz, sources));
    grouping.payload = NULL;
    grouping.payload_size = (size_t)spfi_index_size(*sources);
    grouping.sorted_payload = sources->data;
    SPFI_TRY(spfi_cpu_group(ctx, &grouping));
    spfi_free(&ctx->temporaries, rows);
    return run_gather_sources(ctx, a->nnz,
                              &(gather_sources_args){*sources, a->type, a->values, t->values});
}

/* A' as a CSR matrix that is not yet finished. `sources` may be NULL. */
static spf_status transpose(const spf_matrix *a, spfi_indices *sources, spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    spfi_indices unwanted;
    spfi_csr csr;
    spfi_csr t = {.rows = a->cols, .cols = a->rows, .nnz = a->nnz, .type = a->type};
    SPFI_TRY(spfi_csr_of(a, &csr));
    SPFI_TRY(spfi_csr_start(ctx, &t, out));
    if (!spfi_is_gpu(ctx) && a->nnz <= INT32_MAX)
        return group_by_column(ctx, &csr, &t, sources);
    if (sources == NULL)
        sources = &unwanted;
    SPFI_TRY(sort_by_column(ctx, &csr, &t, sources));

    int32_t *rows = t.values;
    SPFI_TRY(spfi_expand_offsets(ctx, a->offsets, a->rows, a->nnz, rows));
    SPFI_TRY(run_gather_sources(ctx, a->nnz,
                                &(gather_sources_args){*sources, SPF_I32, rows, t.columns}));
    return run_gather_sources(ctx, a->nnz,
                              &(gather_sources_args){*sources, a->type, csr.values, t.values});
}

static spf_status transpose_like(const spf_matrix *a, spf_matrix **out)
{
    SPFI_TRY(transpose(a, NULL, out));
    return spfi_finish_like(a, out);
}

spf_status spf_matrix_transpose(const spf_matrix *a, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, transpose_like(a, out), out);
}

static spf_status build_copy(const spf_matrix *a, const spf_convert_options *options,
                             spf_matrix **out)
{
    spf_matrix *csr = NULL;
    spfi_indices sources;
    spf_status status = transpose(a, &sources, &csr);
    if (status == SPF_OK)
        status = spfi_convert(csr, SPF_FORMAT_AUTO, options, out);
    spf_matrix_destroy(csr);
    SPFI_TRY(status);
    SPFI_TRY(spfi_alloc_indices(&(*out)->memory, a->nnz, a->nnz, &(*out)->sources));
    return spfi_transfer(a->ctx, spfi_array_of(sources, a->nnz),
                         spfi_array_of((*out)->sources, a->nnz));
}

static void replace_copy(const spf_matrix *a, spf_matrix *copy)
{
    spf_matrix_destroy(a->transposed);
    spfi_cache_of(a)->transposed = copy;
}

static spf_status make_copy(const spf_matrix *a, const spf_convert_options *options)
{
    spf_matrix *copy = NULL;
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    SPFI_TRY(spfi_leave_with(&call, build_copy(a, options, &copy), &copy));
    replace_copy(a, copy);
    return SPF_OK;
}

spf_status spf_matrix_prepare_transpose(const spf_matrix *a, const spf_convert_options *options)
{
    spf_convert_options checked;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_read_options(options, &checked));
    if (checked.value_type != 0 && checked.value_type != a->type)
        return SPFI_INVALID(
            "the options ask for %s, but a transposed copy has its matrix's type, %s",
            spf_type_name(checked.value_type), spf_type_name(a->type));
    SPFI_TRY(options != NULL || a->transposed == NULL ? make_copy(a, &checked)
                                                      : spfi_keep_transpose(a));
    spfi_cache_of(a)->copy_may_lag = false;
    return SPF_OK;
}

spf_status spfi_keep_transpose(const spf_matrix *a)
{
    const spf_convert_options defaults = SPF_CONVERT_OPTIONS_INIT;
    if (a->transposed != NULL)
        return a->copy_may_lag ? spfi_refresh_transposed(spfi_cache_of(a)) : SPF_OK;
    SPFI_TRY(spfi_check_first_use(a->ctx, "building the transposed copy",
                                  "spf_matrix_prepare_transpose"));
    return make_copy(a, &defaults);
}

spf_status spf_matrix_drop_transpose(const spf_matrix *a)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spf_context_synchronize(a->ctx));
    replace_copy(a, NULL);
    return SPF_OK;
}

static spf_status update_copy(spf_matrix *a, spfi_visit visit)
{
    if (a->transposed == NULL) {
        a->copy_may_lag = a->copy_may_lag || spfi_is_capturing(a->ctx);
        return SPF_OK;
    }
    visit.mirrored = true;
    visit.sources = a->transposed->sources;
    return spfi_matrix_visit(a->transposed, visit);
}

spf_status spfi_update(spf_matrix *a, spfi_visit visit)
{
    /* The copy goes first, since the action may read a's old values. */
    SPFI_TRY(update_copy(a, visit));
    return spfi_matrix_visit(a, visit);
}

static spf_status refresh_copy(spf_matrix *a)
{
    spfi_visit visit = {.action = SPFI_VISIT_COPY};
    SPFI_TRY(spfi_rows_of(a, &visit.other));
    /* Values that are stored in CSR order can be fetched without a search. */
    if (visit.other.width == 0) {
        visit.action = SPFI_VISIT_PUT;
        visit.vector = visit.other.tail_values;
    }
    return update_copy(a, visit);
}

spf_status spfi_refresh_transposed(spf_matrix *a)
{
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, spfi_has_rows(a) ? SPFI_LAUNCHES : SPFI_WAITS, &call));
    return spfi_leave(&call, refresh_copy(a));
}
