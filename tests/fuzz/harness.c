#include "harness.h"

#include "io/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A short file may honestly declare 2^31 - 1 rows, whose offsets alone would end the run. */
enum { MOST_DIMENSION = 1 << 16 };

static char path[] = "/tmp/sparsefmt-fuzz-XXXXXX";

void require(bool condition)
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

FILE *new_input(void)
{
    static bool made;
    require(made || (close(mkstemp(path)) == 0 && atexit(remove_file) == 0));
    made = true;
    remove_file(); /* truncating would wait for the disk */
    FILE *file = fopen(path, "wbx");
    require(file != NULL);
    return file;
}

void store_input(const char *prefix, const uint8_t *data, size_t size)
{
    FILE *file = new_input();
    require(fputs(prefix, file) >= 0 && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static bool accepted(spf_status status)
{
    require(status == SPF_OK || status == SPF_ERROR_PARSE || status == SPF_ERROR_SIZE_LIMIT);
    require(status == SPF_OK || strstr(spf_last_error(), path) != NULL);
    return status == SPF_OK;
}

/* Whether to go on to the public reader, which allocates the whole shape. */
static bool is_small(spfi_reader reader)
{
    const spfi_header *header = &reader.header;
    const spf_status status = spfi_read_file(&reader, path);
    spfi_entries_free(&reader.entries);
    if (status != SPF_OK)
        return true;
    return spfi_max(header->rows, header->cols) <= MOST_DIMENSION &&
           (reader.wanted == SPFI_WANT_MATRIX || header->rows * header->cols <= MOST_DIMENSION);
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

static void read_matrix(spf_context *ctx, spf_type type, const spf_file_options *options)
{
    spf_matrix *a = NULL;
    spf_matrix *again = NULL;
    if (!accepted(spf_matrix_read_with(ctx, path, type, options, &a)))
        return;
    require(spf_matrix_write(a, path) == SPF_OK);
    require(spf_matrix_read(ctx, path, type, &again) == SPF_OK);
    require_same(a, again);
    spf_matrix_destroy(a);
    spf_matrix_destroy(again);
}

int read_input(size_t variant, spf_file_options options)
{
    static const spf_type types[] = {SPF_TYPE_OF_FILE, SPF_F32, SPF_F64, SPF_C64, SPF_C128};
    const spf_type type = types[variant % SPFI_COUNT(types)];
    spf_context *ctx = NULL;
    spf_dense block = {0};
    options.size = sizeof options;
    require(spf_context_create(SPF_BACKEND_CPU, &ctx) == SPF_OK);
    if (is_small((spfi_reader){ctx, SPFI_WANT_BLOCK, type, .options = options}))
        accepted(spf_dense_read(ctx, path, type, &options, &block));
    if (is_small((spfi_reader){ctx, SPFI_WANT_MATRIX, type, .options = options}))
        read_matrix(ctx, type, &options);
    spf_array_free(ctx, &block.values);
    spf_context_destroy(ctx);
    return 0;
}
