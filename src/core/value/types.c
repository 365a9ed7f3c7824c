#include "core/value/types.h"

#define ACCESS(type, unused)                                                                       \
    static double get_##type(const void *values, int64_t i)                                        \
    {                                                                                              \
        return (double)((const spfi_##type *)values)[i];                                           \
    }                                                                                              \
    static void set_##type(void *values, int64_t i, double value)                                  \
    {                                                                                              \
        ((spfi_##type *)values)[i] = (spfi_##type)value;                                           \
    }                                                                                              \
    static double round_##type(double value)                                                       \
    {                                                                                              \
        return (double)(spfi_##type)value;                                                         \
    }
SPFI_REAL_TYPES(ACCESS, SPFI_SKIP, 0)

#define DESCRIBE(type, unused)                                                                     \
    _Static_assert(sizeof(spfi_##type) == SPFI_##type##_BYTES, "the size of " #type);              \
    static const spfi_value_type type = {#type,                                                    \
                                         sizeof(spfi_##type),                                      \
                                         SPFI_TRAIT(SPFI_##type##_WIDE, TAG),                      \
                                         SPFI_TRAIT(SPFI_##type##_REAL, TAG),                      \
                                         1 + SPFI_##type##_IS_COMPLEX,                             \
                                         (double)SPFI_##type##_EPSILON,                            \
                                         SPFI_JOIN(get, _, SPFI_##type##_REAL),                    \
                                         SPFI_JOIN(set, _, SPFI_##type##_REAL),                    \
                                         SPFI_JOIN(round, _, SPFI_##type##_REAL)};
SPFI_TYPES(DESCRIBE, SPFI_SKIP, 0)

#define LIST(type, unused) [SPFI_##type##_TAG] = &(type),

const spfi_value_type *spfi_value_type_of(spf_type type)
{
    static const spfi_value_type *const types[] = {SPFI_TYPES(LIST, SPFI_SKIP, 0)};
    return (unsigned)type < SPFI_COUNT(types) ? types[type] : NULL;
}

const char *spf_type_name(spf_type type)
{
    if (spfi_is_index_type(type))
        return type == SPF_I32 ? "i32" : "i64";
    return spfi_is_value_type(type) ? spfi_value_type_of(type)->name : "unknown";
}

size_t spf_type_size(spf_type type)
{
    if (spfi_is_index_type(type))
        return type == SPF_I32 ? sizeof(int32_t) : sizeof(int64_t);
    return spfi_is_value_type(type) ? spfi_value_type_of(type)->size : 0;
}

#define LIST_PAIR(a, b, unused) {SPFI_##a##_TAG, SPFI_##b##_TAG},
#define LIST_ONE(a, unused) LIST_PAIR(a, a, unused)

static const struct {
    spf_type matrix, vectors;
} pairs[] = {SPFI_TYPES(LIST_ONE, LIST_PAIR, 0)};

bool spfi_types_pair(spf_type matrix, spf_type vectors)
{
    for (size_t i = 0; i < SPFI_COUNT(pairs); i++)
        if (pairs[i].matrix == matrix && pairs[i].vectors == vectors)
            return true;
    return false;
}

spf_status spfi_take_scalar(spf_type type, const char *name, spf_complex *scalar)
{
    if (scalar->im != 0 && !spfi_is_complex(type))
        return SPFI_INVALID("%s has the imaginary part %g, but the type %s is real", name,
                            scalar->im, spf_type_name(type));
    *scalar = spfi_complex_in(type, *scalar);
    return SPF_OK;
}

spf_status spfi_check_value_type(const char *name, spf_type type)
{
    if (!spfi_is_value_type(type))
        return SPFI_INVALID("%s has type %s where f32, f64, c64 or c128 is needed", name,
                            spf_type_name(type));
    return SPF_OK;
}

spf_status spfi_refuse_types(spf_type matrix, spf_type vectors)
{
    if (matrix == vectors)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "this operation does not take the type %s",
                         spf_type_name(matrix));
    return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "a matrix of type %s does not take vectors of type %s",
                     spf_type_name(matrix), spf_type_name(vectors));
}
