#include "streams.h"

#if SPFI_HAVE_CUDA
#include <time.h>

void test_expect_cuda(test_place place, const char *call, cudaError_t error)
{
    if (error != cudaSuccess)
        test_fail_at(place, "%s: %s", call, cudaGetErrorString(error));
}

static void destroy_graph(void *graph)
{
    cudaGraphDestroy(graph);
}

static void destroy_executable(void *executable)
{
    cudaGraphExecDestroy(executable);
}

/* A test that failed may have left a capture open. */
static void leave_stream(void *ctx)
{
    cudaStream_t stream = spf_context_stream(ctx);
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = NULL;
    cudaStreamIsCapturing(stream, &status);
    if (status != cudaStreamCaptureStatusNone &&
        cudaStreamEndCapture(stream, &graph) == cudaSuccess)
        destroy_graph(graph);
    cudaStreamSynchronize(stream);
    spf_context_set_stream(ctx, NULL);
    cudaStreamDestroy(stream);
    cudaGetLastError();
}

cudaStream_t test_use_new_stream(spf_context *ctx)
{
    cudaStream_t stream = NULL;
    EXPECT_OK(spf_context_synchronize(ctx));
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    EXPECT_OK(spf_context_set_stream(ctx, stream));
    test_defer(leave_stream, ctx);
    return stream;
}

static void pause_briefly(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL);
}

void test_stall(spf_context *ctx)
{
    EXPECT_CUDA(cudaLaunchHostFunc(spf_context_stream(ctx), pause_briefly, NULL));
}

void test_begin_capture(spf_context *ctx)
{
    EXPECT_CUDA(cudaStreamBeginCapture(spf_context_stream(ctx), cudaStreamCaptureModeGlobal));
}

cudaGraph_t test_end_capture(spf_context *ctx)
{
    cudaGraph_t graph = NULL;
    EXPECT_CUDA(cudaStreamEndCapture(spf_context_stream(ctx), &graph));
    test_defer(destroy_graph, graph);
    return graph;
}

cudaGraphExec_t test_instantiate(cudaGraph_t graph)
{
    cudaGraphExec_t executable = NULL;
    EXPECT_CUDA(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    test_defer(destroy_executable, executable);
    return executable;
}
#endif
