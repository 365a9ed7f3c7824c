/* Intel MKL as loaded at run time. The few declarations needed stand here, so that a build needs
 * none of MKL. */
#ifndef SPARSEFMT_TOOLS_BENCH_MKL_CALLS_H
#define SPARSEFMT_TOOLS_BENCH_MKL_CALLS_H

#include "peers.h"

enum {
    INDEX_BASE_ZERO = 0,
    OPERATION_NON_TRANSPOSE = 10,
    OPERATION_WITH_TRANSPOSE = 11,
    MATRIX_TYPE_GENERAL = 20,
    FILL_MODE_FULL = 42,
    DIAG_NON_UNIT = 50,
    LAYOUT_ROW_MAJOR = 101,
    LAYOUT_COLUMN_MAJOR = 102,
    EXPECTED_CALLS = 1000000
};

typedef struct {
    int type, mode, diag;
} mkl_description;

static const mkl_description mkl_general = {MATRIX_TYPE_GENERAL, FILL_MODE_FULL, DIAG_NON_UNIT};

typedef struct {
    float re, im;
} mkl_c64;

/* These take their scalars by value, so each type has its own signature. */
#define MKL_PRODUCTS(type, scalar)                                                                 \
    int (*multiply_##type)(int op, scalar, void *a, mkl_description, const void *x, scalar,        \
                           void *y);                                                               \
    int (*spmm_##type)(int op, scalar, void *a, mkl_description, int layout, const void *x,        \
                       int columns, int leading_x, scalar, void *y, int leading_y)

/* CALL(type, scalar) for the type with this tag. */
#define MKL_FOR_TYPE(tag, CALL)                                                                    \
    ((tag) == SPF_F32   ? CALL(f32, float)                                                         \
     : (tag) == SPF_F64 ? CALL(f64, double)                                                        \
     : (tag) == SPF_C64 ? CALL(c64, mkl_c64)                                                       \
                        : CALL(c128, spf_complex))
#define MKL_SCALAR(scalar, tag, value) (*(const scalar *)peer_scalar(tag, value))

typedef int mkl_create_function(void **a, int base, int rows, int cols, int *starts, int *ends,
                                int *columns, void *values);
typedef int mkl_export_function(void *a, int *base, int *rows, int *cols, int **starts, int **ends,
                                int **columns, void **values);

typedef struct {
    int (*set_interface)(int);
    int (*set_threading)(int);
    void (*set_threads)(int);
    void (*set_dynamic)(int);
    void (*version)(char *, int);
    mkl_create_function *create[TYPE_TAGS];
    mkl_export_function *export_csr[TYPE_TAGS];
    int (*hint)(void *a, int op, mkl_description, int calls);
    int (*spmm_hint)(void *a, int op, mkl_description, int layout, int columns, int calls);
    int (*optimize)(void *a);
    MKL_PRODUCTS(f32, float);
    MKL_PRODUCTS(f64, double);
    MKL_PRODUCTS(c64, mkl_c64);
    MKL_PRODUCTS(c128, spf_complex);
    int (*spgemm)(int op, void *a, void *b, void **c);
    int (*sort)(void *a);
    int (*destroy)(void *a);
} mkl_library;

extern mkl_library mkl;

spf_status mkl_check(int status);

/* A handle on the arrays, which have 32-bit offsets. */
spf_status mkl_describe(const spf_csr_view *csr, int64_t cols, void **a);

/* Destroys a handle unless it is NULL, and makes it so. */
void mkl_release(void **a);

#endif
