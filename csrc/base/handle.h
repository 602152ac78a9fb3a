// An object that outlives the call that made it. It never changes once a host has it, and its
// references are counted atomically, so threads may share it.
#ifndef KARL_BASE_HANDLE_H
#define KARL_BASE_HANDLE_H

#include "base/arena.h"

#include <stdatomic.h>

// The first member of such an object.
typedef struct karl_handle {
    atomic_size_t references;
    // Frees the object. Returns one that it held a reference to, or NULL, so that a long chain
    // needs no recursion.
    struct karl_handle *(*destroy)(struct karl_handle *handle);
    // About how many bytes it has added to the heap, for a host's garbage collector.
    size_t (*weigh)(const struct karl_handle *handle);
} karl_handle;

static inline karl_handle *karl_handle_retain(karl_handle *handle) {
    atomic_fetch_add(&handle->references, 1);
    return handle;
}

// Takes NULL too.
void karl_handle_release(karl_handle *handle);
// Puts a reference where threads look for one, unless another is there first; then it is released.
// Returns the one that is there.
karl_handle *karl_handle_publish(_Atomic(karl_handle *) *place, karl_handle *handle);
// Gives the arena a reference. False when memory ran out.
bool karl_handle_hold(karl_arena *arena, karl_handle *handle);

#endif
