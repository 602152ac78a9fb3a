#include "webhook/settings.h"

#include <stdlib.h>

typedef struct {
    karl_handle handle;
    karl_webhook_settings settings;
    karl_program program;
    karl_call owner; // of the policy's text and rules
} kept_settings;

static karl_handle *destroy(karl_handle *handle) {
    kept_settings *kept = (kept_settings *)handle;
    karl_arena_free(&kept->owner.arena);
    free(kept);
    return NULL;
}

static size_t weigh(const karl_handle *handle) {
    return sizeof(kept_settings) + ((const kept_settings *)handle)->owner.arena.heap_bytes;
}

// Rules point into their text, so that is copied and parsed again.
static bool copy_policy(kept_settings *kept, const karl_program *policy) {
    karl_arena *arena = &kept->owner.arena;
    karl_value text = karl_value_of_str(karl_arena_copy(arena, policy->inputs.items->text));
    if (!text.text || !karl_policy_read(&kept->owner, &text, &kept->program)) {
        return false;
    }
    kept->program.inputs.items->file = karl_arena_copy(arena, policy->inputs.items->file);
    kept->settings.policy.program = &kept->program;
    return !arena->exhausted;
}

karl_handle *karl_webhook_keep(karl_call *call, const karl_webhook_settings *settings) {
    kept_settings *kept = calloc(1, sizeof *kept);
    if (!kept) {
        return karl_arena_exhaust(&call->arena);
    }
    atomic_init(&kept->handle.references, 1);
    kept->handle.destroy = destroy;
    kept->handle.weigh = weigh;
    kept->settings = *settings;
    karl_call_init(&kept->owner, NULL, 0);
    bool is_held = (!settings->policy.program || copy_policy(kept, settings->policy.program)) &&
                   karl_handle_hold(&call->arena, &kept->handle);
    karl_handle_release(&kept->handle);
    return is_held ? &kept->handle : karl_arena_exhaust(&call->arena);
}

const karl_webhook_settings *karl_webhook_settings_of(const karl_value *value) {
    return value->kind == KARL_HANDLE && value->handle->destroy == destroy
               ? &((const kept_settings *)value->handle)->settings
               : NULL;
}
