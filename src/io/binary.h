/* Numbers as binary files hold them. */
#ifndef SPFI_IO_BINARY_H
#define SPFI_IO_BINARY_H

#include "core/numeric.h"
#include "core/value/types.h"

#include <endian.h>

enum { SPFI_HOST_IS_BIG_ENDIAN = BYTE_ORDER == BIG_ENDIAN };

/* PETSc starts each object with its class. A dense Mat has -1 for its count of entries. */
enum { SPFI_PETSC_VEC = 1211214, SPFI_PETSC_MAT = 1211216, SPFI_PETSC_DENSE = -1 };

typedef struct {
    char kind; /* NumPy's letter: b, i, u, f or c for numbers, and S or U for strings */
    int size;
    bool big_endian;
} spfi_dtype;

static inline spfi_dtype spfi_dtype_of(spf_type type, bool big_endian)
{
    const char *kind = spfi_is_index_type(type) ? "i" : spfi_is_complex(type) ? "c" : "f";
    return (spfi_dtype){*kind, (int)spf_type_size(type), big_endian};
}

/* An array at any alignment. */
typedef struct {
    const char *bytes;
    spfi_dtype dtype;
} spfi_numbers;

/* Saturates at INT64_MAX. */
int64_t spfi_integer_at(spfi_numbers numbers, int64_t i);
spf_complex spfi_value_at(spfi_numbers numbers, int64_t i);

/* These store one element, of a dtype that spfi_dtype_of gave. */
void spfi_put_integer(char *to, spfi_dtype dtype, int64_t value);
void spfi_put_value(char *to, spfi_dtype dtype, spf_complex value);

#endif
