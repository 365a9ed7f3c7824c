/* The one list of value types, and the way from a type's tag to the code compiled for it.
 *
 * A type is a small header and a line in the list. The build reads the list too, and compiles each
 * typed file once for each line; traits.h says what such a file sees. */
#ifndef SPFI_CORE_VALUE_TYPES_H
#define SPFI_CORE_VALUE_TYPES_H

#include "core/status.h"
#include "core/value/c128.h"
#include "core/value/c64.h"
#include "core/value/f32.h"
#include "core/value/f64.h"

/* VALUE(type, ...) is a type of matrices and vectors. MIXED(matrix, vectors, ...) is a further pair
 * for which only the products are compiled. */
/* clang-format off */
#define SPFI_REAL_TYPES(VALUE, MIXED, ...) \
    VALUE(f32, __VA_ARGS__) \
    VALUE(f64, __VA_ARGS__) \
    MIXED(f32, f64, __VA_ARGS__)
#define SPFI_TYPES(VALUE, MIXED, ...) \
    SPFI_REAL_TYPES(VALUE, MIXED, __VA_ARGS__) \
    VALUE(c64, __VA_ARGS__) \
    VALUE(c128, __VA_ARGS__) \
    MIXED(c64, c128, __VA_ARGS__) \
    MIXED(f32, c64, __VA_ARGS__) \
    MIXED(f32, c128, __VA_ARGS__) \
    MIXED(f64, c128, __VA_ARGS__)
/* clang-format on */

#define SPFI_SKIP(...)
#define SPFI_PASTE(a, b, c) a##b##c
#define SPFI_JOIN(a, b, c) SPFI_PASTE(a, b, c)
#define SPFI_TRAIT(type, trait) SPFI_JOIN(SPFI_, type, _##trait)
#define SPFI_FOR_TYPES(name, a, b) SPFI_JOIN(SPFI_JOIN(name, _, a), _, b)

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define SPFI_DECLARE_PAIR(a, b, name, parameters) spf_status SPFI_FOR_TYPES(name, a, b) parameters;
#define SPFI_DECLARE_ONE(a, ...) SPFI_DECLARE_PAIR(a, a, __VA_ARGS__)
#define SPFI_CALL_PAIR(a, b, name, matrix, vectors, arguments)                                     \
    (matrix) == SPFI_##a##_TAG && (vectors) == SPFI_##b##_TAG ? SPFI_FOR_TYPES(name, a, b)         \
                                                                    arguments                      \
                                                              :
#define SPFI_CALL_ONE(a, ...) SPFI_CALL_PAIR(a, a, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A typed file defines SPFI_INSTANCE(name), which returns a status. These declare all the
 * instances, and call the one for a tag or refuse. `parameters` and `arguments` are in parentheses.
 */
#define SPFI_DECLARE_TYPED(name, parameters)                                                       \
    SPFI_TYPES(SPFI_DECLARE_ONE, SPFI_SKIP, name, parameters)
#define SPFI_CALL_TYPED(name, type, arguments)                                                     \
    (SPFI_TYPES(SPFI_CALL_ONE, SPFI_SKIP, name, type, type, arguments)                             \
         spfi_refuse_types(type, type))

/* The same for a product, which is compiled for the mixed pairs too. */
#define SPFI_DECLARE_MIXED(name, parameters)                                                       \
    SPFI_TYPES(SPFI_DECLARE_ONE, SPFI_DECLARE_PAIR, name, parameters)
#define SPFI_CALL_AMONG(LIST, name, matrix, vectors, arguments)                                    \
    (LIST(SPFI_CALL_ONE, SPFI_CALL_PAIR, name, matrix, vectors, arguments)                         \
         spfi_refuse_types(matrix, vectors))
#define SPFI_CALL_MIXED(...) SPFI_CALL_AMONG(SPFI_TYPES, __VA_ARGS__)

SPF_BEGIN_DECLARATIONS

/* A type as the host sees it, for scalars and text. Loops over values belong in typed files. */
typedef struct {
    const char *name;
    size_t size;
    spf_type wide; /* its accumulator */
    spf_type real; /* the type of its parts */
    int parts;     /* 2 if it is complex, and otherwise 1 */
    double epsilon;
    /* These two take an array as its parts, so element i of a complex one is 2 i and 2 i + 1. */
    double (*get)(const void *values, int64_t i);
    void (*set)(void *values, int64_t i, double value);
    double (*round)(double value);
} spfi_value_type;

/* NULL for anything that is not in the list. */
const spfi_value_type *spfi_value_type_of(spf_type type);

static inline bool spfi_is_value_type(spf_type type)
{
    return spfi_value_type_of(type) != NULL;
}

static inline bool spfi_is_complex(spf_type type)
{
    return spfi_is_value_type(type) && spfi_value_type_of(type)->parts > 1;
}

/* A caller's scalar, rounded to a value type. */
static inline double spfi_scalar_in(spf_type type, double scalar)
{
    return spfi_value_type_of(type)->round(scalar);
}

static inline spf_complex spfi_complex_in(spf_type type, spf_complex scalar)
{
    const spf_complex rounded = {spfi_scalar_in(type, scalar.re), spfi_scalar_in(type, scalar.im)};
    return rounded;
}

SPFI_INLINE spf_complex spfi_real_scalar(double real)
{
    return spfi_f64_to_scalar(real);
}

SPFI_INLINE bool spfi_scalar_is(spf_complex scalar, double real)
{
    return scalar.re == real && scalar.im == 0;
}

/* Rounds a caller's scalar to a value type, which must be complex if the scalar is. */
spf_status spfi_take_scalar(spf_type type, const char *name, spf_complex *scalar);

/* Refuses an index type, or one that is unknown. `name` is what has it. */
spf_status spfi_check_value_type(const char *name, spf_type type);

/* Whether the products are compiled for this pair. */
bool spfi_types_pair(spf_type matrix, spf_type vectors);

enum { SPFI_LARGEST_ELEMENT = SPFI_c128_BYTES };

/* The element for which a matrix's work vectors are made. Few real ones ever meet a larger. */
static inline size_t spfi_work_element(spf_type matrix)
{
    return spf_type_size(spfi_value_type_of(matrix)->wide);
}

spf_status spfi_refuse_types(spf_type matrix, spf_type vectors);

SPF_END_DECLARATIONS

#endif
