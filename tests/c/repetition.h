// Pathological inputs, each described by the piece that it repeats.
#ifndef KARL_TESTS_REPETITION_H
#define KARL_TESTS_REPETITION_H

#include "harness.h"

typedef struct {
    const char *name;
    const char *head;
    const char *piece; // repeated, with % as the number of the repeat, from 1, and ^ as one less
    size_t repeats;
    const char *tail;
    karl_error_code expected;
} repetition;

// Runs a test for each case, in which `check` must give the expected code for its text. Returns the
// number that failed.
int run_repetitions(const repetition *cases, size_t count, karl_error_code (*check)(karl_str));

#endif
