/* The version, statuses and the enumerations that every other header uses. */
#ifndef SPARSEFMT_BASE_H
#define SPARSEFMT_BASE_H

#include <stddef.h>
#include <stdint.h>

#define SPF_VERSION_MAJOR 0
#define SPF_VERSION_MINOR 1
#define SPF_VERSION_PATCH 0

#if defined(__GNUC__)
#define SPF_API __attribute__((visibility("default")))
#else
#define SPF_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define SPF_BEGIN_DECLARATIONS extern "C" {
#define SPF_END_DECLARATIONS }
#else
#define SPF_BEGIN_DECLARATIONS
#define SPF_END_DECLARATIONS
#endif
/* clang-format on */

SPF_BEGIN_DECLARATIONS

typedef enum {
    SPF_OK = 0,
    SPF_ERROR_OUT_OF_MEMORY = 1,    /* host or device memory ran out */
    SPF_ERROR_INVALID_ARGUMENT = 2, /* a bad pointer, size, type, index, flag or scalar */
    SPF_ERROR_SIZE_LIMIT = 3,       /* past a limit on dimensions or on ELL padding */
    SPF_ERROR_UNSUPPORTED = 4,      /* well formed, but not possible here or now */
    SPF_ERROR_NO_DEVICE = 5,        /* no usable GPU */
    SPF_ERROR_DEVICE = 6,           /* CUDA reported a fault; the context is lost */
    SPF_ERROR_FILE = 7,             /* a file could not be opened, read or written */
    SPF_ERROR_PARSE = 8,            /* a file's contents are wrong */
    SPF_ERROR_ZERO_DIAGONAL = 9,    /* a diagonal entry that is needed is zero or missing */
    SPF_ERROR_NOT_CONVERGED = 10,   /* a solve ended without meeting its tolerance */
    SPF_ERROR_COMMUNICATION = 11    /* an exchange between processes failed */
} spf_status;

typedef enum { SPF_BACKEND_AUTO = 0, SPF_BACKEND_CPU = 1, SPF_BACKEND_CUDA = 2 } spf_backend;

typedef enum {
    SPF_F32 = 1,
    SPF_F64 = 2,
    SPF_I32 = 3,
    SPF_I64 = 4,
    SPF_C64 = 5, /* a pair of floats, real part first */
    SPF_C128 = 6 /* a pair of doubles */
} spf_type;

/* A complex scalar. A function whose name ends in _z takes or gives these where its sibling has a
 * double, and is otherwise the same. It takes real types too, but then no imaginary part. */
typedef struct {
    double re, im;
} spf_complex;

typedef enum {
    SPF_FORMAT_AUTO = 0,
    SPF_FORMAT_CSR = 1,
    SPF_FORMAT_ELL = 2,
    SPF_FORMAT_COO = 3,
    SPF_FORMAT_HYB = 4,
    SPF_FORMAT_PACKED = 5
} spf_format;

/* For a real matrix the last two are the same. */
typedef enum { SPF_NO_TRANSPOSE = 0, SPF_TRANSPOSE = 1, SPF_CONJUGATE_TRANSPOSE = 2 } spf_transpose;

typedef enum { SPF_NORM_ONE = 1, SPF_NORM_INF = 2, SPF_NORM_FROBENIUS = 3 } spf_norm;

typedef enum {
    SPF_PART_ALL = 0,
    SPF_PART_DIAGONAL = 1,
    SPF_PART_OFF_DIAGONAL = 2,
    SPF_PART_LOWER = 3,
    SPF_PART_UPPER = 4,
    SPF_PART_STRICT_LOWER = 5,
    SPF_PART_STRICT_UPPER = 6
} spf_part;

/* None of these functions waits or fails. */

/* The version of the library in use, as "major.minor.patch". */
SPF_API const char *spf_version(void);

/* This thread's last failure in words, or "" before the first. The next failure overwrites it. */
SPF_API const char *spf_last_error(void);

/* Short lower-case names such as "out of memory", "cuda", "f64" and "csr". The strings are static,
 * and a value outside its enumeration gives "unknown". */
SPF_API const char *spf_status_name(spf_status status);
SPF_API const char *spf_backend_name(spf_backend backend);
SPF_API const char *spf_type_name(spf_type type);
SPF_API const char *spf_format_name(spf_format format);
SPF_API const char *spf_transpose_name(spf_transpose op);
SPF_API const char *spf_norm_name(spf_norm norm);
SPF_API const char *spf_part_name(spf_part part);

/* The bytes in one element, or 0 for an unknown type. */
SPF_API size_t spf_type_size(spf_type type);

SPF_END_DECLARATIONS

#endif
