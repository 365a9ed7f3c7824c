/* The Chebyshev polynomial preconditioner: a fixed number of Chebyshev iterations on A y = x from
 * y = 0. It needs products but no dot products. */
#include "core/sized.h"
#include "operator/collective.h"
#include "precond/chebyshev_kernels.h"
#include "vector/noise_kernels.h"

#include <sparsefmt/vector.h>

enum { DEFAULT_DEGREE = 4, MAX_DEGREE = 1000, POWER_ITERATIONS = 20, DEFAULT_SPREAD = 30 };

/* Power iterations approach the largest eigenvalue from below. */
static const double estimate_margin = 1.1;

typedef struct {
    spf_chebyshev_options options;
    spf_operator *a, *scaling;
    chebyshev_weights *weights;
    spf_array change, product;
} chebyshev;

static spf_status apply_chebyshev(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    const chebyshev *c = ((const spf_operator *)data)->storage;
    const void *scaling = c->scaling != NULL ? c->scaling->diagonal : NULL;
    chebyshev_term_args args = {c->weights, scaling, x.data, NULL, c->change.data, y.data};
    SPFI_TRY(run_chebyshev_term(ctx, x.type, x.size, &args));
    args.product = c->product.data;
    for (int term = 1; term <= c->options.degree; term++) {
        SPFI_TRY(spfi_operator_apply(c->a, y.data, c->product.data));
        args.weights = c->weights + term;
        SPFI_TRY(run_chebyshev_term(ctx, x.type, x.size, &args));
    }
    return SPF_OK;
}

spfi_polynomial spfi_shared_polynomial(const spf_operator *op)
{
    spfi_polynomial p = {0};
    while (op != NULL && op->apply == apply_chebyshev && op->parts[0]->sum != NULL) {
        const chebyshev *c = op->storage;
        if (p.degree == 0)
            p = (spfi_polynomial){1, c->options.min_eigenvalue, c->options.max_eigenvalue};
        p.degree *= c->options.degree;
        op = c->a;
    }
    return p;
}

static spf_status estimate_largest(const chebyshev *c, double *largest)
{
    spf_context *ctx = c->a->ctx;
    const spf_array v = c->change;
    SPFI_TRY(run_fill_with_noise(ctx, v.type, v.size, &(fill_with_noise_args){0, v.data}));
    SPFI_TRY(spfi_norm_over_processes(c->a, v, largest));
    if (*largest == 0) {
        *largest = 1; /* There are no rows, so any interval will do. */
        return SPF_OK;
    }
    for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
        SPFI_TRY(spf_vector_scale(ctx, 1 / *largest, v));
        SPFI_TRY(spfi_operator_apply(c->a, v.data, c->product.data));
        SPFI_TRY(c->scaling != NULL ? spfi_operator_apply(c->scaling, c->product.data, v.data)
                                    : spf_vector_copy(ctx, c->product, v));
        SPFI_TRY(spfi_norm_over_processes(c->a, v, largest));
        if (*largest == 0 || !isfinite(*largest))
            return SPFI_INVALID("the largest eigenvalue came out as %g, so there is no interval "
                                "for a Chebyshev polynomial",
                                *largest);
    }
    return SPF_OK;
}

static spf_status plan(const chebyshev *c)
{
    chebyshev_plan_args args = {c->options.min_eigenvalue, c->options.max_eigenvalue,
                                c->options.degree, c->weights};
    if (args.most == 0) {
        SPFI_TRY(estimate_largest(c, &args.most));
        args.most *= estimate_margin;
    }
    if (args.least == 0)
        args.least = args.most / DEFAULT_SPREAD;
    if (args.least >= args.most)
        return SPFI_INVALID("min_eigenvalue %g is not below the largest eigenvalue, %g", args.least,
                            args.most);
    return run_chebyshev_plan(c->a->ctx, c->a->type, 1, &args);
}

static spf_status update_chebyshev(spf_operator *op)
{
    const chebyshev *c = op->storage;
    SPFI_TRY(spfi_agree(op, c->scaling != NULL ? spf_operator_update(c->scaling) : SPF_OK));
    return plan(c);
}

static spf_status check_bound(const char *name, double bound)
{
    return bound >= 0 && isfinite(bound)
               ? SPF_OK
               : SPFI_INVALID("%s is %g, but must be positive and finite", name, bound);
}

static spf_status read_options(const spf_chebyshev_options *given, spf_chebyshev_options *options)
{
    SPFI_TRY(spfi_sized_read("options struct", given,
                             SPFI_SIZE_THROUGH(spf_chebyshev_options, max_eigenvalue), options,
                             sizeof *options));
    if (options->degree < 0 || options->degree > MAX_DEGREE)
        return SPFI_INVALID("the degree %d is outside 1 to %d", options->degree, MAX_DEGREE);
    if (options->degree == 0)
        options->degree = DEFAULT_DEGREE;
    SPFI_TRY(check_bound("min_eigenvalue", options->min_eigenvalue));
    return check_bound("max_eigenvalue", options->max_eigenvalue);
}

/* All that one process can do alone. */
static spf_status prepare(spf_operator *a, spf_operator *scaling,
                          const spf_chebyshev_options *options, spf_operator **out)
{
    SPFI_TRY(spfi_check_square_pair(a, "scaling", scaling));
    if (scaling != NULL && !scaling->is_diagonal)
        return SPFI_INVALID("the scaling is not a Jacobi or diagonal operator");
    SPFI_TRY(spfi_operator_new(a->ctx, a->rows, a->rows, a->type, apply_chebyshev, out));
    spf_operator *op = *out;
    SPFI_TRY(spfi_host_alloc(1, sizeof(chebyshev), &op->storage));
    chebyshev *c = op->storage;
    SPFI_TRY(read_options(options, &c->options));
    c->a = op->parts[0] = spfi_operator_retain(a);
    c->scaling = op->parts[1] = spfi_operator_retain(scaling);
    op->update = update_chebyshev;
    op->sum = a->sum;
    op->sum_data = a->sum_data;
    op->replayable = a->replayable;
    op->microseconds = (c->options.degree + 1) * (a->microseconds + op->microseconds);
    c->change = c->product = (spf_array){NULL, a->rows, a->type};
    SPFI_TRY(spfi_alloc(&op->memory, a->rows, spf_type_size(a->type), &c->change.data));
    SPFI_TRY(spfi_alloc(&op->memory, a->rows, spf_type_size(a->type), &c->product.data));
    return spfi_alloc(&op->memory, c->options.degree + 1, sizeof *c->weights, &c->weights);
}

static spf_status plan_together(const spf_operator *op)
{
    SPFI_TRY(spfi_agree(op, SPF_OK));
    return plan(op->storage);
}

spf_status spf_operator_chebyshev(spf_operator *a, spf_operator *scaling,
                                  const spf_chebyshev_options *options, spf_operator **out)
{
    spfi_call call;
    if (out != NULL)
        *out = NULL;
    SPFI_REQUIRE(a);
    if (out == NULL)
        return spfi_agree(a, SPFI_INVALID("the argument `out` is NULL"));
    const spf_status entered = spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call);
    if (entered != SPF_OK)
        return spfi_agree(a, entered);
    spf_status status = spfi_agree(a, prepare(a, scaling, options, out));
    if (status == SPF_OK && *out != NULL)
        status = plan_together(*out);
    return spfi_operator_keep_if(spfi_leave(&call, status), out);
}
