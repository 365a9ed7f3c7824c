/* cuSPARSE's older product in BSR, which is the only one before 12.6.3. It is deprecated, and is to
 * go with the next major version. */
#define DISABLE_CUSPARSE_DEPRECATED
#include "cusparse_calls.h"

#if CUSPARSE_VER_MAJOR <= 12

static struct {
    __typeof__(cusparseCreateMatDescr) *create;
    __typeof__(cusparseDestroyMatDescr) *destroy;
    __typeof__(cusparseSbsrmv) *multiply_f32;
    __typeof__(cusparseDbsrmv) *multiply_f64;
    __typeof__(cusparseCbsrmv) *multiply_c64;
    __typeof__(cusparseZbsrmv) *multiply_c128;
} bsrmv;

static spf_status open_bsrmv(cusparse_product *p)
{
    const peer_symbol symbols[] = {{"cusparseCreateMatDescr", &bsrmv.create},
                                   {"cusparseDestroyMatDescr", &bsrmv.destroy},
                                   {"cusparseSbsrmv", &bsrmv.multiply_f32},
                                   {"cusparseDbsrmv", &bsrmv.multiply_f64},
                                   {"cusparseCbsrmv", &bsrmv.multiply_c64},
                                   {"cusparseZbsrmv", &bsrmv.multiply_c128},
                                   {0}};
    cusparseMatDescr_t general = NULL;
    if (p->arrays.values.type != p->x.type)
        return peer_refusal("bsrmv takes one type only");
    if (peer_load(CUSPARSE_FILE, symbols) == NULL)
        return peer_refusal("this cuSPARSE has no bsrmv");
    /* A new descriptor says that the matrix is general and counts from 0. */
    BENCH_TRY(cusparse_check(bsrmv.create(&general)));
    p->descriptor = general;
    return SPF_OK;
}

static spf_status run_bsrmv(const cusparse_product *p)
{
    const cusparseDirection_t direction =
        p->block.column_major ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW;
    const spf_csr_view *a = &p->arrays;
    const int size = p->block.size;
    const int rows = (int)(p->y.size / size);
    const int cols = (int)(p->x.size / size);
    const void *one = peer_scalar(p->x.type, 1);
    const void *zero = peer_scalar(p->x.type, 0);
#define MULTIPLY(type)                                                                             \
    bsrmv.multiply_##type(cusparse.handle, direction, p->op, rows, cols, (int)a->columns.size,     \
                          one, p->descriptor, a->values.data, a->offsets.data, a->columns.data,    \
                          size, p->x.data, zero, p->y.data)
    if (type_is_complex(p->x.type))
        return cusparse_check(p->x.type == SPF_C64 ? MULTIPLY(c64) : MULTIPLY(c128));
    return cusparse_check(p->x.type == SPF_F32 ? MULTIPLY(f32) : MULTIPLY(f64));
#undef MULTIPLY
}

static void close_bsrmv(cusparse_product *p)
{
    if (p->descriptor != NULL)
        (void)bsrmv.destroy(p->descriptor);
}

const cusparse_interface cusparse_bsrmv = {open_bsrmv, run_bsrmv, close_bsrmv};

#else

const cusparse_interface cusparse_bsrmv = {NULL, NULL, NULL};

#endif
