#include "peers.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *peer_load(const char *file, const peer_symbol *symbols)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (; library != NULL && symbols->name != NULL; symbols++) {
        void *address = dlsym(library, symbols->name);
        if (address == NULL)
            return NULL;
        memcpy(symbols->pointer, &address, sizeof address);
    }
    return library;
}

spf_status peer_refusal(const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return spf_set_error(SPF_ERROR_UNSUPPORTED, message);
}

const void *peer_scalar(spf_type type, int value)
{
    /* A real scalar is the first of a pair. cuComplex.h aligns a pair to its size. */
    static const _Alignas(8) float floats[2][2] = {{0, 0}, {1, 0}};
    static const _Alignas(16) double doubles[2][2] = {{0, 0}, {1, 0}};
    return type_is_single(type) ? (const void *)floats[value] : (const void *)doubles[value];
}

static void note_peer(bench_setup *setup, peer_kind peer, const char *version)
{
    const size_t used = strlen(setup->peer_versions);
    setup->has_peer[peer] = true;
    snprintf(setup->peer_versions + used, sizeof setup->peer_versions - used, "%s%s",
             used > 0 ? " and " : "", version);
}

void peers_open(bench_setup *setup)
{
    char version[VERSION_SIZE];
#if SPFI_HAVE_CUSPARSE
    if (setup_is_gpu(setup) && cusparse_open(version)) {
        note_peer(setup, PEER_CUSPARSE_CSR, version);
        setup->has_peer[PEER_CUSPARSE_COO] = true;
        setup->has_peer[PEER_CUSPARSE_ELL] = true;
        setup->has_peer[PEER_CUSPARSE_BSR] = true;
        setup->has_peer[PEER_CUSPARSE_SPMV_OP] = cusparse_has_spmv_op();
    }
#endif
    if (!setup_is_gpu(setup) && mkl_open(setup, version))
        note_peer(setup, PEER_MKL, version);
    if (!setup_is_gpu(setup) && rsb_open(setup, version))
        note_peer(setup, PEER_RSB, version);
}

void peers_close(const bench_setup *setup)
{
#if SPFI_HAVE_CUSPARSE
    if (setup->has_peer[PEER_CUSPARSE_CSR])
        cusparse_close();
#endif
    if (setup->has_peer[PEER_RSB])
        rsb_close();
}

static void refuse_wide_offsets(peer_result *result)
{
    peer_add(result, "any", timing_note(TIMING_REFUSED, "the peers are given 32-bit offsets only"));
}

void peers_measure_products(const problem *p, peer_result results[PEERS])
{
    const bool *has_peer = p->setup->has_peer;
    if (p->data.csr.offsets.type != SPF_I32) {
        for (int peer = 0; peer < PEERS; peer++)
            if (has_peer[peer])
                refuse_wide_offsets(&results[peer]);
        return;
    }
#if SPFI_HAVE_CUSPARSE
    if (has_peer[PEER_CUSPARSE_CSR])
        cusparse_measure(p, results);
#endif
    if (problem_is_mixed(p))
        return;
    if (has_peer[PEER_MKL])
        mkl_measure(p, &results[PEER_MKL]);
    if (has_peer[PEER_RSB])
        rsb_measure(p, &results[PEER_RSB]);
}

/* librsb is a peer for SpMV only. */
static bool has_matrix_peer(const bench_setup *setup)
{
    return setup->has_peer[PEER_CUSPARSE_CSR] || setup->has_peer[PEER_MKL];
}

void peers_measure_spmm(const spmm_problem *p, peer_result *result)
{
    const bench_setup *setup = p->spmv->setup;
    if (!has_matrix_peer(setup))
        return;
    if (p->spmv->data.csr.offsets.type != SPF_I32)
        refuse_wide_offsets(result);
    else if (setup->has_peer[PEER_MKL])
        mkl_measure_spmm(p, result);
#if SPFI_HAVE_CUSPARSE
    else
        cusparse_measure_spmm(p, result);
#endif
}

void peers_measure_spgemm(const spgemm_problem *p, spgemm_result *result)
{
    if (!has_matrix_peer(p->setup))
        return;
    if (p->a_csr.offsets.type != SPF_I32 || p->b_csr.offsets.type != SPF_I32 ||
        result->entries > INT32_MAX)
        refuse_wide_offsets(&result->peer);
    else if (p->setup->has_peer[PEER_MKL])
        mkl_measure_spgemm(p, result);
#if SPFI_HAVE_CUSPARSE
    else
        cusparse_measure_spgemm(p, result);
#endif
}

void peer_add_spgemm(spgemm_result *result, const char *variant, timing t, int64_t entries,
                     int64_t peak_bytes)
{
    if (timing_beats(&t, peer_fastest(&result->peer))) {
        result->peer_entries = entries;
        result->peer_peak_bytes = peak_bytes;
    }
    peer_add(&result->peer, variant, t);
}
