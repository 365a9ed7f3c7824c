/* CG with Jacobi as a careful user would write it: cuSPARSE's preprocessed CSR product, and cuBLAS
 * with its scalars on the device. The host waits only for the residual's norm, once in many
 * iterations, and the new direction takes one pass. */
#include "cusparse_calls.h"

#include <cublas_v2.h>

enum { ITERATIONS_BETWEEN_CHECKS = 25 };

/* A quotient is followed by its negative. */
enum { RHO, NEXT_RHO, CURVATURE, NORM, ALPHA, MINUS_ALPHA, BETA, MINUS_BETA, SCALARS };

static struct {
    __typeof__(cublasCreate) *create;
    __typeof__(cublasDestroy) *destroy;
    __typeof__(cublasSetStream) *set_stream;
    __typeof__(cublasSetPointerMode) *set_pointer_mode;
    __typeof__(cublasSdot) *dot_f32;
    __typeof__(cublasDdot) *dot_f64;
    __typeof__(cublasSaxpy) *axpy_f32;
    __typeof__(cublasDaxpy) *axpy_f64;
} cublas;

typedef struct {
    const problem *system;
    int64_t iterations;
    cublasHandle_t handle;
    cusparse_product product;
    spf_array b, x, r, z, p, q, inverse_diagonal, scalars;
} cg;

static spf_status check(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ? SPF_OK
                                           : peer_refusal("cuBLAS returned %d", (int)status);
}

static spf_status open_cublas(cublasHandle_t *handle)
{
    const char *file = BENCH_LIBRARY_FILE("cublas", CUBLAS_VER_MAJOR);
    const peer_symbol symbols[] = {{"cublasCreate_v2", &cublas.create},
                                   {"cublasDestroy_v2", &cublas.destroy},
                                   {"cublasSetStream_v2", &cublas.set_stream},
                                   {"cublasSetPointerMode_v2", &cublas.set_pointer_mode},
                                   {"cublasSdot_v2", &cublas.dot_f32},
                                   {"cublasDdot_v2", &cublas.dot_f64},
                                   {"cublasSaxpy_v2", &cublas.axpy_f32},
                                   {"cublasDaxpy_v2", &cublas.axpy_f64},
                                   {0}};
    if (peer_load(file, symbols) == NULL)
        return peer_refusal("%s was not found", file);
    BENCH_TRY(check(cublas.create(handle)));
    BENCH_TRY(check(cublas.set_stream(*handle, gpu_stream())));
    return check(cublas.set_pointer_mode(*handle, CUBLAS_POINTER_MODE_DEVICE));
}

static spf_array scalar(const cg *s, int which)
{
    return spf_array_slice(s->scalars, which, 1);
}

static spf_status dot(const cg *s, spf_array u, spf_array v, int result)
{
    void *to = scalar(s, result).data;
    return check(u.type == SPF_F32
                     ? cublas.dot_f32(s->handle, (int)u.size, u.data, 1, v.data, 1, to)
                     : cublas.dot_f64(s->handle, (int)u.size, u.data, 1, v.data, 1, to));
}

/* v += factor u */
static spf_status axpy(const cg *s, int factor, spf_array u, spf_array v)
{
    const void *by = scalar(s, factor).data;
    return check(u.type == SPF_F32
                     ? cublas.axpy_f32(s->handle, (int)u.size, by, u.data, 1, v.data, 1)
                     : cublas.axpy_f64(s->handle, (int)u.size, by, u.data, 1, v.data, 1));
}

static spf_status divide(const cg *s, int numerator, int denominator, int result)
{
    return gpu_divide(scalar(s, numerator), scalar(s, denominator),
                      spf_array_slice(s->scalars, result, 2));
}

static spf_status iterate(cg *s, int rho, int next_rho)
{
    BENCH_TRY(cusparse_check(cusparse.set_vector(s->product.x, s->p.data)));
    BENCH_TRY(cusparse_product_run(&s->product));
    BENCH_TRY(dot(s, s->p, s->q, CURVATURE));
    BENCH_TRY(divide(s, rho, CURVATURE, ALPHA));
    BENCH_TRY(axpy(s, ALPHA, s->p, s->x));
    BENCH_TRY(axpy(s, MINUS_ALPHA, s->q, s->r));
    BENCH_TRY(gpu_multiply(s->inverse_diagonal, s->r, s->z));
    BENCH_TRY(dot(s, s->r, s->z, next_rho));
    BENCH_TRY(divide(s, next_rho, rho, BETA));
    BENCH_TRY(axpy(s, BETA, s->p, s->z));
    const spf_array direction = s->z;
    s->z = s->p;
    s->p = direction;
    return SPF_OK;
}

static spf_status fetch_residual_norm(const cg *s)
{
    double on_host = 0;
    BENCH_TRY(dot(s, s->r, s->r, NORM));
    BENCH_TRY(gpu_check(cudaMemcpyAsync(&on_host, scalar(s, NORM).data, spf_type_size(s->r.type),
                                        cudaMemcpyDeviceToHost, gpu_stream())));
    return gpu_check(cudaStreamSynchronize(gpu_stream()));
}

static spf_status solve(void *state)
{
    cg *s = state;
    BENCH_TRY(spf_array_copy(s->system->setup->ctx, s->b, s->r));
    BENCH_TRY(gpu_multiply(s->inverse_diagonal, s->r, s->p));
    BENCH_TRY(dot(s, s->r, s->p, RHO));
    for (int64_t i = 1; i <= s->iterations; i++) {
        BENCH_TRY(i % 2 == 1 ? iterate(s, RHO, NEXT_RHO) : iterate(s, NEXT_RHO, RHO));
        if (i % ITERATIONS_BETWEEN_CHECKS == 0)
            BENCH_TRY(fetch_residual_norm(s));
    }
    return SPF_OK;
}

static spf_status reset(void *state)
{
    const cg *s = state;
    return fill_vector(s->system->setup, s->x, 0);
}

/* The faster of the two preprocessed algorithms, on this matrix. */
static cusparse_variant choose_variant(const cg *s)
{
    const cusparse_variant variants[] = {cusparse_csr_variants[1], cusparse_csr_variants[3]};
    peer_result tried = {0};
    cusparse_measure_variants(s->system, s->product, variants, 2, &tried);
    const timing *fastest = peer_fastest(&tried);
    return fastest->outcome == TIMING_MEASURED ? variants[fastest - tried.timings]
                                               : cusparse_csr_variants[0];
}

static spf_status prepare(cg *s, spf_array *const *vectors)
{
    spf_context *ctx = s->system->setup->ctx;
    BENCH_TRY(open_cublas(&s->handle));
    for (; *vectors != NULL; vectors++)
        BENCH_TRY(spf_array_alloc(ctx, s->x.type, s->x.size, *vectors));
    BENCH_TRY(spf_array_alloc(ctx, s->x.type, SCALARS, &s->scalars));
    BENCH_TRY(spf_matrix_inverse_diagonal(s->system->a, s->inverse_diagonal));
    s->product.variant = choose_variant(s);
    return cusparse_product_open(&s->product, s->p, s->q);
}

timing cusparse_measure_cg(const problem *p, spf_array b, spf_array x, int64_t iterations)
{
    cg s = {
        .system = p,
        .iterations = iterations,
        .product = {.shape = p->a, .arrays = p->data.csr, .op = CUSPARSE_OPERATION_NON_TRANSPOSE},
        .b = b,
        .x = x};
    spf_array *const vectors[] = {&s.r, &s.z, &s.p, &s.q, &s.inverse_diagonal, NULL};
    const spf_status status = prepare(&s, vectors);
    timing t =
        status == SPF_OK ? measure_wait(p->setup, solve, reset, &s) : timing_from_error(status);
    t.seconds /= (double)iterations;
    cusparse_product_close(&s.product);
    for (spf_array *const *vector = vectors; *vector != NULL; vector++)
        spf_array_free(p->setup->ctx, *vector);
    spf_array_free(p->setup->ctx, &s.scalars);
    if (s.handle != NULL)
        (void)cublas.destroy(s.handle);
    return t;
}
