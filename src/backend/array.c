#include "backend/array.h"

#include "backend/array_kernels.h"

static spf_array view(const void *data, int64_t size, spf_type type)
{
    return (spf_array){(void *)(uintptr_t)data, size, type}; /* NOLINT(*-int-to-ptr) */
}

spf_array spf_array_f32(const float *data, int64_t size)
{
    return view(data, size, SPF_F32);
}

spf_array spf_array_f64(const double *data, int64_t size)
{
    return view(data, size, SPF_F64);
}

spf_array spf_array_i32(const int32_t *data, int64_t size)
{
    return view(data, size, SPF_I32);
}

spf_array spf_array_i64(const int64_t *data, int64_t size)
{
    return view(data, size, SPF_I64);
}

spf_array spf_array_c64(const void *data, int64_t size)
{
    return view(data, size, SPF_C64);
}

spf_array spf_array_c128(const void *data, int64_t size)
{
    return view(data, size, SPF_C128);
}

spf_array spf_array_slice(spf_array array, int64_t first, int64_t size)
{
    if (first < 0 || size < 0 || first > array.size || size > array.size - first)
        return view(NULL, -1, array.type);
    if (array.data == NULL)
        return view(NULL, size, array.type);
    return view((char *)array.data + (size_t)first * spf_type_size(array.type), size, array.type);
}

static bool is_aligned(spf_array array, size_t alignment)
{
    return ((uintptr_t)array.data & (alignment - 1)) == 0;
}

bool spfi_is_in_reach(const spf_context *ctx, spf_array array)
{
    return array.size == 0 || (spfi_is_resident(ctx, array.data) &&
                               (!spfi_is_gpu(ctx) || is_aligned(array, spf_type_size(array.type))));
}

spf_status spfi_check_array(const char *name, spf_array array)
{
    const size_t element = spf_type_size(array.type);
    if (element == 0)
        return SPFI_INVALID("%s has the unknown type %d", name, (int)array.type);
    if (array.size < 0 || array.size > INT64_MAX / (int64_t)element)
        return SPFI_INVALID("%s has the impossible size %" PRId64, name, array.size);
    if (array.size > 0 && array.data == NULL)
        return SPFI_INVALID("%s has %" PRId64 " elements but its data is NULL", name, array.size);
    if (is_aligned(array, element))
        return SPF_OK;
    if (!spfi_is_complex(array.type))
        return SPFI_INVALID("%s is not aligned to its %zu-byte elements", name, element);
    if (!is_aligned(array, element / 2))
        return SPFI_INVALID("%s is not aligned to its %zu-byte real parts", name, element / 2);
    return SPF_OK;
}

spf_status spfi_check_shape(const char *name, spf_array array, spf_type type, int64_t size)
{
    SPFI_TRY(spfi_check_array(name, array));
    if (array.type != type)
        return SPFI_INVALID("%s has type %s where %s is needed", name, spf_type_name(array.type),
                            spf_type_name(type));
    if (array.size != size)
        return SPFI_INVALID("%s has %" PRId64 " elements where %" PRId64 " are needed", name,
                            array.size, size);
    return SPF_OK;
}

spf_status spfi_check_indices(const char *name, spf_array array, int64_t size)
{
    if (size == 0 && array.size == 0 && array.type == 0)
        return SPF_OK;
    if (spfi_is_value_type(array.type))
        return SPFI_INVALID("%s has type %s where i32 or i64 is needed", name,
                            spf_type_name(array.type));
    return spfi_check_shape(name, array, array.type, size);
}

spf_status spfi_check_resident(const spf_context *ctx, const char *name, spf_array array)
{
    if (spfi_is_in_reach(ctx, array))
        return SPF_OK;
    if (spfi_is_resident(ctx, array.data))
        return SPFI_INVALID("%s is not aligned to its %zu-byte elements, as a GPU needs", name,
                            spf_type_size(array.type));
    if (!spfi_is_gpu(ctx))
        return SPFI_INVALID("%s is in device memory, but the context is on the CPU", name);
    return SPFI_INVALID("%s is not in the device memory of GPU %d; copy host data there with "
                        "spf_array_alloc and spf_array_copy",
                        name, ctx->device);
}

spf_status spfi_check_vector(const spf_context *ctx, const char *name, spf_array array,
                             spf_type type, int64_t size)
{
    SPFI_TRY(spfi_check_shape(name, array, type, size));
    /* Looking for a CUDA driver would cost a small CPU product more than its arithmetic. */
    return spfi_is_gpu(ctx) ? spfi_check_resident(ctx, name, array) : SPF_OK;
}

spf_status spfi_check_disjoint(const char *name, spf_array array, const char *other_name,
                               spf_array other)
{
    const uintptr_t begin = (uintptr_t)array.data;
    const uintptr_t other_begin = (uintptr_t)other.data;
    if (array.size > 0 && other.size > 0 &&
        begin < other_begin + (uintptr_t)spfi_array_bytes(other) &&
        other_begin < begin + (uintptr_t)spfi_array_bytes(array))
        return SPFI_INVALID("%s and %s overlap", name, other_name);
    return SPF_OK;
}

spf_status spfi_stage(spf_context *ctx, spf_array *array)
{
    const void *given = array->data;
    if (spfi_is_in_reach(ctx, *array))
        return SPF_OK;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, array->size, spf_type_size(array->type), &array->data));
    return spfi_copy_bytes(ctx, array->data, given, spfi_array_bytes(*array));
}

spf_status spfi_transfer(spf_context *ctx, spf_array from, spf_array to)
{
    if (from.size == 0 || from.type == to.type)
        return spfi_copy_bytes(ctx, to.data, from.data, spfi_array_bytes(from));
    SPFI_TRY(spfi_stage(ctx, &from));
    copy_index_args args = {spfi_indices_of(from), spfi_indices_of(to)};
    if (spfi_is_resident(ctx, to.data))
        return run_copy_index(ctx, to.size, &args);
    SPFI_TRY(spfi_alloc(&ctx->temporaries, to.size, spf_type_size(to.type), &args.to.data));
    SPFI_TRY(run_copy_index(ctx, to.size, &args));
    return spfi_copy_bytes(ctx, to.data, args.to.data, spfi_array_bytes(to));
}

static spf_status check_fits(spf_context *ctx, spf_array indices, spf_type type)
{
    int64_t first = -1;
    int64_t index = 0;
    if (type == SPF_I32)
        SPFI_TRY(
            run_index_overflows(ctx, indices.size, &(index_overflows_args){indices.data}, &first));
    if (first < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_index(ctx, spfi_indices_of(indices), first, &index));
    return SPFI_INVALID("element %" PRId64 " overflows the type i32: it is %" PRId64, first, index);
}

static spf_status alloc_zeroed(spf_context *ctx, spf_array *array)
{
    SPFI_TRY(spfi_raw_alloc(ctx, array->size, spf_type_size(array->type), &array->data));
    return spfi_fill_bytes(ctx, array->data, 0, spfi_array_bytes(*array));
}

spf_status spf_array_alloc(spf_context *ctx, spf_type type, int64_t size, spf_array *out)
{
    spfi_call call;
    SPFI_REQUIRE(out);
    *out = view(NULL, 0, type);
    SPFI_TRY(spfi_check_array("the array", *out));
    if (size < 0)
        return SPFI_INVALID("the size %" PRId64 " is negative", size);
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    out->size = size;
    const spf_status status = spfi_leave(&call, alloc_zeroed(ctx, out));
    if (status != SPF_OK)
        spf_array_free(ctx, out);
    return status;
}

void spf_array_free(spf_context *ctx, spf_array *array)
{
    if (ctx == NULL || array == NULL)
        return;
    if (array->data != NULL)
        spfi_raw_free(ctx, array->data, spfi_array_bytes(*array));
    *array = view(NULL, 0, array->type);
}

static spf_status copy_checked(spf_context *ctx, spf_array from, spf_array to)
{
    if (from.type != to.type) {
        SPFI_TRY(spfi_stage(ctx, &from));
        SPFI_TRY(check_fits(ctx, from, to.type));
    }
    return spfi_transfer(ctx, from, to);
}

spf_status spf_array_copy(spf_context *ctx, spf_array from, spf_array to)
{
    spfi_call call;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(spfi_check_array("the source", from));
    if (spfi_is_index_type(from.type))
        SPFI_TRY(spfi_check_indices("the destination", to, from.size));
    else
        SPFI_TRY(spfi_check_shape("the destination", to, from.type, from.size));
    if (from.data == to.data && from.type == to.type)
        return SPF_OK;
    SPFI_TRY(spfi_check_disjoint("the source", from, "the destination", to));
    const bool is_asynchronous =
        from.type == to.type && spfi_is_resident(ctx, from.data) && spfi_is_resident(ctx, to.data);
    SPFI_TRY(spfi_enter(ctx, is_asynchronous ? SPFI_ASYNCHRONOUS : SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, copy_checked(ctx, from, to));
}
