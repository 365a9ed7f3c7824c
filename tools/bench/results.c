#include "results.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *const type_names[BENCH_TYPES] = {"f64", "mixed", "f32", "c128", "c64"};

const char *const peer_names[PEERS] = {"cusparse_csr", "cusparse_coo",     "cusparse_sliced_ell",
                                       "cusparse_bsr", "cusparse_spmv_op", "mkl",
                                       "librsb"};

const char *const peer_titles[PEERS] = {
    "cuSPARSE's CSR", "cuSPARSE's COO",    "cuSPARSE's sliced ELL",
    "cuSPARSE's BSR", "cuSPARSE's SpMVOp", "MKL",
    "librsb"};

const char *const operation_names[OPERATIONS] = {
    "product",  "scale",          "set_values", "diagonal", "norm_one",
    "norm_inf", "norm_frobenius", "extract",    "compress", "transpose"};

const char *const spgemm_names[SPGEMM_KINDS] = {"square", "galerkin"};

const char *const solution_names[SOLUTION_WAYS] = {"jacobi", "auto"};

const char *const factor_order_names[FACTOR_ORDERS] = {"natural", "multicolor"};

const char *const factor_phase_names[FACTOR_PHASES] = {"set_up", "update", "apply"};

const char *order_name(spf_order order)
{
    return order == SPF_ROW_MAJOR ? "row" : "column";
}

spf_format format_at(int i)
{
    return (spf_format)((i + 1) % cli_format_count());
}

result_group group_at(int i)
{
    return (result_group){.generated = i / BENCH_TYPES % 2 == 0,
                          .type = (bench_type)(i % BENCH_TYPES),
                          .reordered = i >= 2 * BENCH_TYPES};
}

bool result_is_in(const bench_result *r, result_group group)
{
    return r->group.generated == group.generated && r->group.type == group.type &&
           r->group.reordered == group.reordered;
}

/* What can be compared. The numbers below MOST_FORMATS stand for each format's product. */
enum {
    OUR_FASTEST = MOST_FORMATS,
    OUR_TRANSPOSED_PRODUCT,
    OUR_TRANSPOSE,
    OUR_CG,
    THEIR_CSR,
    THEIR_COO,
    THEIR_ELL,
    THEIR_BEST,
    THEIR_MIXED,
    THEIR_ORIGINAL_CSR,
    THEIR_ORIGINAL_BEST,
    THEIR_TRANSPOSED_PRODUCT,
    THEIR_TRANSPOSED_COPY_PRODUCT,
    THEIR_TRANSPOSE,
    THEIR_TRANSPOSE_PREALLOCATED,
    THEIR_CG,
    /* One for each way. */
    SOLUTION_SOLVE,
    SOLUTION_TOTAL = SOLUTION_SOLVE + SOLUTION_WAYS,
    /* One for each phase, in natural order. */
    OUR_ILU = SOLUTION_TOTAL + SOLUTION_WAYS,
    THEIR_ILU = OUR_ILU + FACTOR_PHASES,
    /* Each of these is followed by the same for P'AP. */
    OUR_SPGEMM = THEIR_ILU + FACTOR_PHASES,
    OUR_UPDATE = OUR_SPGEMM + SPGEMM_KINDS,
    THEIR_SPGEMM = OUR_UPDATE + SPGEMM_KINDS,
    THEIR_UPDATE = THEIR_SPGEMM + SPGEMM_KINDS
};

const ratio ratios[] = {
    [RATIO_CSR] = {"csr_vs_peer_csr", "CSR against the peer's CSR", THEIR_CSR, SPF_FORMAT_CSR},
    [RATIO_AUTO] = {"auto_vs_peer_best", "AUTO against the peer's best", THEIR_BEST,
                    SPF_FORMAT_AUTO},
    [RATIO_AUTO_TO_FASTEST] = {"auto_vs_fastest", "AUTO against our fastest", OUR_FASTEST,
                               SPF_FORMAT_AUTO},
    [RATIO_AUTO_TO_ORIGINAL] = {"auto_vs_peer_best_original", "AUTO, the peer's best not reordered",
                                THEIR_ORIGINAL_BEST, SPF_FORMAT_AUTO},
    {"csr_vs_peer_csr_original", "CSR, the peer's CSR not reordered", THEIR_ORIGINAL_CSR,
     SPF_FORMAT_CSR},
    {"auto_vs_peer_mixed", "AUTO against the peer's mixed", THEIR_MIXED, SPF_FORMAT_AUTO},
    {"packed_vs_peer_best", "PACKED against the peer's best", THEIR_BEST, SPF_FORMAT_PACKED},
    {"coo_vs_peer_coo", "COO against the peer's COO", THEIR_COO, SPF_FORMAT_COO},
    {"ell_vs_peer_ell", "ELL against sliced ELL", THEIR_ELL, SPF_FORMAT_ELL},
    {"hyb_vs_peer_ell", "HYB against sliced ELL", THEIR_ELL, SPF_FORMAT_HYB},
    {"hyb_vs_coo", "HYB against our COO", SPF_FORMAT_COO, SPF_FORMAT_HYB},
    {"transposed_product_vs_peer", "A'x, the peer without a copy", THEIR_TRANSPOSED_PRODUCT,
     OUR_TRANSPOSED_PRODUCT},
    {"transposed_product_vs_peer_copy", "A'x, both with a copy", THEIR_TRANSPOSED_COPY_PRODUCT,
     OUR_TRANSPOSED_PRODUCT},
    {"transpose_vs_peer", "Transposing against the peer's", THEIR_TRANSPOSE, OUR_TRANSPOSE},
    {"transpose_vs_peer_preallocated", "The same, the peer preallocated",
     THEIR_TRANSPOSE_PREALLOCATED, OUR_TRANSPOSE},
    {"cg_vs_peer", "CG with AUTO against the peer's", THEIR_CG, OUR_CG},
    {"square_vs_peer", "A A against the peer's best", THEIR_SPGEMM, OUR_SPGEMM},
    {"square_update_vs_first", "Updating A A against making it", OUR_SPGEMM, OUR_UPDATE},
    {"square_update_vs_peer", "Updating A A against the peer's", THEIR_UPDATE, OUR_UPDATE},
    {"galerkin_vs_peer", "P'AP against the peer's best", THEIR_SPGEMM + SPGEMM_GALERKIN,
     OUR_SPGEMM + SPGEMM_GALERKIN},
    {"galerkin_update_vs_first", "Updating P'AP against making it", OUR_SPGEMM + SPGEMM_GALERKIN,
     OUR_UPDATE + SPGEMM_GALERKIN},
    {"galerkin_update_vs_peer", "Updating P'AP against the peer's", THEIR_UPDATE + SPGEMM_GALERKIN,
     OUR_UPDATE + SPGEMM_GALERKIN},
    {"solution_vs_jacobi", "Time to solution against Jacobi", SOLUTION_TOTAL,
     SOLUTION_TOTAL + SOLUTION_AUTO},
    {"solve_vs_jacobi", "The solve alone against Jacobi", SOLUTION_SOLVE,
     SOLUTION_SOLVE + SOLUTION_AUTO},
    {"ilu0_set_up_vs_peer", "Making ILU(0) against the peer's", THEIR_ILU, OUR_ILU},
    {"ilu0_update_vs_peer", "Updating ILU(0) against the peer's", THEIR_ILU + FACTOR_UPDATE,
     OUR_ILU + FACTOR_UPDATE},
    {"ilu0_apply_vs_peer", "Applying ILU(0) against the peer's", THEIR_ILU + FACTOR_APPLY,
     OUR_ILU + FACTOR_APPLY},
    {0}};

bool setup_has_format(const bench_setup *setup, spf_format format)
{
    return (setup->formats & SPF_FORMAT_BIT(format)) != 0;
}

bool setup_is_gpu(const bench_setup *setup)
{
    return spf_context_backend(setup->ctx) == SPF_BACKEND_CUDA;
}

timing timing_note(timing_outcome outcome, const char *format, ...)
{
    timing t = {.outcome = outcome};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t.note, sizeof t.note, format, arguments);
    va_end(arguments);
    return t;
}

timing timing_from_error(spf_status status)
{
    const bool refused = status == SPF_ERROR_SIZE_LIMIT || status == SPF_ERROR_UNSUPPORTED ||
                         status == SPF_ERROR_OUT_OF_MEMORY || status == SPF_ERROR_ZERO_DIAGONAL;
    return timing_note(refused ? TIMING_REFUSED : TIMING_FAILED, "%s", spf_last_error());
}

double timing_seconds(const timing *t)
{
    return t->outcome == TIMING_MEASURED ? t->seconds : (double)NAN;
}

bool timing_beats(const timing *t, const timing *other)
{
    return t->outcome == TIMING_MEASURED && !(timing_seconds(other) <= t->seconds);
}

void peer_add(peer_result *peer, const char *variant, timing t)
{
    snprintf(peer->names[peer->count], VARIANT_NAME_SIZE, "%s", variant);
    peer->timings[peer->count++] = t;
}

const timing *peer_fastest(const peer_result *peer)
{
    const timing *fastest = peer->timings;
    for (const timing *t = peer->timings; t < peer->timings + peer->count; t++)
        if (timing_beats(t, fastest))
            fastest = t;
    return fastest;
}

const timing *peers_fastest(const peer_result peers[PEERS])
{
    const timing *fastest = peer_fastest(peers);
    for (int peer = 1; peer < PEERS; peer++)
        if (fastest->outcome == TIMING_ABSENT || timing_beats(peer_fastest(&peers[peer]), fastest))
            fastest = peer_fastest(&peers[peer]);
    return fastest;
}

const char *best_peer_title(const bench_result *r)
{
    int best = 0;
    while (peer_fastest(&r->peers[best]) != peers_fastest(r->peers))
        best++;
    return peer_titles[best];
}

static double peer_seconds(const bench_result *r, peer_kind peer)
{
    return timing_seconds(peer_fastest(&r->peers[peer]));
}

/* fmin passes over NaN. */
static double their_csr(const bench_result *r)
{
    return fmin(peer_seconds(r, PEER_CUSPARSE_CSR),
                fmin(peer_seconds(r, PEER_MKL), peer_seconds(r, PEER_RSB)));
}

static double our_fastest(const bench_result *r)
{
    double seconds = (double)NAN;
    for (int format = 0; format < cli_format_count(); format++)
        seconds = fmin(seconds, timing_seconds(&r->formats[format].product));
    return seconds;
}

static double spgemm_seconds(const bench_result *r, int contender)
{
    const int kind = (contender - OUR_SPGEMM) % SPGEMM_KINDS;
    const spgemm_result *product = &r->spgemm[kind];
    switch (contender - kind) {
    case OUR_SPGEMM:
        return timing_seconds(&product->first);
    case OUR_UPDATE:
        return timing_seconds(&product->update);
    case THEIR_SPGEMM:
        return timing_seconds(peer_fastest(&product->peer));
    default:
        return timing_seconds(&product->peer_update);
    }
}

static const timing *solving_timing(const bench_result *r, int contender)
{
    if (contender >= THEIR_ILU)
        return &r->factor[FACTOR_NATURAL].peer[contender - THEIR_ILU];
    if (contender >= OUR_ILU)
        return &r->factor[FACTOR_NATURAL].ours[contender - OUR_ILU];
    return contender >= SOLUTION_TOTAL ? &r->solution[contender - SOLUTION_TOTAL].total
                                       : &r->solution[contender - SOLUTION_SOLVE].solve;
}

static double seconds_of(const bench_result *r, int contender)
{
    if (contender >= OUR_SPGEMM)
        return spgemm_seconds(r, contender);
    if (contender >= SOLUTION_SOLVE)
        return timing_seconds(solving_timing(r, contender));
    switch (contender) {
    case OUR_FASTEST:
        return our_fastest(r);
    case OUR_TRANSPOSED_PRODUCT:
        return timing_seconds(&r->operations.transposed_product);
    case OUR_TRANSPOSE:
        return timing_seconds(&r->operations.formats[SPF_FORMAT_CSR][OPERATION_TRANSPOSE]);
    case OUR_CG:
        return timing_seconds(&r->solver.formats[SPF_FORMAT_AUTO].iteration);
    case THEIR_CSR:
        return their_csr(r);
    case THEIR_COO:
        return peer_seconds(r, PEER_CUSPARSE_COO);
    case THEIR_ELL:
        return peer_seconds(r, PEER_CUSPARSE_ELL);
    case THEIR_BEST:
        return timing_seconds(peers_fastest(r->peers));
    case THEIR_ORIGINAL_CSR:
        return r->group.reordered ? r->original.their_csr : (double)NAN;
    case THEIR_ORIGINAL_BEST:
        return r->group.reordered ? r->original.their_best : (double)NAN;
    case THEIR_MIXED:
        return timing_seconds(peers_fastest(r->mixed_peers));
    case THEIR_TRANSPOSED_PRODUCT:
        return timing_seconds(peer_fastest(&r->operations.peer_transposed_product));
    case THEIR_TRANSPOSED_COPY_PRODUCT:
        return timing_seconds(peers_fastest(r->operations.peer_transposed_copy_product));
    case THEIR_TRANSPOSE:
        return timing_seconds(&r->operations.peer_transpose);
    case THEIR_TRANSPOSE_PREALLOCATED:
        return timing_seconds(&r->operations.peer_transpose_preallocated);
    case THEIR_CG:
        return timing_seconds(&r->solver.peer.iteration);
    default:
        return timing_seconds(&r->formats[contender].product);
    }
}

spf_type matrix_type_of(bench_type type)
{
    static const spf_type types[BENCH_TYPES] = {SPF_F64, SPF_F32, SPF_F32, SPF_C128, SPF_C64};
    return types[type];
}

spf_type vector_type_of(bench_type type)
{
    return type == BENCH_MIXED ? SPF_F64 : matrix_type_of(type);
}

int64_t result_vector_bytes(const bench_result *r)
{
    return (r->rows + r->cols) * (int64_t)spf_type_size(vector_type_of(r->group.type));
}

int64_t result_spmm_bytes(const bench_result *r, spmm_case shape)
{
    return r->plain_csr_bytes + shape.columns * result_vector_bytes(r);
}

spf_format spmm_headline_format(const bench_setup *setup)
{
    int i = cli_format_count() - 1;
    while (i > 0 && !setup_has_format(setup, format_at(i)))
        i--;
    return format_at(i);
}

double spmm_speedup(const spmm_result *r, spf_format format)
{
    return timing_seconds(peer_fastest(&r->peer)) / timing_seconds(&r->formats[format]);
}

double result_floor(const bench_setup *setup, const bench_result *r)
{
    return (double)(r->plain_csr_bytes + result_vector_bytes(r)) / setup->read_bandwidth;
}

double result_bandwidth(const bench_result *r, spf_format format)
{
    return (double)(r->formats[format].bytes + result_vector_bytes(r)) / seconds_of(r, format);
}

double result_schedule_overhead(const bench_result *r)
{
    const int64_t bytes = r->formats[SPF_FORMAT_CSR].bytes;
    return bytes > 0 ? (double)bytes / (double)r->plain_csr_bytes - 1 : (double)NAN;
}

static double unit_of_cost(const bench_result *r)
{
    return isnan(their_csr(r)) ? seconds_of(r, SPF_FORMAT_CSR) : their_csr(r);
}

double result_conversion_cost(const bench_result *r, spf_format format)
{
    return timing_seconds(&r->formats[format].conversion) / unit_of_cost(r);
}

original_times result_as_original(const bench_result *r)
{
    return (original_times){their_csr(r), seconds_of(r, THEIR_BEST), unit_of_cost(r)};
}

contest contest_of(const ratio *which, const bench_result *r)
{
    return (contest){seconds_of(r, which->ours), seconds_of(r, which->other)};
}

double ratio_of(const ratio *which, const bench_result *r)
{
    return seconds_of(r, which->other) / seconds_of(r, which->ours);
}

void summary_add(summary *s, double speedup, const char *matrix)
{
    if (!isnormal(speedup))
        return;
    const double sum_of_logs = s->count > 0 ? s->count * log(s->geometric_mean) : 0;
    s->count++;
    s->at_least_95_percent += speedup >= 0.95;
    s->geometric_mean = exp((sum_of_logs + log(speedup)) / s->count);
    if (s->count == 1 || speedup < s->least) {
        s->least = speedup;
        s->least_matrix = matrix;
    }
    if (speedup > s->most) {
        s->most = speedup;
        s->most_matrix = matrix;
    }
}

summary summarize(result_list results, result_group group, const ratio *which)
{
    summary s = {0};
    for (const bench_result *r = results.items; r < results.items + results.count; r++)
        if (result_is_in(r, group))
            summary_add(&s, ratio_of(which, r), r->name);
    return s;
}
