#include "vector/scalar_call.h"

spf_status spfi_enter_for_scalar(spf_context *ctx, bool must_wait, spf_array result,
                                 spfi_scalar_call *call)
{
    if (result.data != NULL)
        SPFI_TRY(spfi_check_array("the result", result));
    const bool crosses =
        result.data != NULL && spfi_is_gpu(ctx) && !spfi_is_resident(ctx, result.data);
    call->result = result;
    call->place = crosses ? ctx->result : result.data;
    return spfi_enter(ctx, must_wait || crosses ? SPFI_SYNCHRONOUS : SPFI_ASYNCHRONOUS,
                      &call->call);
}

spf_status spfi_leave_with_scalar(const spfi_scalar_call *call, spf_status status)
{
    if (status == SPF_OK && call->place != call->result.data)
        status = spfi_copy_bytes(call->call.ctx, call->result.data, call->place,
                                 spfi_array_bytes(call->result));
    return spfi_leave(&call->call, status);
}

spf_status spfi_check_real_result(const char *function, spf_type type)
{
    if (spfi_is_complex(type))
        return SPFI_INVALID("with vectors of type %s the result of %s is complex; use %s_z",
                            spf_type_name(type), function, function);
    return SPF_OK;
}
