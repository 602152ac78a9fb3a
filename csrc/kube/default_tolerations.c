#include "kube/default_tolerations.h"

#include "kube/edit.h"

enum { DEFAULT_SECONDS = 300 };

// Whether the API server would add no toleration of `key` beside the first `count` of these.
static bool has_own(const karl_tolerations *tolerations, uint32_t count, karl_str key) {
    for (uint32_t i = 0; i < count; i++) {
        const karl_taint_pattern *taint = &tolerations->items[i].taint;
        if ((taint->any_key || karl_str_equal(taint->key.text, key)) &&
            (taint->effect == KARL_NO_NAME || taint->effect == KARL_NAME_NO_EXECUTE)) {
            return true;
        }
    }
    return false;
}

static bool is_default(const karl_tolerations *tolerations, uint32_t index) {
    const karl_toleration *toleration = &tolerations->items[index];
    karl_str key = toleration->taint.key.text;
    return toleration->seconds.origin && toleration->seconds.value == DEFAULT_SECONDS &&
           toleration->taint.any_value && toleration->taint.effect == KARL_NAME_NO_EXECUTE &&
           (karl_str_equal(key, KARL_STR("node.kubernetes.io/not-ready")) ||
            karl_str_equal(key, KARL_STR("node.kubernetes.io/unreachable"))) &&
           !has_own(tolerations, index, key);
}

static bool edit_and_read(karl_call *call, karl_edit_mode mode, const karl_placement *entries,
                          karl_recorded *pod) {
    return karl_edit_entries(call, mode, entries, &pod->workload) &&
           karl_workload_read(call, &pod->workload, KARL_ACCEPTED, &pod->placement);
}

bool karl_take_out_default_tolerations(karl_call *call, karl_recorded *pod,
                                       karl_placement *defaults) {
    const karl_tolerations *tolerations = &pod->placement.tolerations;
    for (uint32_t i = 0; i < tolerations->count; i++) {
        if (is_default(tolerations, i) &&
            !KARL_APPEND(&call->arena, &defaults->tolerations, tolerations->items[i])) {
            return false;
        }
    }
    return edit_and_read(call, KARL_EDIT_REMOVE, defaults, pod);
}

bool karl_put_back_default_tolerations(karl_call *call, karl_recorded *pod,
                                       const karl_placement *defaults) {
    const karl_tolerations *tolerations = &pod->placement.tolerations;
    karl_placement needed = {0};
    KARL_EACH (const karl_toleration, toleration, defaults->tolerations) {
        if (!has_own(tolerations, tolerations->count, toleration->taint.key.text) &&
            !KARL_APPEND(&call->arena, &needed.tolerations, *toleration)) {
            return false;
        }
    }
    return edit_and_read(call, KARL_EDIT_ADD, &needed, pod);
}
