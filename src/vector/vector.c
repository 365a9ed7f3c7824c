#include "vector/vector.h"

#include "vector/vector_kernels.h"

#include <sparsefmt/vector.h>

spf_status spfi_check_norm(spf_norm norm)
{
    if (norm != SPF_NORM_ONE && norm != SPF_NORM_INF && norm != SPF_NORM_FROBENIUS)
        return SPFI_INVALID("%d is not a norm", (int)norm);
    return SPF_OK;
}

spf_status spfi_scale_vector(spf_context *ctx, spf_complex beta, spf_array y)
{
    return spfi_scalar_is(beta, 1)
               ? SPF_OK
               : run_vector_scale(ctx, y.type, y.size, &(vector_scale_args){beta, y.data});
}

spf_status spfi_conjugate_vector(spf_context *ctx, spf_array x)
{
    return spfi_is_complex(x.type)
               ? run_vector_conjugate(ctx, x.type, x.size, &(vector_conjugate_args){x.data})
               : SPF_OK;
}

spf_status spfi_dot(spf_array x, const void *y, const spfi_scalar_call *call)
{
    const vector_dot_args args = {x.data, y, call->place,
                                  call->result.size > 1 ? call->place + 1 : NULL};
    return run_vector_dot(call->call.ctx, x.type, x.size, &args);
}

spf_status spfi_flag_nonzeros(spf_context *ctx, spf_array x, const uint8_t **flags)
{
    flag_nonzero_args args = {.x = x.data};
    SPFI_TRY(spfi_alloc(&ctx->temporaries, x.size, sizeof *args.flags, &args.flags));
    *flags = args.flags;
    return run_flag_nonzero(ctx, x.type, x.size, &args);
}

/* x sets the type and the size for the rest of the call. */
static spf_status check_x(const spf_context *ctx, spf_array x)
{
    SPFI_REQUIRE(ctx);
    if (spfi_is_index_type(x.type))
        return spfi_check_value_type("x", x.type);
    return spfi_check_vector(ctx, "x", x, x.type, x.size);
}

static spf_status check_pair(const spf_context *ctx, spf_array x, spf_array y)
{
    SPFI_TRY(check_x(ctx, x));
    return spfi_check_vector(ctx, "y", y, x.type, x.size);
}

static spf_status check_same_or_apart(const char *name, spf_array input, const char *output_name,
                                      spf_array output)
{
    return input.data == output.data ? SPF_OK
                                     : spfi_check_disjoint(name, input, output_name, output);
}

spf_status spf_vector_fill_z(spf_context *ctx, spf_complex value, spf_array x)
{
    spfi_call call;
    SPFI_TRY(check_x(ctx, x));
    SPFI_TRY(spfi_take_scalar(x.type, "the value", &value));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call,
                      run_vector_fill(ctx, x.type, x.size, &(vector_fill_args){value, x.data}));
}

spf_status spf_vector_fill(spf_context *ctx, double value, spf_array x)
{
    return spf_vector_fill_z(ctx, spfi_real_scalar(value), x);
}

spf_status spf_vector_copy(spf_context *ctx, spf_array x, spf_array y)
{
    SPFI_TRY(check_pair(ctx, x, y));
    return spf_array_copy(ctx, x, y);
}

spf_status spf_vector_scale_z(spf_context *ctx, spf_complex alpha, spf_array x)
{
    spfi_call call;
    SPFI_TRY(check_x(ctx, x));
    SPFI_TRY(spfi_take_scalar(x.type, "alpha", &alpha));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_scale_vector(ctx, alpha, x));
}

spf_status spf_vector_scale(spf_context *ctx, double alpha, spf_array x)
{
    return spf_vector_scale_z(ctx, spfi_real_scalar(alpha), x);
}

spf_status spf_vector_axpby_z(spf_context *ctx, spf_complex alpha, spf_array x, spf_complex beta,
                              spf_array y)
{
    spfi_call call;
    vector_axpby_args args = {alpha, beta, x.data, y.data};
    SPFI_TRY(check_pair(ctx, x, y));
    SPFI_TRY(check_same_or_apart("x", x, "y", y));
    SPFI_TRY(spfi_take_scalar(x.type, "alpha", &args.alpha));
    SPFI_TRY(spfi_take_scalar(x.type, "beta", &args.beta));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_scalar_is(args.alpha, 0)
                                 ? spfi_scale_vector(ctx, args.beta, y)
                                 : run_vector_axpby(ctx, x.type, x.size, &args));
}

spf_status spf_vector_axpby(spf_context *ctx, double alpha, spf_array x, double beta, spf_array y)
{
    return spf_vector_axpby_z(ctx, spfi_real_scalar(alpha), x, spfi_real_scalar(beta), y);
}

spf_status spf_vector_conjugate(spf_context *ctx, spf_array x)
{
    spfi_call call;
    SPFI_TRY(check_x(ctx, x));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_conjugate_vector(ctx, x));
}

spf_status spf_vector_multiply(spf_context *ctx, spf_array x, spf_array y, spf_array z)
{
    spfi_call call;
    const vector_multiply_args args = {x.data, y.data, z.data};
    SPFI_TRY(check_pair(ctx, x, y));
    SPFI_TRY(spfi_check_vector(ctx, "z", z, x.type, x.size));
    SPFI_TRY(check_same_or_apart("x", x, "z", z));
    SPFI_TRY(check_same_or_apart("y", y, "z", z));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, run_vector_multiply(ctx, x.type, x.size, &args));
}

static spf_status dot(spf_context *ctx, spf_array x, spf_array y, double *result, int parts)
{
    spfi_scalar_call call;
    SPFI_TRY(check_pair(ctx, x, y));
    SPFI_REQUIRE(result);
    SPFI_TRY(spfi_enter_for_scalar(ctx, false, spf_array_f64(result, parts), &call));
    return spfi_leave_with_scalar(&call, spfi_dot(x, y.data, &call));
}

spf_status spf_vector_dot(spf_context *ctx, spf_array x, spf_array y, double *result)
{
    SPFI_TRY(spfi_check_real_result(__func__, x.type));
    return dot(ctx, x, y, result, 1);
}

spf_status spf_vector_dot_z(spf_context *ctx, spf_array x, spf_array y, spf_complex *result)
{
    return dot(ctx, x, y, (double *)result, 2);
}

spf_status spf_vector_norm(spf_context *ctx, spf_array x, spf_norm norm, double *result)
{
    spfi_scalar_call call;
    SPFI_TRY(check_x(ctx, x));
    SPFI_TRY(spfi_check_norm(norm));
    SPFI_REQUIRE(result);
    SPFI_TRY(spfi_enter_for_scalar(ctx, false, spf_array_f64(result, 1), &call));
    const vector_norm_args args = {x.data, norm, call.place};
    return spfi_leave_with_scalar(&call, run_vector_norm(ctx, x.type, x.size, &args));
}

static spf_status check_indexed(const spf_context *ctx, spf_array x, spf_array indices,
                                spf_array packed)
{
    SPFI_TRY(check_x(ctx, x));
    SPFI_TRY(spfi_check_indices("indices", indices, indices.size));
    SPFI_TRY(spfi_check_vector(ctx, "indices", indices, indices.type, indices.size));
    SPFI_TRY(spfi_check_vector(ctx, "packed", packed, x.type, indices.size));
    SPFI_TRY(spfi_check_disjoint("x", x, "indices", indices));
    SPFI_TRY(spfi_check_disjoint("indices", indices, "packed", packed));
    return spfi_check_disjoint("x", x, "packed", packed);
}

spf_status spf_vector_gather(spf_context *ctx, spf_array x, spf_array indices, spf_array packed)
{
    spfi_call call;
    const vector_gather_args args = {x.data, x.size, spfi_indices_of(indices), packed.data};
    SPFI_TRY(check_indexed(ctx, x, indices, packed));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, run_vector_gather(ctx, x.type, indices.size, &args));
}

spf_status spf_vector_scatter_add(spf_context *ctx, spf_array packed, spf_array indices,
                                  spf_array x)
{
    spfi_call call;
    const vector_scatter_add_args args = {x.data, x.size, spfi_indices_of(indices), packed.data};
    SPFI_TRY(check_indexed(ctx, x, indices, packed));
    SPFI_TRY(spfi_enter(ctx, SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, run_vector_scatter_add(ctx, x.type, indices.size, &args));
}
