// A host that aborts when the core breaks a promise of doc/sink.h or doc/host.h, and that can fail
// in each way that a real one does. It allocates nothing, so any thread may use it.
#ifndef KARL_TESTS_STRICT_HOST_H
#define KARL_TESTS_STRICT_HOST_H

#include "karl.h"

// A function of karl.h, with its arguments in an array.
typedef struct {
    const char *name;
    void (*run)(karl_call *call, karl_sink *result, const karl_value *arguments);
    size_t arity;
} core_function;

// By its name in the bindings. NULL if there is none.
const core_function *core_function_named(karl_str name);

typedef enum {
    NO_FAULT,
    NO_MEMORY,   // for a piece of an arena, and for whatever else counts down `allocations_left`
    HOST_RAISES, // a sink or a callback fails as Python's do
    HOST_JUMPS,  // or as Lua's do
} fault_kind;

typedef struct {
    fault_kind kind;
    long step; // the allocation, or the use of the host, that fails; from 1
} fault;

// The allocation that brings this to 0 is to fail.
extern _Atomic long allocations_left;

typedef struct {
    karl_error_code code; // out-of-memory after a fault of any kind
    uint64_t digest;      // of the result and any cluster in it, or of the error's report
    long steps;           // of the fault's kind that were taken, up to the one that failed
    bool met_fault;
    char message[200]; // of the error
} answer;

// A callback among the arguments points at a karl_value: the text that it reads, if it is a file's.
// A cluster in the result goes to `*cluster`, for the caller to release, unless that is NULL.
answer ask(const core_function *function, const karl_value *arguments, fault planned,
           karl_handle **cluster);

static inline bool is_same_answer(const answer *a, const answer *b) {
    return a->code == b->code && a->digest == b->digest;
}

#endif
