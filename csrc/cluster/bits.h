// Sets of nodes, a bit each, in chunks of 64. Bits past the last node are never set in a set of
// present nodes, and may be anything in another.
#ifndef KARL_CLUSTER_BITS_H
#define KARL_CLUSTER_BITS_H

#include "base/intern.h"

typedef uint64_t *karl_bits;

enum { KARL_VECTOR_CHUNKS = 4 };

// A whole number of vectors.
static inline uint32_t karl_bits_chunks(uint32_t count) {
    return (count / 64 / KARL_VECTOR_CHUNKS + 1) * KARL_VECTOR_CHUNKS;
}

// The same number, in a form that tells the compiler so. A loop then needs no code for the rest,
// which in a small cluster would take most of its time.
static inline size_t karl_in_vectors(uint32_t chunks) {
    return (size_t)(chunks / KARL_VECTOR_CHUNKS) * KARL_VECTOR_CHUNKS;
}

static inline bool karl_bits_has(const uint64_t *bits, karl_id id) {
    return bits[id / 64] >> id % 64 & 1;
}

static inline void karl_bits_put(karl_bits bits, karl_id id, bool is_in) {
    bits[id / 64] = (bits[id / 64] & ~((uint64_t)1 << id % 64)) | (uint64_t)is_in << id % 64;
}

static inline void karl_bits_fill(karl_bits bits, bool is_in, uint32_t chunks) {
    memset(bits, is_in ? 0xFF : 0, chunks * sizeof *bits);
}

static inline void karl_bits_copy(karl_bits bits, const uint64_t *from, uint32_t chunks) {
    memcpy(bits, from, chunks * sizeof *bits);
}

static inline void karl_bits_add(karl_bits restrict bits, const uint64_t *more, uint32_t chunks) {
    for (size_t i = 0; i < karl_in_vectors(chunks); i++) {
        bits[i] |= more[i];
    }
}

static inline void karl_bits_invert(karl_bits bits, uint32_t chunks) {
    for (size_t i = 0; i < karl_in_vectors(chunks); i++) {
        bits[i] = ~bits[i];
    }
}

// Adds those that `others` lacks.
static inline void karl_bits_add_missing(karl_bits restrict bits, const uint64_t *others,
                                         uint32_t chunks) {
    for (size_t i = 0; i < karl_in_vectors(chunks); i++) {
        bits[i] |= ~others[i];
    }
}

static inline void karl_bits_remove(karl_bits restrict bits, const uint64_t *fewer,
                                    uint32_t chunks) {
    for (size_t i = 0; i < karl_in_vectors(chunks); i++) {
        bits[i] &= ~fewer[i];
    }
}

static inline uint32_t karl_count_bits(uint64_t chunk) {
    chunk -= chunk >> 1 & 0x5555555555555555U;
    chunk = (chunk & 0x3333333333333333U) + (chunk >> 2 & 0x3333333333333333U);
    return (uint32_t)(((chunk + (chunk >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

// `chunk` is not 0.
static inline uint32_t karl_lowest_bit(uint64_t chunk) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(chunk);
#else
    return karl_count_bits(~chunk & (chunk - 1));
#endif
}

uint32_t karl_bits_count_common(const uint64_t *a, const uint64_t *b, uint32_t chunks);

static inline uint32_t karl_bits_count(const uint64_t *bits, uint32_t chunks) {
    return karl_bits_count_common(bits, bits, chunks);
}

// The member that has `place` members before it. There must be one.
static inline karl_id karl_bits_member(const uint64_t *bits, uint32_t place) {
    uint32_t at = 0;
    for (uint32_t count; (count = karl_count_bits(bits[at])) <= place; at++) {
        place -= count;
    }
    uint64_t chunk = bits[at];
    for (; place > 0; place--) {
        chunk &= chunk - 1;
    }
    return at * 64 + karl_lowest_bit(chunk);
}

// The first member of both sets from `start` on, or KARL_NO_ID.
static inline karl_id karl_bits_next(const uint64_t *a, const uint64_t *b, uint32_t chunks,
                                     karl_id start) {
    for (uint32_t at = start / 64; at < chunks; at++) {
        uint64_t chunk = a[at] & b[at] & (at == start / 64 ? UINT64_MAX << start % 64 : UINT64_MAX);
        if (chunk) {
            return at * 64 + karl_lowest_bit(chunk);
        }
    }
    return KARL_NO_ID;
}

// Loops `node` over the members that two sets have in common.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_COMMON(node, a, b, chunks)                                 \
    for (karl_id node = karl_bits_next(a, b, chunks, 0); node != KARL_NO_ID; \
         node = karl_bits_next(a, b, chunks, node + 1))
// NOLINTEND(bugprone-macro-parentheses)

// Writes the members in order, and returns how many there are.
static inline uint32_t karl_bits_list(const uint64_t *bits, uint32_t chunks, karl_id *members) {
    karl_id *next = members;
    for (uint32_t i = 0; i < chunks; i++) {
        for (uint64_t chunk = bits[i]; chunk; chunk &= chunk - 1) {
            *next++ = i * 64 + karl_lowest_bit(chunk);
        }
    }
    return (uint32_t)(next - members);
}

#endif
