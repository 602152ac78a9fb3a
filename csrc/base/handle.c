#include "base/handle.h"

void karl_handle_release(karl_handle *handle) {
    while (handle && atomic_fetch_sub(&handle->references, 1) == 1) {
        handle = handle->destroy(handle);
    }
}

static void release_held(void *piece) {
    karl_handle_release(*(karl_handle **)piece);
}

bool karl_handle_hold(karl_arena *arena, karl_handle *handle) {
    karl_handle **held = karl_arena_alloc_owner(arena, sizeof(karl_handle *), release_held);
    if (held) {
        *held = karl_handle_retain(handle);
    }
    return held != NULL;
}
