/* Compiled as C99 and as C++: the library works in arrays of each one's complex types, and of
 * CUDA's, with no cast and no copy. */
#include <sparsefmt.h>

#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> native_c64;
typedef std::complex<double> native_c128;
#else
#include <complex.h>
typedef float complex native_c64;
typedef double complex native_c128;
#endif

#if WITH_CUDA
#include <cuComplex.h>
#endif

/* v = (i, 2, 0): the 1 x 1 matrix borrows v[0], and v[2] becomes its product with v[1]. The matrix
 * is conjugated first. */
static int multiplies_in_place(spf_context *ctx, spf_array v)
{
    static const int32_t offsets[] = {0, 1};
    static const int32_t columns[] = {0};
    spf_matrix *a = NULL;
    const int worked =
        spf_matrix_from_csr(ctx, 1, 1, spf_array_i32(offsets, 2), spf_array_i32(columns, 1),
                            spf_array_slice(v, 0, 1), SPF_BORROW, &a) == SPF_OK &&
        spf_matrix_conjugate(a) == SPF_OK &&
        spf_spmv(SPF_NO_TRANSPOSE, 1, a, spf_array_slice(v, 1, 1), 0, spf_array_slice(v, 2, 1)) ==
            SPF_OK;
    spf_matrix_destroy(a);
    return worked;
}

#define CHECK(type, part, array_of)                                                                \
    do {                                                                                           \
        part parts[] = {0, 1, 2, 0, 0, 0};                                                         \
        type v[3];                                                                                 \
        memcpy((void *)v, parts, sizeof v);                                                        \
        const int worked = multiplies_in_place(ctx, array_of(v, 3));                               \
        memcpy(parts, v, sizeof v);                                                                \
        if (!worked || parts[1] != -1 || parts[4] != 0 || parts[5] != -2) {                        \
            fprintf(stderr, "an array of %s failed. %s\n", #type, spf_last_error());               \
            failures++;                                                                            \
        }                                                                                          \
    } while (0)

int main(void)
{
    spf_context *ctx = NULL;
    int failures = spf_context_create(SPF_BACKEND_CPU, &ctx) != SPF_OK;
    CHECK(native_c64, float, spf_array_c64);
    CHECK(native_c128, double, spf_array_c128);
    CHECK(spf_complex, double, spf_array_c128);
#if WITH_CUDA
    CHECK(cuComplex, float, spf_array_c64);
    CHECK(cuDoubleComplex, double, spf_array_c128);
#endif
    spf_context_destroy(ctx);
    return failures;
}
