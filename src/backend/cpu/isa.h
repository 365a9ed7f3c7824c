/* The instruction sets that the CPU's products are compiled for, and the choice among them. */
#ifndef SPFI_BACKEND_CPU_ISA_H
#define SPFI_BACKEND_CPU_ISA_H

#include "core/status.h"

#if defined(__x86_64__)
#define SPFI_HAVE_X86 1
#else
#define SPFI_HAVE_X86 0
#endif

SPF_BEGIN_DECLARATIONS

typedef enum { SPFI_ISA_PORTABLE, SPFI_ISA_AVX2, SPFI_ISA_AVX512, SPFI_ISA_COUNT } spfi_isa;

const char *spfi_isa_name(spfi_isa isa);

/* Whether this processor and its operating system can run it. */
bool spfi_isa_is_supported(spfi_isa isa);

/* The one that the environment variable SPF_CPU_ISA names, or else the widest that is supported. */
spf_status spfi_isa_choose(spfi_isa *out);

SPF_END_DECLARATIONS

#endif
