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

karl_handle *karl_handle_publish(_Atomic(karl_handle *) *place, karl_handle *handle) {
    karl_handle *first = NULL;
    if (atomic_compare_exchange_strong(place, &first, handle)) {
        return handle;
    }
    karl_handle_release(handle);
    return first;
}
