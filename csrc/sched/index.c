#include "sched/index.h"

// An entry outlives a change of its pod.
static bool runs_with(const karl_state *state, karl_id pod, karl_pod_part part, karl_id id) {
    const karl_pod *listed = karl_state_pod(state, pod);
    return karl_state_runs(state, listed) && karl_part_of(listed, part) == id;
}

void karl_each_pod_with(const karl_state *state, karl_pod_part part, karl_id id,
                        karl_pod_visitor *visit, void *context) {
    KARL_EACH_POSTING (entry, &state->index.pods[part], id) {
        if (runs_with(state, entry->item, part, id)) {
            visit(context, entry->item);
        }
    }
}

static void visit_identity(const karl_state *state, const karl_matcher *matcher, karl_id identity,
                           karl_pod_visitor *visit, void *context) {
    karl_identity known = karl_identity_at(state->cluster, identity);
    if (karl_matcher_matches(state->cluster, matcher, &known.labels)) {
        karl_each_pod_with(state, KARL_BY_IDENTITY, identity, visit, context);
    }
}

void karl_each_pod_matching(const karl_state *state, const karl_matcher *matcher,
                            karl_pod_visitor *visit, void *context) {
    const karl_label_test *test = karl_narrowest_test(&state->index, matcher);
    if (!test) {
        for (karl_id identity = 0; !matcher->is_none && identity < state->index.identity_count;
             identity++) {
            visit_identity(state, matcher, identity, visit, context);
        }
        return;
    }
    KARL_EACH (const karl_id, value, test->values) {
        KARL_EACH_POSTING (entry, &state->index.identities, *value) {
            if (entry->key == test->key) {
                visit_identity(state, matcher, entry->item, visit, context);
            }
        }
    }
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
        KARL_EACH_POSTING (entry, &state->index.pods[KARL_BY_RULES], found->item) {
            if (runs_with(state, entry->item, KARL_BY_RULES, found->item)) {
                visit(context, entry->item, term);
            }
        }
    }
}

void karl_each_term_matching(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context) {
    visit_terms(state, (karl_label){KARL_NO_ID, KARL_ANY_VALUE}, identity, visit, context);
    karl_identity matched = karl_identity_at(state->cluster, identity);
    KARL_EACH (const karl_label, label, matched.labels) {
        visit_terms(state, *label, identity, visit, context);
    }
}
