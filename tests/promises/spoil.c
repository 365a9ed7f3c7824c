#include "spoil.h"

#include <math.h>

static bool spoils(trial *t, const char *how)
{
    if (t->spoil < 0 || t->spoil-- > 0)
        return false;
    t->spoiled = how;
    test_label(TEST_LABEL_STEP, "attempt %d, with %s", t->attempt, how);
    return true;
}

spf_type other_value_type(spf_type type)
{
    if (test_is_complex(type))
        return type == SPF_C64 ? SPF_C128 : SPF_C64;
    return type == SPF_F32 ? SPF_F64 : SPF_F32;
}

spf_context *context(trial *t)
{
    return spoils(t, "no context") ? NULL : t->cell.ctx;
}

spf_matrix *matrix(trial *t)
{
    return spoils(t, "no matrix") ? NULL : t->scene->a;
}

spf_matrix *right_factor(trial *t)
{
    test_cell cell = t->cell;
    int64_t rows = SCENE_ORDER;
    if (spoils(t, "no second matrix"))
        return NULL;
    if (spoils(t, "a matrix of another context"))
        cell.ctx = test_context(cell.backend);
    else if (spoils(t, "a matrix of another type"))
        cell.type = other_value_type(cell.type);
    else if (spoils(t, "a matrix with fewer rows"))
        rows--;
    else
        return t->scene->b;
    return test_matrix(cell, REFERENCE(rows, SCENE_ORDER, {0, 0, 1}));
}

spf_matrix *second_matrix(trial *t)
{
    if (spoils(t, "a matrix with more columns"))
        return test_matrix(t->cell, REFERENCE(SCENE_ORDER, SCENE_ORDER + 1, {0, 0, 1}));
    return right_factor(t);
}

spf_array array(trial *t, spf_array good, unsigned demands)
{
    const bool holds_values = good.type != SPF_I32 && good.type != SPF_I64;
    spf_context *ctx = t->cell.ctx;
    if (spoils(t, "null data"))
        return (spf_array){NULL, good.size, good.type};
    if (spoils(t, "a negative size"))
        return (spf_array){good.data, -1, good.type};
    if (spoils(t, "an absurd size"))
        return (spf_array){good.data, INT64_MAX, good.type};
    if (spoils(t, "an unknown type"))
        return (spf_array){good.data, good.size, (spf_type)0};
    if (spoils(t, "misaligned data"))
        return (spf_array){(char *)good.data + 1, good.size, good.type};
    if (spoils(t, "indices for values, or values for indices"))
        return test_zeros(ctx, holds_values ? SPF_I64 : SPF_F64, good.size);
    if ((demands & SIZED) != 0 && spoils(t, "an element too few"))
        return spf_array_slice(good, 0, good.size - 1);
    if ((demands & SIZED) != 0 && spoils(t, "an element too many"))
        return test_zeros(ctx, good.type, good.size + 1);
    if ((demands & TYPED) != 0 && holds_values && spoils(t, "the other value type"))
        return test_zeros(ctx, other_value_type(good.type), good.size);
    if ((demands & RESIDENT) != 0 && t->cell.backend == SPF_BACKEND_CUDA &&
        test_is_complex(good.type) && spoils(t, "data aligned only to a real part"))
        return (spf_array){(char *)good.data + spf_type_size(good.type) / 2, good.size, good.type};
    if ((demands & RESIDENT) != 0 && t->cell.backend == SPF_BACKEND_CUDA &&
        spoils(t, "host memory"))
        return test_on_host(ctx, good);
    return good;
}

spf_array vector(trial *t, spf_array good)
{
    return array(t, good, RESIDENT | SIZED | TYPED);
}

static int64_t extent(trial *t, int64_t good)
{
    return spoils(t, "an extent that is one too small") ? good - 1 : dimension(t, good);
}

spf_dense any_block(trial *t, spf_dense good, unsigned demands)
{
    good.values = spoils(t, "an element too few")
                      ? spf_array_slice(good.values, 0, good.values.size - 1)
                      : array(t, good.values, demands);
    good.rows = dimension(t, good.rows);
    good.cols = dimension(t, good.cols);
    good.leading = extent(t, good.leading);
    good.order = (spf_order)enumerator(t, (int)good.order);
    return good;
}

spf_dense block(trial *t, spf_dense good)
{
    good.rows -= spoils(t, "a row too few");
    good.cols -= spoils(t, "a column too few");
    return any_block(t, good, RESIDENT | TYPED);
}

double finite_scalar(trial *t, double good)
{
    if (spoils(t, "NaN"))
        return (double)NAN;
    if (spoils(t, "an infinity"))
        return -(double)INFINITY;
    return test_real_type(t->cell.type) == SPF_F32 && spoils(t, "a scalar past float's range")
               ? 1e39
               : good;
}

spf_complex finite_complex(trial *t, double re, double im)
{
    re = finite_scalar(t, re);
    return (spf_complex){re, finite_scalar(t, im)};
}

int64_t dimension(trial *t, int64_t good)
{
    if (spoils(t, "-1"))
        return -1;
    if (spoils(t, "the least integer"))
        return INT64_MIN;
    if (spoils(t, "an integer whose low half is good"))
        return good + ((int64_t)1 << 32);
    return spoils(t, "the greatest integer") ? INT64_MAX : good;
}

int64_t within(trial *t, int64_t good)
{
    return spoils(t, "a place outside the matrix") ? SCENE_ORDER : dimension(t, good);
}

int enumerator(trial *t, int good)
{
    if (spoils(t, "a negative enumerator"))
        return -1;
    return spoils(t, "an unknown enumerator") ? 99 : good;
}

spf_type value_type(trial *t)
{
    return spoils(t, "an index type") ? SPF_I32 : (spf_type)enumerator(t, (int)t->cell.type);
}

void *required(trial *t, void *good)
{
    return spoils(t, "a null pointer") ? NULL : good;
}

const char *text(trial *t, const char *good)
{
    return spoils(t, "a null string") ? NULL : good;
}

void *sized(trial *t, void *good)
{
    if (spoils(t, "a struct that was only zeroed"))
        return test_alloc(1, sizeof(spf_profile));
    return good;
}

spf_context **out_context(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.context = (void *)t->scene;
    return &t->scene->made.context;
}

spf_matrix **out_matrix(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.matrix = (void *)t->scene;
    return &t->scene->made.matrix;
}

spf_operator **out_operator(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.op = (void *)t->scene;
    return &t->scene->made.op;
}

spf_solver **out_solver(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.solver = (void *)t->scene;
    return &t->scene->made.solver;
}

spf_dirichlet **out_dirichlet(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.dirichlet = (void *)t->scene;
    return &t->scene->made.dirichlet;
}

spf_array *out_array(trial *t)
{
    if (spoils(t, "no output"))
        return NULL;
    t->scene->made.array = (spf_array){t->scene, 1, SPF_F32};
    return &t->scene->made.array;
}
