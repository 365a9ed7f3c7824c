#include "backend/cuda/queue.h"

#include "backend/cuda/runtime.h"

#include <cuda_runtime_api.h>

/* An error that nobody can act on must not be left for the caller's next cudaGetLastError. */
static void ignore(cudaError_t error)
{
    if (error != cudaSuccess)
        (void)cudaGetLastError();
}

spf_status spfi_cuda_event_create(void **event)
{
    cudaEvent_t created = NULL;
    SPFI_TRY(spfi_cuda_check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming),
                             "creating an event"));
    *event = created;
    return SPF_OK;
}

void spfi_cuda_event_destroy(void *event)
{
    if (event != NULL)
        ignore(cudaEventDestroy(event));
}

spf_status spfi_cuda_event_record(const spf_context *ctx, void *event)
{
    return spfi_cuda_check(cudaEventRecord(event, ctx->stream), "recording an event");
}

spf_status spfi_cuda_event_wait(void *event)
{
    return spfi_cuda_check(cudaEventSynchronize(event), "waiting for an event");
}

spf_status spfi_cuda_flag_create(int32_t **on_host, int32_t **on_device)
{
    void *host = NULL;
    void *device = NULL;
    cudaError_t error = cudaHostAlloc(&host, sizeof **on_host, cudaHostAllocMapped);
    if (error == cudaSuccess) {
        *on_host = host;
        error = cudaHostGetDevicePointer(&device, host, 0);
        *on_device = device;
    }
    return spfi_cuda_check(error, "allocating 4 bytes of pinned host memory");
}

void spfi_cuda_flag_destroy(int32_t *on_host)
{
    if (on_host == NULL)
        return;
    const int mode = spfi_cuda_relax_captures();
    ignore(cudaFreeHost(on_host));
    spfi_cuda_restore_captures(mode);
}

static spf_status capture(spf_context *ctx, spf_status (*queue)(void *data), void *data,
                          cudaGraphExec_t *executable)
{
    cudaGraph_t graph = NULL;
    SPFI_TRY(spfi_cuda_check(cudaStreamBeginCapture(ctx->stream, cudaStreamCaptureModeThreadLocal),
                             "starting a graph"));
    spf_status status = queue(data);
    const spf_status ended =
        spfi_cuda_check(cudaStreamEndCapture(ctx->stream, &graph), "ending a graph");
    if (status == SPF_OK)
        status = ended;
    if (status == SPF_OK)
        status = spfi_cuda_check(cudaGraphInstantiateWithFlags(executable, graph, 0),
                                 "preparing a graph");
    if (graph != NULL)
        ignore(cudaGraphDestroy(graph));
    return status;
}

spf_status spfi_cuda_graph_create(spf_context *ctx, spf_status (*queue)(void *data), void *data,
                                  void **graph)
{
    /* The context's own stream may be the default one, which cannot be captured. */
    void *own_stream = ctx->stream;
    cudaStream_t stream = NULL;
    cudaGraphExec_t executable = NULL;
    SPFI_TRY(spfi_cuda_check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                             "creating a stream"));
    ctx->stream = stream;
    const spf_status status = capture(ctx, queue, data, &executable);
    ctx->stream = own_stream;
    ignore(cudaStreamDestroy(stream));
    if (status != SPF_OK)
        return status == SPF_ERROR_OUT_OF_MEMORY ? status : SPF_OK;
    *graph = executable;
    /* Otherwise the first launch would allocate. */
    return spfi_cuda_check(cudaGraphUpload(executable, own_stream), "uploading a graph");
}

void spfi_cuda_graph_destroy(void *graph)
{
    if (graph == NULL)
        return;
    const int mode = spfi_cuda_relax_captures();
    ignore(cudaGraphExecDestroy(graph));
    spfi_cuda_restore_captures(mode);
}

spf_status spfi_cuda_graph_launch(const spf_context *ctx, void *graph)
{
    return spfi_cuda_check(cudaGraphLaunch(graph, ctx->stream), "launching a graph");
}
