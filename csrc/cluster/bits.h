// Sets of nodes, a bit each. Bits past the last node are never set in a set of present nodes, and
// may be anything in another.
#ifndef KARL_CLUSTER_BITS_H
#define KARL_CLUSTER_BITS_H

#include "base/intern.h"

typedef uint64_t *karl_bits;

static inline uint32_t karl_bits_words(uint32_t count) {
    return count / 64 + 1;
}

static inline bool karl_bits_has(const uint64_t *bits, karl_id id) {
    return bits[id / 64] >> id % 64 & 1;
}

static inline void karl_bits_put(karl_bits bits, karl_id id, bool is_in) {
    bits[id / 64] = (bits[id / 64] & ~((uint64_t)1 << id % 64)) | (uint64_t)is_in << id % 64;
}

static inline void karl_bits_fill(karl_bits bits, bool is_in, uint32_t words) {
    memset(bits, is_in ? 0xFF : 0, words * sizeof *bits);
}

static inline void karl_bits_copy(karl_bits bits, const uint64_t *from, uint32_t words) {
    memcpy(bits, from, words * sizeof *bits);
}

static inline void karl_bits_add(karl_bits bits, const uint64_t *more, uint32_t words) {
    for (uint32_t i = 0; i < words; i++) {
        bits[i] |= more[i];
    }
}

static inline void karl_bits_remove(karl_bits bits, const uint64_t *fewer, uint32_t words) {
    for (uint32_t i = 0; i < words; i++) {
        bits[i] &= ~fewer[i];
    }
}

static inline uint32_t karl_word_count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

// `word` is not 0.
static inline uint32_t karl_word_first_bit(uint64_t word) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    return karl_word_count_bits(~word & (word - 1));
#endif
}

static inline uint32_t karl_bits_count_common(const uint64_t *a, const uint64_t *b,
                                              uint32_t words) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++) {
        count += karl_word_count_bits(a[i] & b[i]);
    }
    return count;
}

// The member that has `place` members before it. There must be one.
static inline karl_id karl_bits_member(const uint64_t *bits, uint32_t place) {
    uint32_t at = 0;
    for (uint32_t count; (count = karl_word_count_bits(bits[at])) <= place; at++) {
        place -= count;
    }
    uint64_t word = bits[at];
    for (; place > 0; place--) {
        word &= word - 1;
    }
    return at * 64 + karl_word_first_bit(word);
}

// Writes the members in order, and returns how many there are.
static inline uint32_t karl_bits_list(const uint64_t *bits, uint32_t words, karl_id *members) {
    karl_id *next = members;
    for (uint32_t i = 0; i < words; i++) {
        for (uint64_t word = bits[i]; word; word &= word - 1) {
            *next++ = i * 64 + karl_word_first_bit(word);
        }
    }
    return (uint32_t)(next - members);
}

#endif
