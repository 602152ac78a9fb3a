// Finds the pods that a selector matches, and the selectors that match a pod, without trying all.
#include "sched/state.h"

// Terms that require no value are listed under this one, with the key KARL_NO_ID.
enum { ANY_VALUE = KARL_SYMBOL_EMPTY };

static void post(karl_arena *arena, karl_postings *postings, karl_id id, karl_posting entry) {
    while (postings->lists.count <= id) {
        if (!KARL_APPEND(arena, &postings->lists, ((karl_posting_list){KARL_NO_ID, 0}))) {
            return;
        }
    }
    karl_posting_list *list = &postings->lists.items[id];
    entry.next = list->first;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with capacity has items
    if (KARL_APPEND(arena, &postings->entries, entry)) {
        *list = (karl_posting_list){postings->entries.count - 1, list->count + 1};
    }
}

// Of the tests that require a value, the one that the fewest identities can pass. Or NULL.
static const karl_label_test *narrowest_test(const karl_state *state, const karl_matcher *matcher) {
    const karl_label_test *narrowest = NULL;
    size_t fewest = SIZE_MAX;
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        size_t count = 0;
        KARL_EACH (const karl_id, value, test->values) {
            count += karl_postings_of(&state->labelled, *value).count;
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
    const karl_label_test *test = narrowest_test(state, matcher);
    entry.key = test ? test->key : KARL_NO_ID;
    if (!test) {
        post(state->arena, postings, ANY_VALUE, entry);
        return;
    }
    KARL_EACH (const karl_id, value, test->values) {
        post(state->arena, postings, *value, entry);
    }
}

void karl_index_catch_up(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    for (; state->indexed_identities < cluster->identities.strings.count;
         state->indexed_identities++) {
        karl_identity identity = karl_identity_at(cluster, state->indexed_identities);
        KARL_EACH (const karl_label, label, identity.labels) {
            post(state->arena, &state->labelled, label->value,
                 (karl_posting){label->key, .item = state->indexed_identities});
        }
    }
    for (; state->indexed_groups < cluster->groups.count; state->indexed_groups++) {
        const karl_pod_group *group = &cluster->groups.items[state->indexed_groups];
        if (group->is_service && group->selector.tests.count > 0) {
            post_matcher(state, &state->services, &group->selector,
                         (karl_posting){.item = state->indexed_groups});
        }
    }
}

void karl_index_pod(karl_state *state, karl_id pod) {
    const karl_pod *added = karl_state_pod(state, pod);
    const karl_pod_rules *rules = state->cluster->rules.items[added->rules];
    karl_posting entry = {.item = pod};
    karl_index_catch_up(state);
    post(state->arena, &state->namesakes, added->identity, entry);
    const karl_demand *demand = &state->cluster->demands.items[added->demand];
    for (entry.part = 0; entry.part < demand->ports.count; entry.part++) {
        post(state->arena, &state->port_users, demand->ports.items[entry.part].number, entry);
    }
    if (rules->affinity_terms.count == 0) {
        return;
    }
    bool is_first = karl_postings_of(&state->keepers, added->rules).count == 0;
    for (karl_id i = 0; is_first && i < rules->affinity_terms.count; i++) {
        post_matcher(state, &state->watchers, &rules->affinity_terms.items[i].pods,
                     (karl_posting){.item = added->rules, .part = i});
    }
    post(state->arena, &state->keepers, added->rules, entry);
}

void karl_index_images(karl_state *state) {
    for (karl_id node = state->node_count; node-- > 0;) {
        const karl_amounts *images = &state->cluster->nodes.items[node].images;
        for (karl_id i = 0; i < images->count; i++) {
            const karl_posting *last = karl_posting_at(
                &state->images, karl_postings_of(&state->images, images->items[i].name).first);
            if (!last || last->item != node) {
                post(state->arena, &state->images, images->items[i].name,
                     (karl_posting){.item = node, .part = i});
            }
        }
    }
}

static void visit_namesakes(const karl_state *state, const karl_matcher *matcher, karl_id identity,
                            karl_pod_visitor *visit, void *context) {
    karl_identity known = karl_identity_at(state->cluster, identity);
    if (!karl_matcher_matches(state->cluster, matcher, &known.labels)) {
        return;
    }
    KARL_EACH_POSTING(entry, &state->namesakes, identity) {
        if (karl_state_runs(state, karl_state_pod(state, entry->item))) {
            visit(context, entry->item);
        }
    }
}

void karl_state_each_match(const karl_state *state, const karl_matcher *matcher,
                           karl_pod_visitor *visit, void *context) {
    const karl_label_test *test = narrowest_test(state, matcher);
    if (!test) {
        for (karl_id identity = 0; !matcher->is_none && identity < state->indexed_identities;
             identity++) {
            visit_namesakes(state, matcher, identity, visit, context);
        }
        return;
    }
    KARL_EACH (const karl_id, value, test->values) {
        KARL_EACH_POSTING(entry, &state->labelled, *value) {
            if (entry->key == test->key) {
                visit_namesakes(state, matcher, entry->item, visit, context);
            }
        }
    }
}

static void visit_watchers(const karl_state *state, karl_label label, karl_id identity,
                           karl_term_visitor *visit, void *context) {
    KARL_EACH_POSTING(watcher, &state->watchers, label.value) {
        const karl_affinity_term *term =
            &state->cluster->rules.items[watcher->item]->affinity_terms.items[watcher->part];
        if (watcher->key != label.key ||
            !karl_affinity_term_matches(state->cluster, term, identity, false)) {
            continue;
        }
        KARL_EACH_POSTING(entry, &state->keepers, watcher->item) {
            if (karl_state_runs(state, karl_state_pod(state, entry->item))) {
                visit(context, entry->item, term);
            }
        }
    }
}

void karl_state_each_watcher(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context) {
    visit_watchers(state, (karl_label){KARL_NO_ID, ANY_VALUE}, identity, visit, context);
    karl_identity watched = karl_identity_at(state->cluster, identity);
    KARL_EACH (const karl_label, label, watched.labels) {
        visit_watchers(state, *label, identity, visit, context);
    }
}
