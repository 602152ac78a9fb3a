#include "sched/numbers.h"

karl_node_numbers *karl_numbers_new(karl_arena *arena, uint32_t chunks) {
    karl_node_numbers *numbers = KARL_NEW(arena, karl_node_numbers, 1);
    if (numbers) {
        numbers->arena = arena;
        numbers->chunks = chunks;
        numbers->width = 0;
    }
    return numbers;
}

bool karl_numbers_widen(karl_node_numbers *numbers, uint64_t largest) {
    for (; numbers->width < 64 && largest >> numbers->width > 0; numbers->width++) {
        numbers->digits[numbers->width] = KARL_ZEROS(numbers->arena, uint64_t, numbers->chunks);
        if (!numbers->digits[numbers->width]) {
            return false;
        }
    }
    return true;
}

// In halves, since the values and the result then have one width, which compilers vectorise best.
KARL_WIDE static void put_chunk(karl_node_numbers *numbers, uint32_t chunk, const int32_t *values) {
    for (uint32_t digit = 0; digit < numbers->width; digit++) {
        uint32_t low = 0;
        uint32_t high = 0;
        for (uint32_t i = 0; i < 32; i++) {
            low |= ((uint32_t)values[i] >> digit & 1) << i;
            high |= ((uint32_t)values[i + 32] >> digit & 1) << i;
        }
        numbers->digits[digit][chunk] = (uint64_t)high << 32 | low;
    }
}

void karl_numbers_put_chunk(karl_node_numbers *numbers, uint32_t chunk, const int32_t *values) {
    put_chunk(numbers, chunk, values);
}

void karl_numbers_add(karl_node_numbers *numbers, uint32_t chunk, uint64_t nodes, uint64_t amount) {
    uint64_t carry = 0;
    for (uint32_t digit = 0; (nodes && amount >> digit) || carry; digit++) {
        if (!karl_numbers_widen(numbers, (uint64_t)1 << digit)) {
            return;
        }
        uint64_t *own = &numbers->digits[digit][chunk];
        uint64_t added = amount >> digit & 1 ? nodes : 0;
        uint64_t sum = *own ^ added ^ carry;
        carry = (*own & added) | (carry & (*own ^ added));
        *own = sum;
    }
}

// Returns whether there are any.
static KARL_INLINE bool keep_common(karl_bits restrict kept, const uint64_t *restrict a,
                                    const uint64_t *restrict b, size_t chunks) {
    uint64_t any = 0;
    for (size_t i = 0; i < chunks; i++) {
        any |= kept[i] = a[i] & b[i];
    }
    return any != 0;
}

// From the highest digit down, keeps the nodes that have it, if any does.
KARL_WIDE static int64_t find_highest(const karl_node_numbers *numbers, const uint64_t *nodes,
                                      int64_t least, karl_bits const *spare,
                                      const uint64_t **highest) {
    size_t chunks = karl_in_vectors(numbers->chunks);
    int64_t found = 0;
    for (uint32_t digit = numbers->width; digit-- > 0;) {
        karl_bits kept = spare[nodes == spare[0]];
        if (keep_common(kept, nodes, numbers->digits[digit], chunks)) {
            found += (int64_t)1 << digit;
            nodes = kept;
        } else if (found + ((int64_t)1 << digit) <= least) {
            return -1;
        }
    }
    *highest = nodes;
    return found < least ? -1 : found;
}

// The same for nodes of the first chunk, without a branch that could be mispredicted.
static int64_t find_highest_of_few(const karl_node_numbers *numbers, uint64_t nodes,
                                   karl_bits highest) {
    int64_t found = 0;
    for (uint32_t digit = numbers->width; digit-- > 0;) {
        uint64_t kept = nodes & *numbers->digits[digit];
        found = 2 * found + (kept != 0);
        nodes = kept ? kept : nodes;
    }
    karl_bits_fill(highest, false, KARL_VECTOR_CHUNKS);
    *highest = nodes;
    return found;
}

int64_t karl_numbers_find_highest(const karl_node_numbers *numbers, const uint64_t *nodes,
                                  int64_t least, karl_bits const *spare, const uint64_t **highest) {
    if (numbers->chunks > KARL_VECTOR_CHUNKS || nodes[1] | nodes[2] | nodes[3]) {
        return find_highest(numbers, nodes, least, spare, highest);
    }
    int64_t found = find_highest_of_few(numbers, *nodes, spare[0]);
    *highest = spare[0];
    return found < least ? -1 : found;
}
