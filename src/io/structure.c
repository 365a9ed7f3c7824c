/* Writing a matrix as one triangle or as a pattern, if it would read back the same. */
#include "construct/assemble.h"
#include "io/writer.h"

#include <math.h>

const char *spfi_symmetry_name(spf_file_symmetry symmetry)
{
    static const char *const names[] = {[SPF_FILE_GENERAL] = "general",
                                        [SPF_FILE_SYMMETRIC] = "symmetric",
                                        [SPF_FILE_SKEW_SYMMETRIC] = "skew-symmetric",
                                        [SPF_FILE_HERMITIAN] = "hermitian"};
    return names[symmetry];
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool is_mirror(const spfi_writer *w, spf_complex value, spf_complex mirror)
{
    const spf_file_symmetry symmetry = w->options.symmetry;
    return is_same(mirror.re, symmetry == SPF_FILE_SKEW_SYMMETRIC ? -value.re : value.re) &&
           is_same(mirror.im, symmetry == SPF_FILE_SYMMETRIC ? value.im : -value.im);
}

/* Why the k-th entry spoils the symmetry, or NULL. */
static const char *asymmetry_at(const spfi_writer *w, int64_t row, int64_t k)
{
    const spfi_csr *a = &w->data;
    const int64_t column = a->columns[k];
    const spf_complex value = spfi_written_value(w, k);
    if (column == row && w->options.symmetry == SPF_FILE_HERMITIAN)
        return spfi_is_far_from_real(value, spfi_value_type_of(a->type)->epsilon) ? "is not real"
                                                                                  : NULL;
    if (column == row && w->options.symmetry == SPF_FILE_SKEW_SYMMETRIC)
        return spfi_scalar_is(value, 0) ? NULL : "is not zero";
    const int64_t end = spfi_index(a->offsets, column + 1);
    const int64_t mirror =
        spfi_lower_bound(spfi_narrow_indices(a->columns), spfi_index(a->offsets, column), end, row);
    if (mirror == end || a->columns[mirror] != row)
        return "has no stored mirror";
    return is_mirror(w, value, spfi_written_value(w, mirror)) ? NULL : "does not match its mirror";
}

static const char *not_one_at(const spfi_writer *w, int64_t row, int64_t k)
{
    (void)row;
    return spfi_scalar_is(spfi_written_value(w, k), 1) ? NULL : "is not 1";
}

static spf_status check_entries(const spfi_writer *w, const char *form,
                                const char *(*fault_at)(const spfi_writer *, int64_t, int64_t))
{
    const spfi_csr *a = &w->data;
    for (int64_t row = 0, k = 0; row < a->rows; row++) {
        for (; k < spfi_index(a->offsets, row + 1); k++) {
            const char *fault = fault_at(w, row, k);
            if (fault != NULL)
                return SPFI_INVALID("the matrix cannot be written as %s: the entry (%" PRId64
                                    ", %d), counting from 1, %s",
                                    form, row + 1, a->columns[k] + 1, fault);
        }
    }
    return SPF_OK;
}

static spf_status keep_lower_triangle(spfi_writer *w)
{
    const spfi_csr a = w->data;
    const int64_t size = (int64_t)spf_type_size(a.type);
    const int64_t most = (a.nnz + spfi_min(a.rows, a.nnz)) / 2;
    spfi_csr *lower = &w->data;
    SPFI_TRY(
        spfi_writer_alloc(w, a.rows + 1, (size_t)spfi_index_size(a.offsets), &lower->offsets.data));
    SPFI_TRY(spfi_writer_alloc(w, most, sizeof *a.columns, &lower->columns));
    SPFI_TRY(spfi_writer_alloc(w, most, (size_t)size, &lower->values));
    lower->nnz = 0;
    for (int64_t row = 0; row < a.rows; row++) {
        const int64_t end = spfi_index(a.offsets, row + 1);
        for (int64_t k = spfi_index(a.offsets, row); k < end && a.columns[k] <= row; k++) {
            memcpy((char *)lower->values + lower->nnz * size, (char *)a.values + k * size,
                   (size_t)size);
            lower->columns[lower->nnz++] = a.columns[k];
        }
        spfi_set_index(lower->offsets, row + 1, lower->nnz);
    }
    return SPF_OK;
}

spf_status spfi_apply_structure(spfi_writer *w)
{
    spf_file_options *options = &w->options;
    if (options->symmetry == SPF_FILE_HERMITIAN &&
        (options->pattern || !spfi_is_complex(w->data.type)))
        options->symmetry = SPF_FILE_SYMMETRIC;
    if (options->symmetry != SPF_FILE_GENERAL) {
        const char *form = spfi_symmetry_name(options->symmetry);
        if (w->data.rows != w->data.cols)
            return SPFI_INVALID("the matrix cannot be written as %s: it is %" PRId64 " x %" PRId64,
                                form, w->data.rows, w->data.cols);
        SPFI_TRY(check_entries(w, form, asymmetry_at));
        SPFI_TRY(keep_lower_triangle(w));
    }
    return options->pattern ? check_entries(w, "a pattern", not_one_at) : SPF_OK;
}
