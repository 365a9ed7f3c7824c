/* The version, and names for the enumerations. */
#include "core/numeric.h"

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *spf_version(void)
{
    return VERSION_TEXT(SPF_VERSION_MAJOR, SPF_VERSION_MINOR, SPF_VERSION_PATCH);
}

static const char *name_at(const char *const *names, size_t count, unsigned value)
{
    return value < count && names[value] != NULL ? names[value] : "unknown";
}

const char *spf_status_name(spf_status status)
{
    static const char *const names[] = {
        [SPF_OK] = "ok",
        [SPF_ERROR_OUT_OF_MEMORY] = "out of memory",
        [SPF_ERROR_INVALID_ARGUMENT] = "invalid argument",
        [SPF_ERROR_SIZE_LIMIT] = "size limit",
        [SPF_ERROR_UNSUPPORTED] = "unsupported",
        [SPF_ERROR_NO_DEVICE] = "no device",
        [SPF_ERROR_DEVICE] = "device fault",
        [SPF_ERROR_FILE] = "file error",
        [SPF_ERROR_PARSE] = "parse error",
        [SPF_ERROR_ZERO_DIAGONAL] = "zero diagonal",
        [SPF_ERROR_NOT_CONVERGED] = "not converged",
        [SPF_ERROR_COMMUNICATION] = "communication error",
    };
    return name_at(names, SPFI_COUNT(names), status);
}

const char *spf_backend_name(spf_backend backend)
{
    static const char *const names[] = {"auto", "cpu", "cuda"};
    return name_at(names, SPFI_COUNT(names), backend);
}

const char *spf_transpose_name(spf_transpose op)
{
    static const char *const names[] = {"no transpose", "transpose", "conjugate transpose"};
    return name_at(names, SPFI_COUNT(names), op);
}

const char *spf_norm_name(spf_norm norm)
{
    static const char *const names[] = {NULL, "one", "inf", "frobenius"};
    return name_at(names, SPFI_COUNT(names), norm);
}

const char *spf_part_name(spf_part part)
{
    static const char *const names[] = {"all",   "diagonal",     "off-diagonal", "lower",
                                        "upper", "strict lower", "strict upper"};
    return name_at(names, SPFI_COUNT(names), part);
}
