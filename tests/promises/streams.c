/* Each public call gives the same bits when it is repeated, when its inputs are still on their way
 * down a non-blocking stream, and when it is captured in a graph. A synchronous one refuses
 * capture.
 */
#include "suites.h"
#include "trial.h"

enum { FIRST, AGAIN, CAPTURED };

#if SPFI_HAVE_CUDA
/* The scene's arrays are zero until the stream gets to a copy that restores them. */
static void delay_inputs(const scene *s)
{
    spf_context *ctx = s->cell.ctx;
    const spf_array inputs = test_resident(ctx, s->memory);
    EXPECT_OK(spf_array_copy(ctx, test_zeros(ctx, SPF_I64, s->memory.size), s->memory));
    test_use_new_stream(ctx);
    test_stall(ctx);
    EXPECT_OK(spf_array_copy(ctx, inputs, s->memory));
}

static void finish_capture(trial *t, spf_status status)
{
    spf_context *ctx = t->cell.ctx;
    cudaGraph_t graph = test_end_capture(ctx);
    size_t nodes = 0;
    EXPECT_CUDA(cudaGraphGetNodes(graph, NULL, &nodes));
    EXPECT_MSG(t->kind == CALL_ASYNCHRONOUS || nodes == 0, "the call queued work");
    if (call_waits(t->kind)) {
        EXPECT_ERROR(status, SPF_ERROR_UNSUPPORTED, "captur");
        t->fingerprint = (uint64_t)t->count;
        trial_expect_no_trace(t);
        return;
    }
    EXPECT_OK(status);
    if (nodes > 0)
        EXPECT_CUDA(cudaGraphLaunch(test_instantiate(graph), spf_context_stream(ctx)));
    EXPECT_MSG(scene_fingerprint(t->scene) == t->fingerprint, "the graph gave another result");
}
#endif

static void prepare_attempt(trial *t)
{
    trial_new_scene(t);
    /* Taking a fingerprint fills the scene's probes, so every attempt takes one. */
    t->count = (int64_t)scene_fingerprint(t->scene);
#if SPFI_HAVE_CUDA
    if (t->attempt == AGAIN && t->cell.backend == SPF_BACKEND_CUDA)
        delay_inputs(t->scene);
    if (t->attempt == CAPTURED) {
        test_use_new_stream(t->cell.ctx);
        test_begin_capture(t->cell.ctx);
    }
#endif
}

static void expect_same_outcome(trial *t, spf_status status)
{
    t->done = t->attempt == (t->cell.backend == SPF_BACKEND_CUDA ? CAPTURED : AGAIN);
#if SPFI_HAVE_CUDA
    if (t->attempt == CAPTURED) {
        finish_capture(t, status);
        return;
    }
    if (t->attempt == AGAIN && t->cell.backend == SPF_BACKEND_CUDA && t->kind == CALL_SYNCHRONOUS)
        EXPECT_CUDA(cudaStreamQuery(spf_context_stream(t->cell.ctx)));
#endif
    EXPECT_OK(status);
    const uint64_t outcome = scene_fingerprint(t->scene);
    EXPECT_MSG(t->attempt == FIRST || outcome == t->fingerprint, "the result is not the first one");
    t->fingerprint = outcome;
}

START_TEST(every_call_keeps_to_its_stream)
{
    try_every_call((sweep){prepare_attempt, expect_same_outcome}, test_grid_cell(_i));
}
END_TEST

#if SPFI_HAVE_CUDA
static void upload_into(spf_context *ctx, const double *values, spf_array to)
{
    EXPECT_OK(spf_array_copy(ctx, test_host_array(to.type, values, to.size), to));
}

/* The matrix has never been multiplied when the capture starts. */
static void replay_solver_loop(test_cell cell, test_reference r)
{
    spf_matrix *a = test_matrix(cell, r);
    const spf_array values = test_zeros(cell.ctx, cell.type, r.nnz);
    const spf_array x = test_zeros(cell.ctx, cell.type, r.cols);
    const spf_array u = test_zeros(cell.ctx, cell.type, r.rows);
    const spf_array old_ax = test_zeros(cell.ctx, cell.type, r.rows);
    const spf_array new_ax = test_zeros(cell.ctx, cell.type, r.rows);
    const spf_array atu = test_zeros(cell.ctx, cell.type, r.cols);
    EXPECT_OK(spf_matrix_prepare_transpose(a, NULL));
    test_begin_capture(cell.ctx);
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, old_ax));
    EXPECT_OK(spf_matrix_set_values(a, values));
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, new_ax));
    EXPECT_OK(spf_spmv(SPF_TRANSPOSE, 1, a, u, 0, atu));
    cudaGraphExec_t loop = test_instantiate(test_end_capture(cell.ctx));
    for (uint64_t replay = 0; replay < 3; replay++) {
        const double *new_x = test_small_integers(r.cols, 10 + replay);
        const double *new_u = test_small_integers(r.rows, 20 + replay);
        const double *before = test_multiply(r, new_x);
        r.values = test_small_integers(r.nnz, 30 + replay);
        upload_into(cell.ctx, new_x, x);
        upload_into(cell.ctx, new_u, u);
        upload_into(cell.ctx, r.values, values);
        EXPECT_CUDA(cudaGraphLaunch(loop, spf_context_stream(cell.ctx)));
        EXPECT_ARRAY(cell.ctx, old_ax, before, r.rows, 0);
        EXPECT_ARRAY(cell.ctx, new_ax, test_multiply(r, new_x), r.rows, 0);
        EXPECT_ARRAY(cell.ctx, atu, test_multiply(test_transposed(r), new_u), r.cols, 0);
    }
}

START_TEST(a_solver_loop_replays_as_one_graph)
{
    static const char *const names[] = {"stencil", "long rows", "scattered"};
    const test_cell cell = test_grid_cell(_i);
    test_use_new_stream(cell.ctx);
    for (int i = 0; i < TEST_COUNT(names); i++) {
        const int mark = test_mark();
        replay_solver_loop(cell, test_shape(names[i]));
        test_release_to(mark);
    }
}
END_TEST

START_TEST(work_on_one_context_leaves_a_capture_on_another_whole)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *capturing = test_context(SPF_BACKEND_CUDA);
    const spf_array x = test_zeros(capturing, SPF_F64, 1);
    test_use_new_stream(cell.ctx);
    test_use_new_stream(capturing);
    test_begin_capture(capturing);
    EXPECT_OK(spf_vector_fill(capturing, 5, x));
    const int mark = test_mark();
    scene *s = scene_new(cell);
    scene_add_solver(s);
    EXPECT_OK(spf_solver_solve(s->solver, s->x, s->y, NULL));
    test_release_to(mark);
    EXPECT_CUDA(cudaGraphLaunch(test_instantiate(test_end_capture(capturing)),
                                spf_context_stream(capturing)));
    EXPECT_VALUES(capturing, x, 5);
}
END_TEST

START_TEST(calls_leave_the_current_device_as_it_was)
{
    test_cell cell = {NULL, SPF_BACKEND_CUDA, SPF_F64, SPF_FORMAT_HYB, false};
    const test_reference r = test_shape("tall");
    int current = -1;
    EXPECT_OK(spf_context_create_on_device(1, &cell.ctx));
    const spf_matrix *a = test_matrix(cell, r);
    spf_context_destroy(cell.ctx);
    EXPECT_PRODUCT(SPF_TRANSPOSE, 1, a, 0, r);
    const spf_array elsewhere = test_zeros(test_context(SPF_BACKEND_CUDA), SPF_F64, r.cols);
    EXPECT_INVALID(spf_matrix_row(a, 0, elsewhere), "GPU 1");
    test_release_to(0);
    EXPECT_CUDA(cudaGetDevice(&current));
    EXPECT(current == 0);
}
END_TEST
#endif

Suite *streams_suite(void)
{
    Suite *suite = suite_create("streams");
    if (!test_is_quick())
        test_add_sweep_grid(suite, every_call_keeps_to_its_stream);
#if SPFI_HAVE_CUDA
    test_add_gpu_grid(suite, a_solver_loop_replays_as_one_graph);
    if (test_is_quick())
        return suite;
    test_add_gpu_grid(suite, work_on_one_context_leaves_a_capture_on_another_whole);
    if (spf_device_count() > 1)
        test_add(suite, calls_leave_the_current_device_as_it_was);
    else if (test_has_gpu())
        test_skip("a context on another device: that needs two GPUs");
#endif
    return suite;
}
