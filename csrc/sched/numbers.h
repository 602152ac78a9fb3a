// A number for each node, kept as one set of nodes for each binary digit.
//
// A question about all nodes then takes a few passes over sets, 64 nodes at a step: which have the
// highest number, or which have equal ones.
#ifndef KARL_SCHED_NUMBERS_H
#define KARL_SCHED_NUMBERS_H

#include "cluster/bits.h"

typedef struct {
    karl_arena *arena; // where a lack of memory shows
    uint32_t chunks;
    uint32_t width;       // how many digits are in use
    karl_bits digits[64]; // the nodes whose number has 1, 2, 4 and so on
} karl_node_numbers;

// Zeros, or NULL.
karl_node_numbers *karl_numbers_new(karl_arena *arena, uint32_t chunks);

// Makes room for a number as large as this one.
bool karl_numbers_widen(karl_node_numbers *numbers, uint64_t largest);

static inline uint64_t karl_number_at(const karl_node_numbers *numbers, karl_id node) {
    uint64_t number = 0;
    for (uint32_t digit = 0; digit < numbers->width; digit++) {
        number |= (uint64_t)karl_bits_has(numbers->digits[digit], node) << digit;
    }
    return number;
}

// The next two need room. The second sets all 64 of a chunk.
static inline void karl_number_put(karl_node_numbers *numbers, karl_id node, uint64_t number) {
    for (uint32_t digit = 0; digit < numbers->width; digit++) {
        karl_bits_put(numbers->digits[digit], node, number >> digit & 1);
    }
}

void karl_numbers_put_chunk(karl_node_numbers *numbers, uint32_t chunk, const int32_t *values);

// Adds to the numbers of some nodes of a chunk.
void karl_numbers_add(karl_node_numbers *numbers, uint32_t chunk, uint64_t nodes, uint64_t amount);

// The highest number among some nodes, of which there is at least one; or -1 if it is below
// `least`. Sets `*highest` to those that have it: `nodes` itself, or one of the two spare sets.
int64_t karl_numbers_find_highest(const karl_node_numbers *numbers, const uint64_t *nodes,
                                  int64_t least, karl_bits const *spare, const uint64_t **highest);

#endif
