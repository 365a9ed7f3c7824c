#include "vector/precision_kernels.h"
#include "vector/vector.h"

/* `parts` are doubles, so many to an element of the type. */
static spf_status check_fits(spf_context *ctx, spf_array parts, int to_an_element, spf_type type)
{
    double part = 0;
    int64_t first = -1;
    SPFI_TRY(run_overflows(ctx, parts.size, &(overflows_args){.wide = parts.data}, &first));
    if (first < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(ctx, &part, spf_array_slice(parts, first, 1).data, sizeof part));
    return SPFI_INVALID("element %" PRId64 " overflows the type %s: %s is %g",
                        first / to_an_element, spf_type_name(type),
                        to_an_element > 1 ? "one of its parts" : "it", part);
}

/* Gives the parts the other precision, that of `type`. */
static spf_status change_precision(spf_context *ctx, spf_array *parts, int to_an_element,
                                   spf_type type)
{
    const spf_array from = *parts;
    parts->type = spfi_value_type_of(type)->real;
    if (parts->type == SPF_F32)
        SPFI_TRY(check_fits(ctx, from, to_an_element, type));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, from.size, spf_type_size(parts->type), &parts->data));
    return parts->type == SPF_F32
               ? run_narrow(ctx, from.size, &(narrow_args){parts->data, from.data})
               : run_widen(ctx, from.size, &(widen_args){from.data, parts->data});
}

spf_status spfi_change_type(spf_context *ctx, spf_array *array, spf_type type)
{
    const spfi_value_type *from = spfi_value_type_of(array->type);
    const spfi_value_type *to = spfi_value_type_of(type);
    spf_array parts = {array->data, array->size * from->parts, from->real};
    if (from->real != to->real)
        SPFI_TRY(change_precision(ctx, &parts, from->parts, type));
    *array = (spf_array){parts.data, array->size, type};
    if (from->parts == to->parts)
        return SPF_OK;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, array->size, to->size, &array->data));
    return run_make_complex(ctx, array->size,
                            &(make_complex_args){parts.data, array->data, to->size / 2});
}
