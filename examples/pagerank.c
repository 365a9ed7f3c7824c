/* PageRank by the transposed product.
 *
 *     pagerank [FILE]
 *
 * Row i of the Matrix Market file lists the pages that page i links to; its values are ignored.
 * Without a file, the graph is a generated one. */
#include <sparsefmt.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 200, SHOWN = 5 };

static const double damping = 0.85;
static const double tolerance = 1e-10;

static void check(spf_status status)
{
    if (status != SPF_OK) {
        fprintf(stderr, "pagerank: %s\n", spf_last_error());
        exit(EXIT_FAILURE);
    }
}

static spf_array filled(spf_context *ctx, int64_t size, double value)
{
    spf_array array;
    check(spf_array_alloc(ctx, SPF_F64, size, &array));
    check(spf_vector_fill(ctx, value, array));
    return array;
}

/* A copy on the host, for free(). */
static double *download(spf_context *ctx, spf_array array)
{
    double *host = calloc((size_t)array.size, sizeof *host);
    if (host == NULL)
        check(spf_set_error(SPF_ERROR_OUT_OF_MEMORY, "out of host memory"));
    check(spf_array_copy(ctx, array, spf_array_f64(host, array.size)));
    return host;
}

/* Gives each of a page's links an equal share of 1. */
static void share_out_rows(spf_context *ctx, spf_matrix *links)
{
    spf_array ones = filled(ctx, spf_matrix_nnz(links), 1);
    spf_array shares = filled(ctx, spf_matrix_rows(links), 0);
    check(spf_matrix_set_values(links, ones));
    check(spf_matrix_row_norms(links, SPF_NORM_ONE, shares));
    double *host = download(ctx, shares);
    for (int64_t page = 0; page < shares.size; page++)
        host[page] = host[page] > 0 ? 1 / host[page] : 0;
    check(spf_array_copy(ctx, spf_array_f64(host, shares.size), shares));
    check(spf_matrix_scale_rows(links, shares));
    free(host);
    spf_array_free(ctx, &shares);
    spf_array_free(ctx, &ones);
}

/* The power method. Returns the number of iterations. */
static int iterate(spf_context *ctx, const spf_matrix *links, spf_array rank)
{
    spf_array uniform = filled(ctx, rank.size, 1 / (double)rank.size);
    spf_array next = filled(ctx, rank.size, 0);
    int iterations = 0;
    check(spf_matrix_prepare_transpose(links, NULL));
    for (double change = 1; change > tolerance; iterations++) {
        double followed = 0;
        if (iterations == MOST_ITERATIONS)
            check(spf_set_error(SPF_ERROR_NOT_CONVERGED, "the ranks did not settle"));
        check(spf_spmv(SPF_TRANSPOSE, damping, links, rank, 0, next));
        /* Whoever follows no link, by choice or for lack of one, jumps to any page. */
        check(spf_vector_norm(ctx, next, SPF_NORM_ONE, &followed));
        check(spf_vector_axpby(ctx, 1 - followed, uniform, 1, next));
        check(spf_vector_axpby(ctx, -1, next, 1, rank));
        check(spf_vector_norm(ctx, rank, SPF_NORM_ONE, &change));
        check(spf_vector_copy(ctx, next, rank));
    }
    spf_array_free(ctx, &next);
    spf_array_free(ctx, &uniform);
    return iterations;
}

static void show_best(spf_context *ctx, spf_array rank)
{
    double *host = download(ctx, rank);
    for (int place = 0; place < SHOWN && place < rank.size; place++) {
        int64_t best = 0;
        for (int64_t page = 1; page < rank.size; page++)
            best = host[page] > host[best] ? page : best;
        printf("page %lld: %.6f\n", (long long)best, host[best]);
        host[best] = -1;
    }
    free(host);
}

int main(int argc, char **argv)
{
    spf_context *ctx = NULL;
    spf_matrix *links = NULL;
    check(spf_context_create(SPF_BACKEND_AUTO, &ctx));
    check(argc > 1 ? spf_matrix_read(ctx, argv[1], SPF_F64, &links)
                   : spf_gallery_matrix(ctx, "web_mid:scale=0.1", NULL, SPF_F64, &links));
    const int64_t pages = spf_matrix_rows(links);
    if (pages == 0 || pages != spf_matrix_cols(links))
        check(spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the matrix must be square and not empty"));

    spf_array rank = filled(ctx, pages, 1 / (double)pages);
    share_out_rows(ctx, links);
    const int iterations = iterate(ctx, links, rank);
    printf("%lld pages, %lld links, %d iterations\n", (long long)pages,
           (long long)spf_matrix_nnz(links), iterations);
    show_best(ctx, rank);

    spf_array_free(ctx, &rank);
    spf_matrix_destroy(links);
    spf_context_destroy(ctx);
    return EXIT_SUCCESS;
}
