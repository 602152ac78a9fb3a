// The calls that calls.yaml lists, ready to be made.
#ifndef KARL_TESTS_CALLS_H
#define KARL_TESTS_CALLS_H

#include "strict_host.h"

typedef struct {
    const core_function *function;
    const karl_value *arguments;
    answer expected; // what it gives when nothing fails
} listed_call;

typedef KARL_ARRAY(listed_call) listed_calls;

// The whole of a file, by its path from the root of the checkout.
karl_str read_file(karl_arena *arena, const char *path);
// Also checks that each call ends as the list says. Its clusters last as long as the owner's arena.
listed_calls read_calls(karl_call *owner);

#endif
