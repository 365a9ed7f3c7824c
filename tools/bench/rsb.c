/* librsb's product, in its default recursive layout. The few declarations needed stand here, so
 * that a build needs none of librsb. */
#include "peers.h"

#include <omp.h>
#include <stdio.h>

enum { OPTION_THREADS = 9, NOT_TRANSPOSED = 'N', DEFAULT_MATRIX_FLAGS = 0x6102 };

static struct {
    int (*init)(void *options);
    int (*exit)(void *options);
    int (*set_option)(int option, const void *value);
    void *(*create)(const void *values, const int *offsets, const int *columns, int nnz, char type,
                    int rows, int cols, int block_rows, int block_cols, int flags, int *error);
    int (*multiply)(int op, const void *alpha, const void *a, const void *x, int x_step,
                    const void *beta, void *y, int y_step);
    void *(*destroy)(void *a);
} rsb;

bool rsb_open(const bench_setup *setup, char version[VERSION_SIZE])
{
    const peer_symbol symbols[] = {{"rsb_lib_init", &rsb.init},
                                   {"rsb_lib_exit", &rsb.exit},
                                   {"rsb_lib_set_opt", &rsb.set_option},
                                   {"rsb_mtx_alloc_from_csr_const", &rsb.create},
                                   {"rsb_spmv", &rsb.multiply},
                                   {"rsb_mtx_free", &rsb.destroy},
                                   {0}};
    const int threads = spf_context_threads(setup->ctx);
    if (peer_load("librsb.so.0", symbols) == NULL)
        return false;
    /* It sizes its layout by the thread count that it finds at the start. */
    omp_set_num_threads(threads);
    snprintf(version, VERSION_SIZE, "librsb");
    return rsb.init(NULL) == 0 && rsb.set_option(OPTION_THREADS, &threads) == 0;
}

void rsb_close(void)
{
    rsb.exit(NULL);
}

static spf_status check(int error)
{
    return error == 0 ? SPF_OK : peer_refusal("librsb returned the error %d", error);
}

typedef struct {
    const element_data *data;
    void *a;
} product;

static spf_status multiply(void *state)
{
    const product *m = state;
    const spf_type type = m->data->x.type;
    return check(rsb.multiply(NOT_TRANSPOSED, peer_scalar(type, 1), m->a, m->data->x.data, 1,
                              peer_scalar(type, 0), m->data->y.data, 1));
}

void rsb_measure(const problem *p, peer_result *result)
{
    static const char letters[TYPE_TAGS] = {
        [SPF_F32] = 'S', [SPF_F64] = 'D', [SPF_C64] = 'C', [SPF_C128] = 'Z'};
    const element_data *d = &p->data;
    int error = 0;
    product m = {d, rsb.create(d->csr.values.data, d->csr.offsets.data, d->csr.columns.data,
                               (int)d->csr.values.size, letters[d->x.type], (int)d->y.size,
                               (int)d->x.size, 1, 1, DEFAULT_MATRIX_FLAGS, &error)};
    const spf_status status = check(error);
    peer_add(result, "default",
             status == SPF_OK ? measure_product(p, multiply, &m) : timing_from_error(status));
    if (m.a != NULL)
        rsb.destroy(m.a);
}
