/* To other CUDA code in the process, a call is ordinary work on the caller's stream. */
#include "suites.h"

#if SPFI_HAVE_CUDA
#include "neighbour_kernels.h"
#include "trial.h"

#include "backend/cuda/driver.h"
#include "backend/cuda/runtime.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Loading a kernel at its first launch may wait for the GPU, so each race is run twice. */
enum { RACES = 2 };

static void linger_before(trial *t)
{
    trial_new_scene(t);
    EXPECT_CUDA(neighbour_linger(test_use_new_stream(t->cell.ctx)));
}

static void expect_results_complete(trial *t, spf_status status)
{
    spf_context *ctx = t->cell.ctx;
    const scene *s = t->scene;
    EXPECT_OK(status);
    EXPECT_CUDA(neighbour_copy_hastily(spf_context_stream(ctx), s->memory, s->snapshot));
    EXPECT_SAME_BITS(ctx, s->snapshot, s->memory);
    t->done = t->attempt == RACES - 1 || t->kind != CALL_ASYNCHRONOUS;
}

START_TEST(the_next_kernel_sees_the_results_of_every_call)
{
    try_every_call((sweep){linger_before, expect_results_complete}, test_grid_cell(_i));
}
END_TEST

/* What a hasty kernel sees of y = A x, where y was NaN before. */
static spf_array race_with_spmv(const spf_matrix *a, spf_array y)
{
    spf_context *ctx = spf_matrix_context(a);
    const spf_array x = test_filled(ctx, y.type, spf_matrix_cols(a), 1);
    const spf_array seen = test_zeros(ctx, y.type, y.size);
    for (int race = 0; race < RACES; race++) {
        EXPECT_OK(spf_vector_fill(ctx, (double)NAN, y));
        EXPECT_CUDA(neighbour_linger(spf_context_stream(ctx)));
        EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
        EXPECT_CUDA(neighbour_copy_hastily(spf_context_stream(ctx), y, seen));
        EXPECT_OK(spf_context_synchronize(ctx));
    }
    return seen;
}

/* Between them the shapes reach the products that take several kernels. */
START_TEST(the_next_kernel_sees_every_spmv)
{
    const test_cell cell = test_grid_cell(_i);
    test_use_new_stream(cell.ctx);
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const spf_array y = test_zeros(cell.ctx, cell.type, shapes.matrix.rows);
        const spf_array seen = race_with_spmv(test_matrix(cell, shapes.matrix), y);
        EXPECT_SAME_BITS(cell.ctx, seen, y);
    }
}
END_TEST

/* This also shows that the races above would notice a kernel that was let in early. */
START_TEST(a_caller_may_let_the_next_kernel_in_early)
{
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            SPF_FORMAT_CSR, false};
    const test_reference r = test_laplacian(10);
    const spf_matrix *a = test_matrix(cell, r);
    const spf_array y = test_zeros(cell.ctx, cell.type, r.rows);
    test_use_new_stream(cell.ctx);
    EXPECT_OK(spf_context_set_dependent_launch(cell.ctx, 1));
    const bool saw_old_y = isnan(test_download(cell.ctx, race_with_spmv(a, y))[0]);
    EXPECT(saw_old_y == cell.ctx->gpu.overlaps_launches);
    EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 2, a, 3, r);
    EXPECT_OK(spf_context_set_dependent_launch(cell.ctx, 0));
    EXPECT_CLOSE(test_download(cell.ctx, race_with_spmv(a, y))[0], 2, 0);
}
END_TEST

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

START_TEST(cub_sorts_the_new_y)
{
    spf_context *ctx = test_context(SPF_BACKEND_CUDA);
    spf_matrix *a = NULL;
    EXPECT_OK(spf_gallery_matrix(ctx, "lp_wide:n=1000", NULL, SPF_F64, &a));
    const spf_array x = test_filled(ctx, SPF_F64, spf_matrix_cols(test_keep(a)), 1);
    const spf_array y = test_zeros(ctx, SPF_F64, spf_matrix_rows(a));
    const spf_array scratch = test_zeros(ctx, SPF_F64, 1 << 16);
    cudaStream_t stream = test_use_new_stream(ctx);
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
    double *sorted = test_download(ctx, y);
    qsort(sorted, (size_t)y.size, sizeof *sorted, compare_doubles);
    for (int race = 0; race < RACES; race++) {
        EXPECT_OK(spf_vector_fill(ctx, 0, y));
        EXPECT_CUDA(neighbour_linger(stream));
        EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
        EXPECT_CUDA(neighbour_sort(stream, y, scratch));
        EXPECT_ARRAY(ctx, y, sorted, y.size, 0);
    }
}
END_TEST

static spf_status precondition_hastily(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    (void)data;
    EXPECT_CUDA(neighbour_copy_hastily(spf_context_stream(ctx), x, y));
    return SPF_OK;
}

static spf_status precondition_by_copy(spf_context *ctx, spf_array x, spf_array y, void *data)
{
    (void)data;
    return spf_vector_copy(ctx, x, y);
}

static spf_status linger_then_multiply(spf_context *ctx, spf_array x, spf_array y, void *a)
{
    EXPECT_CUDA(neighbour_linger(spf_context_stream(ctx)));
    return spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y);
}

static spf_array solve_with(spf_matrix *a, spf_method method, spf_apply_function precondition)
{
    spf_context *ctx = spf_matrix_context(a);
    const int64_t n = spf_matrix_rows(a);
    const spf_array b = test_upload(ctx, SPF_F64, test_reals(SPF_F64, n, 1), n);
    const spf_array x = test_zeros(ctx, SPF_F64, n);
    spf_operator *op = NULL;
    spf_operator *m = NULL;
    spf_solver *solver = NULL;
    EXPECT_OK(spf_operator_create(ctx, n, n, SPF_F64, linger_then_multiply, a, &op));
    EXPECT_OK(spf_operator_create(ctx, n, n, SPF_F64, precondition, NULL, &m));
    EXPECT_OK(spf_solver_create(method, op, m, NULL, &solver));
    const spf_status status = spf_solver_solve(solver, b, x, NULL);
    spf_solver_destroy(solver);
    spf_operator_destroy(m);
    spf_operator_destroy(op);
    EXPECT_OK(status);
    return x;
}

START_TEST(a_callback_sees_the_solvers_vectors)
{
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            SPF_FORMAT_CSR, false};
    const spf_method method = (spf_method)(SPF_METHOD_CG + _i);
    spf_matrix *a = test_matrix(cell, test_laplacian(6));
    test_use_new_stream(cell.ctx);
    const spf_array x = solve_with(a, method, precondition_hastily);
    EXPECT_SAME_BITS(cell.ctx, x, solve_with(a, method, precondition_by_copy));
}
END_TEST

static spf_array graph_array(spf_context *ctx, spf_type type, int64_t size)
{
    spf_array array = {NULL, size, type};
    EXPECT_CUDA(
        cudaMallocAsync(&array.data, (size_t)size * spf_type_size(type), spf_context_stream(ctx)));
    return array;
}

/* x comes from an earlier graph, which has not been launched either. */
START_TEST(memory_of_a_graph_is_the_devices)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *ctx = cell.ctx;
    const test_reference r = test_shape("stencil");
    const test_reference changed = test_with_values(r, test_small_integers(r.nnz, 1));
    const double *given_x = test_small_integers(r.cols, 2);
    spf_matrix *a = test_matrix(cell, r);
    const spf_array inputs[] = {test_upload(ctx, cell.type, given_x, r.cols),
                                test_upload(ctx, cell.type, changed.values, r.nnz)};
    const spf_array output = test_zeros(ctx, cell.type, r.rows);
    cudaStream_t stream = test_use_new_stream(ctx);
    test_begin_capture(ctx);
    const spf_array x = graph_array(ctx, cell.type, r.cols);
    EXPECT_OK(spf_array_copy(ctx, inputs[0], x));
    cudaGraph_t earlier = test_end_capture(ctx);

    test_begin_capture(ctx);
    const spf_array values = graph_array(ctx, cell.type, r.nnz);
    const spf_array y = graph_array(ctx, cell.type, r.rows);
    const spf_array norm = graph_array(ctx, SPF_F64, 1);
    EXPECT_OK(spf_vector_copy(ctx, inputs[1], values));
    EXPECT_OK(spf_matrix_set_values(a, values));
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_OK(spf_vector_norm(ctx, y, SPF_NORM_INF, norm.data));
    EXPECT_OK(spf_array_copy(ctx, y, output));
    EXPECT_INVALID(spf_spmv(SPF_NO_TRANSPOSE, 1, a, test_host_array(cell.type, NULL, r.cols), 0, y),
                   "not in the device memory");
    EXPECT_CUDA(cudaFreeAsync(values.data, stream));
    EXPECT_CUDA(cudaFreeAsync(y.data, stream));
    cudaGraph_t later = test_end_capture(ctx);

    EXPECT_CUDA(cudaGraphLaunch(test_instantiate(earlier), stream));
    EXPECT_CUDA(cudaGraphLaunch(test_instantiate(later), stream));
    const double *wanted = test_multiply(changed, given_x);
    double largest = 0;
    for (int64_t row = 0; row < r.rows; row++)
        largest = fmax(largest, fabs(wanted[row]));
    EXPECT_ARRAY(ctx, output, wanted, r.rows, 0);
    EXPECT_VALUES(ctx, norm, largest);
    EXPECT_CUDA(cudaFreeAsync(x.data, stream));
    EXPECT_CUDA(cudaFreeAsync(norm.data, stream));
}
END_TEST

static void drop_driver_context(trial *t)
{
    trial_new_scene(t);
    EXPECT(spfi_cuda_driver_calls()->set_context(NULL) == CUDA_SUCCESS);
}

static void expect_no_driver_context(trial *t, spf_status status)
{
    EXPECT_OK(status);
    trial_clear_scene(t);
    EXPECT_MSG(spfi_cuda_current() == NULL, "the thread was left with a driver context");
    t->done = true;
}

START_TEST(a_thread_without_a_driver_context_stays_so)
{
    try_every_call((sweep){drop_driver_context, expect_no_driver_context}, test_grid_cell(_i));
}
END_TEST

static void look_up_in_driver(const char *name, void *call)
{
    void *address = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    EXPECT_MSG(address != NULL, "the driver has no %s", name);
    memcpy(call, &address, sizeof address);
}

static void destroy_driver_context(void *own)
{
    CUresult (*destroy)(CUcontext) = NULL;
    look_up_in_driver("cuCtxDestroy_v2", &destroy);
    destroy(own);
}

START_TEST(a_callers_own_driver_context_is_used_and_kept)
{
    CUresult (*create)(CUcontext *, unsigned, CUdevice) = NULL;
    CUcontext own = NULL;
    look_up_in_driver("cuCtxCreate_v2", &create);
    EXPECT(create(&own, 0, 0) == CUDA_SUCCESS);
    test_defer(destroy_driver_context, own);
    const int mark = test_mark();
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            SPF_FORMAT_PACKED, false};
    EXPECT(spfi_cuda_current() == own);
    test_use_new_stream(cell.ctx);
    scene *s = scene_new(cell);
    scene_add_solver(s);
    EXPECT_OK(spf_solver_solve(s->solver, s->x, s->y, NULL));
    EXPECT(spfi_cuda_current() == own);

    /* The stream is still that context's when the thread has let go of it. */
    const uint64_t fingerprint = scene_fingerprint(s);
    EXPECT(spfi_cuda_driver_calls()->set_context(NULL) == CUDA_SUCCESS);
    EXPECT(scene_fingerprint(s) == fingerprint && spfi_cuda_current() == NULL);
    EXPECT(spfi_cuda_driver_calls()->set_context(own) == CUDA_SUCCESS);
    test_release_to(mark);
    EXPECT(spfi_cuda_current() == own);
}
END_TEST
#endif

Suite *neighbours_suite(void)
{
    Suite *suite = suite_create("neighbours");
#if SPFI_HAVE_CUDA
    /* A sanitizer runs one kernel at a time, which leaves no race to see. */
    if (!test_has_gpu() || test_is_quick())
        return suite;
    test_add_gpu_sweep_grid(suite, the_next_kernel_sees_the_results_of_every_call);
    test_add_gpu_grid(suite, the_next_kernel_sees_every_spmv);
    test_add(suite, a_caller_may_let_the_next_kernel_in_early);
    test_add(suite, cub_sorts_the_new_y);
    test_add_loop(suite, a_callback_sees_the_solvers_vectors, SPF_METHOD_FGMRES);
    test_add_gpu_grid(suite, memory_of_a_graph_is_the_devices);
    test_add_gpu_grid(suite, a_thread_without_a_driver_context_stays_so);
    test_add(suite, a_callers_own_driver_context_is_used_and_kept);
#endif
    return suite;
}
