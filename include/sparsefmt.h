/* libsparsefmt: sparse matrices on an NVIDIA GPU or the CPU.
 *
 * Each function's comment says whether it is asynchronous or synchronous. An asynchronous one
 * queues work on the context's stream and returns; it allocates nothing and may be captured in a
 * CUDA graph. A synchronous one has finished when it returns, and is refused with
 * SPF_ERROR_UNSUPPORTED during a capture. On the CPU every call has finished when it returns.
 *
 * Managed memory counts as a GPU's own, so synchronize before reading it on the host. Pinned memory
 * counts as the host's.
 *
 * Any function that returns a status may fail with SPF_ERROR_INVALID_ARGUMENT or SPF_ERROR_DEVICE,
 * and any that is synchronous or creates something with SPF_ERROR_OUT_OF_MEMORY. Options that set a
 * field from a later version give SPF_ERROR_UNSUPPORTED. A failed call leaves matrices as they were
 * and sets *out to NULL; spf_last_error() gives the cause in words. */
#ifndef SPARSEFMT_H
#define SPARSEFMT_H

#include <sparsefmt/amg.h>
#include <sparsefmt/array.h>
#include <sparsefmt/auto.h>
#include <sparsefmt/base.h>
#include <sparsefmt/compose.h>
#include <sparsefmt/context.h>
#include <sparsefmt/convert.h>
#include <sparsefmt/dense.h>
#include <sparsefmt/factor.h>
#include <sparsefmt/gallery.h>
#include <sparsefmt/interchange.h>
#include <sparsefmt/io.h>
#include <sparsefmt/layout.h>
#include <sparsefmt/matrix.h>
#include <sparsefmt/memory.h>
#include <sparsefmt/operations.h>
#include <sparsefmt/operator.h>
#include <sparsefmt/ordering.h>
#include <sparsefmt/product.h>
#include <sparsefmt/solver.h>
#include <sparsefmt/spgemm.h>
#include <sparsefmt/vector.h>

#endif
