/* Solves -laplace(u) + c u = 1 on the unit square, with u = 0 on its edges, for two values of c.
 * Given a file name, it also saves the first matrix. */
#include <sparsefmt.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 255, N = SIDE * SIDE, NNZ = N + 4 * SIDE * (SIDE - 1) };

static int32_t rows[NNZ], columns[NNZ];
static double values[NNZ], solution[N];

static void check(spf_status status)
{
    if (status != SPF_OK) {
        fprintf(stderr, "tutorial: %s\n", spf_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The 5-point stencil, as (row, column, value). */
static void list_triplets(double c)
{
    const double weight = (SIDE + 1) * (SIDE + 1);
    int count = 0;
    for (int32_t i = 0; i < N; i++) {
        const int32_t stencil[] = {i, i - SIDE, i + SIDE, i % SIDE > 0 ? i - 1 : -1,
                                   i % SIDE < SIDE - 1 ? i + 1 : -1};
        for (int k = 0; k < 5; k++) {
            if (stencil[k] < 0 || stencil[k] >= N)
                continue;
            rows[count] = i;
            columns[count] = stencil[k];
            values[count++] = k == 0 ? 4 * weight + c : -weight;
        }
    }
}

static void solve(spf_context *ctx, spf_solver *solver, spf_array b, spf_array x)
{
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    check(spf_solver_solve(solver, b, x, &result));
    check(spf_array_copy(ctx, x, spf_array_f64(solution, N)));
    printf("u = %.5f at the centre, after %d iterations\n", solution[N / 2],
           (int)result.iterations);
}

int main(int argc, char **argv)
{
    /* 1. The matrix */
    spf_context *ctx;
    spf_matrix *a;
    list_triplets(0);
    check(spf_context_create(SPF_BACKEND_AUTO, &ctx));
    check(spf_matrix_from_coo(ctx, N, N, spf_array_i32(rows, NNZ), spf_array_i32(columns, NNZ),
                              spf_array_f64(values, NNZ), SPF_KEEP_ASSEMBLY, &a));
    if (argc > 1)
        check(spf_matrix_write(a, argv[1]));

    /* 2. The vectors */
    spf_array b, x;
    check(spf_array_alloc(ctx, SPF_F64, N, &b));
    check(spf_array_alloc(ctx, SPF_F64, N, &x));
    check(spf_vector_fill(ctx, 1, b));

    /* 3. The solver */
    spf_solver *solver;
    spf_auto_choice choice = SPF_AUTO_CHOICE_INIT;
    check(spf_solver_create_auto(a, NULL, &solver));
    check(spf_solver_choice(solver, &choice));
    printf("%s with %s: %s\n", spf_method_name(choice.method), choice.preconditioner,
           choice.reason);
    solve(ctx, solver, b, x);

    /* 4. New values */
    list_triplets(10);
    check(spf_matrix_assemble(a, spf_array_f64(values, NNZ)));
    solve(ctx, solver, b, x);

    spf_solver_destroy(solver);
    spf_array_free(ctx, &x);
    spf_array_free(ctx, &b);
    spf_matrix_destroy(a);
    spf_context_destroy(ctx);
    return EXIT_SUCCESS;
}
