#include "checks.h"

#include <inttypes.h>
#include <stdlib.h>

static timing check_shape(const spf_matrix *result, int64_t rows, int64_t cols, const char *subject)
{
    if (spf_matrix_rows(result) == rows && spf_matrix_cols(result) == cols)
        return check_status(SPF_OK);
    return timing_note(TIMING_FAILED, "%s is %" PRId64 " x %" PRId64 ", not %" PRId64 " x %" PRId64,
                       subject, spf_matrix_rows(result), spf_matrix_cols(result), rows, cols);
}

/* Runs a job that compares A with another CSR matrix. */
static timing compare_with(const problem *p, element_job job, entry_rule rule,
                           const spf_matrix *csr, const char *subject)
{
    element_data data = {.csr = p->data.csr, .result = SPF_CSR_VIEW_INIT, .rule = rule};
    const spf_status status = spf_matrix_csr_view(csr, &data.result);
    if (status != SPF_OK)
        return timing_from_error(status);
    if (job == ELEMENT_COMPARE_ROW)
        return check_elements(p->setup, job, &data, spf_matrix_rows(p->a), subject, "rows");
    return check_elements(p->setup, job, &data, spf_matrix_nnz(p->a), subject, "entries");
}

timing check_entries(const problem *p, entry_rule rule, const spf_matrix *result,
                     const char *subject)
{
    timing checked = check_shape(result, spf_matrix_rows(p->a), spf_matrix_cols(p->a), subject);
    if (checked.outcome != TIMING_MEASURED)
        return checked;
    /* The library rounds a scalar to the matrix's type. */
    if (type_is_single(spf_matrix_type(p->a)))
        rule.small = (double)(float)rule.small;
    spf_matrix *csr = NULL;
    const spf_status status = spf_convert(result, SPF_FORMAT_CSR, NULL, &csr);
    checked = status == SPF_OK ? compare_with(p, ELEMENT_COMPARE_ROW, rule, csr, subject)
                               : timing_from_error(status);
    spf_matrix_destroy(csr);
    return checked;
}

timing check_transpose(const problem *p, const spf_matrix *result)
{
    const char *subject = "the transpose";
    const timing checked =
        check_shape(result, spf_matrix_cols(p->a), spf_matrix_rows(p->a), subject);
    if (checked.outcome != TIMING_MEASURED)
        return checked;
    if (spf_matrix_nnz(result) != spf_matrix_nnz(p->a))
        return timing_note(TIMING_FAILED, "%s has %" PRId64 " entries, not %" PRId64, subject,
                           spf_matrix_nnz(result), spf_matrix_nnz(p->a));
    return compare_with(p, ELEMENT_COMPARE_MIRROR, (entry_rule){0}, result, subject);
}

timing check_diagonal(const problem *p, spf_array diagonal)
{
    const element_data data = {.csr = p->data.csr, .y = diagonal};
    return check_elements(p->setup, ELEMENT_COMPARE_DIAGONAL, &data, diagonal.size, "the diagonal",
                          "rows");
}

/* One norm of each row where the matrix is, and then another of all those on the host. */
static spf_status norm_of_row_norms(const problem *p, spf_norm within, spf_norm across,
                                    double *norm)
{
    spf_context *ctx = p->setup->ctx;
    const int64_t rows = spf_matrix_rows(p->a);
    element_data data = {.csr = p->data.csr, .norm = within};
    double *of_rows = calloc((size_t)rows, sizeof *of_rows);
    if (of_rows == NULL)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    spf_status status = spf_array_alloc(ctx, SPF_F64, rows, &data.y);
    if (status == SPF_OK)
        status = run_elements(p->setup, ELEMENT_ROW_NORM, &data, rows);
    if (status == SPF_OK)
        status = spf_array_copy(ctx, data.y, spf_array_f64(of_rows, rows));
    *norm = 0;
    for (int64_t i = 0; i < rows && status == SPF_OK; i++)
        *norm = element_add_to_norm(across, *norm, of_rows[i]);
    spf_array_free(ctx, &data.y);
    free(of_rows);
    return status;
}

spf_status reference_norms(const problem *p, const problem *transposed, matrix_norms *norms)
{
    BENCH_TRY(norm_of_row_norms(transposed, SPF_NORM_ONE, SPF_NORM_INF, &norms->one));
    BENCH_TRY(norm_of_row_norms(p, SPF_NORM_ONE, SPF_NORM_INF, &norms->inf));
    return norm_of_row_norms(p, SPF_NORM_FROBENIUS, SPF_NORM_FROBENIUS, &norms->frobenius);
}

/* The bound is the worst case, since the rounding errors of equal terms all lean one way. */
timing check_norm(const problem *p, spf_array result, double expected)
{
    double norm = 0;
    const spf_status status = spf_array_copy(p->setup->ctx, result, spf_array_f64(&norm, 1));
    const double roundings = 2 * ((double)spf_matrix_nnz(p->a) + 4);
    const double tolerance = roundings * (DBL_EPSILON * expected + DBL_TRUE_MIN);
    const bool right = isfinite(expected) ? fabs(norm - expected) <= tolerance : !isfinite(norm);
    if (status == SPF_OK && !right)
        return timing_note(TIMING_FAILED, "the norm is %.17g, not %.17g", norm, expected);
    return check_status(status);
}

timing check_residual(spf_type type, const solve_result *solve, const solve_result *other)
{
    /* CG's residuals swing, and in rounding two runs part ways: they agree only this closely. */
    const double agreement = 100;
    const double tolerance = type == SPF_F32 ? 1e-5 : 1e-8;
    if (solve->relative_residual <= agreement * fmax(other->relative_residual, tolerance))
        return check_status(SPF_OK);
    return timing_note(TIMING_FAILED, "residual %.2g against the other solver's %.2g",
                       solve->relative_residual, other->relative_residual);
}

timing check_solvable(const problem *p)
{
    double norm = 0;
    if (p->data.x.size != p->data.y.size)
        return timing_note(TIMING_REFUSED, "not square");
    const spf_status status = spf_matrix_norm(p->a, SPF_NORM_FROBENIUS, &norm);
    return status == SPF_OK && !isfinite(norm) ? timing_note(TIMING_REFUSED, "not finite")
                                               : check_status(status);
}

spf_status relative_difference(spf_context *ctx, spf_array other, spf_array v, double *difference)
{
    double norm = 0;
    BENCH_TRY(spf_vector_axpby(ctx, -1, v, 1, other));
    BENCH_TRY(spf_vector_norm(ctx, other, SPF_NORM_FROBENIUS, difference));
    BENCH_TRY(spf_vector_norm(ctx, v, SPF_NORM_FROBENIUS, &norm));
    *difference /= norm;
    return SPF_OK;
}
