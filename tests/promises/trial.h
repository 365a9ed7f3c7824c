/* Putting every public call through a series of attempts.
 *
 * calls.c writes each call once, with its arguments passed through the functions of spoil.h. A
 * sweep decides what each attempt does around the call: spoil an argument, refuse an allocation,
 * capture it in a graph. */
#ifndef TESTS_PROMISES_TRIAL_H
#define TESTS_PROMISES_TRIAL_H

#include "scene.h"

typedef enum {
    CALL_ASYNCHRONOUS,
    CALL_SYNCHRONOUS,
    CALL_SYNCHRONOUS_IN_PLACE, /* waits, but allocates nothing */
    CALL_PREPARES,             /* waits for what only a first call needs, and then launches */
    CALL_ON_HOST               /* neither queues work nor waits */
} call_kind;

static inline bool call_waits(call_kind kind)
{
    return kind != CALL_ASYNCHRONOUS && kind != CALL_ON_HOST;
}

typedef struct trial trial;

typedef struct {
    void (*before)(trial *t);
    /* Sets t->done after the last attempt. */
    void (*after)(trial *t, spf_status status);
} sweep;

struct trial {
    sweep sweep;
    test_cell cell;
    void (*furnish)(scene *s); /* adds what this group of calls needs, or is NULL */

    const char *call;
    call_kind kind;
    int attempt; /* from 0 */
    bool done;
    int mark;
    scene *scene;

    /* For the sweep's own use, from one attempt to the next. */
    uint64_t fingerprint;
    int64_t count;

    /* The spoiled variants still to pass over, or a negative number for none; then what was done.
     */
    int spoil;
    const char *spoiled;
};

/* Runs every call through the sweep. Those that take no matrix run in the CSR cells only. */
void try_every_call(sweep how, test_cell cell);

/* Two of its groups. */
void interchange_input_calls(trial *t);
void interchange_output_calls(trial *t);

/* Frees the trial's scene; and makes a fresh one. */
void trial_clear_scene(trial *t);
void trial_new_scene(trial *t);

/* After a failed call: it made nothing, and left the scene with t->fingerprint. */
void trial_expect_no_trace(trial *t);

void trial_begin(trial *t, call_kind kind, const char *call);
bool trial_next(trial *t);

#define TRY(t, kind, call)                                                                         \
    for (trial_begin(t, kind, #call); trial_next(t);)                                              \
    (t)->sweep.after(t, call)

#endif
