#include "trial.h"

void trial_clear_scene(trial *t)
{
    test_release_to(t->mark);
    t->scene = NULL;
}

void trial_new_scene(trial *t)
{
    trial_clear_scene(t);
    t->scene = scene_new(t->cell);
    if (t->furnish != NULL)
        t->furnish(t->scene);
}

void trial_expect_no_trace(trial *t)
{
    EXPECT_MSG(scene_made_nothing(t->scene), "the failed call did not clear its output");
    EXPECT_MSG(scene_fingerprint(t->scene) == t->fingerprint, "the failed call changed something");
}

void trial_begin(trial *t, call_kind kind, const char *call)
{
    t->call = call;
    t->kind = kind;
    t->attempt = -1;
    t->done = false;
    t->mark = test_mark();
    test_label(TEST_LABEL_SHAPE, "%.110s", call);
}

bool trial_next(trial *t)
{
    if (t->done) {
        trial_clear_scene(t);
        return false;
    }
    t->spoil = -1;
    t->spoiled = NULL;
    test_label(TEST_LABEL_STEP, "attempt %d", ++t->attempt);
    t->sweep.before(t);
    return true;
}
