/* From triplets in any order to CSR. */
#ifndef SPFI_CONSTRUCT_ASSEMBLE_H
#define SPFI_CONSTRUCT_ASSEMBLE_H

#include "construct/assembly_map.h"

SPF_BEGIN_DECLARATIONS

/* `count` triplets in the context's memory, whose indices count from `base` and are in range. */
typedef struct {
    int64_t rows, cols, count;
    spf_type type;
    int base;
    spfi_indices row_indices, columns;
    const void *values;
    /* For a map: which of the caller's `inputs` values each triplet has, as in its `order`. */
    spfi_indices sources;
    int64_t inputs;
} spfi_triplets;

/* Appends the mirror of each triplet off the diagonal, in temporaries, and gives all of them
 * sources. It leaves the values alone. Refuses triplets on both sides of it. Synchronous. */
spf_status spfi_mirror_triplets(spf_context *ctx, bool hermitian, spfi_triplets *triplets);

/* Whether a Hermitian matrix could not have this on its diagonal. Assembly may leave a trace of an
 * imaginary part there. */
SPFI_INLINE bool spfi_is_far_from_real(spf_complex value, double epsilon)
{
    return fabs(value.im) > 100 * epsilon * fabs(value.re);
}

/* Refuses a CSR matrix whose diagonal a Hermitian one could not have. Synchronous. */
spf_status spfi_check_real_diagonal(const spf_matrix *a);

static inline const char *spfi_triangle_flag(bool hermitian)
{
    return hermitian ? "SPF_HERMITIAN" : "SPF_SYMMETRIC";
}

/* Sorts the triplets and sums duplicates in input order. `keep` retains the map in the matrix. */
spf_status spfi_assemble(spf_context *ctx, const spfi_triplets *triplets, bool keep,
                         spf_matrix **out);

/* The quicker way for the CPU, without a map, for 1 to INT32_MAX triplets. */
SPFI_DECLARE_TYPED(spfi_assemble_cpu, (spf_context * ctx, const spfi_triplets *t, spf_matrix **out))

SPF_END_DECLARATIONS

#endif
