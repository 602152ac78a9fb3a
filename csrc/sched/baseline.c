#include "sched/baseline.h"

#include "sched/domains.h"

#include <stdlib.h>

typedef struct {
    karl_handle handle;
    karl_call owner; // whose arena holds the state
    karl_state *state;
} baseline;

static karl_handle *destroy(karl_handle *handle) {
    karl_arena_free(&((baseline *)handle)->owner.arena);
    free(handle);
    return NULL;
}

static baseline *make(const karl_cluster *given) {
    baseline *made = calloc(1, sizeof *made);
    if (!made) {
        return NULL;
    }
    atomic_init(&made->handle.references, 1);
    made->handle.destroy = destroy;
    karl_call_init(&made->owner, NULL, 0);
    made->state = karl_state_new(&made->owner, (karl_cluster *)given); // which only reads it
    if (made->state && karl_state_domains(made->state, KARL_SYMBOL_HOSTNAME) &&
        karl_state_domains(made->state, KARL_SYMBOL_ZONE)) {
        return made;
    }
    destroy(&made->handle);
    return NULL;
}

static const baseline *baseline_of(const karl_cluster *given) {
    _Atomic(karl_handle *) *kept = &((karl_cluster *)given)->kept_baseline;
    karl_handle *known = atomic_load(kept);
    baseline *made = known ? NULL : make(given);
    return (const baseline *)(made ? karl_handle_publish(kept, &made->handle) : known);
}

karl_cluster *karl_cluster_copy_to_ask(karl_call *call, const karl_cluster *given) {
    const baseline *base = baseline_of(given);
    karl_cluster *copy = base ? karl_cluster_copy(call, given) : karl_arena_exhaust(&call->arena);
    if (base && copy) {
        copy->baseline = base->state;
    }
    return copy;
}
