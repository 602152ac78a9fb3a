#include "sched/index.h"

#include "cluster/storage.h"

// Terms that require no value are listed under this one, with the key KARL_NO_ID.
enum { ANY_VALUE = KARL_SYMBOL_EMPTY };

const karl_label_test *karl_narrowest_test(const karl_state *state, const karl_matcher *matcher) {
    const karl_label_test *narrowest = NULL;
    size_t fewest = SIZE_MAX;
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        size_t count = 0;
        KARL_EACH (const karl_id, value, test->values) {
            count += karl_postings_of(&state->index.identities, *value).count;
        }
        if (test->op == KARL_IN && count < fewest) {
            narrowest = test;
            fewest = count;
        }
    }
    return narrowest;
}

static void post_matcher(karl_state *state, karl_postings *postings, const karl_matcher *matcher,
                         karl_posting entry) {
    const karl_label_test *test = karl_narrowest_test(state, matcher);
    entry.key = test ? test->key : KARL_NO_ID;
    if (!test) {
        karl_post(state->arena, postings, ANY_VALUE, entry);
        return;
    }
    KARL_EACH (const karl_id, value, test->values) {
        karl_post(state->arena, postings, *value, entry);
    }
}

void karl_index_catch_up(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    for (; state->index.identity_count < cluster->identities.strings.count;
         state->index.identity_count++) {
        karl_identity identity = karl_identity_at(cluster, state->index.identity_count);
        KARL_EACH (const karl_label, label, identity.labels) {
            karl_post(state->arena, &state->index.identities, label->value,
                      (karl_posting){label->key, .item = state->index.identity_count});
        }
    }
    for (; state->index.group_count < cluster->groups.count; state->index.group_count++) {
        const karl_pod_group *group = &cluster->groups.items[state->index.group_count];
        if (group->is_service && group->selector.tests.count > 0) {
            post_matcher(state, &state->index.services, &group->selector,
                         (karl_posting){.item = state->index.group_count});
        }
    }
}

static karl_id part_of(const karl_pod *pod, karl_pod_part part) {
    const karl_id ids[] = {pod->identity, pod->rules, pod->demand, pod->mounts};
    return ids[part];
}

// Indexes what rules, a demand or mounts hold, before the first pod that has them. False if they
// hold nothing that a pod is ever looked up by.
static KARL_INLINE bool post_contents(karl_state *state, karl_pod_part part, karl_id id) {
    const karl_cluster *cluster = state->cluster;
    karl_posting entry = {.item = id};
    if (part == KARL_BY_RULES) {
        const karl_pod_rules *rules = cluster->rules.items[id];
        for (; entry.part < rules->affinity_terms.count; entry.part++) {
            post_matcher(state, &state->index.terms, &rules->affinity_terms.items[entry.part].pods,
                         entry);
        }
    } else if (part == KARL_BY_DEMAND) {
        const karl_demand *demand = &cluster->demands.items[id];
        for (; entry.part < demand->ports.count; entry.part++) {
            karl_post(state->arena, &state->index.ports, demand->ports.items[entry.part].number,
                      entry);
        }
    } else if (part == KARL_BY_MOUNTS) {
        for (karl_mounts mounts = karl_mounts_at(cluster, id); entry.part < mounts.count;
             entry.part++) {
            karl_post(state->arena, &state->index.mounts, mounts.items[entry.part].name, entry);
        }
    }
    return part == KARL_BY_IDENTITY || entry.part > 0;
}

static KARL_INLINE void post_pod(karl_state *state, karl_pod_part part, karl_id id, karl_id pod) {
    karl_postings *pods = &state->index.pods[part];
    if (karl_postings_of(pods, id).count > 0 || post_contents(state, part, id)) {
        karl_post(state->arena, pods, id, (karl_posting){.item = pod});
    }
}

void karl_index_pod(karl_state *state, karl_id pod) {
    const karl_pod *added = karl_state_pod(state, pod);
    karl_index_catch_up(state);
    for (karl_pod_part part = 0; part < KARL_POD_PART_COUNT; part++) {
        post_pod(state, part, part_of(added, part), pod);
    }
}

// Notes that a pod is listed under an id, and returns whether that is news.
static bool remember(karl_state *state, karl_pod_part part, karl_id id, karl_id pod) {
    karl_intern *listed = &state->index.changed_pods;
    karl_id key[] = {part, id, pod};
    karl_id next = listed->strings.count;
    return karl_intern_keep(state->arena, listed, state->arena,
                            (karl_str){(const char *)key, sizeof key}) == next;
}

void karl_index_change(karl_state *state, karl_id pod, const karl_pod *former) {
    const karl_pod *changed = karl_state_pod(state, pod);
    for (karl_pod_part part = 0; part < KARL_POD_PART_COUNT; part++) {
        karl_id id = part_of(changed, part);
        if (id != part_of(former, part)) {
            karl_index_catch_up(state);
            remember(state, part, part_of(former, part), pod);
            if (remember(state, part, id, pod)) {
                post_pod(state, part, id, pod);
            }
        }
    }
}

// An entry outlives a change of its pod.
static bool runs_with(const karl_state *state, karl_id pod, karl_pod_part part, karl_id id) {
    const karl_pod *listed = karl_state_pod(state, pod);
    return karl_state_runs(state, listed) && part_of(listed, part) == id;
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
    const karl_label_test *test = karl_narrowest_test(state, matcher);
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
            &state->cluster->rules.items[found->item]->affinity_terms.items[found->part];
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
    visit_terms(state, (karl_label){KARL_NO_ID, ANY_VALUE}, identity, visit, context);
    karl_identity matched = karl_identity_at(state->cluster, identity);
    KARL_EACH (const karl_label, label, matched.labels) {
        visit_terms(state, *label, identity, visit, context);
    }
}
