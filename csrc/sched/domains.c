#include "sched/domains.h"

enum { MOST_MASKS = 64 };

// Numbers the values in order of first sight.
static bool number_values(const karl_state *state, karl_id key, karl_domains *domains) {
    for (karl_id node = 0; node < state->node_count; node++) {
        karl_id *value = &domains->values[domains->by_value.strings.count];
        *value = karl_label_value(&state->cluster->nodes.items[node].labels, key);
        domains->of_node[node] =
            *value == KARL_NO_ID ? KARL_NO_ID
                                 : karl_intern_add(state->arena, &domains->by_value,
                                                   (karl_str){(const char *)value, sizeof *value});
    }
    domains->count = domains->blank = domains->by_value.strings.count;
    return !state->arena->exhausted;
}

static void list_members(const karl_state *state, karl_domains *domains) {
    for (karl_id node = 0; node < state->node_count; node++) {
        karl_id *domain = &domains->of_node[node];
        karl_bits_put(domains->lacking, node, *domain == KARL_NO_ID);
        *domain = *domain == KARL_NO_ID ? domains->count : *domain;
        domains->starts[*domain]++;
        if (domains->masks) {
            karl_bits_put(domains->masks + (size_t)*domain * state->chunks, node, true);
        }
    }
    for (karl_id domain = 0; domain <= domains->count; domain++) {
        domains->starts[domain + 1] += domains->starts[domain];
        if (domain < domains->count && domains->values[domain] == KARL_SYMBOL_EMPTY) {
            domains->blank = domain;
        }
    }
    for (karl_id node = state->node_count; node-- > 0;) {
        domains->members[--domains->starts[domains->of_node[node]]] = node;
    }
}

const karl_domains *karl_state_domains(karl_state *state, karl_id key) {
    karl_id known = karl_directory_find(&state->topology_directory, key);
    if (known != KARL_NO_ID) {
        return state->topologies.items[known];
    }
    karl_arena *arena = state->arena;
    karl_domains *domains = KARL_ZEROS(arena, karl_domains, 1);
    if (!domains || !(domains->of_node = KARL_NEW(arena, karl_id, state->node_count)) ||
        !(domains->values = KARL_NEW(arena, karl_id, state->node_count)) ||
        !number_values(state, key, domains)) {
        return NULL;
    }
    domains->members = KARL_NEW(arena, karl_id, state->node_count);
    domains->starts = KARL_ZEROS(arena, uint32_t, domains->count + 2);
    domains->lacking = KARL_ZEROS(arena, uint64_t, state->chunks);
    if (domains->count <= MOST_MASKS) {
        domains->masks = KARL_ZEROS(arena, uint64_t, (size_t)(domains->count + 1) * state->chunks);
    }
    if (arena->exhausted || !KARL_APPEND(arena, &state->topologies, domains) ||
        !karl_directory_put(&state->pager, &state->topology_directory, key,
                            state->topologies.count - 1)) {
        return NULL;
    }
    list_members(state, domains);
    return domains;
}

void karl_domain_mark(const karl_state *state, const karl_domains *domains, karl_id domain,
                      karl_bits bits, bool is_in) {
    if (domains->masks) {
        (is_in ? karl_bits_add : karl_bits_remove)(
            bits, domains->masks + (size_t)domain * state->chunks, state->chunks);
        return;
    }
    for (uint32_t i = domains->starts[domain]; i < domains->starts[domain + 1]; i++) {
        karl_bits_put(bits, domains->members[i], is_in);
    }
}

bool karl_domain_meets(const karl_state *state, const karl_domains *domains, karl_id domain,
                       const uint64_t *bits) {
    uint32_t start = domains->starts[domain];
    uint32_t end = domains->starts[domain + 1];
    if (domains->masks && end - start > state->chunks &&
        !karl_bits_has(bits, domains->members[start])) {
        return karl_bits_next(domains->masks + (size_t)domain * state->chunks, bits, state->chunks,
                              0) != KARL_NO_ID;
    }
    while (start < end && !karl_bits_has(bits, domains->members[start])) {
        start++;
    }
    return start < end;
}

static void drop_by_name(const karl_state *state, const karl_label_test *test, karl_bits chosen) {
    karl_bits scratch = state->scratch;
    karl_bits_fill(scratch, test->op == KARL_IN, state->chunks);
    KARL_EACH (const karl_id, name, test->values) {
        karl_id node = karl_directory_find(&state->cluster->node_directory, *name);
        if (node != KARL_NO_ID) {
            karl_bits_put(scratch, node, test->op != KARL_IN);
        }
    }
    karl_bits_remove(chosen, scratch, state->chunks);
}

// Through the values that the test lists, since a label such as the hostname has many others.
static void drop_by_value(const karl_state *state, const karl_domains *domains,
                          const karl_label_test *test, karl_bits chosen) {
    karl_bits dropped = state->scratch;
    karl_bits_fill(dropped, test->op == KARL_IN, state->chunks);
    KARL_EACH (const karl_id, value, test->values) {
        karl_id domain =
            karl_intern_find(&domains->by_value, (karl_str){(const char *)value, sizeof *value});
        if (domain != KARL_NO_ID) {
            karl_domain_mark(state, domains, domain, dropped, test->op != KARL_IN);
        }
    }
    karl_bits_remove(chosen, dropped, state->chunks);
}

bool karl_select_nodes(karl_state *state, const karl_matcher *matcher, karl_bits chosen) {
    karl_bits_fill(chosen, !matcher->is_none, state->chunks);
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        if (test->key == KARL_NO_ID) {
            drop_by_name(state, test, chosen);
            continue;
        }
        const karl_domains *domains = karl_state_domains(state, test->key);
        if (!domains) {
            return false;
        }
        if (test->op == KARL_IN || test->op == KARL_NOT_IN) {
            drop_by_value(state, domains, test, chosen);
            continue;
        }
        for (karl_id domain = 0; domain <= domains->count; domain++) {
            if (!karl_label_test_passes(state->cluster, test,
                                        domain < domains->count ? domains->values[domain]
                                                                : KARL_NO_ID)) {
                karl_domain_mark(state, domains, domain, chosen, false);
            }
        }
    }
    return true;
}

bool karl_reject_unmatched(karl_state *state, const karl_matcher *terms, uint32_t count,
                           karl_bits rejected) {
    karl_bits_fill(rejected, true, state->chunks);
    for (uint32_t i = 0; i < count; i++) {
        if (!karl_select_nodes(state, &terms[i], state->matched)) {
            return false;
        }
        karl_bits_remove(rejected, state->matched, state->chunks);
    }
    return true;
}

void karl_reject_all_but(const karl_state *state, karl_id name, karl_bits rejected) {
    karl_id node = karl_directory_find(&state->cluster->node_directory, name);
    karl_bits_fill(rejected, true, state->chunks);
    if (node != KARL_NO_ID) {
        karl_bits_put(rejected, node, false);
    }
}

bool karl_reject_unselected(karl_state *state, const karl_pod *pod, karl_bits rejected) {
    const karl_pod_rules *rules = karl_rules_at(state->cluster, pod->rules);
    karl_bits_fill(rejected, false, state->chunks);
    if (pod->daemon_node != KARL_NO_ID) {
        karl_reject_all_but(state, pod->daemon_node, rejected);
    } else if (rules->required_nodes.count > 0 &&
               !karl_reject_unmatched(state, rules->required_nodes.items,
                                      rules->required_nodes.count, rejected)) {
        return false;
    }
    if (!karl_select_nodes(state, &rules->node_selector, state->matched)) {
        return false;
    }
    karl_bits_add_missing(rejected, state->matched, state->chunks);
    return true;
}

void karl_reject_tainted(const karl_state *state, const karl_pod_rules *rules, karl_bits rejected) {
    KARL_EACH (const karl_tainted_nodes, each, state->taints.all) {
        rejected[each->chunk] |= karl_taint_repels(rules, &each->taint) ? each->nodes : 0;
    }
}
