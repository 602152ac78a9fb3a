#include "cluster/bits.h"

KARL_WIDE static uint32_t count_common(const uint64_t *a, const uint64_t *b, uint32_t chunks) {
    uint32_t count = 0;
    for (size_t i = 0; i < karl_in_vectors(chunks); i++) {
        count += karl_count_bits(a[i] & b[i]);
    }
    return count;
}

uint32_t karl_bits_count_common(const uint64_t *a, const uint64_t *b, uint32_t chunks) {
    return count_common(a, b, chunks);
}
