#include "grid.h"

#include "formats/matrix.h"
#include "machine.h"

static const struct {
    spf_type type;
    bool wide;
} variants[] = {{SPF_F64, false},  {SPF_F32, true}, {SPF_F32, false}, {SPF_F64, true},
                {SPF_C128, false}, {SPF_C64, true}, {SPF_C64, false}, {SPF_C128, true}};

/* Sets of variants. A half has each of its types and each width. */
enum {
    F64 = 1 << 0,
    F32_WIDE = 1 << 1,
    F32 = 1 << 2,
    F64_WIDE = 1 << 3,
    C128 = 1 << 4,
    C64_WIDE = 1 << 5,
    C64 = 1 << 6,
    C128_WIDE = 1 << 7,
    REAL_HALF = F64 | F32_WIDE,
    REAL = REAL_HALF | F32 | F64_WIDE,
    COMPLEX_HALF = C128 | C64_WIDE,
    COMPLEX = COMPLEX_HALF | C64 | C128_WIDE
};

/* The cells that are picked one by one are numbered from here, after the real grid's. */
enum { FIRST_PICKED = 1000 };

/* Of the real grid. */
static int variant_count(void)
{
    return test_is_quick() ? 2 : 4;
}

static int backend_count(void)
{
    return test_has_gpu() && !test_is_quick() ? 2 : 1;
}

static spf_backend backend_at(int index)
{
    return test_has_gpu() && index == backend_count() - 1 ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU;
}

spf_format test_last_format(void)
{
    spf_format format = SPF_FORMAT_CSR;
    while (spfi_format_of(format + 1) != NULL)
        format++;
    return format;
}

static void destroy_context(void *ctx)
{
    spf_context_destroy(ctx);
}

spf_context *test_context(spf_backend backend)
{
    spf_context *ctx = NULL;
    EXPECT_OK(spf_context_create(backend, &ctx));
    test_defer(destroy_context, ctx);
    if (backend == SPF_BACKEND_CPU)
        EXPECT_OK(spf_context_set_threads(ctx, 3));
    return ctx;
}

void test_add_backends(Suite *suite, const TTest *test)
{
    test_add_loop(suite, test, backend_count());
}

spf_context *test_backend_context(int index)
{
    test_label(TEST_LABEL_CELL, "%s", spf_backend_name(backend_at(index)));
    return test_context(backend_at(index));
}

test_cell test_backend_cell(int index)
{
    return (test_cell){test_backend_context(index), backend_at(index), SPF_F64, SPF_FORMAT_CSR,
                       false};
}

void test_add_csr_grid(Suite *suite, const TTest *test)
{
    test_add_loop(suite, test, backend_count() * variant_count());
}

void test_add_grid(Suite *suite, const TTest *test)
{
    test_add_loop(suite, test, backend_count() * variant_count() * (int)test_last_format());
}

static void add_half(Suite *suite, const TTest *test, bool gpu_only)
{
    TCase *group = test_add_case(suite, test->name);
    for (int i = 0; i < backend_count() * (int)test_last_format(); i++)
        if (!gpu_only || backend_at(i % backend_count()) == SPF_BACKEND_CUDA)
            tcase_add_loop_test(group, test, i * variant_count(), i * variant_count() + 2);
}

void test_add_half_grid(Suite *suite, const TTest *test)
{
    add_half(suite, test, false);
}

void test_add_gpu_grid(Suite *suite, const TTest *test)
{
    add_half(suite, test, true);
}

static void add_cells(TCase *group, const TTest *test, spf_format format, int on_cpu, int on_gpu)
{
    for (int backend = 0; backend < backend_count(); backend++) {
        const int set = backend_at(backend) == SPF_BACKEND_CUDA ? on_gpu : on_cpu;
        const int first =
            FIRST_PICKED +
            ((int)(format - SPF_FORMAT_CSR) * backend_count() + backend) * TEST_COUNT(variants);
        for (int variant = 0; variant < TEST_COUNT(variants); variant++)
            if ((set >> variant & 1) != 0)
                tcase_add_loop_test(group, test, first + variant, first + variant + 1);
    }
}

static void add_complex(Suite *suite, const TTest *test, spf_format last)
{
    TCase *group = test_add_case(suite, test->name);
    const int most = test_is_quick() ? COMPLEX_HALF : COMPLEX;
    for (spf_format format = SPF_FORMAT_CSR; format <= last; format++)
        add_cells(group, test, format, most, format == SPF_FORMAT_CSR ? most : COMPLEX_HALF);
}

void test_add_complex_grid(Suite *suite, const TTest *test)
{
    add_complex(suite, test, test_last_format());
}

void test_add_complex_csr_grid(Suite *suite, const TTest *test)
{
    add_complex(suite, test, SPF_FORMAT_CSR);
}

void test_add_typed_grid(Suite *suite, const TTest *test)
{
    const int each_type = REAL_HALF | C64 | C128_WIDE;
    add_cells(test_add_case(suite, test->name), test, SPF_FORMAT_CSR,
              test_is_quick() ? each_type : REAL | COMPLEX_HALF, each_type);
}

static void add_sweep(Suite *suite, const TTest *test, bool gpu_only)
{
    static const int sets[] = {F64 | C64_WIDE, C64 | F32_WIDE, F32 | C128_WIDE, C128 | F64_WIDE,
                               F64 | C128_WIDE};
    TCase *group = test_add_case(suite, test->name);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
        const int set = sets[(format - SPF_FORMAT_CSR) % TEST_COUNT(sets)];
        /* Only CSR's cells meet the calls that take no matrix, so the CPU gives them each type. */
        const int on_cpu = format == SPF_FORMAT_CSR ? set | F32_WIDE | C128 : set;
        add_cells(group, test, format, gpu_only ? 0 : on_cpu, set);
    }
}

void test_add_sweep_grid(Suite *suite, const TTest *test)
{
    add_sweep(suite, test, false);
}

void test_add_gpu_sweep_grid(Suite *suite, const TTest *test)
{
    add_sweep(suite, test, true);
}

test_cell test_grid_cell(int index)
{
    const int count = index >= FIRST_PICKED ? TEST_COUNT(variants) : variant_count();
    const int variant = index % FIRST_PICKED % count;
    const int rest = index % FIRST_PICKED / count;
    test_cell cell = {NULL, backend_at(rest % backend_count()), variants[variant].type,
                      (spf_format)(SPF_FORMAT_CSR + rest / backend_count()),
                      variants[variant].wide};
    test_label(TEST_LABEL_CELL, "%s %s %s%s", spf_backend_name(cell.backend),
               spf_format_name(cell.format), spf_type_name(cell.type), cell.wide ? " wide" : "");
    cell.ctx = test_context(cell.backend);
    if (cell.wide) {
        test_widen_offsets(cell.ctx);
        test_imitate_gpu(cell.ctx);
        test_shrink_caches(cell.ctx, cell.type);
    }
    return cell;
}
