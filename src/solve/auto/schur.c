#include "solve/auto/schur.h"

#include "backend/primitives.h"
#include "convert/to_csr.h"
#include "formats/csr/csr.h"
#include "operator/operator.h"
#include "solve/auto/schur_kernels.h"
#include "solve/auto/system.h"

#include <sparsefmt/amg.h>
#include <sparsefmt/operations.h>

/* The steps on the way from A to diag(K, S). */
enum { BORROWED, MASKED, K_ALONE, S_ALONE, BOTH, STEPS };

static spf_array vector_of(const spf_matrix *a, void *data)
{
    return (spf_array){data, a->rows, a->type};
}

static spf_status split(const spf_matrix *a, auto_schur_row_args *args)
{
    void *diagonal = NULL;
    void **const vectors[] = {&diagonal, &args->in_k, &args->schur, &args->inverse};
    for (size_t i = 0; i < SPFI_COUNT(vectors); i++)
        SPFI_TRY(spfi_alloc(&a->ctx->temporaries, a->rows, spf_type_size(a->type), vectors[i]));
    SPFI_TRY(spf_matrix_diagonal(a, vector_of(a, diagonal)));
    SPFI_TRY(spfi_csr_of(a, &args->a));
    args->diagonal = diagonal;
    return run_auto_schur_row(a->ctx, a->type, a->rows, args);
}

static spf_status make_jacobi(const spf_matrix *a, double sign, spf_operator **out)
{
    auto_schur_row_args args = {.sign = sign};
    SPFI_TRY(split(a, &args));
    return spf_operator_from_diagonal(a->ctx, vector_of(a, args.inverse), out);
}

static spf_status diagonal_matrix(spf_context *ctx, spf_array d, spf_matrix **out)
{
    spf_array indices = {NULL, d.size, SPF_I32};
    SPFI_TRY(spfi_alloc(&ctx->temporaries, d.size, sizeof(int32_t), &indices.data));
    SPFI_TRY(spfi_sequence(ctx, (spfi_indices){indices.data, false}, d.size));
    return spf_matrix_from_coo(ctx, d.size, d.size, indices, indices, d, 0, out);
}

static spf_status make_amg(const spf_matrix *a, double sign, spf_matrix **steps, spf_operator **out)
{
    auto_schur_row_args args = {.sign = sign};
    SPFI_TRY(split(a, &args));
    SPFI_TRY(spfi_csr_borrow(a->ctx, &args.a, &steps[BORROWED]));
    SPFI_TRY(spf_convert(steps[BORROWED], SPF_FORMAT_CSR, NULL, &steps[MASKED]));
    SPFI_TRY(spf_matrix_scale_rows(steps[MASKED], vector_of(a, args.in_k)));
    SPFI_TRY(spf_matrix_scale_columns(steps[MASKED], vector_of(a, args.in_k)));
    SPFI_TRY(spf_matrix_compress(steps[MASKED], 0, &steps[K_ALONE]));
    SPFI_TRY(diagonal_matrix(a->ctx, vector_of(a, args.schur), &steps[S_ALONE]));
    SPFI_TRY(spf_matrix_add(1, steps[K_ALONE], 1, steps[S_ALONE], &steps[BOTH]));
    const spf_amg_options options = spfi_multigrid_options(a);
    return spf_operator_amg(steps[BOTH], &options, out);
}

spf_status spfi_schur_jacobi(const spf_matrix *a, double sign, spf_operator **out)
{
    spfi_call scope;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_operator_keep_if(spfi_leave(&scope, make_jacobi(a, sign, out)), out);
}

spf_status spfi_schur_amg(const spf_matrix *a, double sign, spf_operator **out)
{
    spfi_call scope;
    spf_matrix *steps[STEPS] = {NULL};
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &scope));
    const spf_status status = spfi_leave(&scope, make_amg(a, sign, steps, out));
    for (int i = 0; i < STEPS; i++)
        spfi_matrix_release(steps[i]);
    return spfi_operator_keep_if(status, out);
}
