/* The instruction sets that the CPU's products are compiled for, and the choice among them. */
#ifndef SPFI_BACKEND_CPU_ISA_H
#define SPFI_BACKEND_CPU_ISA_H

#include "core/value/types.h"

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

typedef struct {
    spfi_isa widest; /* that it supports */
    bool is_intel;
    unsigned signature; /* its family, model and stepping, as leaf 1 of CPUID gives them */
} spfi_processor;

spfi_processor spfi_this_processor(void);

/* The widest, but AVX2 where the gather instructions that the AVX-512 kernels use are slow. */
spfi_isa spfi_isa_for(spfi_processor processor);

/* The one that the environment variable SPF_CPU_ISA names, or else the one for this processor. */
spf_status spfi_isa_choose(spfi_isa *out);

/* As SPFI_DECLARE_MIXED and SPFI_CALL_MIXED, for a file that the build also compiles for each
 * instruction set, and that defines SPFI_SIMD_INSTANCE(name). Complex vectors take the portable
 * instance on every processor. */
#define SPFI_DECLARE_SIMD(name, parameters)                                                        \
    SPFI_DECLARE_MIXED(name##_portable, parameters)                                                \
    SPFI_REAL_TYPES(SPFI_DECLARE_ONE, SPFI_DECLARE_PAIR, name##_avx2, parameters)                  \
    SPFI_REAL_TYPES(SPFI_DECLARE_ONE, SPFI_DECLARE_PAIR, name##_avx512, parameters)
#define SPFI_CALL_SIMD(name, isa, matrix, vectors, arguments)                                      \
    ((isa) == SPFI_ISA_PORTABLE || spfi_is_complex(vectors)                                        \
         ? SPFI_CALL_MIXED(name##_portable, matrix, vectors, arguments)                            \
     : (isa) == SPFI_ISA_AVX2                                                                      \
         ? SPFI_CALL_AMONG(SPFI_REAL_TYPES, name##_avx2, matrix, vectors, arguments)               \
         : SPFI_CALL_AMONG(SPFI_REAL_TYPES, name##_avx512, matrix, vectors, arguments))

SPF_END_DECLARATIONS

#endif
