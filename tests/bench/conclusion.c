/* The benchmark's conclusion, drawn from invented times so that a GPU's peers and losses occur. */
#include "../../tools/bench/conclusion.h"
#include "../support/support.h"

#include <stdlib.h>
#include <string.h>

static timing took(double microseconds)
{
    return (timing){.outcome = TIMING_MEASURED, .seconds = 1e-6 * microseconds};
}

static bench_setup with_cusparse(void)
{
    return (bench_setup){.formats = ~0U, .peer_versions = "cuSPARSE"};
}

/* AUTO takes PACKED. The peers' best is sliced ELL's second variant, at 100 microseconds. */
static bench_result *results_of(int count, const double *automatic)
{
    static const char *const names[] = {"set/first.mtx", "second.mtx", "third.mtx"};
    bench_result *all = test_alloc(count, sizeof *all);
    for (bench_result *r = all; r < all + count; r++) {
        r->name = names[r - all];
        r->suites = SUITE_PRODUCT;
        r->formats[SPF_FORMAT_AUTO].format = SPF_FORMAT_PACKED;
        r->formats[SPF_FORMAT_AUTO].product = took(automatic[r - all]);
        r->formats[SPF_FORMAT_PACKED].product = took(automatic[r - all]);
        r->formats[SPF_FORMAT_CSR].product = took(150);
        r->formats[SPF_FORMAT_HYB].product = took(125);
        peer_add(&r->peers[PEER_CUSPARSE_CSR], "alg1", took(160));
        peer_add(&r->peers[PEER_CUSPARSE_BSR], "2x2", timing_note(TIMING_FAILED, "wrong"));
        peer_add(&r->peers[PEER_CUSPARSE_ELL], "plain", took(170));
        peer_add(&r->peers[PEER_CUSPARSE_ELL], "preprocessed", took(100));
    }
    return all;
}

/* As one line, with single spaces. */
static const char *conclusion_of(bench_setup setup, bench_result *r, int count, bool failed)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    EXPECT(stream != NULL);
    conclude(stream, &setup, (result_list){r, count}, failed);
    EXPECT(fclose(stream) == 0);
    test_defer(free, text);
    char *line = test_alloc((int64_t)length + 1, 1);
    char *to = line;
    for (const char *c = text; *c != '\0'; c++)
        if (strchr(" \n", *c) == NULL || (to > line && to[-1] != ' '))
            *to++ = (char)(*c == '\n' ? ' ' : *c);
    return line;
}

#define EXPECT_SAID(text, words) EXPECT_MSG(strstr(text, words), "no '%s' in: %s", words, text)
#define EXPECT_UNSAID(text, words) EXPECT_MSG(!strstr(text, words), "'%s' in: %s", words, text)

START_TEST(one_matrix_meets_the_best_peer)
{
    const char *text = conclusion_of(with_cusparse(), results_of(1, (double[]){50}), 1, false);
    EXPECT_SAID(text, "first in f64: - AUTO chooses packed, in which y = Ax takes 50.0 us.");
    EXPECT_SAID(text, "2.00 times as fast as the best peer (cuSPARSE's sliced ELL).");
    EXPECT_SAID(text, "3.00 times as fast as our CSR.");
    EXPECT_SAID(text, "2.50 times as fast as the best of our other formats (hyb).");
    EXPECT_UNSAID(text, "No peer");
    EXPECT_UNSAID(text, "Take care");
    text = conclusion_of(with_cusparse(), results_of(1, (double[]){250}), 1, false);
    EXPECT_SAID(text, "2.50 times slower than the best peer");
    EXPECT_SAID(text, "2.00 times slower than the best of our other formats (hyb).");
    text = conclusion_of(with_cusparse(), results_of(1, (double[]){103}), 1, false);
    EXPECT_SAID(text, "is about as fast as the best peer");
}
END_TEST

START_TEST(a_mean_names_its_worst_loss)
{
    bench_result *r = results_of(3, (double[]){6.25, 200, 100});
    const char *text = conclusion_of(with_cusparse(), r, 3, false);
    EXPECT_SAID(text,
                "3 files in f64: - AUTO's SpMV is 2.00 times as fast as the best peer on "
                "average: faster in 1 of 3 cases and slower in 1, by up to 2.00 times (second).");
    r[0].formats[SPF_FORMAT_AUTO].product = timing_note(TIMING_FAILED, "wrong");
    text = conclusion_of(with_cusparse(), r, 3, true);
    EXPECT_SAID(text, "1.41 times slower than the best peer");
    EXPECT_SAID(text, "has no time in 1 case where the best peer has one.");
    EXPECT_SAID(text, "FAILED");
}
END_TEST

START_TEST(without_auto_the_fastest_format_counts)
{
    bench_setup setup = with_cusparse();
    bench_result *r = results_of(1, (double[]){200});
    setup.formats &= ~SPF_FORMAT_BIT(SPF_FORMAT_AUTO);
    r->formats[SPF_FORMAT_AUTO] = (format_result){0};
    const char *text = conclusion_of(setup, r, 1, false);
    EXPECT_SAID(text, "is hyb, in which y = Ax takes 125 us.");
    EXPECT_SAID(text, "Our fastest SpMV is 1.25 times slower than the best peer");
    EXPECT_UNSAID(text, "AUTO");
}
END_TEST

START_TEST(types_and_orderings_stay_apart)
{
    bench_result *r = results_of(3, (double[]){80, 50, 40});
    r[1].group.type = BENCH_MIXED;
    r[2].group.reordered = true;
    const char *text = conclusion_of(with_cusparse(), r, 3, false);
    EXPECT_SAID(text, "2.00 times as fast as the best peer in f64 (");
    EXPECT_SAID(text, "in f64, reordered:");
    EXPECT_SAID(text, "2.00 times as fast as before reordering.");
    EXPECT_UNSAID(text, "on average");
}
END_TEST

START_TEST(noise_and_missing_peers_are_named)
{
    bench_result *r = results_of(1, (double[]){90});
    memset(r->peers, 0, sizeof r->peers);
    r->formats[SPF_FORMAT_PACKED].product = took(30);
    const char *text = conclusion_of((bench_setup){.formats = ~0U}, r, 1, false);
    EXPECT_SAID(text, "differ by 3.0 times");
    EXPECT_SAID(text, "No peer was timed");
    EXPECT_UNSAID(text, "best peer");
    EXPECT_UNSAID(text, "(packed)");
}
END_TEST

START_TEST(other_suites_have_their_sentences)
{
    bench_setup setup = with_cusparse();
    bench_result *r = results_of(1, (double[]){50});
    r->suites = SUITE_SPMM | SUITE_SPGEMM | SUITE_SOLUTION | SUITE_FACTOR | SUITE_SOLVER;
    EXPECT_SAID(conclusion_of(setup, r, 1, false), "Conclusion No peer has a time");
    setup.spmm_case_count = 1;
    r->spmm[0].formats[SPF_FORMAT_AUTO] = took(10);
    peer_add(&r->spmm[0].peer, "alg2", took(30));
    r->spgemm[SPGEMM_SQUARE].first = timing_note(TIMING_REFUSED, "too large");
    peer_add(&r->spgemm[SPGEMM_SQUARE].peer, "alg3", took(30));
    r->solution[SOLUTION_AUTO].total = took(5);
    r->factor[FACTOR_NATURAL].ours[FACTOR_APPLY] = took(12);
    r->factor[FACTOR_NATURAL].peer[FACTOR_APPLY] = took(10);
    r->solver.formats[SPF_FORMAT_AUTO].iteration = took(10);
    r->solver.peer.iteration = took(15);
    const char *text = conclusion_of(setup, r, 1, false);
    EXPECT_SAID(text, "Our SpMM is 3.00 times as fast as the best peer.");
    EXPECT_SAID(text, "Our A A has no time in 1 case where the peer has one.");
    EXPECT_SAID(text, "solves 1 system that Jacobi does not.");
    EXPECT_SAID(text, "Applying ILU(0) is 1.20 times slower than the peer.");
    EXPECT_SAID(text, "CG in AUTO's format is 1.50 times as fast as the peer.");
    EXPECT_UNSAID(text, "SpMV");
}
END_TEST

static Suite *conclusion_suite(void)
{
    Suite *suite = suite_create("conclusion");
    test_add(suite, one_matrix_meets_the_best_peer);
    test_add(suite, a_mean_names_its_worst_loss);
    test_add(suite, without_auto_the_fastest_format_counts);
    test_add(suite, types_and_orderings_stay_apart);
    test_add(suite, noise_and_missing_peers_are_named);
    test_add(suite, other_suites_have_their_sentences);
    return suite;
}

int main(void)
{
    static Suite *(*const suites[])(void) = {conclusion_suite};
    return test_main(suites, TEST_COUNT(suites));
}
