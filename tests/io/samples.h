/* Binary files and archives, made byte by byte. */
#ifndef TESTS_IO_SAMPLES_H
#define TESTS_IO_SAMPLES_H

#include "io/archive.h"
#include "suites.h"

typedef struct {
    char *bytes;
    size_t size;
} sample;

typedef struct {
    const char *name;
    sample contents;
} member;

sample text_of(const char *text);
sample joined(sample first, sample second);
sample loaded(const char *path);

/* A scratch file. */
const char *saved(sample contents, const char *name);

/* Numbers in a dtype such as "<i4" or ">f8". */
sample encoded(const char *dtype, const double *numbers, int count);
#define ENCODED(dtype, ...) encoded(dtype, NUMBERS(__VA_ARGS__), NUMBER_COUNT(__VA_ARGS__))

sample npy_with(const char *header, sample elements);
#define NPY_HEADER(dtype, shape)                                                                   \
    "{'descr': '" dtype "', 'fortran_order': False, 'shape': " shape "}"
#define NPY(dtype, shape, ...) npy_with(NPY_HEADER(dtype, shape), ENCODED(dtype, __VA_ARGS__))
#define NPZ_FORMAT(name)                                                                           \
    {                                                                                              \
        "format.npy", npy_with(NPY_HEADER("|S3", "()"), text_of(name))                             \
    }

/* PETSc's binary form of [1 0 2; 0 3 0] and of a vector, with 32-bit indices. */
sample petsc_mat(const char *scalar);
#define PETSC_VEC(scalar, ...)                                                                     \
    joined(ENCODED(">i4", 1211214, NUMBER_COUNT(__VA_ARGS__)), ENCODED(scalar, __VA_ARGS__))

/* The list ends at a member without a name. A zip archive needs libarchive. */
sample tar_of(const member *members);
sample zip_of(const member *members);
#define MEMBERS(...) ((const member[]){__VA_ARGS__, {NULL, {NULL, 0}}})

/* All but gzip need libarchive. */
sample compressed(sample contents, spfi_compression compression);

#endif
