/* CUDA streams and graphs. These exist only in a build with CUDA, and need a GPU context. */
#ifndef TESTS_SUPPORT_STREAMS_H
#define TESTS_SUPPORT_STREAMS_H

#include "runner.h"

#if SPFI_HAVE_CUDA
#include <cuda_runtime_api.h>

void test_expect_cuda(test_place place, const char *call, cudaError_t error);
#define EXPECT_CUDA(call) test_expect_cuda(TEST_HERE, #call, call)

/* Waits for the context, then moves it to a new non-blocking stream until that is released. */
cudaStream_t test_use_new_stream(spf_context *ctx);

/* Holds up the context's stream for a moment, so that work on any other would overtake it. */
void test_stall(spf_context *ctx);

/* A capture of the context's stream, which must not be the default one. */
void test_begin_capture(spf_context *ctx);
cudaGraph_t test_end_capture(spf_context *ctx);
cudaGraphExec_t test_instantiate(cudaGraph_t graph);
#endif

#endif
