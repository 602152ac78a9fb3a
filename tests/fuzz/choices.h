// Reads an input as a series of choices. Its first bytes seed a random series, and each later byte
// shifts one choice of that. So even an empty input chooses something whole, and a small mutation
// makes a small change.
#ifndef KARL_FUZZ_CHOICES_H
#define KARL_FUZZ_CHOICES_H

#include "base/str.h"

#include <stdint.h>

typedef struct {
    karl_str rest;
    uint64_t random;
} choices;

static inline unsigned take_byte(choices *from) {
    if (from->rest.size == 0) {
        return 0;
    }
    from->rest.size--;
    return (unsigned char)*from->rest.data++;
}

static inline choices choices_of(karl_str input) {
    choices made = {input, 0};
    for (size_t i = 0; i < sizeof(uint32_t); i++) {
        made.random = made.random << 8 | take_byte(&made);
    }
    return made;
}

// From 0 to `count` - 1.
static inline int choose(choices *from, int count) {
    from->random = from->random * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX
    return (int)(((from->random >> 33) + take_byte(from)) % (unsigned)count);
}

static inline bool one_in(choices *from, int odds) {
    return choose(from, odds) == 0;
}

enum { NONE = -1 };

// One time in `odds`, from 0 to `count` - 1. Otherwise NONE.
static inline int maybe_choose(choices *from, int odds, int count) {
    return one_in(from, odds) ? choose(from, count) : NONE;
}

#endif
