#include "backend/cpu/isa.h"

#include <stdlib.h>
#include <strings.h>

const char *spfi_isa_name(spfi_isa isa)
{
    static const char *const names[SPFI_ISA_COUNT] = {"portable", "avx2", "avx512"};
    return names[isa];
}

bool spfi_isa_is_supported(spfi_isa isa)
{
#if SPFI_HAVE_X86
    __builtin_cpu_init();
    if (isa == SPFI_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2");
    if (isa == SPFI_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
#endif
    return isa == SPFI_ISA_PORTABLE;
}

spf_status spfi_isa_choose(spfi_isa *out)
{
    const char *wanted = getenv("SPF_CPU_ISA");
    const bool any = wanted == NULL || *wanted == '\0';
    for (int isa = SPFI_ISA_COUNT - 1; isa >= 0; isa--) {
        *out = (spfi_isa)isa;
        if (!any && strcasecmp(wanted, spfi_isa_name(*out)) != 0)
            continue;
        if (spfi_isa_is_supported(*out))
            return SPF_OK;
        if (!any)
            return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                             "SPF_CPU_ISA asks for %s, which this processor lacks", wanted);
    }
    return SPFI_INVALID("SPF_CPU_ISA is \"%s\", which is not portable, avx2 or avx512", wanted);
}
