/* Collecting the different values in a small hash table, then numbering them in order of their
 * bits, so that the result does not depend on which thread came first. */
#ifndef SPFI_FORMATS_PACKED_DICTIONARY_KERNELS_H
#define SPFI_FORMATS_PACKED_DICTIONARY_KERNELS_H

#include "backend/kernel.h"
#include "formats/packed/compressed.h"

enum { HASH_BITS = 10, HASH_SLOTS = 1 << HASH_BITS };

/* A key is a value's digest, inverted, so that 0 can mean a free slot. A value whose key is 0
 * counts as too many, and so do two with one key. */
typedef struct spfi_value_set {
    uint64_t keys[HASH_SLOTS];
    int64_t holders[HASH_SLOTS]; /* the slot of some entry with each key */
    uint8_t codes[HASH_SLOTS];
    int32_t size;
} value_set;

typedef struct {
    spfi_compressed compressed;
    size_t value_size;
    int64_t stride;
    value_set *set;
} collect_values_args;

SPFI_INLINE uint64_t key_of_entry(const collect_values_args *k, int64_t i)
{
    return ~spfi_digest(k->compressed.values, k->value_size,
                        spfi_compressed_slot(&k->compressed, i));
}

SPFI_INLINE uint32_t first_slot_of(uint64_t key)
{
    return (uint32_t)((key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS));
}

SPFI_INLINE void collect_values(const collect_values_args *k, int64_t i)
{
    const uint64_t key = key_of_entry(k, i * k->stride);
    uint32_t slot = first_slot_of(key);
    for (int probes = 0; probes < HASH_SLOTS; probes++, slot = (slot + 1) % HASH_SLOTS) {
        uint64_t held = spfi_peek64(k->set->keys + slot);
        if (key != 0 && held == key)
            return;
        if (spfi_peek32(&k->set->size) > SPFI_DICTIONARY_CAPACITY)
            return;
        if (held == 0 && key != 0)
            held = spfi_atomic_claim(k->set->keys + slot, key);
        if (held == 0 && key != 0)
            k->set->holders[slot] = spfi_compressed_slot(&k->compressed, i * k->stride);
        if (held == 0)
            spfi_atomic_add32(&k->set->size, key != 0 ? 1 : SPFI_DICTIONARY_CAPACITY + 1);
        if (held == 0 || held == key)
            return;
    }
}
SPFI_MAP_KERNEL(collect_values)

typedef collect_values_args number_values_args;

SPFI_INLINE void number_values(const number_values_args *k, int64_t slot)
{
    const uint64_t key = k->set->keys[slot];
    int code = 0;
    if (key == 0 || !spfi_dictionary_holds(&k->compressed.dictionary))
        return;
    for (int other = 0; other < HASH_SLOTS; other++)
        code += k->set->keys[other] > key;
    k->set->codes[slot] = (uint8_t)code;
    spfi_move(k->value_size, k->compressed.dictionary.table, code, k->compressed.values,
              k->set->holders[slot]);
}
SPFI_MAP_KERNEL(number_values)

typedef collect_values_args encode_values_args;

SPFI_INLINE void encode_values(const encode_values_args *k, int64_t i)
{
    const spfi_dictionary *dictionary = &k->compressed.dictionary;
    if (spfi_load_racy(dictionary->size) > dictionary->capacity)
        return;
    const uint64_t key = key_of_entry(k, i);
    uint32_t slot = first_slot_of(key);
    while (k->set->keys[slot] != key)
        slot = (slot + 1) % HASH_SLOTS;
    if (k->value_size > sizeof key &&
        !spfi_same_bits(k->compressed.values, k->value_size, k->set->holders[slot],
                        spfi_compressed_slot(&k->compressed, i)))
        spfi_store_racy(dictionary->size, SPFI_DICTIONARY_CAPACITY + 1);
    if (dictionary->codes != NULL)
        dictionary->codes[i] = k->set->codes[slot];
}
SPFI_MAP_KERNEL(encode_values)

#endif
