/* Loading Intel MKL, through its single dynamic library, and its inspector-executor SpMV. */
#include "mkl_calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INTERFACE_32_BIT_INDICES = 0, THREADING_GNU = 3 };

mkl_library mkl;

/* clang-format off */
#define TYPED_SYMBOLS(letter, type, tag) \
    {"mkl_sparse_" letter "_create_csr", &mkl.create[tag]}, \
    {"mkl_sparse_" letter "_export_csr", &mkl.export_csr[tag]}, \
    {"mkl_sparse_" letter "_mv", &mkl.multiply_##type}, \
    {"mkl_sparse_" letter "_mm", &mkl.spmm_##type}
/* clang-format on */

static bool load(void)
{
    static const char *const files[] = {"libmkl_rt.so", "libmkl_rt.so.3", "libmkl_rt.so.2"};
    const peer_symbol symbols[] = {{"MKL_Set_Interface_Layer", &mkl.set_interface},
                                   {"MKL_Set_Threading_Layer", &mkl.set_threading},
                                   {"MKL_Set_Num_Threads", &mkl.set_threads},
                                   {"MKL_Set_Dynamic", &mkl.set_dynamic},
                                   {"MKL_Get_Version_String", &mkl.version},
                                   TYPED_SYMBOLS("s", f32, SPF_F32),
                                   TYPED_SYMBOLS("d", f64, SPF_F64),
                                   TYPED_SYMBOLS("c", c64, SPF_C64),
                                   TYPED_SYMBOLS("z", c128, SPF_C128),
                                   {"mkl_sparse_set_mv_hint", &mkl.hint},
                                   {"mkl_sparse_optimize", &mkl.optimize},
                                   {"mkl_sparse_set_mm_hint", &mkl.spmm_hint},
                                   {"mkl_sparse_spmm", &mkl.spgemm},
                                   {"mkl_sparse_order", &mkl.sort},
                                   {"mkl_sparse_destroy", &mkl.destroy},
                                   {0}};
    const char *root = getenv("MKLROOT");
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/lib/%s", root != NULL ? root : "", files[i]);
        if ((root != NULL && peer_load(path, symbols) != NULL) ||
            peer_load(files[i], symbols) != NULL)
            return true;
    }
    return false;
}

bool mkl_open(const bench_setup *setup, char version[VERSION_SIZE])
{
    char text[256] = "";
    if (!load())
        return false;
    mkl.set_interface(INTERFACE_32_BIT_INDICES);
    /* Sharing our OpenMP threads keeps two pools from spinning against each other. */
    mkl.set_threading(THREADING_GNU);
    mkl.set_dynamic(0);
    mkl.set_threads(spf_context_threads(setup->ctx));
    mkl.version(text, (int)sizeof text - 1);
    const char *number = text + strcspn(text, "0123456789");
    snprintf(version, VERSION_SIZE, "MKL %.*s", (int)strspn(number, "0123456789."), number);
    return true;
}

spf_status mkl_check(int status)
{
    return status == 0 ? SPF_OK : peer_refusal("MKL returned the status %d", status);
}

spf_status mkl_describe(const spf_csr_view *csr, int64_t cols, void **a)
{
    mkl_create_function *create = mkl.create[csr->values.type];
    int *offsets = csr->offsets.data;
    return mkl_check(create(a, INDEX_BASE_ZERO, (int)csr->offsets.size - 1, (int)cols, offsets,
                            offsets + 1, csr->columns.data, csr->values.data));
}

void mkl_release(void **a)
{
    if (*a != NULL)
        mkl.destroy(*a);
    *a = NULL;
}

typedef struct {
    const element_data *data;
    void *a;
} product;

static spf_status multiply(void *state)
{
    const product *m = state;
    const spf_type tag = m->data->x.type;
#define MULTIPLY(type, scalar)                                                                     \
    mkl.multiply_##type(OPERATION_NON_TRANSPOSE, MKL_SCALAR(scalar, tag, 1), m->a, mkl_general,    \
                        m->data->x.data, MKL_SCALAR(scalar, tag, 0), m->data->y.data)
    return mkl_check(MKL_FOR_TYPE(tag, MULTIPLY));
}

static spf_status prepare(product *m, bool optimize)
{
    BENCH_TRY(mkl_describe(&m->data->csr, m->data->x.size, &m->a));
    if (!optimize)
        return SPF_OK;
    BENCH_TRY(mkl_check(mkl.hint(m->a, OPERATION_NON_TRANSPOSE, mkl_general, EXPECTED_CALLS)));
    return mkl_check(mkl.optimize(m->a));
}

void mkl_measure(const problem *p, peer_result *result)
{
    for (int optimize = 0; optimize < 2; optimize++) {
        product m = {&p->data, NULL};
        const spf_status status = prepare(&m, optimize);
        peer_add(result, optimize ? "optimized" : "plain",
                 status == SPF_OK ? measure_product(p, multiply, &m) : timing_from_error(status));
        mkl_release(&m.a);
    }
}
