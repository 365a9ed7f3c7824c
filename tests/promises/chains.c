/* Random matrices through random chains of conversions and operations, beside a dense model.
 *
 * Each step rounds once, because factors in sums are powers of two, so the model predicts every
 * value exactly. SPF_TEST_SEED sets the first seed, and SPF_TEST_CHAINS the number in each cell. */
#include "model.h"
#include "suites.h"

#include <inttypes.h>
#include <math.h>

enum { STEPS = 12 };

typedef struct {
    test_cell cell;
    uint64_t state;
    spf_matrix *a;
    model m;
    bool transposes; /* transposed products are checked, so there is a copy to keep fresh */
} chain;

/* Runs over the places of a model. */
#define EACH_PLACE(m, i, j)                                                                        \
    for (int64_t i = 0; (i) < (m).rows; (i)++)                                                     \
        for (int64_t j = 0; (j) < (m).cols; (j)++)

static int64_t below(chain *c, int64_t bound)
{
    return test_random_below(&c->state, bound);
}

static spf_format any_format(chain *c)
{
    return (spf_format)(SPF_FORMAT_CSR + below(c, test_last_format()));
}

static spf_part any_part(chain *c)
{
    return (spf_part)below(c, SPF_PART_STRICT_UPPER + 1);
}

static double any_factor(chain *c)
{
    return NUMBERS(0, 1, -1, 2, -0.5)[below(c, 5)];
}

static double *any_vector(chain *c, int64_t size)
{
    return test_small_integers(size, test_random(&c->state));
}

static spf_array upload(const chain *c, const double *values, int64_t size)
{
    return test_upload(c->cell.ctx, c->cell.type, values, size);
}

static spf_array upload_indices(chain *c, const double *values, int64_t size)
{
    return test_upload(c->cell.ctx, below(c, 2) == 0 ? SPF_I32 : SPF_I64, values, size);
}

static void change(const chain *c, int64_t i, int64_t j, double value)
{
    if (model_at(c->m, i, j)->stored)
        model_at(c->m, i, j)->value = test_round(c->cell.type, value);
}

static double value_at(model m, int64_t i, int64_t j)
{
    return model_at(m, i, j)->value;
}

/* An operation's result comes back in the format of its source. */
static void continue_with(chain *c, spf_matrix *result, model m)
{
    EXPECT(spf_matrix_format(test_keep(result)) == spf_matrix_format(c->a));
    c->a = result;
    c->m = m;
}

static spf_matrix *in_any_format(chain *c, model m)
{
    test_cell cell = c->cell;
    cell.format = any_format(c);
    return test_matrix(cell, model_reference(m));
}

static void convert(chain *c)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    const spf_format format = below(c, 6) == 0 ? SPF_FORMAT_AUTO : any_format(c);
    options.hyb_width = below(c, 6) - 1;
    if (below(c, 4) == 0)
        options.value_type = c->cell.type = c->cell.type == SPF_F32 ? SPF_F64 : SPF_F32;
    EXPECT_OK(spf_convert(c->a, format, &options, &c->a));
    test_keep(c->a);
    EACH_PLACE (c->m, i, j)
        change(c, i, j, value_at(c->m, i, j));
}

static void switch_transposed_copy(chain *c)
{
    const spf_convert_options options = {.size = sizeof options,
                                         .allowed_formats = SPF_FORMAT_BIT(any_format(c))};
    c->transposes = below(c, 4) != 0;
    EXPECT_OK(c->transposes ? spf_matrix_prepare_transpose(c->a, &options)
                            : spf_matrix_drop_transpose(c->a));
}

static void scale(chain *c)
{
    const spf_part part = any_part(c);
    const double factor = 3 * any_factor(c);
    EXPECT_OK(spf_matrix_scale(c->a, part, factor));
    EACH_PLACE (c->m, i, j)
        if (model_in_part(part, i, j))
            change(c, i, j, value_at(c->m, i, j) * factor);
}

static void divide(chain *c)
{
    EXPECT_OK(spf_matrix_divide(c->a, 3));
    EACH_PLACE (c->m, i, j)
        change(c, i, j, value_at(c->m, i, j) / 3);
}

static bool lacks_diagonal(model m, int64_t i)
{
    return i < m.cols && !model_at(m, i, i)->stored;
}

static void add_scalar(chain *c)
{
    const spf_part part = any_part(c);
    for (int64_t i = 0; part == SPF_PART_DIAGONAL && i < c->m.rows; i++)
        if (lacks_diagonal(c->m, i)) {
            EXPECT_ERROR(spf_matrix_add_scalar(c->a, part, 0.25), SPF_ERROR_ZERO_DIAGONAL, "row");
            return;
        }
    EXPECT_OK(spf_matrix_add_scalar(c->a, part, 0.25));
    EACH_PLACE (c->m, i, j)
        if (model_in_part(part, i, j))
            change(c, i, j, value_at(c->m, i, j) + 0.25);
}

static void scale_rows_or_columns(chain *c)
{
    const bool rows = below(c, 2) == 0;
    const int64_t size = rows ? c->m.rows : c->m.cols;
    const double *d = any_vector(c, size);
    EXPECT_OK((rows ? spf_matrix_scale_rows : spf_matrix_scale_columns)(c->a, upload(c, d, size)));
    EACH_PLACE (c->m, i, j)
        change(c, i, j, value_at(c->m, i, j) * d[rows ? i : j]);
}

static void set_values(chain *c)
{
    const int64_t nnz = spf_matrix_nnz(c->a);
    const double *values =
        below(c, 2) == 0 ? any_vector(c, nnz) : test_reals(c->cell.type, nnz, c->state);
    EXPECT_OK(spf_matrix_set_values(c->a, upload(c, values, nnz)));
    EACH_PLACE (c->m, i, j)
        if (model_at(c->m, i, j)->stored)
            change(c, i, j, *values++);
}

static void axpby(chain *c)
{
    const model b = model_random(c->m.rows, c->m.cols, c->cell.type, &c->state);
    const double alpha = any_factor(c);
    const double beta = any_factor(c);
    EACH_PLACE (b, i, j)
        if (!model_at(c->m, i, j)->stored)
            *model_at(b, i, j) = (model_entry){false, 0};
    EXPECT_OK(spf_matrix_axpby(c->a, alpha, beta, in_any_format(c, b)));
    EACH_PLACE (b, i, j)
        change(c, i, j, alpha * value_at(c->m, i, j) + beta * value_at(b, i, j));
}

static void zero_rows(chain *c)
{
    const bool columns_too = c->m.rows == c->m.cols && below(c, 2) == 0;
    const spf_array none = {NULL, 0, c->cell.type};
    bool *listed = test_alloc(c->m.rows, sizeof *listed);
    double *rows = test_alloc(c->m.rows, sizeof *rows);
    int64_t count = 0;
    for (int64_t i = c->m.rows - 1; i >= 0; i--)
        if (i < c->m.cols && !lacks_diagonal(c->m, i) && below(c, 3) == 0) {
            listed[i] = true;
            rows[count++] = (double)i;
        }
    const spf_array list = upload_indices(c, rows, count);
    EXPECT_OK(columns_too ? spf_matrix_zero_rows_columns(c->a, list, 5, none, none)
                          : spf_matrix_zero_rows(c->a, list, 5));
    EACH_PLACE (c->m, i, j)
        if (listed[i] || (columns_too && listed[j]))
            change(c, i, j, i == j ? 5 : 0);
}

static void extract_or_compress(chain *c)
{
    const bool extracts = below(c, 2) == 0;
    const spf_part part = any_part(c);
    spf_matrix *result = NULL;
    EXPECT_OK(extracts ? spf_matrix_extract(c->a, part, &result)
                       : spf_matrix_compress(c->a, 0.5, &result));
    EACH_PLACE (c->m, i, j)
        if (extracts ? !model_in_part(part, i, j) : i != j && fabs(value_at(c->m, i, j)) <= 0.5)
            *model_at(c->m, i, j) = (model_entry){false, 0};
    continue_with(c, result, c->m);
}

static void submatrix(chain *c)
{
    const int64_t row = below(c, c->m.rows / 4 + 1);
    const int64_t col = below(c, c->m.cols / 4 + 1);
    const int64_t rows = c->m.rows - row - below(c, c->m.rows / 4 + 1);
    const model m = model_new(rows, c->m.cols - col - below(c, c->m.cols / 4 + 1));
    spf_matrix *result = NULL;
    EXPECT_OK(spf_matrix_submatrix(c->a, row, col, m.rows, m.cols, &result));
    EACH_PLACE (m, i, j)
        *model_at(m, i, j) = *model_at(c->m, row + i, col + j);
    continue_with(c, result, m);
}

/* Now and then it is the identity, which is passed as an empty array. */
static double *any_permutation(chain *c, int64_t size, spf_array *passed)
{
    double *p = test_alloc(size, sizeof *p);
    const bool identity = below(c, 3) == 0;
    for (int64_t i = 0; i < size; i++) {
        const int64_t other = identity ? i : below(c, i + 1);
        p[i] = p[other];
        p[other] = (double)i;
    }
    *passed = upload_indices(c, p, identity ? 0 : size);
    return p;
}

static void permute(chain *c)
{
    spf_array passed[2];
    const double *p = any_permutation(c, c->m.rows, &passed[0]);
    const double *q = any_permutation(c, c->m.cols, &passed[1]);
    const model m = model_new(c->m.rows, c->m.cols);
    spf_matrix *result = NULL;
    EXPECT_OK(spf_matrix_permute(c->a, passed[0], passed[1], &result));
    EACH_PLACE (m, i, j)
        *model_at(m, (int64_t)p[i], (int64_t)q[j]) = *model_at(c->m, i, j);
    continue_with(c, result, m);
}

static void transpose(chain *c)
{
    const model m = model_new(c->m.cols, c->m.rows);
    spf_matrix *result = NULL;
    EXPECT_OK(spf_matrix_transpose(c->a, &result));
    EACH_PLACE (m, i, j)
        *model_at(m, i, j) = *model_at(c->m, j, i);
    continue_with(c, result, m);
}

static void add(chain *c)
{
    const model b = model_random(c->m.rows, c->m.cols, c->cell.type, &c->state);
    const double alpha = any_factor(c);
    const double beta = any_factor(c);
    spf_matrix *result = NULL;
    EXPECT_OK(spf_matrix_add(alpha, c->a, beta, in_any_format(c, b), &result));
    EACH_PLACE (b, i, j) {
        model_at(c->m, i, j)->stored |= model_at(b, i, j)->stored;
        change(c, i, j, alpha * value_at(c->m, i, j) + beta * value_at(b, i, j));
    }
    continue_with(c, result, c->m);
}

static void replace_column(chain *c)
{
    const int64_t j = below(c, c->m.cols);
    double *v = test_alloc(c->m.rows, sizeof *v);
    spf_matrix *result = NULL;
    if (c->m.cols == 0)
        return;
    for (int64_t i = 0; i < c->m.rows; i++) {
        v[i] = (double)below(c, 3);
        *model_at(c->m, i, j) = (model_entry){v[i] != 0, v[i]};
    }
    EXPECT_OK(spf_matrix_replace_column(c->a, j, upload(c, v, c->m.rows), &result));
    continue_with(c, result, c->m);
}

static void read_lines(chain *c)
{
    const model m = c->m;
    const int64_t order = m.rows < m.cols ? m.rows : m.cols;
    const int64_t k = below(c, order);
    const int64_t size = m.cols + m.rows + order;
    double *wanted = any_vector(c, size);
    const spf_array got = upload(c, wanted, size);
    if (order == 0)
        return;
    EXPECT_OK(spf_matrix_row(c->a, k, spf_array_slice(got, 0, m.cols)));
    EXPECT_OK(spf_matrix_column(c->a, k, spf_array_slice(got, m.cols, m.rows)));
    EXPECT_OK(spf_matrix_diagonal(c->a, spf_array_slice(got, m.cols + m.rows, order)));
    for (int64_t j = 0; j < m.cols; j++)
        wanted[j] = value_at(m, k, j);
    for (int64_t i = 0; i < m.rows; i++)
        wanted[m.cols + i] = value_at(m, i, k);
    for (int64_t i = 0; i < order; i++)
        wanted[m.cols + m.rows + i] = value_at(m, i, i);
    EXPECT_ARRAY(c->cell.ctx, got, wanted, size, 0);
}

static void read_norms(chain *c)
{
    double *row_sums = test_alloc(c->m.rows, sizeof *row_sums);
    double *column_sums = test_alloc(c->m.cols, sizeof *column_sums);
    double wanted[SPF_NORM_FROBENIUS + 1] = {0};
    EACH_PLACE (c->m, i, j) {
        const double magnitude = fabs(value_at(c->m, i, j));
        wanted[SPF_NORM_ONE] = fmax(wanted[SPF_NORM_ONE], column_sums[j] += magnitude);
        wanted[SPF_NORM_INF] = fmax(wanted[SPF_NORM_INF], row_sums[i] += magnitude);
        wanted[SPF_NORM_FROBENIUS] += magnitude * magnitude;
    }
    wanted[SPF_NORM_FROBENIUS] = sqrt(wanted[SPF_NORM_FROBENIUS]);
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
        double got = -1;
        EXPECT_OK(spf_matrix_norm(c->a, norm, &got));
        EXPECT_CLOSE(got, wanted[norm], 1e-11);
    }
}

#define STEP(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }
static const struct {
    const char *name;
    void (*take)(chain *c);
} steps[] = {STEP(convert),
             STEP(convert),
             STEP(switch_transposed_copy),
             STEP(scale),
             STEP(divide),
             STEP(add_scalar),
             STEP(scale_rows_or_columns),
             STEP(set_values),
             STEP(axpby),
             STEP(zero_rows),
             STEP(extract_or_compress),
             STEP(submatrix),
             STEP(permute),
             STEP(transpose),
             STEP(add),
             STEP(replace_column),
             STEP(read_lines),
             STEP(read_norms)};

static void run_chain(test_cell cell, uint64_t seed)
{
    chain c = {.cell = cell, .state = seed};
    const int64_t largest = below(&c, 5) == 0 ? 300 : 40;
    const int64_t rows = below(&c, largest);
    c.m = model_random(rows, below(&c, 2) == 0 ? rows : below(&c, largest), cell.type, &c.state);
    c.transposes = below(&c, 2) == 0;
    c.a = test_matrix(cell, model_reference(c.m));
    for (int number = 0; number < STEPS; number++) {
        const int64_t step = below(&c, TEST_COUNT(steps));
        test_label(TEST_LABEL_STEP, "step %d, %s on %s", number, steps[step].name,
                   spf_format_name(spf_matrix_format(c.a)));
        steps[step].take(&c);
        const int mark = test_mark();
        const test_reference wanted = model_reference(c.m);
        /* Exact, except for the signs of zeros. */
        EXPECT_MATRIX(c.a, wanted, 1e-300);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 2, c.a, -1, wanted);
        if (c.transposes)
            EXPECT_PRODUCT(SPF_TRANSPOSE, 1, c.a, 0, wanted);
        test_release_to(mark);
    }
}

START_TEST(random_chains_follow_the_model)
{
    const test_cell cell = test_grid_cell(_i);
    const int64_t first = test_setting("SPF_TEST_SEED", 1000 * (int64_t)_i);
    const int64_t count = test_setting("SPF_TEST_CHAINS", test_is_quick() ? 1 : 8);
    for (int64_t seed = first; seed < first + count; seed++) {
        const int mark = test_mark();
        test_label(TEST_LABEL_SHAPE, "SPF_TEST_SEED=%" PRId64, seed);
        run_chain(cell, (uint64_t)seed);
        test_release_to(mark);
    }
}
END_TEST

Suite *chains_suite(void)
{
    Suite *suite = suite_create("chains");
    test_add_grid(suite, random_chains_follow_the_model);
    return suite;
}
