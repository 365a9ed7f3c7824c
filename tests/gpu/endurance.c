/* Long runs on a busy card, and the card's memory used up. */
#include "suites.h"

static spf_matrix *generated(spf_context *ctx, const char *spec, int64_t n, spf_format format)
{
    const spf_gallery_options options = {.size = sizeof options, .n = n};
    spf_matrix *a = NULL;
    EXPECT_OK(spf_gallery_matrix(ctx, spec, &options, SPF_F64, &a));
    return test_convert(test_keep(a), format);
}

/* Products on another stream, which take some of the multiprocessors at unforeseeable moments. */
typedef struct {
    spf_matrix *a;
    spf_array x, y;
} rival;

static rival new_rival(void)
{
    spf_context *ctx = test_context(SPF_BACKEND_CUDA);
    test_use_new_stream(ctx);
    spf_matrix *a = generated(ctx, "poisson2d", 10 + shrunk(1500), SPF_FORMAT_CSR);
    return (rival){a, test_zeros(ctx, SPF_F64, spf_matrix_cols(a)),
                   test_zeros(ctx, SPF_F64, spf_matrix_rows(a))};
}

static void keep_busy(const rival *r, int products)
{
    for (int i = 0; i < products; i++)
        EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, r->a, r->x, 0, r->y));
}

/* Most rows are short, and some are split between many warps. */
static int64_t uneven(int64_t row)
{
    return row % 400 == 1 ? 5000 : row % 50;
}

START_TEST(a_thousand_products_give_the_same_bits)
{
    const test_cell cell = test_grid_cell(_i);
    const int64_t runs = shrunk(1000);
    test_reference r = test_with_row_lengths(2000, 8000, uneven);
    r.values = test_reals(cell.type, r.nnz, 1);
    test_use_new_stream(cell.ctx);
    const rival other = new_rival();
    const spf_matrix *a = test_matrix(cell, r);
    for (spf_transpose op = SPF_NO_TRANSPOSE; op <= SPF_TRANSPOSE; op++) {
        const int64_t in = op == SPF_TRANSPOSE ? r.rows : r.cols;
        const int64_t out = op == SPF_TRANSPOSE ? r.cols : r.rows;
        const spf_array x = test_upload(cell.ctx, cell.type, test_reals(cell.type, in, 2), in);
        const spf_array all = test_zeros(cell.ctx, cell.type, runs * out);
        for (int64_t run = 0; run < runs; run++) {
            keep_busy(&other, run >= runs / 4);
            EXPECT_OK(spf_spmv(op, 1, a, x, 0, spf_array_slice(all, run * out, out)));
        }
        EXPECT_SAME_BITS(cell.ctx, spf_array_slice(all, out, all.size - out),
                         spf_array_slice(all, 0, all.size - out));
        EXPECT_PRODUCT(op, 1, a, 0, r);
    }
}
END_TEST

static void destroy_operator(void *op)
{
    spf_operator_destroy(op);
}

static void destroy_solver(void *solver)
{
    spf_solver_destroy(solver);
}

static void expect_same_solves(spf_solver *solver, spf_context *ctx, spf_array b,
                               const rival *other)
{
    spf_array first = b;
    for (int run = 0; run < (int)shrunk(10); run++) {
        const spf_array x = test_zeros(ctx, b.type, b.size);
        keep_busy(other, run >= 2 ? (int)shrunk(200) : 0);
        EXPECT_OK(spf_solver_solve(solver, b, x, NULL));
        first = run == 0 ? x : first;
        EXPECT_SAME_BITS(ctx, x, first);
    }
}

START_TEST(ten_solves_give_the_same_bits)
{
    spf_context *ctx = test_context(SPF_BACKEND_CUDA);
    const spf_format format = (spf_format)(SPF_FORMAT_CSR + _i);
    test_use_new_stream(ctx);
    const rival other = new_rival();
    spf_matrix *a = generated(ctx, "poisson2d:values=laplacian", 10 + shrunk(400), format);
    const int64_t n = spf_matrix_rows(a);
    const spf_array b = test_upload(ctx, SPF_F64, test_reals(SPF_F64, n, 3), n);
    spf_operator *op = NULL;
    spf_operator *jacobi = NULL;
    EXPECT_OK(spf_matrix_add_scalar(a, SPF_PART_DIAGONAL, 0.1));
    EXPECT_OK(spf_operator_from_matrix(a, &op));
    test_defer(destroy_operator, op);
    EXPECT_OK(spf_operator_jacobi(a, &jacobi));
    test_defer(destroy_operator, jacobi);
    for (spf_method method = SPF_METHOD_CG; method <= SPF_METHOD_GMRES; method++) {
        spf_solver *solver = NULL;
        test_label(TEST_LABEL_STEP, "%s, %s", spf_format_name(format), spf_method_name(method));
        EXPECT_OK(spf_solver_create(method, op, jacobi, NULL, &solver));
        test_defer(destroy_solver, solver);
        expect_same_solves(solver, ctx, b, &other);
    }
}
END_TEST

static void cycle(int64_t number)
{
    const int mark = test_mark();
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            (spf_format)(SPF_FORMAT_CSR + number % test_last_format()), false};
    EXPECT_OK(spf_matrix_prepare_transpose(test_matrix(cell, test_laplacian(50)), NULL));
    test_release_to(mark);
}

/* The first cycles load kernels, which stay on the device. */
START_TEST(a_thousand_cycles_give_back_all_memory)
{
    for (int64_t i = 0; i < test_last_format(); i++)
        cycle(i);
    const int64_t before = free_device_bytes();
    for (int64_t i = 0; i < shrunk(1000); i++)
        cycle(i);
    EXPECT_MSG(before > 0 && free_device_bytes() == before, "%lld bytes are gone",
               (long long)(before - free_device_bytes()));
}
END_TEST

typedef struct {
    spf_context *ctx;
    spf_array arrays[2000];
    int count;
} ballast;

static void drop_ballast(void *object)
{
    ballast *b = object;
    while (b->count > 0)
        spf_array_free(b->ctx, &b->arrays[--b->count]);
}

static void use_up_memory(spf_context *ctx)
{
    ballast *b = test_alloc(1, sizeof *b);
    b->ctx = ctx;
    test_defer(drop_ballast, b);
    for (int64_t words = free_device_bytes() / 8 + (1 << 28); words >= 1 << 13; words /= 2) {
        spf_status status = SPF_OK;
        while (status == SPF_OK && b->count < TEST_COUNT(b->arrays)) {
            status = spf_array_alloc(ctx, SPF_I64, words, &b->arrays[b->count]);
            b->count += status == SPF_OK;
        }
        EXPECT_ERROR(status, SPF_ERROR_OUT_OF_MEMORY, "bytes");
    }
}

static void expect_every_format_works(const spf_matrix *a, test_reference r)
{
    const int mark = test_mark();
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
        const spf_matrix *b = test_convert(a, format);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, b, 0, r);
        EXPECT_OK(spf_matrix_prepare_transpose(b, NULL));
    }
    test_release_to(mark);
}

START_TEST(the_context_works_after_memory_really_runs_out)
{
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA, SPF_F64,
                            SPF_FORMAT_CSR, false};
    const test_reference r = test_laplacian(200 + shrunk(800));
    const spf_matrix *a = test_matrix(cell, r);
    const double *ones = test_download(cell.ctx, test_filled(cell.ctx, SPF_F64, r.cols, 1));
    const spf_array x = test_upload(cell.ctx, SPF_F64, ones, r.cols);
    const spf_array y = test_zeros(cell.ctx, SPF_F64, r.rows);
    const int mark = test_mark();
    spf_matrix *b = NULL;
    /* This also loads the kernels, which takes device memory. */
    expect_every_format_works(a, r);
    use_up_memory(cell.ctx);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++)
        EXPECT_ERROR(spf_convert(a, format, NULL, &b), SPF_ERROR_OUT_OF_MEMORY, "bytes");
    EXPECT_ERROR(spf_spmv(SPF_TRANSPOSE, 1, a, x, 0, y), SPF_ERROR_OUT_OF_MEMORY, "bytes");
    EXPECT_CUDA(cudaGetLastError());
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_ARRAY(cell.ctx, y, test_multiply(r, ones), r.rows, 0);
    test_release_to(mark);
    expect_every_format_works(a, r);
}
END_TEST

Suite *endurance_suite(void)
{
    Suite *suite = suite_create("endurance");
    test_add_gpu_grid(suite, a_thousand_products_give_the_same_bits);
    test_add_loop(suite, ten_solves_give_the_same_bits, (int)test_last_format());
    test_add(suite, a_thousand_cycles_give_back_all_memory);
    test_add(suite, the_context_works_after_memory_really_runs_out);
    return suite;
}
