/* The vectors of integers of lanes.h, for any processor. */
#ifndef SPFI_BACKEND_CPU_WORDS_PORTABLE_H
#define SPFI_BACKEND_CPU_WORDS_PORTABLE_H

SPFI_KERNEL_INLINE lane_words words_of_halves(const uint16_t *from)
{
    return (lane_words){from[0], from[1], from[2], from[3]};
}

SPFI_KERNEL_INLINE lane_words words_of_bytes(const uint8_t *from)
{
    /* Widening by halves keeps compilers from doing it an element at a time. */
    typedef uint8_t bytes __attribute__((vector_size(8)));
    typedef uint16_t halves __attribute__((vector_size(16)));
    uint64_t padded = 0;
    memcpy(&padded, from, WORDS);
    const halves wide = __builtin_convertvector((bytes)padded, halves);
    return (lane_words){wide[0], wide[1], wide[2], wide[3]};
}

SPFI_KERNEL_INLINE lane_words words_look_up(const int32_t table[16], lane_words indices)
{
    return (lane_words){table[indices[0]], table[indices[1]], table[indices[2]], table[indices[3]]};
}

#endif
