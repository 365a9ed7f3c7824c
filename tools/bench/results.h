/* What the benchmark is asked to do, and what it finds. */
#ifndef SPARSEFMT_TOOLS_BENCH_RESULTS_H
#define SPARSEFMT_TOOLS_BENCH_RESULTS_H

#include "../cli.h"

#include <sparsefmt.h>

#include <stdbool.h>

enum {
    SUITE_PRODUCT = 1,
    SUITE_OPERATIONS = 2,
    SUITE_SOLVER = 4,
    SUITE_SPMM = 8,
    SUITE_SPGEMM = 16,
    SUITE_SOLUTION = 32,
    SUITE_FACTOR = 64
};

/* In the order in which they run. Mixed is an f32 matrix with f64 vectors. */
typedef enum { BENCH_F64, BENCH_MIXED, BENCH_F32, BENCH_C128, BENCH_C64, BENCH_TYPES } bench_type;

/* Sets of them. */
enum { COMPLEX_TYPES = 1 << BENCH_C128 | 1 << BENCH_C64, REAL_TYPES = (1 << BENCH_C128) - 1 };

/* Arrays with an element for each format are indexed by spf_format, so AUTO comes first. */
enum { MOST_FORMATS = SPF_PROFILE_FORMATS };

typedef enum {
    PEER_CUSPARSE_CSR,
    PEER_CUSPARSE_COO,
    PEER_CUSPARSE_ELL,
    PEER_CUSPARSE_BSR,
    PEER_CUSPARSE_SPMV_OP,
    PEER_MKL,
    PEER_RSB,
    PEERS
} peer_kind;

typedef enum {
    OPERATION_PRODUCT,
    OPERATION_SCALE,
    OPERATION_SET_VALUES,
    OPERATION_DIAGONAL,
    OPERATION_NORM_ONE,
    OPERATION_NORM_INF,
    OPERATION_NORM_FROBENIUS,
    OPERATION_EXTRACT,
    OPERATION_COMPRESS,
    OPERATION_TRANSPOSE,
    OPERATIONS
} operation_kind;

/* BSR has the most variants: three for each of two layouts and seven block sizes, and a note. */
enum { MOST_VARIANTS = 43, VARIANT_NAME_SIZE = 64, MOST_ENCODINGS = 16 };

enum { MOST_WIDTHS = 16, MOST_SPMM_CASES = 2 * MOST_WIDTHS };

/* A A, or A A' if A is not square; and P'AP. */
typedef enum { SPGEMM_SQUARE, SPGEMM_GALERKIN, SPGEMM_KINDS } spgemm_kind;

/* Conversion to AUTO, Jacobi, and CG or BiCGStab; and the automatic solver. */
typedef enum { SOLUTION_JACOBI, SOLUTION_AUTO, SOLUTION_WAYS } solution_way;

typedef enum { FACTOR_NATURAL, FACTOR_MULTICOLOR, FACTOR_ORDERS } factor_order;
typedef enum { FACTOR_SET_UP, FACTOR_UPDATE, FACTOR_APPLY, FACTOR_PHASES } factor_phase;

/* The shape of X and Y. */
typedef struct {
    int64_t columns;
    spf_order order;
} spmm_case;

typedef struct {
    spf_context *ctx;
    unsigned suites;
    unsigned formats; /* SPF_FORMAT_BITs */
    spmm_case spmm_cases[MOST_SPMM_CASES];
    int spmm_case_count;
    unsigned spgemm_kinds; /* a bit for each */
    int64_t batches;
    int64_t calls; /* in a batch, or 0 for the method's own number */
    spf_gallery_options gallery;
    bool pool;          /* the context keeps freed memory for reuse */
    bool details, bars; /* of the tables */
    char device[256];
    double read_bandwidth; /* bytes per second */
    bool has_peer[PEERS];
    char peer_versions[256];
} bench_setup;

typedef enum {
    TIMING_ABSENT, /* not tried */
    TIMING_MEASURED,
    TIMING_REFUSED, /* not possible for this matrix */
    TIMING_FAILED   /* an error or a wrong result */
} timing_outcome;

typedef struct {
    timing_outcome outcome;
    double seconds;
    char note[256]; /* why it was not measured */
} timing;

typedef struct {
    timing product, conversion;
    spf_format format; /* AUTO's choice */
    int64_t bytes;
    char reason[256];
    const char *encodings[MOST_ENCODINGS];
    int64_t encoded_entries[MOST_ENCODINGS];
} format_result;

/* A peer is timed in several ways, of which the fastest counts. */
typedef struct {
    int count;
    char names[MOST_VARIANTS][VARIANT_NAME_SIZE];
    timing timings[MOST_VARIANTS];
} peer_result;

typedef struct {
    timing formats[MOST_FORMATS][OPERATIONS];
    timing transposed_product;
    peer_result peer_transposed_product;             /* from A's own arrays */
    peer_result peer_transposed_copy_product[PEERS]; /* from a copy of A', as ours is */
    timing peer_transpose, peer_transpose_preallocated;
} operations_result;

typedef struct {
    timing iteration;
    int64_t iterations;
    double relative_residual;
} solve_result;

typedef struct {
    solve_result formats[MOST_FORMATS];
    peer_result peer_launched[PEERS], peer_graph[PEERS];
    solve_result peer; /* the fastest of those */
} solver_result;

typedef struct {
    timing formats[MOST_FORMATS];
    peer_result peer;
} spmm_result;

/* Peaks count the result and the scratch, but not the factors. What is not known is 0. */
typedef struct {
    timing first, first_with_plan, update;
    int64_t terms, entries, peak_bytes;
    int64_t bytes, bytes_with_plan;           /* of the result */
    int64_t coarse_rows, prolongator_entries; /* of P'AP */
    peer_result peer;
    int64_t peer_entries, peer_peak_bytes; /* of the fastest variant */
    timing peer_update;
} spgemm_result;

/* Unless `total` was measured, it says why, and the rest is not known. */
typedef struct {
    timing set_up, solve, total, update;
    int64_t iterations;
    double relative_residual;
    int64_t peak_bytes; /* without the caller's matrix and vectors */
    bool has_coordinates;
    char choice[96];
} solution_result;

typedef struct {
    timing ours[FACTOR_PHASES], peer[FACTOR_PHASES];
    double difference; /* between the two results, relative to ours, or NaN */
    double shift;
    int64_t colors, bytes;
} factor_result;

typedef struct {
    timing ordering, permutation;
} reordering_cost;

/* What a reordered matrix keeps of its original's result, in seconds. */
typedef struct {
    double their_csr, their_best;
    double unit; /* of costs */
} original_times;

/* Generated matrices and files are summarized apart, and so are the types and the orderings. */
typedef struct {
    bool generated;
    bench_type type;
    bool reordered;
} result_group;

/* One matrix in one type and ordering. */
typedef struct {
    const char *name;
    result_group group;
    unsigned suites;
    int64_t rows, cols, nnz;
    int64_t plain_csr_bytes;
    spf_profile profile; /* of the rows, for the bars alone */
    format_result formats[MOST_FORMATS];
    peer_result peers[PEERS]; /* if mixed, in f64 on the matrix before it was rounded */
    peer_result mixed_peers[PEERS];
    operations_result operations;
    solver_result solver;
    spmm_result spmm[MOST_SPMM_CASES];
    spgemm_result spgemm[SPGEMM_KINDS];
    solution_result solution[SOLUTION_WAYS];
    factor_result factor[FACTOR_ORDERS];
    /* If it is reordered. Where that could not be done, it has no suites. */
    reordering_cost reordering;
    original_times original;
} bench_result;

typedef struct {
    bench_result *items;
    int count;
} result_list;

extern const char *const type_names[BENCH_TYPES];
extern const char *const peer_names[PEERS];
extern const char *const peer_titles[PEERS]; /* in prose */
extern const char *const operation_names[OPERATIONS];
extern const char *const spgemm_names[SPGEMM_KINDS];
extern const char *const solution_names[SOLUTION_WAYS];
extern const char *const factor_order_names[FACTOR_ORDERS];
extern const char *const factor_phase_names[FACTOR_PHASES];

const char *order_name(spf_order order);

/* The formats in the order in which they are measured and shown. */
spf_format format_at(int i);

bool setup_has_format(const bench_setup *setup, spf_format format);
bool setup_is_gpu(const bench_setup *setup);

/* A timing that has no time, with the reason. */
timing timing_note(timing_outcome outcome, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The same from a call's status and spf_last_error(). */
timing timing_from_error(spf_status status);

/* NaN unless it was measured; so are all figures that derive from it. */
double timing_seconds(const timing *t);

/* Whether `t` was measured, and `other` is slower or was not. */
bool timing_beats(const timing *t, const timing *other);

void peer_add(peer_result *peer, const char *variant, timing t);

/* The fastest variant, or the first if none was measured. */
const timing *peer_fastest(const peer_result *peer);

/* The same among all peers. */
const timing *peers_fastest(const peer_result peers[PEERS]);

/* The name in prose of the peer with the fastest SpMV. */
const char *best_peer_title(const bench_result *r);

spf_type matrix_type_of(bench_type type);
spf_type vector_type_of(bench_type type);

/* The bytes of x and y. */
int64_t result_vector_bytes(const bench_result *r);

/* The bytes of plain CSR, X and Y. */
int64_t result_spmm_bytes(const bench_result *r, spmm_case shape);

/* AUTO, or without it the last format that was asked for. */
spf_format spmm_headline_format(const bench_setup *setup);

/* The peer's best time over the format's. */
double spmm_speedup(const spmm_result *r, spf_format format);

/* The time in which plain CSR, x and y could be read. */
double result_floor(const bench_setup *setup, const bench_result *r);

/* Bytes per second, counting the format's own bytes, x and y. */
double result_bandwidth(const bench_result *r, spf_format format);

/* What CSR holds beyond its three arrays, as a fraction of them. */
double result_schedule_overhead(const bench_result *r);

/* A conversion in units of the peer's CSR product, or of our own if there is no peer. */
double result_conversion_cost(const bench_result *r, spf_format format);

original_times result_as_original(const bench_result *r);

/* A speed-up: the other's time over ours. */
typedef struct {
    const char *key, *label;
    int other, ours; /* contenders; see results.c */
} ratio;

/* The list ends with a zeroed element. */
extern const ratio ratios[];
enum { RATIO_CSR, RATIO_AUTO, RATIO_AUTO_TO_FASTEST, RATIO_AUTO_TO_ORIGINAL };

/* The two times behind a speed-up. */
typedef struct {
    double ours, other;
} contest;

contest contest_of(const ratio *which, const bench_result *r);
double ratio_of(const ratio *which, const bench_result *r);

enum { GROUPS = 4 * BENCH_TYPES };
result_group group_at(int i);
bool result_is_in(const bench_result *r, result_group group);

typedef struct {
    int count;
    int at_least_95_percent;
    double geometric_mean, least, most;
    const char *least_matrix, *most_matrix;
} summary;

/* Start from a zeroed summary. A speed-up that is not known is passed over. */
void summary_add(summary *s, double speedup, const char *matrix);

summary summarize(result_list results, result_group group, const ratio *which);

#endif
