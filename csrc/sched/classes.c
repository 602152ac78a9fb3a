#include "sched/classes.h"

static karl_bits add_class(karl_node_classes *classes) {
    karl_bits *set = &classes->sets[classes->count];
    if (classes->count == KARL_MOST_CLASSES ||
        (!*set && !(*set = KARL_NEW(classes->arena, uint64_t, classes->chunks)))) {
        karl_classes_split_all(classes);
        return NULL;
    }
    classes->count++;
    return *set;
}

bool karl_classes_start(karl_node_classes *classes, const uint64_t *nodes) {
    classes->all = nodes;
    classes->count = 0;
    karl_bits first = add_class(classes);
    if (first) {
        karl_bits_copy(first, nodes, classes->chunks);
    }
    return first != NULL;
}

static KARL_INLINE bool divides(const uint64_t *set, const uint64_t *nodes, size_t chunks) {
    uint64_t inside = nodes[0] & set[0];
    uint64_t outside = nodes[0] & ~set[0];
    for (size_t i = inside && outside ? chunks : 0; i < chunks; i++) {
        inside |= nodes[i] & set[i];
        outside |= nodes[i] & ~set[i];
    }
    return inside && outside;
}

KARL_WIDE static void split(karl_node_classes *classes, const uint64_t *restrict set) {
    size_t chunks = karl_in_vectors(classes->chunks);
    if (classes->count > 1 && !divides(set, classes->all, chunks)) {
        return;
    }
    for (uint32_t i = classes->count; i-- > 0;) {
        uint64_t *restrict outside = classes->sets[i];
        if (!divides(set, outside, chunks)) {
            continue;
        }
        uint64_t *restrict inside = add_class(classes);
        if (!inside) {
            return;
        }
        for (size_t at = 0; at < chunks; at++) {
            inside[at] = outside[at] & set[at];
            outside[at] &= ~set[at];
        }
    }
}

void karl_classes_split(karl_node_classes *classes, const uint64_t *set) {
    split(classes, set);
}

void karl_classes_split_by(karl_node_classes *classes, const karl_node_numbers *numbers) {
    for (uint32_t digit = numbers ? numbers->width : 0; digit-- > 0;) {
        split(classes, numbers->digits[digit]);
    }
}
