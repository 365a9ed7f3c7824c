/* What a file's name says, in any letter case. */
#ifndef SPFI_IO_NAMES_H
#define SPFI_IO_NAMES_H

#include "io/archive.h"

#include <sparsefmt/io.h>

/* The last part of a path. */
const char *spfi_file_name(const char *path);

/* The length of a file name without its extension, and without a compression's after that. */
size_t spfi_stem_length(const char *name);

/* Whether the name is that of a matrix or an array or, if `or_text`, of plain columns. */
bool spfi_names_data(const char *name, bool or_text);

spfi_compression spfi_compression_of_name(const char *path);

/* The kind to write, or a refusal. */
spf_status spfi_kind_of_name(const char *path, spf_file_kind *kind);

#endif
