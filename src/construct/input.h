/* What every constructor does with a caller's arguments. */
#ifndef SPFI_CONSTRUCT_INPUT_H
#define SPFI_CONSTRUCT_INPUT_H

#include "construct/assemble.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    spf_context *ctx;
    int64_t rows, cols;
    spf_array values;
    unsigned flags;
} spfi_input;

static inline bool spfi_has_flag(const spfi_input *in, unsigned flags)
{
    return (in->flags & flags) != 0;
}

static inline int spfi_base_of(const spfi_input *in)
{
    return spfi_has_flag(in, SPF_ONE_BASED);
}

/* Empties *out and checks the input. Unless `layout` is NULL, it names one that cannot be
 * borrowed. */
spf_status spfi_check_input(const spfi_input *in, const char *layout, spf_matrix **out);

/* The offsets of `lines` rows, columns or slices, which share out `count` items. The words are for
 * error messages. */
typedef struct {
    spf_array given;
    const char *line, *items;
    int64_t lines, count;
} spfi_given_offsets;

/* The array's shape. With no items it may be empty. */
spf_status spfi_check_offsets(const spfi_given_offsets *offsets);

/* Its contents: checked, zero-based and in the context's memory. Synchronous. */
spf_status spfi_take_offsets(const spfi_input *in, spfi_given_offsets offsets, spfi_indices *out);

/* The line of each item, counted from the input's base, as a temporary. */
spf_status spfi_lines_of(const spfi_input *in, spfi_indices offsets, int64_t lines, int64_t count,
                         spfi_indices *out);

/* Indices in the context's memory that count `size` things called `what`. If there are `sources`,
 * they say where each stands in the caller's array. */
typedef struct {
    const char *what;
    spf_array indices;
    int64_t size;
    spfi_indices sources;
} spfi_index_range;

/* Refuses the first that is out of range, which a negative one is not under SPF_SKIP_NEGATIVE.
 * Synchronous. */
spf_status spfi_check_range(const spfi_input *in, spfi_index_range range);

/* Mirrors and assembles `count` checked triplets. They and the input's values are in the context's
 * memory. Each takes the value at its source, or without sources at its own place. */
spf_status spfi_assemble_input(const spfi_input *in, int64_t count, spfi_indices row_indices,
                               spfi_indices columns, spfi_indices sources, spf_matrix **out);

SPF_END_DECLARATIONS

#endif
