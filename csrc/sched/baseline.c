#include "sched/baseline.h"

#include "sched/domains.h"

#include <stdlib.h>

typedef struct {
    karl_handle handle;
    karl_call owner; // whose arena holds the state, and a copy of the cluster as it was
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
    karl_cluster *copy = karl_cluster_copy(&made->owner, given);
    if (copy) {
        copy->baseline = NULL;
        made->state = karl_state_new(&made->owner, copy);
    }
    if (made->state && karl_state_domains(made->state, KARL_SYMBOL_HOSTNAME) &&
        karl_state_domains(made->state, KARL_SYMBOL_ZONE)) {
        return made;
    }
    destroy(&made->handle);
    return NULL;
}

// Whether catching up from the older cluster, in every question, costs little beside starting
// afresh.
static bool is_near(const karl_cluster *cluster, const karl_cluster *older) {
    enum { SHARE = 64, ALWAYS_FEW = 32 };
    size_t most = ALWAYS_FEW + (older->pods.count + (size_t)older->nodes.count) / SHARE;
    size_t changes = (size_t)(cluster->pods.count - older->pods.count) +
                     (cluster->identities.strings.count - older->identities.strings.count) +
                     (cluster->groups.count - older->groups.count);
    for (karl_id id = karl_next_changed_pod(cluster, older, 0);
         changes <= most && id < older->pods.count;
         id = karl_next_changed_pod(cluster, older, id + 1)) {
        changes++;
    }
    return changes <= most && cluster->release.minor == older->release.minor &&
           karl_cluster_has_nodes_of(cluster, older);
}

static baseline *baseline_of(const karl_cluster *given) {
    _Atomic(karl_handle *) *kept = &((karl_cluster *)given)->kept_baseline;
    baseline *known = (baseline *)atomic_load(kept);
    if (known) {
        return known;
    }
    baseline *older = (baseline *)given->older_baseline;
    baseline *chosen = older && is_near(given, older->state->cluster)
                           ? (baseline *)karl_handle_retain(&older->handle)
                           : make(given);
    return chosen ? (baseline *)karl_handle_publish(kept, &chosen->handle) : NULL;
}

karl_cluster *karl_cluster_copy_to_ask(karl_call *call, const karl_cluster *given) {
    baseline *base = baseline_of(given);
    karl_cluster *copy = base ? karl_cluster_copy(call, given) : karl_arena_exhaust(&call->arena);
    if (base && copy) {
        copy->asked = given;
        copy->baseline = base->state;
        copy->older_baseline = karl_handle_retain(&base->handle);
    }
    return copy;
}
