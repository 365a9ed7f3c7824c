/* Solves a Poisson problem with CG and no stored matrix: the operator is a CUDA kernel of our own.
 * stencil.c is the same program for the CPU.
 *
 *     nvcc stencil_cuda.cu $(pkg-config --cflags --libs sparsefmt) -o stencil_cuda */
#include <sparsefmt.h>

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static void check(spf_status status)
{
    if (status != SPF_OK) {
        fprintf(stderr, "stencil_cuda: %s\n", spf_last_error());
        exit(EXIT_FAILURE);
    }
}

/* y = A x for the 5-point stencil on a square grid, with zeros outside it. */
static __global__ void stencil(int side, const double *x, double *y)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = i / side;
    const int column = i % side;
    if (row < side)
        y[i] = 4 * x[i] - (column > 0 ? x[i - 1] : 0) - (column < side - 1 ? x[i + 1] : 0) -
               (row > 0 ? x[i - side] : 0) - (row < side - 1 ? x[i + side] : 0);
}

/* Only launches: the solver's own kernels follow on the same stream. */
static spf_status apply_stencil(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    const int side = *static_cast<const int *>(data);
    const int threads = 256;
    const int blocks = (side * side + threads - 1) / threads;
    cudaStream_t stream = static_cast<cudaStream_t>(spf_context_stream(ctx));
    stencil<<<blocks, threads, 0, stream>>>(side, static_cast<const double *>(x.data),
                                            static_cast<double *>(y.data));
    const cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? SPF_OK
                                : spf_set_error(SPF_ERROR_DEVICE, cudaGetErrorString(error));
}

int main()
{
    int side = 10;
    const int n = side * side;
    spf_context *ctx;
    spf_array b, x;
    check(spf_context_create(SPF_BACKEND_CUDA, &ctx));
    check(spf_array_alloc(ctx, SPF_F64, n, &b));
    check(spf_array_alloc(ctx, SPF_F64, n, &x));
    check(spf_vector_fill(ctx, 1, b));

    spf_operator *a;
    spf_solver *solver;
    spf_solver_options options = SPF_SOLVER_OPTIONS_INIT;
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    options.relative_tolerance = 1e-5;
    check(spf_operator_create(ctx, n, n, SPF_F64, apply_stencil, &side, &a));
    check(spf_solver_create(SPF_METHOD_CG, a, NULL, &options, &solver));
    check(spf_solver_solve(solver, b, x, &result));

    double largest;
    check(spf_vector_norm(ctx, x, SPF_NORM_INF, &largest));
    printf("converged in %d iterations; the largest x is %.5f\n", int(result.iterations), largest);

    spf_solver_destroy(solver);
    spf_operator_destroy(a);
    spf_array_free(ctx, &x);
    spf_array_free(ctx, &b);
    spf_context_destroy(ctx);
    return EXIT_SUCCESS;
}
