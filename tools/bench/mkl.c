/* Intel MKL's inspector-executor product, through its single dynamic library. The few declarations
 * needed stand here, so that a build needs none of MKL. */
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INTERFACE_32_BIT_INDICES = 0,
    THREADING_GNU = 3,
    INDEX_BASE_ZERO = 0,
    OPERATION_NON_TRANSPOSE = 10,
    MATRIX_TYPE_GENERAL = 20,
    FILL_MODE_FULL = 42,
    DIAG_NON_UNIT = 50,
    EXPECTED_CALLS = 1000000
};

typedef struct {
    int type, mode, diag;
} description;

static const description general = {MATRIX_TYPE_GENERAL, FILL_MODE_FULL, DIAG_NON_UNIT};

typedef int create_function(void **a, int base, int rows, int cols, int *starts, int *ends,
                            int *columns, void *values);

static struct {
    int (*set_interface)(int);
    int (*set_threading)(int);
    void (*set_threads)(int);
    void (*set_dynamic)(int);
    void (*version)(char *, int);
    create_function *create_f32, *create_f64;
    int (*hint)(void *a, int op, description, int calls);
    int (*optimize)(void *a);
    int (*multiply_f32)(int op, float, void *a, description, const float *, float, float *);
    int (*multiply_f64)(int op, double, void *a, description, const double *, double, double *);
    int (*destroy)(void *a);
} mkl;

static bool load(void)
{
    static const char *const files[] = {"libmkl_rt.so", "libmkl_rt.so.3", "libmkl_rt.so.2"};
    const peer_symbol symbols[] = {{"MKL_Set_Interface_Layer", &mkl.set_interface},
                                   {"MKL_Set_Threading_Layer", &mkl.set_threading},
                                   {"MKL_Set_Num_Threads", &mkl.set_threads},
                                   {"MKL_Set_Dynamic", &mkl.set_dynamic},
                                   {"MKL_Get_Version_String", &mkl.version},
                                   {"mkl_sparse_s_create_csr", &mkl.create_f32},
                                   {"mkl_sparse_d_create_csr", &mkl.create_f64},
                                   {"mkl_sparse_set_mv_hint", &mkl.hint},
                                   {"mkl_sparse_optimize", &mkl.optimize},
                                   {"mkl_sparse_s_mv", &mkl.multiply_f32},
                                   {"mkl_sparse_d_mv", &mkl.multiply_f64},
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

static spf_status check(int status)
{
    return status == 0 ? SPF_OK : peer_refusal("MKL returned the status %d", status);
}

typedef struct {
    const element_data *data;
    void *a;
} product;

static spf_status multiply(void *state)
{
    const product *m = state;
    const void *x = m->data->x.data;
    void *y = m->data->y.data;
    return check(m->data->x.type == SPF_F32
                     ? mkl.multiply_f32(OPERATION_NON_TRANSPOSE, 1, m->a, general, x, 0, y)
                     : mkl.multiply_f64(OPERATION_NON_TRANSPOSE, 1, m->a, general, x, 0, y));
}

static spf_status prepare(product *m, bool optimize)
{
    const element_data *d = m->data;
    create_function *create = d->x.type == SPF_F32 ? mkl.create_f32 : mkl.create_f64;
    int *offsets = d->csr.offsets.data;
    BENCH_TRY(check(create(&m->a, INDEX_BASE_ZERO, (int)d->y.size, (int)d->x.size, offsets,
                           offsets + 1, d->csr.columns.data, d->csr.values.data)));
    if (!optimize)
        return SPF_OK;
    BENCH_TRY(check(mkl.hint(m->a, OPERATION_NON_TRANSPOSE, general, EXPECTED_CALLS)));
    return check(mkl.optimize(m->a));
}

void mkl_measure(const problem *p, peer_result *result)
{
    for (int optimize = 0; optimize < 2; optimize++) {
        product m = {&p->data, NULL};
        const spf_status status = prepare(&m, optimize);
        peer_add(result, optimize ? "optimized" : "plain",
                 status == SPF_OK ? measure_product(p, multiply, &m) : timing_from_error(status));
        if (m.a != NULL)
            mkl.destroy(m.a);
    }
}
