/* Failure is a status and a message: null and mismatched arguments to every public function. */
#include "suites.h"
#include "trial.h"

#include <string.h>

static const char stale[] = "an earlier failure";

static void spoil_next_argument(trial *t)
{
    if (t->attempt == 0) {
        trial_new_scene(t);
        t->fingerprint = scene_fingerprint(t->scene);
    }
    t->spoil = t->attempt;
    spf_set_error(SPF_ERROR_FILE, stale);
}

static void expect_refusal(trial *t, spf_status status)
{
    t->done = t->spoiled == NULL;
    if (t->done) {
        EXPECT_OK(status);
        return;
    }
    EXPECT_MSG(status == SPF_ERROR_INVALID_ARGUMENT ||
                   (status == SPF_ERROR_SIZE_LIMIT && strstr(t->spoiled, "integer") != NULL),
               "the status is '%s': %s", spf_status_name(status), spf_last_error());
    EXPECT_MSG(spf_last_error()[0] != '\0' && strcmp(spf_last_error(), stale) != 0,
               "there is no message");
    trial_expect_no_trace(t);
}

/* Checks come before the choice of kernel, so one format is enough on the GPU. CSR, whose cells
 * have more calls, comes twice on the CPU. */
START_TEST(each_bad_argument_is_refused_without_a_trace)
{
    static const spf_type types[] = {SPF_F64, SPF_C64, SPF_C128, SPF_F32};
    const bool on_gpu = _i == (int)test_last_format() + 1;
    const spf_backend backend = on_gpu ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU;
    const test_cell cell = {test_context(backend), backend, types[_i % TEST_COUNT(types)],
                            on_gpu ? SPF_FORMAT_CSR
                                   : (spf_format)(SPF_FORMAT_CSR + _i % (int)test_last_format()),
                            false};
    test_label(TEST_LABEL_CELL, "%s %s %s", spf_backend_name(backend), spf_format_name(cell.format),
               spf_type_name(cell.type));
    try_every_call((sweep){spoil_next_argument, expect_refusal}, cell);
}
END_TEST

START_TEST(functions_without_a_status_take_null)
{
    spf_array empty = spf_array_f64(NULL, 0);
    spf_context_destroy(NULL);
    spf_matrix_destroy(NULL);
    spf_operator_destroy(NULL);
    spf_solver_destroy(NULL);
    spf_array_free(NULL, &empty);
    spf_array_free(test_context(SPF_BACKEND_CPU), NULL);

    EXPECT(spf_context_backend(NULL) == SPF_BACKEND_AUTO && spf_context_device(NULL) == -1);
    EXPECT(spf_context_device_name(NULL)[0] == '\0' && spf_context_stream(NULL) == NULL);
    EXPECT(spf_context_threads(NULL) == 0);
    EXPECT(spf_matrix_rows(NULL) == 0 && spf_matrix_cols(NULL) == 0 && spf_matrix_nnz(NULL) == 0);
    EXPECT(spf_matrix_bytes(NULL) == 0 && spf_matrix_format(NULL) == 0 &&
           spf_matrix_type(NULL) == 0);
    EXPECT(spf_matrix_context(NULL) == NULL && spf_matrix_format_reason(NULL)[0] == '\0');
    EXPECT(spf_operator_rows(NULL) == 0 && spf_operator_cols(NULL) == 0);
    EXPECT(spf_operator_type(NULL) == 0 && spf_operator_context(NULL) == NULL);
    EXPECT(spf_gallery_find(NULL) == -1 && spf_gallery_name(-1) == NULL);
    EXPECT(spf_gallery_description(-1) == NULL);
    EXPECT_ERROR(spf_set_error(SPF_ERROR_FILE, NULL), SPF_ERROR_FILE,
                 spf_status_name(SPF_ERROR_FILE));
}
END_TEST

Suite *arguments_suite(void)
{
    Suite *suite = suite_create("arguments");
    if (!test_is_quick())
        test_add_loop(suite, each_bad_argument_is_refused_without_a_trace,
                      (int)test_last_format() + 1 + test_has_gpu());
    test_add(suite, functions_without_a_status_take_null);
    return suite;
}
