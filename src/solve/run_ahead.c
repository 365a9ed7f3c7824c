#include "solve/run_ahead.h"

#include "backend/cuda/queue.h"
#include "backend/cuda/runtime.h"

/* A batch outlasts the host's wait and next launch, yet up to two are wasted after the end. */
enum { BATCH_MICROSECONDS = 100, BYTES_PER_ROW = 96, STEPS_PER_WASTED_STEP = 16 };

/* A strong preconditioner needs few steps. Wasting a long one costs more than a gap after each. */
enum { LONG_STEP_MICROSECONDS = 700 };

/* Without a caller's callback, a step is followed by another or by a copy of the state. */
static spf_status queue_steps(spf_solver *s, int64_t first, int64_t count)
{
    for (int64_t step = first; step < first + count; step++)
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(s->ctx, s->ahead.replayable, s->method->step(s, step)));
    return SPF_OK;
}

static spf_status queue_batch(void *solver)
{
    spf_solver *s = solver;
    return queue_steps(s, 0, s->ahead.batch);
}

spf_status spfi_run_ahead_prepare(spf_solver *s)
{
    spfi_run_ahead *ahead = &s->ahead;
    const spf_operator *m = s->preconditioner;
    const double step_bytes = (double)s->a->rows * BYTES_PER_ROW * spfi_solver_parts(s);
    const double per_product = s->a->microseconds + (m != NULL ? m->microseconds : 0) +
                               2 * spfi_kernel_microseconds(step_bytes / 2);
    if (s->a->sum != NULL || isinf(per_product))
        return SPF_OK;
    ahead->batch = spfi_max(1, (int64_t)(BATCH_MICROSECONDS / (s->method->products * per_product)));
    ahead->awaits_each =
        m != NULL && !m->is_diagonal && s->method->products * per_product > LONG_STEP_MICROSECONDS;
    SPFI_TRY(spfi_cuda_flag_create(&ahead->ended, &ahead->ended_on_device));
    SPFI_TRY(spfi_cuda_event_create(&ahead->events[0]));
    SPFI_TRY(spfi_cuda_event_create(&ahead->events[1]));
    ahead->replayable = s->a->replayable && (m == NULL || m->replayable) &&
                        (s->adjoint == NULL || s->adjoint->replayable);
    if (!ahead->replayable || s->method->restarts || ahead->batch == 1)
        return SPF_OK;
    return spfi_cuda_graph_create(s->ctx, queue_batch, s, &ahead->graph);
}

spf_status spfi_run_ahead_recapture(spf_solver *s)
{
    void *graph = NULL;
    if (s->ahead.graph == NULL)
        return SPF_OK;
    const spf_status status = spfi_cuda_graph_create(s->ctx, queue_batch, s, &graph);
    spfi_cuda_graph_destroy(status == SPF_OK ? s->ahead.graph : graph);
    if (status == SPF_OK)
        s->ahead.graph = graph;
    return status;
}

void spfi_run_ahead_release(spf_solver *s)
{
    void *previous = NULL;
    (void)spfi_cuda_select(s->ctx, &previous);
    spfi_cuda_graph_destroy(s->ahead.graph);
    spfi_cuda_event_destroy(s->ahead.events[0]);
    spfi_cuda_event_destroy(s->ahead.events[1]);
    spfi_cuda_flag_destroy(s->ahead.ended);
    spfi_cuda_restore(previous);
}

spf_status spfi_run_ahead_for(spf_solver *s, int64_t steps)
{
    const spfi_run_ahead *ahead = &s->ahead;
    const volatile int32_t *ended = ahead->ended;
    int turn = 0;
    for (int64_t queued = 0, count = 0; queued < steps && *ended == 0; queued += count, turn ^= 1) {
        /* A caller's callback may cost anything, so batches start small and grow with the solve. */
        const int64_t most = ahead->replayable ? ahead->batch : 1 + queued / STEPS_PER_WASTED_STEP;
        count = spfi_min(spfi_min(most, ahead->batch), steps - queued);
        SPFI_TRY(ahead->graph != NULL && count == ahead->batch
                     ? spfi_cuda_graph_launch(s->ctx, ahead->graph)
                     : queue_steps(s, queued, count));
        SPFI_TRY(spfi_cuda_event_record(s->ctx, ahead->events[turn]));
        if (queued > 0 || ahead->awaits_each)
            SPFI_TRY(spfi_cuda_event_wait(ahead->events[ahead->awaits_each ? turn : turn ^ 1]));
    }
    return SPF_OK;
}
