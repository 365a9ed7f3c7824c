#include "solve/collective.h"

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

spf_status spfi_agree(const spf_operator *a, spf_status status)
{
    double processes_with[SPF_ERROR_COMMUNICATION + 1] = {0};
    const size_t statuses = SPFI_COUNT(processes_with);
    processes_with[(size_t)status < statuses ? status : SPF_ERROR_COMMUNICATION] = 1;
    SPFI_TRY(spfi_sum_on_host(a, processes_with, (int64_t)statuses));
    SPFI_TRY(status);
    for (size_t other = SPF_OK + 1; other < statuses; other++)
        if (processes_with[other] > 0)
            return SPFI_FAIL((spf_status)other, "the call failed on another process: %s",
                             spf_status_name((spf_status)other));
    return SPF_OK;
}

/* FNV-1a, small enough that sums of it are exact. */
static uint32_t hash(const void *data, size_t bytes)
{
    uint32_t value = 2166136261U;
    for (size_t i = 0; i < bytes; i++)
        value = (value ^ ((const unsigned char *)data)[i]) * 16777619U;
    return value;
}

spf_status spfi_check_same(const spf_operator *a, const double *settings, size_t count)
{
    const double own = hash(settings, count * sizeof *settings);
    double sums[] = {1, own};
    SPFI_TRY(spfi_sum_on_host(a, sums, 2));
    return spfi_agree(a, sums[1] == sums[0] * own
                             ? SPF_OK
                             : SPFI_INVALID("the processes were given different options"));
}
