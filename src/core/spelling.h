/* Finding the name that a mistyped word was meant to be. The command shares this. */
#ifndef SPFI_CORE_SPELLING_H
#define SPFI_CORE_SPELLING_H

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { SPFI_LONGEST_GUESS = 32 };

/* Start from the word and its length, and consider each name in turn. */
typedef struct {
    const char *word;
    size_t length;
    const char *nearest; /* NULL while no name is near */
    size_t distance;
} spfi_guess;

static inline bool spfi_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static inline size_t spfi_fewer_edits(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The restricted Damerau-Levenshtein distance, in any letter case. */
static inline size_t spfi_edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    size_t d[SPFI_LONGEST_GUESS + 1][SPFI_LONGEST_GUESS + 1] = {{0}};
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            size_t edits = i + j;
            if (i > 0 && j > 0)
                edits = spfi_fewer_edits(spfi_fewer_edits(d[i - 1][j], d[i][j - 1]) + 1,
                                         d[i - 1][j - 1] + !spfi_same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && spfi_same_letter(a[i - 1], b[j - 2]) &&
                spfi_same_letter(a[i - 2], b[j - 1]))
                edits = spfi_fewer_edits(edits, d[i - 2][j - 2] + 1);
            d[i][j] = edits;
        }
    return d[m][n];
}

/* A name is near if at most a third of it differs. Of equally near ones, the first stays. */
static inline void spfi_consider(spfi_guess *guess, const char *name)
{
    const size_t length = strlen(name);
    const size_t longer = length > guess->length ? length : guess->length;
    if (longer > SPFI_LONGEST_GUESS)
        return;
    const size_t distance = spfi_edit_distance(guess->word, guess->length, name, length);
    if (3 * distance <= longer && (guess->nearest == NULL || distance < guess->distance)) {
        guess->nearest = name;
        guess->distance = distance;
    }
}

#endif
