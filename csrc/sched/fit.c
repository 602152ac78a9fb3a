#include "sched/plugins.h"

static const karl_filter *const FILTERS[] = {
    &KARL_NAMED_NODES_FILTER, &KARL_CORDON_FILTER,        &KARL_NODE_NAME_FILTER,
    &KARL_TAINTS_FILTER,      &KARL_NODE_AFFINITY_FILTER, &KARL_PORTS_FILTER,
    &KARL_RESOURCES_FILTER,   &KARL_SPREAD_FILTER,        &KARL_POD_AFFINITY_FILTER,
};

karl_fit *karl_fit_new(karl_state *state) {
    enum { BYTES_A_NODE = 128, BYTES_BESIDES = 8192 }; // so that most pods need no more
    karl_arena *arena = state->arena;
    size_t count = state->node_count + 1;
    size_t size = count * BYTES_A_NODE + BYTES_BESIDES;
    void *space = karl_arena_alloc(arena, size);
    karl_fit fit = {
        .state = state,
        .arena = karl_arena_child(arena),
        .feasible_set = KARL_NEW(arena, uint64_t, state->words),
        .feasible = KARL_NEW(arena, karl_id, count),
        .totals = KARL_NEW(arena, int32_t, count),
        .scores = KARL_NEW(arena, int32_t, count),
        .raw = KARL_NEW(arena, double, count),
        .terms = KARL_NEW(arena, double, count),
        .spare = {KARL_NEW(arena, uint64_t, state->words), KARL_NEW(arena, uint64_t, state->words)},
    };
    if (arena->exhausted) {
        return NULL;
    }
    karl_arena_init(fit.arena, space, size);
    fit.arena->served = arena;
    fit.start = karl_arena_mark_here(fit.arena);
    return karl_array_copy(arena, &fit, sizeof fit);
}

static bool has_tested_labels_of(const karl_cluster *cluster, const karl_label_set *a,
                                 const karl_label_set *b) {
    KARL_EACH (const karl_label, label, *b) {
        if (cluster->is_tested.items[label->key] &&
            karl_label_value(a, label->key) != label->value) {
            return false;
        }
    }
    return true;
}

// Pods that differ only in labels that no selector looks at, as a StatefulSet's do, are alike.
static bool serves(const karl_fit *fit, const karl_pod *pod) {
    const karl_pod *known = &fit->pod;
    if (!fit->is_current || pod->rules != known->rules || pod->demand != known->demand ||
        pod->owner != known->owner || pod->wanted_node != known->wanted_node) {
        return false;
    }
    if (pod->daemon_node != known->daemon_node &&
        (pod->daemon_node == KARL_NO_ID || known->daemon_node == KARL_NO_ID ||
         fit->spreads.count > 0)) {
        return false;
    }
    const karl_cluster *cluster = fit->state->cluster;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    return pod->identity == known->identity ||
           (identity.namespace_name == fit->identity.namespace_name &&
            has_tested_labels_of(cluster, &identity.labels, &fit->identity.labels) &&
            has_tested_labels_of(cluster, &fit->identity.labels, &identity.labels));
}

static bool prepare(karl_fit *fit, const karl_pod *pod) {
    const karl_cluster *cluster = fit->state->cluster;
    karl_index_catch_up(fit->state);
    karl_arena_rewind(fit->arena, fit->start);
    memset(&fit->pod, 0, sizeof *fit - offsetof(karl_fit, pod));
    fit->pod = *pod;
    fit->identity = karl_identity_at(cluster, pod->identity);
    fit->rules = cluster->rules.items[pod->rules];
    fit->demand = cluster->demands.items[pod->demand];
    fit->is_current = true;
    for (size_t i = 0; fit->is_current && i < KARL_COUNT(FILTERS); i++) {
        fit->is_current = FILTERS[i]->prepare(fit);
    }
    return fit->is_current;
}

karl_fit *karl_fit_pod(karl_state *state, const karl_pod *pod) {
    karl_fit *fit = state->fit;
    if (karl_state_exhausted(state) || !(serves(fit, pod) || prepare(fit, pod))) {
        return NULL;
    }
    if (pod->daemon_node != fit->pod.daemon_node) {
        fit->pod.daemon_node = pod->daemon_node;
        karl_fit_name_daemon_node(fit);
    }
    return !karl_state_exhausted(state) ? fit : NULL;
}

void karl_fit_update(karl_fit *fit, karl_id pod, int sign) {
    fit->is_current = fit->is_current && !karl_state_exhausted(fit->state);
    for (size_t i = 0; fit->is_current && i < KARL_COUNT(FILTERS); i++) {
        if (FILTERS[i]->update) {
            FILTERS[i]->update(fit, pod, sign);
        }
    }
    if (fit->is_current) {
        karl_fit_rescore(fit, karl_state_pod(fit->state, pod)->node);
    }
}

karl_bits karl_fit_add_check(karl_fit *fit, karl_check_kind kind, karl_id which) {
    karl_check check = {kind, which, karl_fit_new_set(fit)};
    return check.rejected && KARL_APPEND(fit->arena, &fit->checks, check) ? check.rejected : NULL;
}

karl_tally *karl_fit_add_tally(karl_fit *fit, karl_tallies *tallies, karl_id key) {
    karl_tally tally = {key, .domains = karl_state_domains(fit->state, key)};
    tally.counts = tally.domains ? KARL_ZEROS(fit->arena, int64_t, tally.domains->count + 1) : NULL;
    return tally.counts && KARL_APPEND(fit->arena, tallies, tally)
               ? &tallies->items[tallies->count - 1]
               : NULL;
}

void karl_fit_filter(karl_fit *fit) {
    uint32_t words = fit->state->words;
    karl_bits_copy(fit->feasible_set, fit->state->present, words);
    KARL_EACH (const karl_check, check, fit->checks) {
        karl_bits_remove(fit->feasible_set, check->rejected, words);
    }
    fit->feasible_count = karl_bits_count_common(fit->feasible_set, fit->feasible_set, words);
    fit->is_listed = false;
}

const karl_id *karl_fit_list_feasible(karl_fit *fit) {
    if (!fit->is_listed) {
        karl_bits_list(fit->feasible_set, fit->state->words, fit->feasible);
        fit->is_listed = true;
    }
    return fit->feasible;
}
