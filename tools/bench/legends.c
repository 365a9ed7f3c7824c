#include "legends.h"

#include "../describe.h"
#include "cells.h"

const char *const peer_headings[PEERS] = {"cu-csr", "cu-coo", "cu-ell", "cu-bsr",
                                          "cu-op",  "mkl",    "librsb"};

/* clang-format off */
const legend product_legend[] = {
    {"floor", "the time to read plain CSR, x and y from memory", IF_DETAILS},
    {"", "", FOR_EACH_PEER},
    {"csr ...", "our formats; a dash is one that cannot hold this matrix", 0},
    {"choice", "the format that auto picks, from the structure alone", 0},
    {"GB/s", "the bytes of that format, x and y, over auto's time", IF_DETAILS},
    {"csr x", "the time of the peer's CSR over ours", IF_PEERS | IF_DETAILS},
    {"auto x", "the best peer's time over auto's; above 1, we are faster", IF_PEERS},
    {0}};

const legend cost_legend[] = {
    {"left", "each format's bytes for an entry", 0},
    {"right", "the conversion's time in CSR SpMVs: the peer's, if there is one", 0},
    {"tiles%", "what CSR's merge-path partition adds to its three arrays", 0},
    {0}};

const legend reordering_legend[] = {
    {"rcm", "finding the reverse Cuthill-McKee order, in CSR SpMVs: the peer's, if there is one", 0},
    {"permut", "permuting the matrix, in the same unit", 0},
    {"+rcm x", "the best peer's time over auto's, both reordered", IF_PEERS},
    {"orig x", "the same with the peer on the original matrix", IF_PEERS},
    {0}};

const legend operation_legend[] = {
    {"Ax us", "one SpMV in microseconds, which is the unit of the rest", 0},
    {"scale ...", "scaling; new values; the diagonal; the 1-norm, infinity norm and Frobenius norm; "
                  "the lower triangle; dropping small entries; transposing", 0},
    {0}};

const legend transpose_legend[] = {
    {"left", "y = A'x: by the peer on A's own arrays, by the peer on a transposed copy, and by us "
             "on such a copy", 0},
    {"right", "transposing: by the peer, by the peer without its allocations, and by us", 0},
    {0}};

const legend solver_legend[] = {
    {"iters", "the iterations of the solve", 0},
    {"peer", "CG on cuSPARSE and cuBLAS; graph is the same in CUDA graphs", 0},
    {"csr ...", "our CG in each format", 0},
    {0}};

const legend spmm_legend[] = {
    {"order", "the layout of X and Y; width is their number of columns", 0},
    {"floor", "the time to read plain CSR, X and Y from memory", 0},
    {"peer", "the peer's fastest algorithm, which the line ends with", IF_PEERS},
    {"GB/s", "the floor's bytes over the time of the last format", 0},
    {"x", "the peer's time over the last format's; above 1, we are faster", IF_PEERS},
    {0}};

const legend spgemm_legend[] = {
    {"terms", "millions of multiplications; nnz is millions of entries in C", 0},
    {"first", "making C; plan is the same while keeping a plan for updates", 0},
    {"update", "new values for C, from that plan", 0},
    {"MB", "the peak memory", 0},
    {"peer ...", "the same for the peer's fastest algorithm, which the line ends with", IF_PEERS},
    {"x", "the peer's time over our first; above 1, we are faster", IF_PEERS},
    {0}};

const legend solution_legend[] = {
    {"way", "CG or BiCGStab with Jacobi, or the automatic solver", 0},
    {"total", "the set-up and the solve, which takes iters iterations", 0},
    {"update", "renewing the set-up after A's values change", 0},
    {"memory", "the peak, over the bytes of plain CSR", 0},
    {"right", "Jacobi's time over this way's, for the solve and in total", 0},
    {0}};

const legend factor_legend[] = {
    {"order", "in which the rows are eliminated", 0},
    {"set-up", "the analysis and the factorization; update is for new values", 0},
    {"apply", "the two triangular solves", 0},
    {0}};

const legend summary_legend[] = {
    {"count", "the cases in which both sides have a time", 0},
    {"no loss", "those with a speed-up, the other's time over ours, of 0.95 or more", 0},
    {"geomean", "the geometric mean of the speed-ups; the last word names the least", 0},
    {0}};
/* clang-format on */

static void put_line(const char *heading, const char *meaning)
{
    char lead[32];
    snprintf(lead, sizeof lead, "  %-10s", heading);
    describe_wrapped(stdout, lead, meaning);
}

static void put_peers(const bench_setup *setup)
{
    for (int peer = 0; peer < PEERS; peer++) {
        char meaning[64];
        snprintf(meaning, sizeof meaning, "%s, in its fastest variant", peer_titles[peer]);
        if (setup->has_peer[peer])
            put_line(peer_headings[peer], meaning);
    }
}

void put_legend(const bench_setup *setup, const legend *lines)
{
    const unsigned holds = (has_peers(setup) ? IF_PEERS : 0) | (setup->details ? IF_DETAILS : 0);
    if (lines != NULL)
        putchar('\n');
    for (const legend *line = lines; line != NULL && line->heading != NULL; line++) {
        if (line->when == FOR_EACH_PEER)
            put_peers(setup);
        else if ((line->when & ~holds) == 0)
            put_line(line->heading, line->meaning);
    }
}
