// Calls the core as a binding does, with JSON as the result.
#ifndef KARL_TESTS_HARNESS_H
#define KARL_TESTS_HARNESS_H

#include "karl.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// xorshift64, since rand() differs between C libraries.
static inline size_t random_below(uint64_t *seed, size_t bound) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return (size_t)(*seed % bound);
}

// A function of karl.h, with all but its first argument fixed.
typedef void entry_point(karl_call *call, karl_sink *result, karl_arg input);

// These give `self` a meaning.
entry_point call_compile, call_affinity, call_to_json, call_to_yaml;
entry_point call_parse, call_relax, call_format;

typedef struct {
    karl_error_code code;
    size_t line; // of the error, or 0
    char *json;  // the result, or the error's report
    char *bytes; // the result, if it is raw content
    size_t byte_count;
} outcome;

// The core gets the text in a heap block of exactly its size, so that reading past it is caught.
outcome run(entry_point *function, karl_str text);
void outcome_free(outcome *result);

// Passes the text to every function, and checks what must hold of any input, good or bad. Returns
// the code that compiling gave.
karl_error_code check_laws(karl_str text);

#endif
