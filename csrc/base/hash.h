// The hash of the tables that number strings.
#ifndef KARL_BASE_HASH_H
#define KARL_BASE_HASH_H

#include "base/str.h"

#include <stdint.h>

#define KARL_HASH_FACTOR 0x9E3779B97F4A7C15U

static inline uint64_t karl_hash_mix(uint64_t bits) {
    bits *= KARL_HASH_FACTOR;
    bits ^= bits >> 29;
    bits *= 0xBF58476D1CE4E5B9U;
    return bits ^ bits >> 32;
}

// Addresses differ from run to run, so no fixed input makes every string collide.
static inline uint64_t karl_hash_seed(const void *address) {
    return karl_hash_mix((uintptr_t)address);
}

static inline uint32_t karl_hash(uint64_t seed, karl_str str) {
    uint64_t hash = seed + str.size;
    uint64_t chunk = 0;
    if (str.size < sizeof chunk) {
        for (size_t at = 0; at < str.size; at++) {
            chunk = chunk << 8 | (unsigned char)str.data[at];
        }
        return (uint32_t)karl_hash_mix(hash ^ chunk);
    }
    // No chunk's mixing waits for that of the one before, so a processor does several at once.
    for (size_t at = 0; at + sizeof chunk < str.size; at += sizeof chunk) {
        memcpy(&chunk, str.data + at, sizeof chunk);
        hash = (hash ^ karl_hash_mix(seed ^ chunk)) * KARL_HASH_FACTOR;
    }
    memcpy(&chunk, karl_str_end(str) - sizeof chunk, sizeof chunk); // it may overlap the last
    return (uint32_t)karl_hash_mix(hash ^ chunk);
}

#endif
