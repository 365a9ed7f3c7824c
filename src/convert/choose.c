#include "convert/choose.h"

#include "convert/to_csr.h"
#include "core/sized.h"

#include <stdio.h>

enum { DEFAULT_PADDING_LIMIT = 3, SLOTS_ALWAYS_ALLOWED = 1 << 20, DEFAULT_PRODUCTS = 1000 };

static unsigned every_format(void)
{
    unsigned formats = 0;
    for (spf_format format = SPF_FORMAT_CSR; spfi_format_of(format) != NULL; format++)
        formats |= SPF_FORMAT_BIT(format);
    return formats;
}

spf_status spfi_read_options(const spf_matrix *a, const spf_convert_options *given,
                             spf_convert_options *out)
{
    *out = (spf_convert_options)SPF_CONVERT_OPTIONS_INIT;
    SPFI_TRY(spfi_sized_read("options struct", given,
                             SPFI_SIZE_THROUGH(spf_convert_options, allowed_formats), out,
                             sizeof *out));
    if (out->hyb_width < SPF_HYB_WIDTH_ZERO)
        return SPFI_INVALID("the HYB width %" PRId64 " is negative", out->hyb_width);
    if (out->ell_padding_limit != 0 && !(out->ell_padding_limit >= 1))
        return SPFI_INVALID("the ELL padding limit %g is not at least 1 slot per entry",
                            out->ell_padding_limit);
    if (out->expected_products < 0)
        return SPFI_INVALID("the expected number of products, %" PRId64 ", is negative",
                            out->expected_products);
    if (out->value_type != 0 && !spfi_is_value_type(out->value_type))
        return SPFI_INVALID("the value type is %s where f32, f64, c64 or c128 is needed",
                            spf_type_name(out->value_type));
    if (out->value_type != 0 && spfi_is_complex(a->type) && !spfi_is_complex(out->value_type))
        return SPFI_INVALID("a complex matrix cannot become %s, which would drop its imaginary "
                            "parts; use spf_matrix_real_part",
                            spf_type_name(out->value_type));
    if ((out->allowed_formats & ~every_format()) != 0)
        return SPFI_INVALID("the allowed formats have the unknown bits 0x%x; use SPF_FORMAT_BIT",
                            out->allowed_formats & ~every_format());
    return SPF_OK;
}

spf_status spfi_gather_statistics(const spf_matrix *a, const spf_convert_options *options,
                                  spfi_statistics *out)
{
    *out = (spfi_statistics){.ctx = a->ctx, .rows = a->rows, .cols = a->cols, .nnz = a->nnz};
    out->type = options->value_type != 0 ? options->value_type : a->type;
    return spfi_measure_rows(a, &out->lengths);
}

spf_status spfi_plan_format(const spf_matrix *a, const spfi_statistics *s,
                            const spf_convert_options *options, spf_format format, spfi_plan *out)
{
    const spfi_format *entry = spfi_format_of(format);
    *out = (spfi_plan){.format = format};
    if (entry->split != NULL) {
        out->split = entry->split(s, options);
        SPFI_TRY(spfi_count_beyond(a, &s->lengths, out->split.width, &out->split.overflow));
    }
    out->cost = entry->cost(s, out->split);
    return SPF_OK;
}

static double padding_limit(const spf_convert_options *options)
{
    return options->ell_padding_limit != 0 ? options->ell_padding_limit : DEFAULT_PADDING_LIMIT;
}

static bool pads_too_much(const spfi_statistics *s, const spf_convert_options *options,
                          spfi_split split)
{
    const int64_t slots = split.is_limited ? s->rows * split.width : 0;
    if (slots == 0 || (options->ell_padding_limit == 0 && slots <= SLOTS_ALWAYS_ALLOWED))
        return false;
    return (double)slots > padding_limit(options) * (double)s->nnz;
}

spf_status spfi_check_padding(const spfi_statistics *s, const spf_convert_options *options,
                              const spfi_plan *plan)
{
    if (!pads_too_much(s, options, plan->split))
        return SPF_OK;
    const spfi_format *format = spfi_format_of(plan->format);
    const int64_t width = plan->split.width;
    return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT,
                     "%s of width %" PRId64 " would need %" PRId64 " bytes (%.3g GB) for %" PRId64
                     " entries, which is %.4g slots per entry against a limit of %g; use %s, or "
                     "raise ell_padding_limit",
                     format->title, width, plan->cost.bytes, (double)plan->cost.bytes * 1e-9,
                     s->nnz, (double)(s->rows * width) / (double)s->nnz, padding_limit(options),
                     format->remedy);
}

static spf_status sample_cost(const spf_matrix *a, const spfi_statistics *s, spfi_plan *plan)
{
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(a, &csr));
    return spfi_format_of(plan->format)->sampled_cost(a->ctx, &csr, s, &plan->cost);
}

spf_status spfi_sample_plan(const spf_matrix *a, const spfi_statistics *s, spfi_plan *plan)
{
    spfi_call call;
    if (spfi_format_of(plan->format)->sampled_cost == NULL || a->nnz == 0)
        return SPF_OK;
    /* A scope of its own frees any copy of the entries before the caller makes another. */
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, sample_cost(a, s, plan));
}

spf_status spfi_recommend(const spf_matrix *a, const spfi_statistics *s,
                          const spf_convert_options *options, spfi_plan *best, char *reason,
                          size_t capacity)
{
    const unsigned allowed =
        options->allowed_formats != 0 ? options->allowed_formats : every_format();
    const int64_t products =
        options->expected_products != 0 ? options->expected_products : DEFAULT_PRODUCTS;
    double least = INFINITY;
    /* If every allowed format pads too much, the first is the one to be refused. */
    best->format = SPF_FORMAT_AUTO;
    for (spf_format format = SPF_FORMAT_CSR; spfi_format_of(format) != NULL; format++) {
        spfi_plan plan;
        if ((allowed & SPF_FORMAT_BIT(format)) == 0)
            continue;
        SPFI_TRY(spfi_plan_format(a, s, options, format, &plan));
        /* No sample is needed of a format that would lose even if it read nothing. */
        if (plan.cost.conversion + (double)products * spfi_overhead_time(s) < least)
            SPFI_TRY(spfi_sample_plan(a, s, &plan));
        const double time = pads_too_much(s, options, plan.split)
                                ? (double)INFINITY
                                : plan.cost.conversion + (double)products * plan.cost.spmv;
        if (best->format == SPF_FORMAT_AUTO || time < least) {
            *best = plan;
            least = time;
        }
    }
    SPFI_TRY(spfi_check_padding(s, options, best));
    (void)snprintf(reason, capacity,
                   "Rows hold %" PRId64 " to %" PRId64 " entries, %.1f on average. For %" PRId64
                   " product%s%s, %s.",
                   s->lengths.shortest, s->lengths.longest,
                   (double)s->nnz / (double)spfi_max(s->rows, 1), products,
                   products == 1 ? "" : "s",
                   allowed == every_format() ? "" : " and among the allowed formats",
                   spfi_format_of(best->format)->merit);
    return SPF_OK;
}
