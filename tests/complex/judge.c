/* Judging products with complex vectors. */
#include "suites.h"

#include "backend/context.h"

#include <math.h>

/* Y = alpha op(A) X + beta Y. A width of 1 is SpMV. */
typedef struct {
    int64_t width;
    spf_complex alpha, beta;
    spf_order x, y;
    bool poisoned; /* some elements of X have an infinite part */
} product;

/* The same operands and the result on the host, row-major. */
typedef struct {
    test_z *x, *y, *wanted;
} operands;

static operands operands_of(product p, spf_type type, test_reference model)
{
    operands o = {test_gaussian_integers(model.cols * p.width, 1),
                  test_gaussian_integers(model.rows * p.width, 2), NULL};
    const test_z beta = Z(p.beta.re, p.beta.im);
    /* No float could hold these. */
    for (int64_t k = 0; type == SPF_C128 && k < model.cols * p.width; k += 2)
        o.x[k] += Z(0x1p-25, -0x1p-24);
    for (int64_t i = 0; p.poisoned && i < model.cols; i += 370)
        o.x[i * p.width] = i % 3 == 0 ? Z(INFINITY, 1) : Z(1, INFINITY);
    o.wanted = test_multiply_z(model, o.x, p.width);
    for (int64_t k = 0; k < model.rows * p.width; k++) {
        o.wanted[k] = Z(p.alpha.re, p.alpha.im) * o.wanted[k] + beta * o.y[k];
        o.y[k] = beta == 0 ? Z(NAN, NAN) : o.y[k];
    }
    return o;
}

static const test_z *in_order(spf_order order, const test_z *by_rows, int64_t rows, int64_t width)
{
    if (order == SPF_ROW_MAJOR)
        return by_rows;
    test_z *by_columns = test_alloc(rows * width, sizeof *by_columns);
    for (int64_t k = 0; k < rows * width; k++)
        by_columns[k % width * rows + k / width] = by_rows[k];
    return by_columns;
}

static spf_dense upload_block(spf_context *ctx, spf_type type, spf_order order,
                              const test_z *by_rows, int64_t rows, int64_t width)
{
    return (spf_dense){
        test_upload_z(ctx, type, in_order(order, by_rows, rows, width), rows * width), rows, width,
        order == SPF_ROW_MAJOR ? width : rows, order};
}

static void expect_product(spf_transpose op, const spf_matrix *a, test_reference model,
                           spf_type type, product p)
{
    const int mark = test_mark();
    spf_context *ctx = spf_matrix_context(a);
    const spfi_isa own = ctx->isa;
    const operands o = operands_of(p, type, model);
    const test_z *wanted = in_order(p.y, o.wanted, model.rows, p.width);
    const spf_dense x = upload_block(ctx, type, p.x, o.x, model.cols, p.width);
    for (int isa = spfi_is_gpu(ctx) ? (int)own : 0; isa <= (int)own; isa++) {
        const spf_dense y = upload_block(ctx, type, p.y, o.y, model.rows, p.width);
        ctx->isa = (spfi_isa)isa;
        test_label(TEST_LABEL_STEP, "op %d, %s vectors, width %d, %s", (int)op, spf_type_name(type),
                   (int)p.width, spfi_isa_name(ctx->isa));
        EXPECT_OK(p.width == 1 ? spf_spmv_z(op, p.alpha, a, x.values, p.beta, y.values)
                               : spf_spmm_z(op, p.alpha, a, x, p.beta, y));
        EXPECT_Z_ARRAY(ctx, y.values, wanted, y.values.size, 0);
    }
    test_release_to(mark);
}

void expect_complex_products(spf_transpose op, const spf_matrix *a, test_reference model)
{
    enum { MOST_ELEMENTS = 100000 };
    static const struct {
        spf_transpose op;
        product p;
    } cases[] = {
        {SPF_NO_TRANSPOSE, {1, {2, -1}, {0, 3}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, false}},
        {SPF_NO_TRANSPOSE, {3, {0, 1}, {0, 0}, SPF_ROW_MAJOR, SPF_COLUMN_MAJOR, true}},
        {SPF_NO_TRANSPOSE, {9, {1, 0}, {1, -2}, SPF_COLUMN_MAJOR, SPF_ROW_MAJOR, false}},
        {SPF_TRANSPOSE, {1, {1, 0}, {0, 0}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, false}},
        {SPF_TRANSPOSE, {2, {0, -1}, {1, 0}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, false}},
        {SPF_CONJUGATE_TRANSPOSE, {1, {1, 2}, {1, 1}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, true}},
        {SPF_CONJUGATE_TRANSPOSE, {2, {1, 1}, {0, 1}, SPF_COLUMN_MAJOR, SPF_COLUMN_MAJOR, false}},
        {SPF_CONJUGATE_TRANSPOSE, {18, {1, -1}, {0, 0}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, true}}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        product p = cases[i].p;
        while (p.width > 3 && p.width * (model.rows + model.cols) > MOST_ELEMENTS)
            p.width /= 2;
        if (cases[i].op != op || (p.width > 1 && model.cols > 5 * MOST_ELEMENTS))
            continue;
        expect_product(op, a, model, SPF_C128, p);
        if (test_real_type(spf_matrix_type(a)) == SPF_F32)
            expect_product(op, a, model, SPF_C64, p);
    }
}

void expect_matrix_and_copy(const spf_matrix *a, test_reference wanted)
{
    const product p = {1, {1, 0}, {0, 0}, SPF_ROW_MAJOR, SPF_ROW_MAJOR, false};
    EXPECT_MATRIX(a, wanted, 0);
    expect_product(SPF_CONJUGATE_TRANSPOSE, a, test_conjugated(test_transposed(wanted)), SPF_C128,
                   p);
}

test_reference complex_shape(const char *name)
{
    return test_with_imaginary_parts(test_shape(name), 7);
}
