#include "convert/convert.h"

#include "convert/assemble.h"
#include "convert/choose.h"

#include <string.h>

typedef struct {
    spf_format format;
    int64_t width;
    char reason[sizeof(((spf_matrix *)0)->reason)];
} plan;

/* Settles the format and width, and refuses too much padding, from the offsets alone. */
static spf_status make_plan(const spf_matrix *a, const spf_convert_options *options, plan *p)
{
    const spfi_csr shape = {a->rows, a->cols, a->nnz, a->type, a->offsets, NULL, NULL};
    spfi_survey survey;
    if (p->format != SPF_FORMAT_AUTO && p->format != SPF_FORMAT_ELL && p->format != SPF_FORMAT_HYB)
        return SPF_OK;
    SPFI_TRY(spfi_survey_matrix(a->ctx, &shape, options, &survey));
    if (p->format == SPF_FORMAT_AUTO)
        SPFI_TRY(spfi_recommend(&survey, options, &p->format, p->reason, sizeof p->reason));
    p->width = p->format == SPF_FORMAT_ELL ? survey.lengths.longest : survey.hyb_width;
    return spfi_check_padding(&survey, options, p->format);
}

static spf_status change_value_type(spf_context *ctx, spfi_csr *csr, spf_type type)
{
    const spf_array from = {csr->values, csr->nnz, csr->type};
    SPFI_TRY(spfi_check_fits(ctx, from, type));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, csr->nnz, spf_type_size(type), &csr->values));
    csr->type = type;
    return spfi_transfer(ctx, from, (spf_array){csr->values, csr->nnz, type});
}

spf_status spfi_convert(const spf_matrix *a, spf_format format, const spf_convert_options *options,
                        spf_matrix **out)
{
    plan p = {.format = format};
    spfi_csr source;
    SPFI_TRY(make_plan(a, options, &p));
    SPFI_TRY(spfi_csr_of(a, &source));
    if (options->value_type != 0 && options->value_type != a->type)
        SPFI_TRY(change_value_type(a->ctx, &source, options->value_type));
    SPFI_TRY(spfi_matrix_build(a->ctx, p.format, &source, p.width, out));
    (*out)->ell_padding_limit = options->ell_padding_limit;
    memcpy((*out)->reason, p.reason, sizeof p.reason);
    return spfi_copy_assembly(*out, &a->assembly);
}

spf_status spfi_convert_like(const spf_matrix *model, spf_matrix **result)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_matrix *csr = *result;
    options.ell_padding_limit = csr->ell_padding_limit = model->ell_padding_limit;
    if (model->format == SPF_FORMAT_CSR)
        return SPF_OK;
    *result = NULL;
    const spf_status status = spfi_convert(csr, model->format, &options, result);
    spf_matrix_destroy(csr);
    return status;
}

spf_status spf_convert(const spf_matrix *a, spf_format format, const spf_convert_options *options,
                       spf_matrix **out)
{
    spf_convert_options checked;
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    if (format != SPF_FORMAT_AUTO && spfi_format_of(format) == NULL)
        return SPFI_INVALID("%d is not a format", (int)format);
    SPFI_TRY(spfi_read_options(options, &checked));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, spfi_convert(a, format, &checked, out), out);
}
