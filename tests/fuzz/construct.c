/* A libFuzzer target for spf_matrix_from_csr and spf_matrix_from_coo.
 *
 * The input is a few bytes of settings, then the arrays, a byte to an element. A constructor must
 * accept exactly the valid inputs, and then hold the same entries as a dense model. */
#include "../support/machine.h"

#include <sparsefmt.h>

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 64, MOST_ENTRIES = 2048 };

typedef struct {
    const uint8_t *data;
    size_t left;
} reader;

typedef struct {
    bool is_csr;
    unsigned flags;
    int64_t rows, cols;
    spf_array row_data, columns, values;
} input;

typedef struct {
    bool stored[LARGEST][LARGEST];
    double values[LARGEST][LARGEST][2];
    int64_t nnz;
} dense;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "failed: %s (last error: %s)\n", what, spf_last_error());
        abort();
    }
}

static unsigned next_byte(reader *r)
{
    if (r->left == 0)
        return 0;
    r->left--;
    return *r->data++;
}

/* The highest bytes stand for the integers that break careless arithmetic. */
static int64_t next_index(reader *r)
{
    static const int64_t extremes[] = {-1,        INT32_MIN,       INT32_MAX, 1LL << 31,
                                       1LL << 32, (1LL << 32) + 1, INT64_MIN, INT64_MAX};
    const unsigned byte = next_byte(r);
    return byte >= 248 ? extremes[byte - 248] : byte;
}

static int parts_of(spf_type type)
{
    return type == SPF_C64 || type == SPF_C128 ? 2 : 1;
}

static bool has_floats(spf_type type)
{
    return type == SPF_F32 || type == SPF_C64;
}

/* Each array has its own allocation of the exact size, so that the sanitizer sees any overrun. */
static spf_array next_array(reader *r, spf_type type, int64_t size)
{
    const spf_array array = {calloc(size > 0 ? (size_t)size : 1, spf_type_size(type)), size, type};
    for (int64_t i = 0; i < size * parts_of(type); i++)
        if (type == SPF_I32)
            ((int32_t *)array.data)[i] = (int32_t)next_index(r);
        else if (type == SPF_I64)
            ((int64_t *)array.data)[i] = next_index(r);
        else if (has_floats(type))
            ((float *)array.data)[i] = (float)next_byte(r) - 100;
        else
            ((double *)array.data)[i] = (double)next_byte(r) - 100;
    return array;
}

static int64_t index_at(spf_array array, int64_t i)
{
    return array.type == SPF_I32 ? ((int32_t *)array.data)[i] : ((int64_t *)array.data)[i];
}

static double part_at(spf_array array, int64_t i)
{
    return has_floats(array.type) ? (double)((float *)array.data)[i] : ((double *)array.data)[i];
}

static input next_input(reader *r)
{
    const unsigned bits = next_byte(r);
    const spf_type type = (const spf_type[]){SPF_F32, SPF_F64, SPF_C64, SPF_C128}[bits >> 6];
    input in = {.is_csr = (bits & 8) != 0, .flags = bits & 7};
    in.rows = next_byte(r) % LARGEST;
    in.cols = next_byte(r) % LARGEST;
    if (in.is_csr)
        in.row_data = next_array(r, (bits & 16) != 0 ? SPF_I64 : SPF_I32, in.rows + 1);
    const int64_t count =
        spfi_min((int64_t)r->left / ((in.is_csr ? 1 : 2) + parts_of(type)), MOST_ENTRIES);
    if (!in.is_csr)
        in.row_data = next_array(r, (bits & 16) != 0 ? SPF_I64 : SPF_I32, count);
    in.columns = next_array(r, (bits & 32) != 0 ? SPF_I64 : SPF_I32, count);
    in.values = next_array(r, type, count);
    return in;
}

static bool offsets_are_valid(const input *in, int64_t base)
{
    for (int64_t i = 0; i < in->rows; i++)
        if (index_at(in->row_data, i) > index_at(in->row_data, i + 1))
            return false;
    return index_at(in->row_data, 0) == base &&
           index_at(in->row_data, in->rows) == in->values.size + base;
}

/* Whether the input is valid. */
static bool fill_model(const input *in, dense *m)
{
    const int64_t base = (in->flags & SPF_ONE_BASED) != 0;
    const bool borrows = (in->flags & SPF_BORROW) != 0;
    const int parts = parts_of(in->values.type);
    int64_t row = base;
    int64_t previous = -1;
    if (borrows && (!in->is_csr || base != 0 || in->columns.type != SPF_I32))
        return false;
    if (in->is_csr && !offsets_are_valid(in, base))
        return false;
    for (int64_t k = 0; k < in->values.size; k++) {
        const int64_t col = index_at(in->columns, k);
        if (!in->is_csr)
            row = index_at(in->row_data, k);
        while (in->is_csr && index_at(in->row_data, row - base + 1) <= k + base)
            row++;
        if (row < base || row >= in->rows + base || col < base || col >= in->cols + base ||
            (borrows && row * LARGEST + col <= previous))
            return false;
        previous = row * LARGEST + col;
        m->nnz += !m->stored[row - base][col - base];
        m->stored[row - base][col - base] = true;
        for (int part = 0; part < parts; part++)
            m->values[row - base][col - base][part] += part_at(in->values, k * parts + part);
    }
    return true;
}

static void compare(const spf_matrix *a, const dense *m)
{
    static int64_t offsets[LARGEST + 1];
    static int32_t columns[MOST_ENTRIES];
    static double values[2 * MOST_ENTRIES];
    double x[2 * LARGEST] = {0};
    double y[2 * LARGEST];
    const spf_type type = spf_matrix_type(a);
    const int64_t parts = parts_of(type);
    const int64_t rows = spf_matrix_rows(a);
    for (int j = 0; j < LARGEST; j++)
        x[j * parts] = j + 1;
    require(spf_matrix_nnz(a) == m->nnz, "the number of entries");
    require(spf_matrix_to_csr(a, spf_array_i64(offsets, rows + 1), spf_array_i32(columns, m->nnz),
                              (spf_array){values, m->nnz, type}) == SPF_OK,
            "copying out");
    require(spf_spmv(SPF_NO_TRANSPOSE, 1, a, (spf_array){x, spf_matrix_cols(a), type}, 0,
                     (spf_array){y, rows, type}) == SPF_OK,
            "multiplying");
    for (int64_t i = 0, k = 0; i < rows; i++) {
        double sums[2] = {0, 0};
        for (int j = 0; j < LARGEST; k += m->stored[i][j++])
            for (int part = 0; m->stored[i][j] && part < parts; part++) {
                require(columns[k] == j && values[k * parts + part] == m->values[i][j][part],
                        "an entry");
                sums[part] += m->values[i][j][part] * x[j * parts];
            }
        require(offsets[i + 1] == k, "a row's length");
        for (int part = 0; part < parts; part++)
            require(y[i * parts + part] == sums[part], "a row's sum");
    }
}

static void convert_and_compare(const spf_matrix *a, const input *in, unsigned settings,
                                const dense *m)
{
    const spf_convert_options options = {.size = sizeof options,
                                         .hyb_width = (int64_t)(settings >> 5) - 1,
                                         .value_type =
                                             parts_of(in->values.type) > 1 ? SPF_C128 : SPF_F64};
    spf_matrix *b = NULL;
    require(spf_convert(a, (spf_format)((settings & 7) % 6), &options, &b) == SPF_OK, "converting");
    compare(b, m);
    if ((in->flags & SPF_KEEP_ASSEMBLY) != 0 && in->values.type == options.value_type) {
        require(spf_matrix_scale(b, SPF_PART_ALL, 0) == SPF_OK &&
                    spf_matrix_assemble(b, in->values) == SPF_OK,
                "assembling again");
        compare(b, m);
    }
    spf_matrix_destroy(b);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reader r = {data, size};
    const unsigned settings = next_byte(&r);
    const input in = next_input(&r);
    dense m = {.nnz = 0};
    spf_context *ctx = NULL;
    spf_matrix *a = NULL;
    require(spf_context_create(SPF_BACKEND_CPU, &ctx) == SPF_OK, "making a context");
    if ((settings & 8) != 0)
        test_widen_offsets(ctx);
    if ((settings & 16) != 0)
        test_shrink_caches(ctx, in.values.type);
    const spf_status status = (in.is_csr ? spf_matrix_from_csr : spf_matrix_from_coo)(
        ctx, in.rows, in.cols, in.row_data, in.columns, in.values, in.flags, &a);
    if (fill_model(&in, &m)) {
        require(status == SPF_OK, "accepting valid input");
        convert_and_compare(a, &in, settings, &m);
    } else {
        require(status == SPF_ERROR_INVALID_ARGUMENT && a == NULL, "refusing invalid input");
    }
    spf_matrix_destroy(a);
    spf_context_destroy(ctx);
    free(in.row_data.data);
    free(in.columns.data);
    free(in.values.data);
    return 0;
}
