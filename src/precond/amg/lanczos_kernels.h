/* Lanczos' recurrence for S A S, with vectors v that are not normalized. They are stored as S v. */
#ifndef SPFI_PRECOND_AMG_LANCZOS_KERNELS_H
#define SPFI_PRECOND_AMG_LANCZOS_KERNELS_H

#include "precond/amg/weight.h"
#include "vector/noise.h"

typedef struct {
    double square, product; /* v^H v and v^H S A S v */
} amg_project_state;

typedef struct {
    double *scale;
    spfi_element *previous, *current, *product;
    amg_project_state *steps;
    int step;
    double factor;
} amg_lanczos, amg_seed_args, amg_project_args, amg_advance_args, amg_stretch_args;

#ifdef SPFI_TYPED

SPFI_INLINE void amg_seed(const amg_lanczos *k, int64_t i)
{
    k->current[i] = spfi_narrow(k->scale[i] * spfi_noise(0, i));
}

SPFI_INLINE void amg_project(const amg_lanczos *k, int64_t i, amg_project_state *state)
{
    const spfi_wide v = k->scale[i] != 0 ? spfi_widen(k->current[i]) / fabs(k->scale[i]) : 0;
    state->square += spfi_real_part(spfi_conjugate(v) * v);
    state->product += spfi_real_part(spfi_conjugate(v) * (k->scale[i] * spfi_widen(k->product[i])));
}

SPFI_INLINE void amg_project_merge(amg_project_state *state, const amg_project_state *other)
{
    state->square += other->square;
    state->product += other->product;
}

SPFI_INLINE void amg_project_finish(const amg_lanczos *k, const amg_project_state *state)
{
    k->steps[k->step] = *state;
}

/* The next vector replaces the previous one. */
SPFI_INLINE void amg_advance(const amg_lanczos *k, int64_t i)
{
    const amg_project_state *now = k->steps + k->step;
    k->previous[i] =
        spfi_narrow(fabs(k->scale[i]) * (k->scale[i] * spfi_widen(k->product[i])) -
                    now->product / now->square * spfi_widen(k->current[i]) -
                    (k->step > 0 ? now->square / now[-1].square * spfi_widen(k->previous[i]) : 0));
}

SPFI_INLINE void amg_stretch(const amg_lanczos *k, int64_t i)
{
    k->scale[i] *= k->factor;
}

#endif

SPFI_TYPED_KERNEL(MAP, amg_seed)
SPFI_TYPED_KERNEL(REDUCE, amg_project)
SPFI_TYPED_KERNEL(MAP, amg_advance)
SPFI_TYPED_KERNEL(MAP, amg_stretch)

#endif
