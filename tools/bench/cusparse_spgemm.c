/* cusparseSpGEMM with each of its algorithms, from the factors' arrays to the result's. */
#include "cusparse_spgemm.h"

static struct {
    __typeof__(cusparseSpGEMM_createDescr) *create_plan;
    __typeof__(cusparseSpGEMM_destroyDescr) *destroy_plan;
    __typeof__(cusparseSpGEMM_compute) *estimate_work, *compute;
    __typeof__(cusparseSpGEMM_estimateMemory) *estimate_memory;
    __typeof__(cusparseSpGEMM_copy) *copy;
    __typeof__(cusparseSpMatGetSize) *get_size;
    __typeof__(cusparseCsrSetPointers) *set_pointers;
} spgemm;

static bool load(void)
{
    const peer_symbol symbols[] = {{"cusparseSpGEMM_createDescr", &spgemm.create_plan},
                                   {"cusparseSpGEMM_destroyDescr", &spgemm.destroy_plan},
                                   {"cusparseSpGEMM_workEstimation", &spgemm.estimate_work},
                                   {"cusparseSpGEMM_estimateMemory", &spgemm.estimate_memory},
                                   {"cusparseSpGEMM_compute", &spgemm.compute},
                                   {"cusparseSpGEMM_copy", &spgemm.copy},
                                   {"cusparseSpMatGetSize", &spgemm.get_size},
                                   {"cusparseCsrSetPointers", &spgemm.set_pointers},
                                   {0}};
    return peer_load(CUSPARSE_FILE, symbols) != NULL;
}

/* ---- One product ---- */

/* A NULL buffer asks for its bytes. */
static spf_status call(const spgemm_step *s, __typeof__(cusparseSpGEMM_compute) *function,
                       size_t *bytes, void *buffer)
{
    const spf_type type = s->a->csr.values.type;
    return cusparse_check(function(cusparse.handle, cusparse_plain, cusparse_plain,
                                   peer_scalar(type, 1), s->a->descriptor, s->b->descriptor,
                                   peer_scalar(type, 0), s->c.descriptor, cusparse_type(type),
                                   s->algorithm, s->plan, bytes, buffer));
}

static spf_status estimate_memory(const spgemm_step *s, size_t *bytes, size_t *compute_bytes)
{
    const spf_type type = s->a->csr.values.type;
    return cusparse_check(spgemm.estimate_memory(
        cusparse.handle, cusparse_plain, cusparse_plain, peer_scalar(type, 1), s->a->descriptor,
        s->b->descriptor, peer_scalar(type, 0), s->c.descriptor, cusparse_type(type), s->algorithm,
        s->plan, s->chunk_fraction, bytes, s->buffers[2].data, compute_bytes));
}

static spf_status find_compute_bytes(spgemm_step *s, size_t *compute_bytes)
{
    size_t bytes = 0;
    if (s->algorithm == CUSPARSE_SPGEMM_ALG1)
        return call(s, spgemm.compute, compute_bytes, NULL);
    BENCH_TRY(estimate_memory(s, &bytes, NULL));
    BENCH_TRY(cusparse_heap_buffer(s->heap, bytes, &s->buffers[2]));
    BENCH_TRY(estimate_memory(s, &bytes, compute_bytes));
    cusparse_heap_free(s->heap, &s->buffers[2]);
    return SPF_OK;
}

spf_status spgemm_step_allocate_result(spgemm_step *s)
{
    spf_csr_view *c = &s->c.csr;
    int64_t rows = 0, cols = 0, entries = 0;
    BENCH_TRY(cusparse_check(spgemm.get_size(s->c.descriptor, &rows, &cols, &entries)));
    if (entries < 0 || entries > INT32_MAX)
        return peer_refusal("the peers are given 32-bit offsets only");
    BENCH_TRY(cusparse_heap_array(s->heap, SPF_I32, entries, &c->columns));
    BENCH_TRY(cusparse_heap_array(s->heap, s->a->csr.values.type, entries, &c->values));
    return cusparse_check(
        spgemm.set_pointers(s->c.descriptor, c->offsets.data, c->columns.data, c->values.data));
}

static spf_status multiply(spgemm_step *s)
{
    const spf_type type = s->a->csr.values.type;
    size_t work_bytes = 0;
    size_t compute_bytes = 0;
    BENCH_TRY(call(s, spgemm.estimate_work, &work_bytes, NULL));
    BENCH_TRY(cusparse_heap_buffer(s->heap, work_bytes, &s->buffers[0]));
    BENCH_TRY(call(s, spgemm.estimate_work, &work_bytes, s->buffers[0].data));
    BENCH_TRY(find_compute_bytes(s, &compute_bytes));
    BENCH_TRY(cusparse_heap_buffer(s->heap, compute_bytes, &s->buffers[1]));
    BENCH_TRY(call(s, spgemm.compute, &compute_bytes, s->buffers[1].data));
    BENCH_TRY(spgemm_step_allocate_result(s));
    return cusparse_check(spgemm.copy(cusparse.handle, cusparse_plain, cusparse_plain,
                                      peer_scalar(type, 1), s->a->descriptor, s->b->descriptor,
                                      peer_scalar(type, 0), s->c.descriptor, cusparse_type(type),
                                      s->algorithm, s->plan));
}

static void release_plan(cusparse_heap *heap, spgemm_step *s)
{
    for (int i = 0; i < SPGEMM_BUFFERS; i++)
        cusparse_heap_free(heap, &s->buffers[i]);
    if (s->plan != NULL)
        (void)spgemm.destroy_plan(s->plan);
    s->plan = NULL;
}

static void release_descriptor(spgemm_matrix *m)
{
    if (m->descriptor != NULL)
        (void)cusparse.destroy_matrix(m->descriptor);
    m->descriptor = NULL;
}

static void release_matrix(cusparse_heap *heap, spgemm_matrix *m)
{
    cusparse_heap_free(heap, &m->csr.offsets);
    cusparse_heap_free(heap, &m->csr.columns);
    cusparse_heap_free(heap, &m->csr.values);
    release_descriptor(m);
}

/* ---- A problem: A B, or B' times that ---- */

typedef struct {
    const spgemm_problem *p;
    const spgemm_variant *variant;
    cusparse_heap heap;
    spgemm_matrix a, b, transposed;
    spgemm_step inner, last; /* only the Galerkin product has both */
} product;

/* Every result has B's columns. */
static spf_status run_step(product *m, const spgemm_matrix *a, const spgemm_matrix *b,
                           spgemm_step *s)
{
    const spgemm_variant *v = m->variant;
    *s = (spgemm_step){.heap = &m->heap,
                       .algorithm = v->algorithm,
                       .chunk_fraction = v->chunk_fraction,
                       .a = a,
                       .b = b};
    s->c.csr.values.type = a->csr.values.type;
    BENCH_TRY(cusparse_heap_array(s->heap, SPF_I32, a->csr.offsets.size, &s->c.csr.offsets));
    BENCH_TRY(cusparse_create_csr(&s->c.csr, spf_matrix_cols(m->p->b), &s->c.descriptor));
    BENCH_TRY(cusparse_check(spgemm.create_plan(&s->plan)));
    BENCH_TRY(v->multiply(s));
    if (!v->keeps_plan)
        release_plan(s->heap, s);
    return SPF_OK;
}

static spf_status transpose_b(product *m)
{
    const spf_csr_view *from = &m->b.csr;
    spf_csr_view *to = &m->transposed.csr;
    spf_array buffer = SPF_ARRAY_INIT;
    size_t bytes = 0;
    BENCH_TRY(cusparse_heap_array(&m->heap, SPF_I32, spf_matrix_cols(m->p->b) + 1, &to->offsets));
    BENCH_TRY(cusparse_heap_array(&m->heap, SPF_I32, from->columns.size, &to->columns));
    BENCH_TRY(cusparse_heap_array(&m->heap, from->values.type, from->values.size, &to->values));
    BENCH_TRY(cusparse_create_csr(to, spf_matrix_rows(m->p->b), &m->transposed.descriptor));
    BENCH_TRY(cusparse_transpose_bytes(from, to, &bytes));
    BENCH_TRY(cusparse_heap_buffer(&m->heap, bytes, &buffer));
    const spf_status status = cusparse_transpose(from, to, buffer.data);
    cusparse_heap_free(&m->heap, &buffer);
    return status;
}

static void release_intermediates(product *m)
{
    release_plan(&m->heap, &m->inner);
    release_matrix(&m->heap, &m->inner.c);
    release_matrix(&m->heap, &m->transposed);
}

/* All that our call has to do: unless a plan is kept, only the result is left. */
static spf_status run(void *state)
{
    product *m = state;
    if (m->p->kind != SPGEMM_GALERKIN)
        return run_step(m, &m->a, &m->b, &m->last);
    BENCH_TRY(run_step(m, &m->a, &m->b, &m->inner));
    BENCH_TRY(transpose_b(m));
    BENCH_TRY(run_step(m, &m->transposed, &m->inner.c, &m->last));
    if (!m->variant->keeps_plan)
        release_intermediates(m);
    return SPF_OK;
}

static spf_status discard(void *state)
{
    product *m = state;
    release_plan(&m->heap, &m->last);
    release_matrix(&m->heap, &m->last.c);
    release_intermediates(m);
    return SPF_OK;
}

static spf_status open_product(const spgemm_problem *p, const spgemm_variant *variant, product *m)
{
    *m = (product){.p = p, .variant = variant, .a.csr = p->a_csr, .b.csr = p->b_csr};
    if (!load())
        return peer_refusal("this cuSPARSE lacks calls of cusparseSpGEMM");
    BENCH_TRY(cusparse_heap_open(p->setup->pool, &m->heap));
    BENCH_TRY(cusparse_create_csr(&m->a.csr, spf_matrix_cols(p->a), &m->a.descriptor));
    return cusparse_create_csr(&m->b.csr, spf_matrix_cols(p->b), &m->b.descriptor);
}

static void close_product(product *m)
{
    discard(m);
    release_descriptor(&m->a);
    release_descriptor(&m->b);
    cusparse_heap_close(&m->heap);
}

static timing checked(const product *m, timing t)
{
    return t.outcome == TIMING_MEASURED ? if_passed(check_spgemm(m->p, &m->last.c.csr), t) : t;
}

/* ---- The variants ---- */

/* The last is slow, and is tried only where no other gives a result. */
static const spgemm_variant variants[] = {
    {"alg1", multiply, CUSPARSE_SPGEMM_ALG1, 0, false},
    {"alg2", multiply, CUSPARSE_SPGEMM_ALG2, 0.2F, false},
    {"alg3", multiply, CUSPARSE_SPGEMM_ALG3, 0.2F, false},
    {"alg3_small_chunks", multiply, CUSPARSE_SPGEMM_ALG3, 0.02F, false}};

enum { VARIANTS = sizeof variants / sizeof variants[0] };

static const spgemm_variant reuse = {"reuse", cusparse_reuse_multiply, CUSPARSE_SPGEMM_DEFAULT, 0,
                                     true};

/* A first run may be the only one that is timed, so it must not load kernels or fill the pool. */
static spf_status warm_up(product *m)
{
    static bool loaded[VARIANTS][TYPE_TAGS];
    bool *done = &loaded[m->variant - variants][spf_matrix_type(m->p->a)];
    if (!*done || m->heap.pooled)
        BENCH_TRY(run(m));
    *done = true;
    return SPF_OK;
}

static void try_variant(const spgemm_problem *p, const spgemm_variant *variant,
                        spgemm_result *result)
{
    product m;
    spf_status status = open_product(p, variant, &m);
    if (status == SPF_OK)
        status = warm_up(&m);
    const timing t = status == SPF_OK ? measure_rival_wait(p->setup, run, discard, &m,
                                                           peer_fastest(&result->peer))
                                      : timing_from_error(status);
    peer_add_spgemm(result, variant->name, checked(&m, t), m.last.c.csr.columns.size, m.heap.peak);
    close_product(&m);
}

/* P' keeps its values, which spares the peer a step that our update has. */
static spf_status update(void *state)
{
    const product *m = state;
    if (m->p->kind == SPGEMM_GALERKIN)
        BENCH_TRY(cusparse_reuse_compute(&m->inner));
    return cusparse_reuse_compute(&m->last);
}

static timing try_reuse(const spgemm_problem *p)
{
    product m;
    spf_status status = open_product(p, &reuse, &m);
    if (status == SPF_OK)
        status = run(&m);
    const timing t = status == SPF_OK ? checked(&m, measure_long_launch(p->setup, update, &m, NULL))
                                      : timing_from_error(status);
    close_product(&m);
    return t;
}

void cusparse_measure_spgemm(const spgemm_problem *p, spgemm_result *result)
{
    for (int i = 0; i < VARIANTS; i++)
        if (i < VARIANTS - 1 || peer_fastest(&result->peer)->outcome != TIMING_MEASURED)
            try_variant(p, &variants[i], result);
    result->peer_update =
        result->terms <= INT32_MAX
            ? try_reuse(p)
            : timing_note(TIMING_REFUSED,
                          "cusparseSpGEMMreuse is given fewer than 2^31 terms only");
}
