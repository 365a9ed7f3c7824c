/* The ILU(0) and IC(0) operators. */
#include "convert/to_csr.h"
#include "core/sized.h"
#include "operator/operator.h"
#include "ops/symmetric_pattern.h"
#include "precond/factor/elimination.h"
#include "precond/factor/substitution.h"
#include "precond/factor/triangle.h"

#include <math.h>

typedef struct {
    spfi_elimination elimination;
    spfi_substitution lower, upper;
    double shift;
    int64_t failed_row;
} incomplete;

static spf_status apply_incomplete(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    const incomplete *f = ((const spf_operator *)data)->storage;
    const spfi_schedule *schedule = &f->elimination.schedule;
    const spfi_substitution_vectors forward = {x.data, true, NULL};
    const spfi_substitution_vectors back = {f->lower.solution, false, y.data};
    SPFI_TRY(spfi_substitute(ctx, schedule, &f->lower, forward));
    return spfi_substitute(ctx, schedule, &f->upper, back);
}

/* The old factors stay until the new ones are known to be sound. */
static spf_status factorize(const spf_operator *op, const spfi_csr *a)
{
    incomplete *f = op->storage;
    spfi_incomplete_factors factors;
    SPFI_TRY(spfi_eliminate(op->ctx, &f->elimination, a, &factors));
    f->shift = factors.shift;
    f->failed_row = factors.failed_row;
    SPFI_TRY(spfi_triangles_fill(op->ctx, &factors.pairs, &f->lower.strict, &f->upper.strict));
    return spfi_copy_bytes(op->ctx, f->upper.diagonal, factors.pivots,
                           a->rows * (int64_t)spf_type_size(a->type));
}

static spf_status update_incomplete(spf_operator *op)
{
    spfi_csr a;
    SPFI_TRY(spfi_csr_of(op->matrix, &a));
    return factorize(op, &a);
}

static spf_status start_factor(spf_operator *op, const spfi_csr *pattern, bool upper)
{
    incomplete *f = op->storage;
    const spfi_schedule *schedule = &f->elimination.schedule;
    const spfi_triangle_kind kind = {.upper = upper, .after_renumbering = true};
    spfi_substitution *factor = upper ? &f->upper : &f->lower;
    factor->backward = upper;
    SPFI_TRY(spfi_triangle_start(&op->memory, pattern, schedule, kind, &factor->strict));
    op->microseconds += spfi_substitution_microseconds(schedule, factor);
    return spfi_substitution_allocate(&op->memory, upper, factor);
}

static spf_status analyze(spf_operator *op, const spfi_csr *a)
{
    spfi_elimination *e = &((incomplete *)op->storage)->elimination;
    spfi_csr graph;
    SPFI_TRY(spfi_symmetric_pattern(op->ctx, a, &graph));
    SPFI_TRY(spfi_elimination_analyze(&op->memory, &graph, e));
    SPFI_TRY(start_factor(op, e->is_cholesky ? &graph : a, false));
    return start_factor(op, e->is_cholesky ? &graph : a, true);
}

static spf_status set_up(const spf_matrix *a, const spfi_elimination *e, spf_operator **out)
{
    spfi_csr csr;
    SPFI_TRY(spfi_preconditioner_new(a, apply_incomplete, sizeof(incomplete), out));
    spf_operator *op = *out;
    *(incomplete *)op->storage =
        (incomplete){.elimination = *e, .shift = e->options.shift, .failed_row = -1};
    if (a->rows == 0)
        return SPF_OK;
    op->update = update_incomplete;
    SPFI_TRY(spfi_csr_of(a, &csr));
    SPFI_TRY(analyze(op, &csr));
    return factorize(op, &csr);
}

static spf_status read_options(const spf_factor_options *given, spf_factor_options *options)
{
    SPFI_TRY(spfi_sized_read("options struct", given, SPFI_SIZE_THROUGH(spf_factor_options, shift),
                             options, sizeof *options));
    if ((unsigned)options->ordering > SPF_FACTOR_MULTICOLOR)
        return SPFI_INVALID(
            "the ordering %d is neither SPF_FACTOR_NATURAL nor SPF_FACTOR_MULTICOLOR",
            (int)options->ordering);
    if (options->shift < 0 || !isfinite(options->shift))
        return SPFI_INVALID("the shift is %g, but must be finite and not negative", options->shift);
    return SPF_OK;
}

static spf_status make_incomplete(const spf_matrix *a, const spf_factor_options *options,
                                  bool is_cholesky, spf_operator **out)
{
    spfi_call call;
    spfi_elimination e = {.is_cholesky = is_cholesky};
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_square(a->rows, a->cols));
    SPFI_TRY(read_options(options, &e.options));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_operator_keep_if(spfi_leave(&call, set_up(a, &e, out)), out);
}

spf_status spf_operator_ilu0(const spf_matrix *a, const spf_factor_options *options,
                             spf_operator **out)
{
    return make_incomplete(a, options, false, out);
}

spf_status spf_operator_ic0(const spf_matrix *a, const spf_factor_options *options,
                            spf_operator **out)
{
    return make_incomplete(a, options, true, out);
}

spf_status spf_operator_factor_info(const spf_operator *op, spf_factor_info *info)
{
    SPFI_REQUIRE(op);
    SPFI_REQUIRE(info);
    SPFI_TRY(spfi_sized_check("info struct", info, SPFI_SIZE_THROUGH(spf_factor_info, bytes)));
    if (op->apply != apply_incomplete)
        return SPFI_INVALID("the operator is neither ILU(0) nor IC(0)");
    const incomplete *f = op->storage;
    const bool has_colors = f->elimination.options.ordering == SPF_FACTOR_MULTICOLOR;
    const spf_factor_info known = {sizeof known, f->shift, f->failed_row,
                                   has_colors ? f->elimination.schedule.levels : 0,
                                   op->memory.bytes};
    spfi_sized_write(info, &known, sizeof known);
    return SPF_OK;
}
