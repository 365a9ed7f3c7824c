/* <sparsefmt/cusparse.h>: cuSPARSE multiplies on our storage, and we on its. This is a program of
 * its own, so that the others need no cuSPARSE. */
#include "../support/complex_values.h"

#include <sparsefmt/cusparse.h>

#define EXPECT_CUSPARSE(call) EXPECT((call) == CUSPARSE_STATUS_SUCCESS)

static cusparseHandle_t handle;

static cudaDataType cuda_type(spf_type type)
{
    if (test_is_complex(type))
        return type == SPF_C64 ? CUDA_C_32F : CUDA_C_64F;
    return type == SPF_F32 ? CUDA_R_32F : CUDA_R_64F;
}

static void expect_cusparse_product(test_cell cell, cusparseSpMatDescr_t a, test_reference m)
{
    const cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const cudaDataType type = cuda_type(cell.type);
    const void *one = test_host_array(cell.type, NUMBERS(1), 1).data;
    const void *zero = test_host_array(cell.type, NULL, 1).data;
    const double *input = test_small_integers(m.cols, 1);
    const spf_array output = test_zeros(cell.ctx, cell.type, m.rows);
    cusparseDnVecDescr_t x = NULL;
    cusparseDnVecDescr_t y = NULL;
    size_t bytes = 0;
    EXPECT_CUSPARSE(cusparseCreateDnVec(
        &x, m.cols, test_upload(cell.ctx, cell.type, input, m.cols).data, type));
    EXPECT_CUSPARSE(cusparseCreateDnVec(&y, m.rows, output.data, type));
    EXPECT_CUSPARSE(cusparseSpMV_bufferSize(handle, op, one, a, x, zero, y, type,
                                            CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    EXPECT_CUSPARSE(cusparseSpMV(handle, op, one, a, x, zero, y, type, CUSPARSE_SPMV_ALG_DEFAULT,
                                 test_zeros(cell.ctx, SPF_F64, (int64_t)bytes / 8 + 1).data));
    EXPECT_ARRAY(cell.ctx, output, test_multiply(m, input), m.rows, 0);
    if (m.imaginary != NULL) {
        const test_z *whole_input = test_host_array(SPF_C128, input, m.cols).data;
        EXPECT_Z_ARRAY(cell.ctx, output, test_multiply_z(m, whole_input, 1), m.rows, 0);
    }
    EXPECT_CUSPARSE(cusparseDestroyDnVec(x));
    EXPECT_CUSPARSE(cusparseDestroyDnVec(y));
}

START_TEST(cusparse_multiplies_on_our_storage)
{
    const test_cell cell = test_grid_cell(_i);
    spf_cusparse_view view;
    if (cell.backend != SPF_BACKEND_CUDA || cell.format >= SPF_FORMAT_HYB) {
        EXPECT_ERROR(spf_cusparse_view_create(test_matrix(cell, test_shape("tall")), &view),
                     SPF_ERROR_UNSUPPORTED, cell.backend == SPF_BACKEND_CUDA ? "convert" : "GPU");
        EXPECT(view.descriptor == NULL);
        return;
    }
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        test_reference m = shapes.matrix;
        m.imaginary = test_is_complex(cell.type) ? test_small_integers(m.nnz, 1) : NULL;
        spf_matrix *a = test_matrix(cell, m);
        EXPECT_OK(spf_cusparse_view_create(a, &view));
        /* A change made after the descriptor shows that nothing was copied. */
        EXPECT_OK(spf_matrix_scale(a, SPF_PART_ALL, -1));
        for (int64_t k = 0; k < m.nnz; k++)
            m.values[k] = -m.values[k];
        if (m.imaginary != NULL)
            m = test_conjugated(m);
        if (m.nnz > 0)
            expect_cusparse_product(cell, view.descriptor, m);
        spf_cusparse_view_destroy(&view);
    }
}
END_TEST

static void destroy_descriptor(void *descriptor)
{
    (void)cusparseDestroySpMat(descriptor);
}

static cusparseSpMatDescr_t kept(cusparseSpMatDescr_t descriptor)
{
    test_defer(destroy_descriptor, descriptor);
    return descriptor;
}

/* [1 2; 0 3], with indices of the given type and base. */
static cusparseSpMatDescr_t describe(spf_context *ctx, spf_type index_type, int base,
                                     spf_array values, cudaDataType type)
{
    const cusparseIndexType_t width =
        index_type == SPF_I32 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    const spf_array offsets = test_upload(ctx, index_type, NUMBERS(base, base + 2, base + 3), 3);
    const spf_array columns = test_upload(ctx, index_type, NUMBERS(base, base + 1, base + 1), 3);
    cusparseSpMatDescr_t descriptor = NULL;
    EXPECT_CUSPARSE(cusparseCreateCsr(&descriptor, 2, 2, 3, offsets.data, columns.data, values.data,
                                      width, width, (cusparseIndexBase_t)base, type));
    return kept(descriptor);
}

START_TEST(a_descriptor_becomes_a_matrix)
{
    spf_context *ctx = test_context(SPF_BACKEND_CUDA);
    const spf_type types[] = {SPF_F32, SPF_F64, SPF_C64, SPF_C128};
    const spf_array values = test_upload(ctx, types[_i], NUMBERS(1, 2, 3), 3);
    const cudaDataType type = cuda_type(values.type);
    const test_reference wanted = REFERENCE(2, 2, {0, 0, 1}, {0, 1, 2}, {1, 1, 3});
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_cusparse(ctx, describe(ctx, SPF_I64, 1, values, type), 0, &a));
    EXPECT_MATRIX(test_keep(a), wanted, 0);
    EXPECT_OK(
        spf_matrix_from_cusparse(ctx, describe(ctx, SPF_I32, 0, values, type), SPF_BORROW, &a));
    EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, test_keep(a), 0, wanted);
    EXPECT_OK(spf_matrix_scale(a, SPF_PART_ALL, 2));
    EXPECT_VALUES(ctx, values, 2, 4, 6);
}
END_TEST

static spf_matrix *from_descriptor(test_cell cell, cusparseSpMatDescr_t descriptor, unsigned flags)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_cusparse(cell.ctx, descriptor, flags, &a));
    return test_keep(a);
}

static int64_t uneven_length(int64_t row)
{
    return row * 7 % 11;
}

/* Its sides are multiples of 4. */
static test_reference uneven(void)
{
    return test_with_row_lengths(44, 24, uneven_length);
}

/* A descriptor can be made and read without a GPU. */
static void expect_product_on_gpu(test_cell cell, cusparseSpMatDescr_t a, test_reference m)
{
    if (cell.backend == SPF_BACKEND_CUDA)
        expect_cusparse_product(cell, a, m);
}

START_TEST(csc_and_coo_descriptors_are_read_as_cusparse_reads_them)
{
    test_cell cell = test_backend_cell(_i);
    const test_reference m = uneven();
    const spf_array offsets = test_zeros(cell.ctx, SPF_I64, m.cols + 1);
    const spf_array rows = test_zeros(cell.ctx, SPF_I64, m.nnz);
    const spf_array values = test_zeros(cell.ctx, cell.type, m.nnz);
    cusparseSpMatDescr_t d = NULL;
    EXPECT_OK(spf_matrix_to_csc(test_matrix(cell, m), offsets, rows, values));
    EXPECT_CUSPARSE(cusparseCreateCsc(&d, m.rows, m.cols, m.nnz, offsets.data, rows.data,
                                      values.data, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I,
                                      CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    expect_product_on_gpu(cell, kept(d), m);
    EXPECT_MATRIX(from_descriptor(cell, d, 0), m, 0);
    EXPECT_CUSPARSE(cusparseCreateCoo(&d, 2, 3, 2, INDICES(cell, 1, 2).data,
                                      INDICES(cell, 3, 1).data, VECTOR(cell, 5, 6).data,
                                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, CUDA_R_64F));
    EXPECT_MATRIX(from_descriptor(cell, kept(d), 0), REFERENCE(2, 3, {0, 2, 5}, {1, 0, 6}), 0);
}
END_TEST

static void expect_unreadable(test_cell cell, cusparseSpMatDescr_t descriptor, const char *remedy)
{
    spf_matrix *a = NULL;
    EXPECT_ERROR(spf_matrix_from_cusparse(cell.ctx, descriptor, 0, &a), SPF_ERROR_UNSUPPORTED,
                 remedy);
}

START_TEST(cusparse_multiplies_on_our_bsr)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference m = uneven();
    const spf_matrix *a = test_matrix(cell, m);
    int64_t blocks = 0;
    EXPECT_OK(spf_matrix_bsr_blocks(a, 4, 4, &blocks));
    const spf_array offsets = test_zeros(cell.ctx, SPF_I32, m.rows / 4 + 1);
    const spf_array columns = test_zeros(cell.ctx, SPF_I32, blocks);
    const spf_array values = test_zeros(cell.ctx, cell.type, blocks * 16);
    for (spf_order order = SPF_ROW_MAJOR; order <= SPF_COLUMN_MAJOR; order++) {
        cusparseSpMatDescr_t d = NULL;
        EXPECT_OK(spf_matrix_to_bsr(a, 4, 4, order, offsets, columns, values));
        EXPECT_CUSPARSE(cusparseCreateBsr(
            &d, m.rows / 4, m.cols / 4, blocks, 4, 4, offsets.data, columns.data, values.data,
            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F,
            order == SPF_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
        expect_unreadable(cell, kept(d), "spf_matrix_from_bsr");
        expect_product_on_gpu(cell, d, m);
    }
}
END_TEST

START_TEST(cusparse_multiplies_on_our_sliced_ell)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference m = uneven();
    const spf_matrix *a = test_matrix(cell, m);
    cusparseSpMatDescr_t d = NULL;
    int64_t slots = 0;
    EXPECT_OK(spf_matrix_sliced_ell_slots(a, 8, &slots));
    const spf_array offsets = test_zeros(cell.ctx, SPF_I32, 7);
    const spf_array columns = test_zeros(cell.ctx, SPF_I32, slots);
    const spf_array values = test_zeros(cell.ctx, cell.type, slots);
    EXPECT_OK(spf_matrix_to_sliced_ell(a, 8, offsets, columns, values));
    EXPECT_CUSPARSE(cusparseCreateSlicedEll(
        &d, m.rows, m.cols, m.nnz, slots, 8, offsets.data, columns.data, values.data,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    expect_unreadable(cell, kept(d), "spf_matrix_from_sliced_ell");
    expect_product_on_gpu(cell, d, m);
}
END_TEST

static void destroy_dense_descriptor(void *descriptor)
{
    (void)cusparseDestroyDnMat(descriptor);
}

static cusparseDnMatDescr_t describe_dense(spf_dense block)
{
    cusparseDnMatDescr_t d = NULL;
    EXPECT_CUSPARSE(cusparseCreateDnMat(
        &d, block.rows, block.cols, block.leading, block.values.data, cuda_type(block.values.type),
        block.order == SPF_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    test_defer(destroy_dense_descriptor, d);
    return d;
}

/* On the GPU it is cuSPARSE that fills in the blocks. */
START_TEST(dense_and_blocked_ell_descriptors_become_matrices)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference m =
        REFERENCE(4, 6, {0, 0, 1}, {0, 5, 2}, {1, 1, 3}, {1, 4, 4}, {2, 3, 5}, {3, 4, 6});
    const spf_array whole = test_zeros(cell.ctx, cell.type, 42);
    const spf_array blocks = cell.backend == SPF_BACKEND_CUDA
                                 ? test_zeros(cell.ctx, cell.type, 16)
                                 : VECTOR(cell, 1, 0, 0, 2, 0, 3, 4, 0, 0, 5, 0, 0, 0, 0, 6, 0);
    const cusparseDenseToSparseAlg_t algorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    cusparseDnMatDescr_t dense = NULL;
    cusparseSpMatDescr_t d = NULL;
    spf_matrix *a = NULL;
    for (spf_order order = SPF_COLUMN_MAJOR; order >= SPF_ROW_MAJOR; order--) {
        const spf_dense block = {whole, 4, 6, 7, order};
        EXPECT_OK(spf_matrix_to_dense(test_matrix(cell, m), block));
        dense = describe_dense(block);
        EXPECT_OK(spf_matrix_from_cusparse_dense(cell.ctx, dense, 0, &a));
        EXPECT_MATRIX(test_keep(a), m, 0);
    }
    EXPECT_CUSPARSE(cusparseCreateBlockedEll(&d, 4, 6, 2, 4, INDICES(cell, 0, 2, 1, 2).data,
                                             blocks.data, CUSPARSE_INDEX_32I,
                                             CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    if (cell.backend == SPF_BACKEND_CUDA) {
        size_t bytes = 0;
        EXPECT_CUSPARSE(cusparseDenseToSparse_bufferSize(handle, dense, d, algorithm, &bytes));
        void *buffer = test_zeros(cell.ctx, SPF_F64, (int64_t)bytes / 8 + 1).data;
        EXPECT_CUSPARSE(cusparseDenseToSparse_analysis(handle, dense, d, algorithm, buffer));
        EXPECT_CUSPARSE(cusparseDenseToSparse_convert(handle, dense, d, algorithm, buffer));
    }
    EXPECT_MATRIX(from_descriptor(cell, kept(d), SPF_SKIP_ZEROS), m, 0);
}
END_TEST

START_TEST(other_descriptors_are_refused)
{
    const test_cell cell = test_backend_cell(_i);
    spf_matrix *a = NULL;
    spf_cusparse_view view;
    expect_unreadable(cell, describe(cell.ctx, SPF_I32, 0, VECTOR(cell, 1, 2, 3), CUDA_R_16F),
                      "neither float nor double");
    EXPECT_INVALID(spf_matrix_from_cusparse(cell.ctx, NULL, 0, &a), "descriptor");
    EXPECT_INVALID(spf_matrix_from_cusparse_dense(cell.ctx, NULL, 0, &a), "descriptor");
    EXPECT_INVALID(spf_cusparse_view_create(NULL, &view), "`a`");
}
END_TEST

static Suite *cusparse_suite(void)
{
    Suite *suite = suite_create("cusparse.h");
    test_add_half_grid(suite, cusparse_multiplies_on_our_storage);
    test_add_complex_grid(suite, cusparse_multiplies_on_our_storage);
    if (test_has_gpu())
        test_add_loop(suite, a_descriptor_becomes_a_matrix, 4);
    test_add_backends(suite, csc_and_coo_descriptors_are_read_as_cusparse_reads_them);
    test_add_backends(suite, cusparse_multiplies_on_our_bsr);
    test_add_backends(suite, cusparse_multiplies_on_our_sliced_ell);
    test_add_backends(suite, dense_and_blocked_ell_descriptors_become_matrices);
    test_add_backends(suite, other_descriptors_are_refused);
    return suite;
}

int main(void)
{
    static Suite *(*const suites[])(void) = {cusparse_suite};
    if (test_has_gpu() && cusparseCreate(&handle) != CUSPARSE_STATUS_SUCCESS) {
        fprintf(stderr, "cuSPARSE could not start\n");
        return 1;
    }
    const int status = test_main(suites, TEST_COUNT(suites));
    if (handle != NULL)
        (void)cusparseDestroy(handle);
    return status;
}
