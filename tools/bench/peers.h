/* The libraries that ours is compared with. They are loaded at run time, so that the command starts
 * without them. */
#ifndef SPARSEFMT_TOOLS_BENCH_PEERS_H
#define SPARSEFMT_TOOLS_BENCH_PEERS_H

#include "spgemm_problem.h"
#include "spmm_problem.h"

/* Loads the back end's peers that are installed, and notes them in the setup. */
void peers_open(bench_setup *setup);
void peers_close(const bench_setup *setup);

/* Only cuSPARSE is tried on a mixed problem. */
void peers_measure_products(const problem *p, peer_result results[PEERS]);

void peers_measure_spmm(const spmm_problem *p, peer_result *result);

/* Fills the result's fields for the peer, once it has ours. */
void peers_measure_spgemm(const spgemm_problem *p, spgemm_result *result);

/* ---- For the peers' own files ---- */

/* The length of an array that is indexed by spf_type. */
enum { TYPE_TAGS = SPF_C128 + 1 };

typedef struct {
    const char *name;
    void *pointer; /* the address of a function pointer */
} peer_symbol;

/* Opens a shared library for good and looks up a list of symbols that ends with a zeroed element.
 * Returns NULL unless all are found. */
void *peer_load(const char *file, const peer_symbol *symbols);

/* Sets spf_last_error() and returns SPF_ERROR_UNSUPPORTED. */
spf_status peer_refusal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The address of 0 or 1 in any value type. */
const void *peer_scalar(spf_type type, int value);

/* Adds a variant of SpGEMM, and keeps its entries and its peak if it is the fastest. */
void peer_add_spgemm(spgemm_result *result, const char *variant, timing t, int64_t entries,
                     int64_t peak_bytes);

/* Each _open loads its library and gives its name and version. */
enum { VERSION_SIZE = 64 };

bool mkl_open(const bench_setup *setup, char version[VERSION_SIZE]);
void mkl_measure(const problem *p, peer_result *result);
void mkl_measure_spmm(const spmm_problem *p, peer_result *result);
void mkl_measure_spgemm(const spgemm_problem *p, spgemm_result *result);

bool rsb_open(const bench_setup *setup, char version[VERSION_SIZE]);
void rsb_close(void);
void rsb_measure(const problem *p, peer_result *result);

bool cusparse_open(char version[VERSION_SIZE]);
bool cusparse_has_spmv_op(void);
void cusparse_close(void);
void cusparse_measure(const problem *p, peer_result results[PEERS]);
void cusparse_measure_spmm(const spmm_problem *p, peer_result *result);
void cusparse_measure_spgemm(const spgemm_problem *p, spgemm_result *result);

/* The product with A' and the transposition, given the problems of A and of A'. */
void cusparse_measure_transposes(const problem *p, const problem *transposed,
                                 operations_result *result);

/* Times as many iterations of CG with Jacobi as ours took, from x = 0, with each product and each
 * way of launching. Fills the result's three fields for the peer. */
void cusparse_measure_cg(const problem *p, spf_array b, spf_array x, const solve_result *ours,
                         solver_result *result);

#endif
