/* Each allocation of each public call fails in turn, on the host and on the device; and each call
 * that waits meets a device fault. */
#include "../watch/watch.h"
#include "suites.h"
#include "trial.h"

static void refuse_next_allocation(trial *t)
{
    if (t->attempt == 0) {
        t->count = watch_read().live_blocks;
        trial_new_scene(t);
        t->fingerprint = scene_fingerprint(t->scene);
    }
    watch_restart(t->attempt);
}

static void expect_no_leak(trial *t)
{
    trial_clear_scene(t);
    EXPECT_MSG(watch_read().live_blocks == t->count, "%d allocations leaked",
               (int)(watch_read().live_blocks - t->count));
}

static void expect_out_of_memory(trial *t, spf_status status)
{
    t->done = !watch_read().has_refused;
    watch_restart(WATCH_NO_FAILURE);
    if (!t->done) {
        EXPECT_MSG(t->kind != CALL_ASYNCHRONOUS && t->kind != CALL_SYNCHRONOUS_IN_PLACE,
                   "the call allocates");
        EXPECT_ERROR(status, SPF_ERROR_OUT_OF_MEMORY, "bytes");
        trial_expect_no_trace(t);
        return;
    }
    EXPECT_OK(status);
    expect_no_leak(t);
}

START_TEST(a_failed_allocation_leaves_no_trace)
{
    try_every_call((sweep){refuse_next_allocation, expect_out_of_memory}, test_grid_cell(_i));
}
END_TEST

static void feign_fault(trial *t)
{
    t->count = watch_read().live_blocks;
    trial_new_scene(t);
    watch_feign_fault(true);
}

static void expect_device_error(trial *t, spf_status status)
{
    watch_feign_fault(false);
    t->done = true;
    if (call_waits(t->kind)) {
        EXPECT_ERROR(status, SPF_ERROR_DEVICE, "illegal");
        EXPECT(scene_made_nothing(t->scene));
    }
    expect_no_leak(t);
}

START_TEST(a_device_fault_is_a_status)
{
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            _i == 0 ? SPF_FORMAT_CSR : SPF_FORMAT_PACKED, false};
    try_every_call((sweep){feign_fault, expect_device_error}, cell);
}
END_TEST

/* The sweep would pass without meaning if the library's allocations went unseen. */
START_TEST(the_bytes_of_a_matrix_are_what_it_allocates)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *source = test_matrix(cell, test_shape("scattered"));
    const int64_t before = watch_read().live_bytes;
    const spf_matrix *a = test_convert(source, cell.format);
    for (int step = 0; step < 3; step++) {
        const int64_t handles = watch_read().live_bytes - before - spf_matrix_bytes(a);
        EXPECT_MSG(handles > 0 && handles < 8192, "%d bytes are not counted", (int)handles);
        EXPECT_OK(step == 0 ? spf_matrix_prepare_transpose(a, NULL) : spf_matrix_drop_transpose(a));
    }
}
END_TEST

Suite *allocations_suite(void)
{
    Suite *suite = suite_create("allocations");
    test_add_sweep_grid(suite, the_bytes_of_a_matrix_are_what_it_allocates);
    if (!test_is_quick())
        test_add_sweep_grid(suite, a_failed_allocation_leaves_no_trace);
    if (!test_is_quick() && test_has_gpu())
        test_add_loop(suite, a_device_fault_is_a_status, 2);
    return suite;
}
