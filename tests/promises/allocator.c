/* A caller's allocator serves every call, and gets every byte back. */
#include "../watch/watch.h"
#include "ledger.h"
#include "suites.h"
#include "trial.h"

enum { PLAIN, ALLOCATOR, ALLOCATOR_AND_POOL };

static ledger *sweep_ledger;

static void choose_memory(trial *t)
{
    if (t->attempt == ALLOCATOR)
        sweep_ledger = ledger_install(t->cell.ctx);
    if (t->attempt == ALLOCATOR_AND_POOL)
        EXPECT_OK(spf_context_set_pool(t->cell.ctx, INT64_MAX));
    trial_new_scene(t);
#if SPFI_HAVE_CUDA
    /* Work that strays from the stream would then meet a block too early or too late. */
    if (t->attempt != PLAIN && t->cell.backend == SPF_BACKEND_CUDA) {
        test_use_new_stream(t->cell.ctx);
        test_stall(t->cell.ctx);
    }
#endif
}

static void expect_same_outcome(trial *t, spf_status status)
{
    EXPECT_OK(status);
    const uint64_t outcome = scene_fingerprint(t->scene);
    EXPECT_MSG(t->attempt == PLAIN || outcome == t->fingerprint, "the result is not the first one");
    t->fingerprint = outcome;
    trial_clear_scene(t);
    t->done = t->attempt == ALLOCATOR_AND_POOL;
    if (t->done) {
        EXPECT_OK(spf_context_set_pool(t->cell.ctx, 0));
        EXPECT_OK(spf_context_set_allocator(t->cell.ctx, NULL));
    }
    if (t->attempt != PLAIN)
        EXPECT_SETTLED(sweep_ledger);
}

START_TEST(every_call_gives_the_same_bits_from_any_memory)
{
    try_every_call((sweep){choose_memory, expect_same_outcome}, test_grid_cell(_i));
}
END_TEST

static void refuse_next_request(trial *t)
{
    if (t->attempt == 0) {
        trial_new_scene(t);
        t->fingerprint = scene_fingerprint(t->scene);
    }
    sweep_ledger->requests = 0;
    sweep_ledger->failing = t->attempt;
}

static void expect_out_of_memory(trial *t, spf_status status)
{
    sweep_ledger->failing = -1;
    t->done = sweep_ledger->requests <= t->attempt;
    if (!t->done) {
        EXPECT_ERROR(status, SPF_ERROR_OUT_OF_MEMORY, "bytes");
        trial_expect_no_trace(t);
        return;
    }
    EXPECT_OK(status);
    trial_clear_scene(t);
    EXPECT_SETTLED(sweep_ledger);
}

START_TEST(a_refusal_by_the_allocator_leaves_no_trace)
{
    const test_cell cell = test_grid_cell(_i);
    sweep_ledger = ledger_install(cell.ctx);
    try_every_call((sweep){refuse_next_request, expect_out_of_memory}, cell);
}
END_TEST

START_TEST(a_matrix_takes_its_bytes_from_the_allocator_alone)
{
    const test_cell cell = test_grid_cell(_i);
    const ledger *l = ledger_install(cell.ctx);
    const test_reference r = test_shape("scattered");
    const spf_matrix *source = test_matrix(cell, r);
    const int64_t before = l->bytes;
    const int64_t elsewhere = watch_read().live_bytes;
    spf_memory_usage usage = SPF_MEMORY_USAGE_INIT;
    const spf_matrix *a = test_convert(source, cell.format);
    EXPECT(l->bytes - before == spf_matrix_bytes(a));
    EXPECT(watch_read().live_bytes - elsewhere < 8192);
    EXPECT_OK(spf_context_memory_usage(cell.ctx, &usage));
    EXPECT(usage.used_bytes == l->bytes && usage.cached_bytes == 0);
    EXPECT_PRODUCT(SPF_TRANSPOSE, 2, a, 3, r);
}
END_TEST

START_TEST(the_profile_holds_one_copy_of_the_entries_at_a_time)
{
    const test_cell cell = test_grid_cell(_i);
    ledger *l = ledger_install(cell.ctx);
    const spf_matrix *a = test_matrix(cell, test_shape("every length to 1,100"));
    const int64_t copy = spf_matrix_nnz(a) * (int64_t)(spf_type_size(cell.type) + sizeof(int32_t));
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_profile profile = SPF_PROFILE_INIT;
    options.allowed_formats = SPF_FORMAT_BIT(SPF_FORMAT_PACKED);
    l->most_bytes = l->bytes + 2 * copy - 1;
    EXPECT_OK(spf_matrix_profile(a, &options, &profile));
    l->most_bytes = INT64_MAX;
}
END_TEST

START_TEST(the_allocator_is_released_when_the_context_ends)
{
    spf_context *ctx = NULL;
    spf_matrix *a = NULL;
    EXPECT_OK(spf_context_create(spf_context_backend(test_backend_context(_i)), &ctx));
    const ledger *l = ledger_install(ctx);
    EXPECT_OK(spf_context_set_pool(ctx, INT64_MAX));
    EXPECT_OK(spf_gallery_identity(ctx, 100, SPF_F64, &a));
    spf_context_destroy(ctx);
    EXPECT(l->releases == 0 && l->bytes >= spf_matrix_bytes(a));
    spf_matrix_destroy(a);
    EXPECT(l->releases == 1);
    EXPECT_SETTLED(l);
}
END_TEST

START_TEST(the_allocator_changes_only_while_nothing_is_allocated)
{
    spf_context *ctx = test_backend_context(_i);
    const ledger *first = ledger_install(ctx);
    ledger *second = ledger_new(ctx);
    const spf_allocator allocator = ledger_allocator(second);
    EXPECT_OK(spf_context_set_pool(ctx, INT64_MAX));
    const int mark = test_mark();
    EXPECT_VALUES(ctx, test_zeros(ctx, SPF_F64, 3), 0, 0, 0);
    EXPECT_ERROR(spf_context_set_allocator(ctx, &allocator), SPF_ERROR_UNSUPPORTED, "256 bytes");
    EXPECT_ERROR(spf_context_set_allocator(ctx, NULL), SPF_ERROR_UNSUPPORTED, "allocator");
    EXPECT(first->releases == 0 && second->releases == 0);
    test_release_to(mark);
    EXPECT_OK(spf_context_set_allocator(ctx, &allocator));
    EXPECT(first->releases == 1 && second->releases == 0);
    EXPECT_SETTLED(first);
    test_zeros(ctx, SPF_F64, 3);
    EXPECT(second->count == 1);
}
END_TEST

START_TEST(a_faulty_allocator_is_named)
{
    spf_context *ctx = test_backend_context(_i);
    const bool on_gpu = spf_context_backend(ctx) == SPF_BACKEND_CUDA;
    ledger *l = ledger_install(ctx);
    spf_allocator lacking = ledger_allocator(l);
    spf_array array;
    lacking.deallocate = NULL;
    EXPECT_INVALID(spf_context_set_allocator(ctx, &lacking), "'s deallocate function");
    lacking.allocate = NULL;
    EXPECT_INVALID(spf_context_set_allocator(ctx, &lacking), "'s allocate function");
    l->skew = SPF_ALLOCATOR_ALIGNMENT / 2;
    EXPECT_INVALID(spf_array_alloc(ctx, SPF_F64, 10, &array), "not aligned to 64 bytes");
    l->skew = 0;
    if (test_has_gpu()) {
        l->memory = on_gpu ? SPF_BACKEND_CPU : SPF_BACKEND_CUDA;
        EXPECT_INVALID(spf_array_alloc(ctx, SPF_F64, 10, &array), "device memory");
    }
    EXPECT(array.data == NULL && l->releases == 0);
    EXPECT_SETTLED(l);
}
END_TEST

/* The system's blocks are better aligned than a caller's need be. */
START_TEST(the_stated_alignment_is_enough)
{
    const test_cell cell = test_grid_cell(_i);
    ledger_install(cell.ctx)->skew = SPF_ALLOCATOR_ALIGNMENT;
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const spf_matrix *a = test_matrix(cell, shapes.matrix);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 2, a, 3, shapes.matrix);
        EXPECT_PRODUCT(SPF_TRANSPOSE, 1, a, 0, shapes.matrix);
    }
}
END_TEST

Suite *allocator_suite(void)
{
    Suite *suite = suite_create("allocator");
    test_add_sweep_grid(suite, a_matrix_takes_its_bytes_from_the_allocator_alone);
    test_add_backends(suite, the_allocator_is_released_when_the_context_ends);
    test_add_backends(suite, the_allocator_changes_only_while_nothing_is_allocated);
    test_add_backends(suite, a_faulty_allocator_is_named);
    if (test_is_quick())
        return suite;
    test_add_half_grid(suite, the_profile_holds_one_copy_of_the_entries_at_a_time);
    test_add_sweep_grid(suite, the_stated_alignment_is_enough);
    test_add_sweep_grid(suite, every_call_gives_the_same_bits_from_any_memory);
    test_add_sweep_grid(suite, a_refusal_by_the_allocator_leaves_no_trace);
    return suite;
}
