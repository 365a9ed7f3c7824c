/* What reading and writing ask of their arguments. */
#ifndef SPFI_IO_ARGUMENTS_H
#define SPFI_IO_ARGUMENTS_H

#include "core/numeric.h"
#include "core/sized.h"

#include <sparsefmt/io.h>

/* Checks the path and the type, and fills `options` from `given`, which may be NULL. */
static inline spf_status spfi_file_arguments(const char *path, spf_type type,
                                             const spf_file_options *given,
                                             spf_file_options *options)
{
    SPFI_REQUIRE(path);
    if (*path == '\0')
        return SPFI_FAIL(SPF_ERROR_FILE, "the file's name is empty");
    if (!spfi_is_value_type(type))
        return SPFI_INVALID("a file's values are f32, f64, c64 or c128, not %s",
                            spf_type_name(type));
    *options = (spf_file_options)SPF_FILE_OPTIONS_INIT;
    SPFI_TRY(spfi_sized_read("options", given, SPFI_SIZE_THROUGH(spf_file_options, comment),
                             options, sizeof *options));
    if ((unsigned)options->kind > SPF_FILE_EDGES_FROM_1)
        return SPFI_INVALID("the options' kind, %d, is unknown", (int)options->kind);
    if ((unsigned)options->symmetry > SPF_FILE_HERMITIAN)
        return SPFI_INVALID("the options' symmetry, %d, is unknown", (int)options->symmetry);
    if (options->petsc_scalar != 0 && !spfi_is_value_type(options->petsc_scalar))
        return SPFI_INVALID("PETSc's scalars are f32, f64, c64 or c128, not %s",
                            spf_type_name(options->petsc_scalar));
    if (options->petsc_index != 0 && !spfi_is_index_type(options->petsc_index))
        return SPFI_INVALID("PETSc's indices are i32 or i64, not %s",
                            spf_type_name(options->petsc_index));
    if (options->member != NULL && *options->member == '\0')
        options->member = NULL;
    return SPF_OK;
}

#endif
