/* Changing a matrix's format, and choosing one. */
#ifndef SPARSEFMT_CONVERT_H
#define SPARSEFMT_CONVERT_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* A HYB width of 0, which puts every entry in the COO part. */
#define SPF_HYB_WIDTH_ZERO (-1)

/* A format's bit in spf_convert_options.allowed_formats. */
#define SPF_FORMAT_BIT(format) (1U << (unsigned)(format))

/* Start from SPF_CONVERT_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* Entries per row in HYB's ELL part, or SPF_HYB_WIDTH_ZERO. A width past the longest row is cut
     * to that. Default: from the row lengths. */
    int64_t hyb_width;
    /* The most slots per entry that ELL, or HYB with a given width, may take: at least 1, and
     * INFINITY for no limit. Default: 3, and any padding up to 2^20 slots in all. */
    double ell_padding_limit;
    /* How many products SPF_FORMAT_AUTO may count on to repay the conversion. Default: 1,000. */
    int64_t expected_products;
    /* The result's value type. Narrowing rounds, and refuses a finite value that would overflow.
     * Real values may become complex, but not the reverse. Default: the source's. */
    spf_type value_type;
    /* The formats that SPF_FORMAT_AUTO may choose, as SPF_FORMAT_BITs. Default: all. */
    unsigned allowed_formats;
} spf_convert_options;

/* clang-format off */
#define SPF_CONVERT_OPTIONS_INIT {sizeof(spf_convert_options), 0, 0.0, 0, (spf_type)0, 0}
/* clang-format on */

/* Makes a copy of `a` in the given format, on the same context, with the same entries bit for bit
 * unless the value type changes. SPF_FORMAT_AUTO follows spf_matrix_profile's recommendation.
 * `options` may be NULL. Synchronous. ELL, or HYB with a given width, past the padding limit gives
 * SPF_ERROR_SIZE_LIMIT before its storage is allocated. */
SPF_API spf_status spf_convert(const spf_matrix *a, spf_format format,
                               const spf_convert_options *options, spf_matrix **out);

/* Why SPF_FORMAT_AUTO gave this matrix its format, or "" if the caller chose or `a` is NULL. The
 * string lasts as long as the matrix. Never waits. */
SPF_API const char *spf_matrix_format_reason(const spf_matrix *a);

#define SPF_PROFILE_BINS 32
#define SPF_PROFILE_FORMATS 16

/* Start from SPF_PROFILE_INIT. */
typedef struct {
    size_t size;
    int64_t min_row_length;
    int64_t max_row_length;
    double mean_row_length;
    double row_length_deviation; /* the standard deviation */
    int64_t empty_rows;
    /* Bin 0 counts the empty rows, and bin k the rows of 2^(k-1) to 2^k - 1 entries. */
    int64_t histogram[SPF_PROFILE_BINS];
    /* The width that a conversion to HYB would take. */
    int64_t hyb_width;
    /* Indexed by spf_format: the bytes of each format's arrays, without its partition, and the
     * slots of padding among them. PACKED's are estimates. Both saturate at INT64_MAX. */
    int64_t format_bytes[SPF_PROFILE_FORMATS];
    int64_t format_padding[SPF_PROFILE_FORMATS];
    /* What SPF_FORMAT_AUTO would choose, and why. */
    spf_format recommended;
    char reason[252];
    /* The rest is found from the columns and values, and only if `size` has room for it. */
    /* The largest distance of an entry from the diagonal. */
    int64_t bandwidth;
    /* The share of the entries whose mirror is stored, and the share whose mirror has the same
     * bits. A diagonal entry is its own mirror, and without entries both are 1. */
    double pattern_symmetry;
    double value_symmetry;
    /* 1 if SPF_ORDERING_RCM is likely to speed up SpMV, judging by a fixed sample; otherwise 0. */
    int64_t reordering_pays;
    /* The places on the diagonal that store a zero, and those that store nothing. */
    int64_t zero_diagonals;
    int64_t missing_diagonals;
    /* The order of the dense blocks that the entries form, judging by a fixed sample, or 1. */
    int64_t block_size;
} spf_profile;

/* clang-format off */
#define SPF_PROFILE_INIT {sizeof(spf_profile), 0, 0, 0.0, 0.0, 0, {0}, 0, {0}, {0}, SPF_FORMAT_AUTO, {0}, 0, 0.0, 0.0, 0, 0, 0, 0}
/* clang-format on */

/* Measures the rows and the structure of `a` and recommends a format for its context, under
 * `options`, which may be NULL. Nothing is timed, so the answer is the same on every run.
 * Synchronous. Gives SPF_ERROR_SIZE_LIMIT if the padding limit rules out every allowed format. */
SPF_API spf_status spf_matrix_profile(const spf_matrix *a, const spf_convert_options *options,
                                      spf_profile *profile);

SPF_END_DECLARATIONS

#endif
