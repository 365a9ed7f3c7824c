/* Keeping a GPU's queue full from the host: events, a flag that kernels can raise, and graphs. */
#ifndef SPFI_BACKEND_CUDA_QUEUE_H
#define SPFI_BACKEND_CUDA_QUEUE_H

#include "backend/context.h"

SPF_BEGIN_DECLARATIONS

/* A null handle may be destroyed. */
spf_status spfi_cuda_event_create(void **event);
void spfi_cuda_event_destroy(void *event);
spf_status spfi_cuda_event_record(const spf_context *ctx, void *event);
spf_status spfi_cuda_event_wait(void *event);

/* One word of pinned host memory, and the address at which kernels reach it. */
spf_status spfi_cuda_flag_create(int32_t **on_host, int32_t **on_device);
void spfi_cuda_flag_destroy(int32_t *on_host);

/* Makes a graph of what `queue` launches on the context, without running it. Where the driver
 * cannot, succeeds with a null graph. */
spf_status spfi_cuda_graph_create(spf_context *ctx, spf_status (*queue)(void *data), void *data,
                                  void **graph);
void spfi_cuda_graph_destroy(void *graph);
spf_status spfi_cuda_graph_launch(const spf_context *ctx, void *graph);

SPF_END_DECLARATIONS

#endif
