/* cuSPARSE as a second judge of products on the GPU. It gets its own copy of the reference. */
#include "suites.h"

#if SPFI_HAVE_CUSPARSE
#include <cusparse.h>

#define EXPECT_CUSPARSE(call) EXPECT((call) == CUSPARSE_STATUS_SUCCESS)

static void destroy_handle(void *handle)
{
    cusparseDestroy(handle);
}

/* y = 2 A x - y */
static void judge(cusparseHandle_t handle, test_cell cell, test_reference r, spf_array x,
                  spf_array y)
{
    const cudaDataType type = cell.type == SPF_F32 ? CUDA_R_32F : CUDA_R_64F;
    const cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const void *alpha = test_host_array(cell.type, NUMBERS(2), 1).data;
    const void *beta = test_host_array(cell.type, NUMBERS(-1), 1).data;
    const spf_array offsets = test_zeros(cell.ctx, SPF_I32, r.rows + 1);
    cusparseSpMatDescr_t a = NULL;
    cusparseDnVecDescr_t in = NULL;
    cusparseDnVecDescr_t out = NULL;
    size_t bytes = 0;
    EXPECT_OK(spf_array_copy(cell.ctx, spf_array_i64(r.offsets, r.rows + 1), offsets));
    EXPECT_CUSPARSE(cusparseCreateCsr(&a, r.rows, r.cols, r.nnz, offsets.data,
                                      test_resident(cell.ctx, spf_array_i32(r.columns, r.nnz)).data,
                                      test_upload(cell.ctx, cell.type, r.values, r.nnz).data,
                                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                      CUSPARSE_INDEX_BASE_ZERO, type));
    EXPECT_CUSPARSE(cusparseCreateDnVec(&in, x.size, x.data, type));
    EXPECT_CUSPARSE(cusparseCreateDnVec(&out, y.size, y.data, type));
    EXPECT_CUSPARSE(cusparseSpMV_bufferSize(handle, op, alpha, a, in, beta, out, type,
                                            CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    EXPECT_CUSPARSE(cusparseSpMV(handle, op, alpha, a, in, beta, out, type,
                                 CUSPARSE_SPMV_ALG_DEFAULT,
                                 test_zeros(cell.ctx, SPF_I64, (int64_t)bytes / 8 + 1).data));
    cusparseDestroyDnVec(out);
    cusparseDestroyDnVec(in);
    cusparseDestroySpMat(a);
}

/* The sums are exact, so the two libraries must agree whatever their orders of summation. */
START_TEST(cusparse_gives_the_same_products)
{
    const test_cell cell = {test_context(SPF_BACKEND_CUDA), SPF_BACKEND_CUDA,
                            _i == 0 ? SPF_F32 : SPF_F64, SPF_FORMAT_CSR, false};
    cusparseHandle_t handle = NULL;
    EXPECT_CUSPARSE(cusparseCreate(&handle));
    test_defer(destroy_handle, handle);
    for (test_shapes shapes = {.largest = _i == 0 ? TEST_MEDIUM : TEST_LARGE};
         test_next_shape(&shapes);) {
        const test_reference r = shapes.matrix;
        if (r.nnz == 0)
            continue;
        const spf_matrix *a = test_matrix(cell, r);
        const spf_array x =
            test_upload(cell.ctx, cell.type, test_small_integers(r.cols, 12), r.cols);
        const spf_array start =
            test_upload(cell.ctx, cell.type, test_small_integers(r.rows, 13), r.rows);
        const spf_array theirs = test_resident(cell.ctx, start);
        judge(handle, cell, r, x, theirs);
        const double *wanted = test_download(cell.ctx, theirs);
        for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
            const spf_array ours = test_resident(cell.ctx, start);
            test_label(TEST_LABEL_STEP, "%s", spf_format_name(format));
            EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 2, test_convert(a, format), x, -1, ours));
            EXPECT_ARRAY(cell.ctx, ours, wanted, r.rows, 0);
        }
    }
}
END_TEST
#endif

Suite *cusparse_judge_suite(void)
{
    Suite *suite = suite_create("cusparse_judge");
    if (!test_has_gpu() || test_is_quick())
        return suite;
#if SPFI_HAVE_CUSPARSE
    test_add_loop(suite, cusparse_gives_the_same_products, 2);
#else
    test_skip("cuSPARSE as a judge: this build is without it");
#endif
    return suite;
}
