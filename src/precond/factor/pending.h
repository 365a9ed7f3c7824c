/* Values that a synchronization-free kernel waits for.
 *
 * A value is its own flag: it has all bits set, which is a NaN, until it is published. One store
 * thus delivers it, without a fence. A value of 16 bytes is two words, each its own flag. A word
 * changes once, from pending to final, so the two may arrive in either order. */
#ifndef SPFI_PRECOND_FACTOR_PENDING_H
#define SPFI_PRECOND_FACTOR_PENDING_H

#include "backend/kernel.h"
#include "core/value/traits.h"

enum { SPFI_PENDING_BYTE = 0xff };

#ifdef SPFI_TYPED

#if SPFI_ELEMENT_BYTES == 4
typedef spfi_opaque32 spfi_polled_word;
#else
typedef spfi_opaque64 spfi_polled_word;
#endif

#define SPFI_PENDING_WORD (~(spfi_polled_word)0)

enum { SPFI_POLLED_WORDS = SPFI_ELEMENT_BYTES / sizeof(spfi_polled_word) };

typedef struct {
    spfi_polled_word words[SPFI_POLLED_WORDS];
} spfi_polled;

/* A value that is pending, or else is zero. */
SPFI_INLINE spfi_polled spfi_pending_if(bool is_pending)
{
    spfi_polled bits;
    for (int i = 0; i < SPFI_POLLED_WORDS; i++)
        bits.words[i] = is_pending ? SPFI_PENDING_WORD : 0;
    return bits;
}

SPFI_INLINE bool spfi_is_pending(spfi_polled bits)
{
    return bits.words[0] == SPFI_PENDING_WORD ||
           bits.words[SPFI_POLLED_WORDS - 1] == SPFI_PENDING_WORD;
}

/* For a kernel before the one that polls. */
SPFI_INLINE void spfi_mark_pending(void *address)
{
    for (int i = 0; i < SPFI_POLLED_WORDS; i++)
        ((spfi_polled_word *)address)[i] = SPFI_PENDING_WORD;
}

SPFI_INLINE spfi_polled spfi_poll(const void *address)
{
    spfi_polled bits;
    for (int i = 0; i < SPFI_POLLED_WORDS; i++)
        bits.words[i] = ((const volatile spfi_polled_word *)address)[i];
    return bits;
}

/* Two adjacent values, which are aligned as one. */
SPFI_INLINE void spfi_poll_pair(const spfi_element *pair, spfi_polled *first, spfi_polled *second)
{
#if defined(__CUDA_ARCH__) && SPFI_ELEMENT_BYTES == 8
    const ulonglong2 words = spfi::load_volatile_pair(pair);
    first->words[0] = words.x;
    second->words[0] = words.y;
#else
    *first = spfi_poll(pair);
    *second = spfi_poll(pair + 1);
#endif
}

SPFI_INLINE spfi_wide spfi_polled_value(spfi_polled bits)
{
    spfi_element value;
    memcpy(&value, &bits, sizeof value);
    return spfi_widen(value);
}

/* A word that looks pending becomes another NaN. */
SPFI_INLINE void spfi_publish(void *address, spfi_wide value)
{
    const spfi_element narrow = spfi_narrow(value);
    spfi_polled bits;
    memcpy(&bits, &narrow, sizeof bits);
    for (int i = 0; i < SPFI_POLLED_WORDS; i++)
        ((volatile spfi_polled_word *)address)[i] =
            bits.words[i] == SPFI_PENDING_WORD ? SPFI_PENDING_WORD - 1 : bits.words[i];
}

#endif

#endif
