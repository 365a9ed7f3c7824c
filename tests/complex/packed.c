/* PACKED's encodings and shortcuts, with complex values or complex vectors. */
#include "../packed/samples.h"
#include "../support/machine.h"
#include "suites.h"

#include "backend/opaque.h"
#include "ops/transposed_copy.h"

#include <string.h>

/* Equal values stay equal, so that the shortcuts stay open. A real cell gets none. */
static test_reference with_matching_imaginary_parts(test_cell cell, test_reference r)
{
    if (test_is_complex(cell.type))
        r.imaginary = test_alloc(r.nnz, sizeof *r.imaginary);
    for (int64_t k = 0; r.imaginary != NULL && k < r.nnz; k++)
        r.imaginary[k] = (double)((int)r.values[k] % 7 * 2 - 7);
    return r;
}

static void set_values(spf_matrix *a, test_reference r)
{
    EXPECT_OK(spf_matrix_set_values(a, test_values_of(spf_matrix_type(a), r)));
}

/* The matrix whose copy is r is laid out for the machine that `packed` was. */
static void expect_conjugated_copy(test_cell cell, const spf_matrix *packed, test_reference r,
                                   const char *encoding)
{
    const spf_convert_options options = {.size = sizeof options,
                                         .allowed_formats = SPF_FORMAT_BIT(SPF_FORMAT_PACKED)};
    const spf_matrix *a = test_matrix(cell, test_transposed(r));
    EXPECT_OK(spf_matrix_prepare_transpose(a, &options));
    EXPECT(entries_under(spfi_transposed_copy(a), encoding) == entries_under(packed, encoding));
    expect_complex_products(SPF_CONJUGATE_TRANSPOSE, a, test_conjugated(r));
}

static void expect_encoding(test_cell cell, const spf_matrix *a, test_reference r,
                            const char *encoding)
{
    EXPECT_MSG(entries_under(a, encoding) > 0 || (cell.backend == SPF_BACKEND_CPU &&
                                                  strcmp(encoding, "shared-memory panels") == 0),
               "no entry is under %s", encoding);
    expect_complex_products(SPF_NO_TRANSPOSE, a, r);
    if (!test_is_complex(cell.type))
        return;
    EXPECT_MATRIX(a, r, 0);
    expect_conjugated_copy(cell, a, r, encoding);
}

static void check_sample(test_cell cell, const sample *s, test_reference r, spf_matrix *a)
{
    r = with_matching_imaginary_parts(cell, r);
    set_values(a, r);
    expect_encoding(cell, a, r, s->encoding);
}

static bool has_few_columns(const sample *s)
{
    return s->cols <= 1000000;
}

START_TEST(each_encoding_takes_complex_vectors)
{
    for_some_samples(test_grid_cell(_i), has_few_columns, check_sample);
}
END_TEST

/* Sixteen-byte values pay for little padding, so its diagonals are nearly full. */
static test_reference full_symmetric_stencil(void)
{
    const test_reference r = test_laplacian(32);
    for (int64_t i = 0; i < r.rows; i++)
        for (int64_t k = r.offsets[i]; k < r.offsets[i + 1]; k++)
            r.values[k] = (double)(2 + scatter(i + r.columns[k], i * r.columns[k], 600));
    return r;
}

/* Only the imaginary part of one entry differs from its mirror's, and then those of all. */
static void check_mirrors(test_cell cell, test_reference r, const char *encoding)
{
    const int mark = test_mark();
    r = with_matching_imaginary_parts(cell, r);
    spf_matrix *a = packed_from(cell, true, r);
    const int64_t mirrored = entries_under(a, encoding);
    expect_encoding(cell, a, r, encoding);
    if (r.imaginary != NULL) {
        r.imaginary[r.offsets[r.rows / 2 + 1]]++;
        set_values(a, r);
        EXPECT(entries_under(a, encoding) < mirrored);
        spf_matrix *hermitian = NULL;
        EXPECT_OK(spf_matrix_scale_z(a, SPF_PART_STRICT_LOWER, (spf_complex){0, 1}));
        EXPECT_OK(spf_matrix_hermitian_part(a, &hermitian));
        EXPECT(entries_under(test_keep(hermitian), encoding) < mirrored / 10);
    }
    test_release_to(mark);
}

START_TEST(mirrors_are_equal_in_both_parts)
{
    const test_cell cell = test_grid_cell(_i);
    test_imitate_gpu(cell.ctx);
    check_mirrors(cell, full_symmetric_stencil(), "mirrored diagonals");
    for (int64_t size = cell.type == SPF_F32 ? 5 : 2; size <= 8; size++) {
        test_label(TEST_LABEL_SHAPE, "blocks of %d", (int)size);
        check_mirrors(cell, symmetric_mesh(size), "mirrored blocks");
    }
}
END_TEST

START_TEST(an_imaginary_part_spoils_a_constant_diagonal)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r = with_matching_imaginary_parts(
        cell, reference_of(&(sample){"", true, 256, 256, 1, diagonal, 1}));
    r.imaginary[127]++;
    const spf_matrix *a = packed_from(cell, true, r);
    EXPECT(entries_under(a, "constant diagonals") == 128);
    expect_complex_products(SPF_NO_TRANSPOSE, a, r);
}
END_TEST

static test_reference one_value(void)
{
    test_reference r = reference_of(&(sample){"", true, 2000, 2200, 12, near_diagonal, 1});
    r.imaginary = test_alloc(r.nnz, sizeof *r.imaginary);
    return r;
}

START_TEST(the_dictionary_tells_imaginary_parts_apart)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r = one_value();
    for (int values = 256; values <= 257; values++) {
        for (int64_t k = 0; k < r.nnz; k++)
            r.imaginary[k] = (double)(k % values);
        const spf_matrix *a = packed_from(cell, true, r);
        EXPECT(entries_under(a, "value dictionary") == (values == 256 ? r.nnz : 0));
        EXPECT_MATRIX(a, r, 0);
        expect_complex_products(SPF_NO_TRANSPOSE, a, r);
    }
}
END_TEST

/* A value of ordinary size with the digest of `first`. */
static spf_complex colliding_with(spf_complex first)
{
    for (int im = 1;; im++) {
        spf_complex other = {0, im};
        const uint64_t bits =
            spfi_digest(&first, sizeof first, 0) ^ spfi_digest(&other, sizeof other, 0);
        memcpy(&other.re, &bits, sizeof bits);
        if (other.re > 16 && other.re < 1e6)
            return other;
    }
}

/* With a dictionary of one value, which has no codes, and of several. */
START_TEST(values_with_one_digest_are_not_confused)
{
    test_cell cell = test_backend_cell(_i);
    cell.type = SPF_C128;
    for (int values = 1; values <= 3; values += 2) {
        const test_reference r = one_value();
        const spf_complex pair[2] = {{r.values[0], 0},
                                     colliding_with((spf_complex){r.values[0], 0})};
        EXPECT(spfi_digest(pair, sizeof *pair, 0) == spfi_digest(pair, sizeof *pair, 1));
        for (int64_t k = 0; k < r.nnz; k++)
            r.imaginary[k] = (double)(k % values);
        spf_matrix *a = packed_from(cell, true, r);
        EXPECT(entries_under(a, "value dictionary") == r.nnz);
        r.values[r.nnz - 2] = pair[1].re;
        r.imaginary[r.nnz - 2] = pair[1].im;
        set_values(a, r);
        const spf_matrix *const changed_and_new[] = {a, packed_from(cell, true, r)};
        const test_z *x = test_gaussian_integers(r.cols, 1);
        const spf_array y = test_zeros(cell.ctx, cell.type, r.rows);
        for (int i = 0; i < TEST_COUNT(changed_and_new); i++) {
            EXPECT(entries_under(changed_and_new[i], "value dictionary") == 0);
            EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, changed_and_new[i],
                               test_upload_z(cell.ctx, cell.type, x, r.cols), 0, y));
            EXPECT_Z_ARRAY(cell.ctx, y, test_multiply_z(r, x, 1), r.rows, 1e-13);
        }
    }
}
END_TEST

static void check_operations(test_cell cell, const sample *s, test_reference r, spf_matrix *a)
{
    const spf_array norms = test_zeros(cell.ctx, test_real_type(cell.type), s->rows);
    double *wanted = test_alloc(r.rows, sizeof *wanted);
    for (int64_t row = 0; row < r.rows; row++)
        for (int64_t k = r.offsets[row]; k < r.offsets[row + 1]; k++)
            wanted[row] += 5 * r.values[k];
    EXPECT_OK(spf_matrix_scale_z(a, SPF_PART_ALL, (spf_complex){3, 4}));
    EXPECT_OK(spf_matrix_row_norms(a, SPF_NORM_ONE, norms));
    EXPECT_ARRAY(cell.ctx, norms, wanted, r.rows, 2 * test_epsilon(cell.type));
}

START_TEST(operations_reach_each_encoding)
{
    for_some_samples(test_grid_cell(_i), has_few_columns, check_operations);
}
END_TEST

Suite *packed_suite(void)
{
    Suite *suite = suite_create("packed");
    test_add_typed_grid(suite, each_encoding_takes_complex_vectors);
    test_add_typed_grid(suite, mirrors_are_equal_in_both_parts);
    test_add_complex_csr_grid(suite, an_imaginary_part_spoils_a_constant_diagonal);
    test_add_complex_csr_grid(suite, the_dictionary_tells_imaginary_parts_apart);
    test_add_backends(suite, values_with_one_digest_are_not_confused);
    test_add_complex_csr_grid(suite, operations_reach_each_encoding);
    return suite;
}
