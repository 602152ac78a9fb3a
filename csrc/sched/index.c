#include "sched/index.h"

// An entry outlives a change of its pod.
static bool runs_with(const karl_state *state, karl_id pod, karl_pod_part part, karl_id id) {
    const karl_pod *listed = karl_state_pod(state, pod);
    return karl_state_runs(state, listed) && karl_part_of(listed, part) == id;
}

void karl_each_pod_with(const karl_state *state, karl_pod_part part, karl_id id,
                        karl_pod_visitor *visit, void *context) {
    KARL_EACH_LISTED (at, &state->index, part, id) {
        if (runs_with(state, at.pod, part, id)) {
            visit(context, at.pod);
        }
    }
}

static bool is_match(const karl_cluster *cluster, const karl_matcher *matcher,
                     const karl_ids *namespaces, karl_id identity) {
    karl_identity known = karl_identity_at(cluster, identity);
    return (!namespaces || karl_ids_have(namespaces, known.namespace_name)) &&
           karl_matcher_matches(cluster, matcher, &known.labels);
}

void karl_each_identity_matching(const karl_state *state, const karl_matcher *matcher,
                                 const karl_ids *namespaces, karl_identity_visitor *visit,
                                 void *context) {
    karl_lookup lookup = karl_narrowest_lookup(&state->index, matcher, namespaces);
    for (karl_id identity = 0;
         !lookup.values && !matcher->is_none && identity < state->index.identity_count;
         identity++) {
        if (is_match(state->cluster, matcher, namespaces, identity)) {
            visit(context, identity);
        }
    }
    for (uint32_t i = 0; lookup.values && !matcher->is_none && i < lookup.values->count; i++) {
        KARL_EACH_POSTING (entry, &state->index.identities, lookup.values->items[i]) {
            if (entry->key == lookup.key &&
                is_match(state->cluster, matcher, namespaces, entry->item)) {
                visit(context, entry->item);
            }
        }
    }
}

typedef struct {
    const karl_state *state;
    karl_pod_visitor *visit;
    void *context;
} pod_search;

static void visit_pods(void *context, karl_id identity) {
    const pod_search *search = context;
    karl_each_pod_with(search->state, KARL_BY_IDENTITY, identity, search->visit, search->context);
}

void karl_each_pod_matching(const karl_state *state, const karl_matcher *matcher,
                            const karl_ids *namespaces, karl_pod_visitor *visit, void *context) {
    karl_each_identity_matching(state, matcher, namespaces, visit_pods,
                                &(pod_search){state, visit, context});
}

static void visit_terms(const karl_state *state, karl_label label, karl_id identity,
                        karl_term_visitor *visit, void *context) {
    KARL_EACH_POSTING (found, &state->index.terms, label.value) {
        const karl_affinity_term *term =
            &karl_rules_at(state->cluster, found->item)->affinity_terms.items[found->part];
        if (found->key != label.key ||
            !karl_affinity_term_matches(state->cluster, term, identity, false)) {
            continue;
        }
        KARL_EACH_LISTED (at, &state->index, KARL_BY_RULES, found->item) {
            if (runs_with(state, at.pod, KARL_BY_RULES, found->item)) {
                visit(context, at.pod, term);
            }
        }
    }
}

void karl_each_term_matching(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context) {
    visit_terms(state, (karl_label){KARL_NO_ID, KARL_ANY_VALUE}, identity, visit, context);
    karl_identity matched = karl_identity_at(state->cluster, identity);
    visit_terms(state, (karl_label){KARL_NO_ID, matched.namespace_name}, identity, visit, context);
    KARL_EACH (const karl_label, label, matched.labels) {
        visit_terms(state, *label, identity, visit, context);
    }
}
