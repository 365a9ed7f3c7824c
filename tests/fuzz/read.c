/* Reads the input as a matrix and as a vector. A refusal must name the file and the line, and a
 * matrix that is accepted must come back the same from being written and read. */
#include "io/reader.h"

#include <sparsefmt.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A short file may honestly declare 2^31 - 1 rows, whose offsets alone would end the run. */
enum { MOST_DIMENSION = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char path[] = "/tmp/sparsefmt-fuzz-XXXXXX";

static void require(bool condition)
{
    if (!condition) {
        fprintf(stderr, "the last error was: %s\n", spf_last_error());
        abort();
    }
}

static void remove_file(void)
{
    unlink(path);
}

static void store(const uint8_t *data, size_t size)
{
    static bool made;
    require(made || (close(mkstemp(path)) == 0 && atexit(remove_file) == 0));
    made = true;
    remove_file(); /* truncating would wait for the disk */
    FILE *file = fopen(path, "wbx");
    require(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static bool is_huge(void)
{
    spfi_reader reader = {.type = SPF_TYPE_OF_FILE};
    const bool huge = spfi_source_open(&reader.source, path) == SPF_OK &&
                      spfi_read_header(&reader) == SPF_OK &&
                      spfi_max(reader.header.rows, reader.header.cols) > MOST_DIMENSION;
    spfi_source_close(&reader.source);
    return huge;
}

static bool accepted(spf_status status)
{
    require(status == SPF_OK || status == SPF_ERROR_PARSE || status == SPF_ERROR_SIZE_LIMIT);
    require(status == SPF_OK || (strstr(spf_last_error(), path) != NULL &&
                                 strstr(spf_last_error(), ": line ") != NULL));
    return status == SPF_OK;
}

static void require_same(const spf_matrix *a, const spf_matrix *b)
{
    spf_csr_view x = SPF_CSR_VIEW_INIT;
    spf_csr_view y = SPF_CSR_VIEW_INIT;
    require(spf_matrix_csr_view(a, &x) == SPF_OK && spf_matrix_csr_view(b, &y) == SPF_OK);
    require(spf_matrix_cols(a) == spf_matrix_cols(b) && x.offsets.size == y.offsets.size &&
            x.values.size == y.values.size);
    require(memcmp(x.offsets.data, y.offsets.data, x.offsets.size * sizeof(int32_t)) == 0);
    require(x.values.type == y.values.type);
    const spfi_value_type *type = spfi_value_type_of(x.values.type);
    for (int64_t i = 0; i < x.values.size * type->parts; i++) {
        const double u = type->get(x.values.data, i);
        const double v = type->get(y.values.data, i);
        const int64_t entry = i / type->parts;
        require(((int32_t *)x.columns.data)[entry] == ((int32_t *)y.columns.data)[entry]);
        require((u == v || (isnan(u) && isnan(v))) && !signbit(u) == !signbit(v));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const spf_type types[] = {SPF_TYPE_OF_FILE, SPF_F32, SPF_F64, SPF_C64, SPF_C128};
    const spf_type type = types[size % SPFI_COUNT(types)];
    spf_context *ctx = NULL;
    spf_matrix *a = NULL;
    spf_matrix *again = NULL;
    spf_array vector = {0};
    store(data, size);
    if (is_huge())
        return 0;
    require(spf_context_create(SPF_BACKEND_CPU, &ctx) == SPF_OK);
    accepted(spf_array_read(ctx, path, type, &vector));
    if (accepted(spf_matrix_read(ctx, path, type, &a))) {
        require(spf_matrix_write(a, path) == SPF_OK);
        require(spf_matrix_read(ctx, path, type, &again) == SPF_OK);
        require_same(a, again);
    }
    spf_array_free(ctx, &vector);
    spf_matrix_destroy(a);
    spf_matrix_destroy(again);
    spf_context_destroy(ctx);
    return 0;
}
