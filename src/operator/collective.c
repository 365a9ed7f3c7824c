#include "operator/collective.h"

#include "vector/squares.h"

#include <sparsefmt/vector.h>

#include <math.h>
#include <stddef.h>
#include <string.h>

spf_status spfi_sum_on_host(const spf_operator *a, double *values, int64_t count)
{
    return a->sum != NULL ? a->sum(values, (int)count, a->sum_data) : SPF_OK;
}

spf_status spfi_sum_resident(const spf_operator *a, double *values, int64_t count, double *buffer)
{
    const int64_t bytes = count * (int64_t)sizeof *values;
    if (a->sum == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(a->ctx, buffer, values, bytes));
    SPFI_TRY(spfi_sum_on_host(a, buffer, count));
    return spfi_copy_bytes(a->ctx, values, buffer, bytes);
}

spf_status spfi_norm_over_processes(const spf_operator *a, spf_array v, double *norm)
{
    spfi_squares own = {0};
    SPFI_TRY(spf_vector_norm(a->ctx, v, SPF_NORM_FROBENIUS, norm));
    spfi_squares_add(&own, *norm);
    double sums[] = {own.small, own.medium, own.large};
    SPFI_TRY(spfi_sum_on_host(a, sums, 3));
    *norm = spfi_squares_root(&(spfi_squares){sums[0], sums[1], sums[2]});
    return SPF_OK;
}

spf_status spfi_check_not_split(const spf_operator *a, const char *what)
{
    if (a->sum != NULL)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                         "%s is not available for an operator that is split over processes", what);
    return SPF_OK;
}

/* A double travels in pieces so small that the sums of them and of their squares are exact. */
enum { PIECES = sizeof(double) / sizeof(uint16_t), STATUSES = SPF_ERROR_COMMUNICATION + 1 };

typedef struct {
    double sums[PIECES], squares[PIECES];
} moments;

/* One process's vote, or the sum of all. It holds only doubles. */
typedef struct {
    double processes;
    double statuses[STATUSES];
    moments settings[SPFI_MOST_SETTINGS];
} ballot;

static moments moments_of(double value)
{
    uint16_t pieces[PIECES] = {0};
    moments m;
    if (value != 0) /* -0 is 0 */
        memcpy(pieces, &value, sizeof pieces);
    for (int i = 0; i < PIECES; i++) {
        m.sums[i] = pieces[i];
        m.squares[i] = m.sums[i] * m.sums[i];
    }
    return m;
}

/* Equal numbers have no variance. Every process has the same sums, and so the same answer. */
static bool is_unanimous(const moments *m, double processes)
{
    for (int i = 0; i < PIECES; i++) {
        const double mean = m->sums[i] / processes;
        if (mean != floor(mean) || m->squares[i] != mean * m->sums[i])
            return false;
    }
    return true;
}

static spf_status vote(const spf_operator *a, spf_status status, const spfi_setting *settings,
                       size_t count)
{
    if (a->sum == NULL)
        return status;
    ballot b = {.processes = 1};
    b.statuses[(size_t)status < STATUSES ? status : SPF_ERROR_COMMUNICATION] = 1;
    for (size_t i = 0; i < count; i++)
        b.settings[i] = moments_of(settings[i].value);
    const size_t bytes = offsetof(ballot, settings) + count * sizeof(moments);
    SPFI_TRY(spfi_sum_on_host(a, (double *)&b, (int64_t)(bytes / sizeof(double))));
    SPFI_TRY(status);
    for (size_t other = SPF_OK + 1; other < STATUSES; other++)
        if (b.statuses[other] > 0)
            return SPFI_FAIL((spf_status)other, "the call failed on another process: %s",
                             spf_status_name((spf_status)other));
    for (size_t i = 0; i < count; i++)
        if (!is_unanimous(&b.settings[i], b.processes))
            return SPFI_INVALID("the processes were given different options: they disagree on %s",
                                settings[i].name);
    return SPF_OK;
}

static spf_status vote_on_operator(const spf_operator *a, spf_status status, const spf_operator *op)
{
    const spfi_polynomial p = spfi_shared_polynomial(op);
    const spfi_setting settings[] = {{"the value type", a->type},
                                     {"the Chebyshev degree", p.degree},
                                     {"min_eigenvalue", p.min_eigenvalue},
                                     {"max_eigenvalue", p.max_eigenvalue},
                                     {"the Chebyshev polynomial's matrix",
                                      op != NULL && p.degree > 0 && op->sum_data != a->sum_data}};
    return vote(a, status, settings, SPFI_COUNT(settings));
}

spf_status spfi_agree(const spf_operator *a, spf_status status)
{
    return vote_on_operator(a, status, a);
}

spf_status spfi_agree_on(const spf_operator *a, const spfi_setting *settings, size_t count)
{
    return vote(a, SPF_OK, settings, count);
}

spf_status spfi_agree_on_method(const spf_operator *a, spf_method method,
                                const spf_operator *preconditioner)
{
    const spfi_setting settings[] = {
        {"the method", method},
        {"the kind of preconditioner", preconditioner != NULL && !preconditioner->is_diagonal}};
    SPFI_TRY(spfi_agree_on(a, settings, SPFI_COUNT(settings)));
    SPFI_TRY(vote_on_operator(a, SPF_OK, preconditioner));
    const spfi_setting reach = {"whether the preconditioner spans them",
                                preconditioner != NULL && preconditioner->sum != NULL};
    return spfi_agree_on(a, &reach, 1);
}
