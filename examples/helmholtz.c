/* A point source in a lossy medium: solves -Laplace(u) - k^2 (1 + 0.3i) u = f on a square grid.
 *
 *     cc helmholtz.c $(pkg-config --cflags --libs sparsefmt) -o helmholtz */
#include <sparsefmt.h>

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 41, N = SIDE * SIDE, CENTER = N / 2 };

static void check(spf_status status)
{
    if (status != SPF_OK) {
        fprintf(stderr, "helmholtz: %s\n", spf_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static double complex field[N];
    const double kh = 0.5; /* the wave number times the spacing */
    spf_context *ctx;
    spf_matrix *a;
    spf_array f, u;
    check(spf_context_create(SPF_BACKEND_AUTO, &ctx));
    check(spf_gallery_stencil(ctx, 5, SIDE, SIDE, 1, SPF_C128, &a));
    check(spf_matrix_add_scalar_z(a, SPF_PART_DIAGONAL, (spf_complex){-kh * kh, -0.3 * kh * kh}));

    check(spf_array_alloc(ctx, SPF_C128, N, &f));
    check(spf_array_alloc(ctx, SPF_C128, N, &u));
    check(spf_vector_fill(ctx, 1, spf_array_slice(f, CENTER, 1)));
    check(spf_solve(a, f, u, NULL, NULL));

    check(spf_array_copy(ctx, u, spf_array_c128(field, N)));
    printf("at the source, u = %.4f%+.4fi\n", creal(field[CENTER]), cimag(field[CENTER]));

    spf_array_free(ctx, &u);
    spf_array_free(ctx, &f);
    spf_matrix_destroy(a);
    spf_context_destroy(ctx);
    return EXIT_SUCCESS;
}
