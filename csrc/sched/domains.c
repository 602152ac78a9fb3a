// Groups nodes by a label, and selects them through those groups.
#include "sched/state.h"

enum { MOST_MASKS = 64 };

// Numbers the values in order of first sight.
static bool number_values(const karl_state *state, karl_id key, karl_domains *domains) {
    karl_arena scratch;
    karl_arena_init(&scratch, NULL, 0);
    scratch.served = state->arena;
    karl_intern seen = {0};
    for (karl_id node = 0; node < state->node_count; node++) {
        karl_id *value = &domains->values[seen.strings.count];
        *value = karl_label_value(&state->cluster->nodes.items[node].labels, key);
        domains->of_node[node] =
            *value == KARL_NO_ID
                ? KARL_NO_ID
                : karl_intern_add(&scratch, &seen, (karl_str){(const char *)value, sizeof *value});
    }
    domains->count = domains->blank = seen.strings.count;
    karl_arena_free(&scratch);
    return !state->arena->exhausted;
}

static void list_members(const karl_state *state, karl_domains *domains) {
    for (karl_id node = 0; node < state->node_count; node++) {
        karl_id *domain = &domains->of_node[node];
        karl_bits_put(domains->lacking, node, *domain == KARL_NO_ID);
        *domain = *domain == KARL_NO_ID ? domains->count : *domain;
        domains->starts[*domain]++;
        if (domains->masks) {
            karl_bits_put(domains->masks + (size_t)*domain * state->words, node, true);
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
    domains->lacking = KARL_ZEROS(arena, uint64_t, state->words);
    if (domains->count <= MOST_MASKS) {
        domains->masks = KARL_ZEROS(arena, uint64_t, (size_t)(domains->count + 1) * state->words);
    }
    if (arena->exhausted || !KARL_APPEND(arena, &state->topologies, domains) ||
        !karl_directory_put(arena, &state->topology_directory, key, state->topologies.count - 1)) {
        return NULL;
    }
    list_members(state, domains);
    return domains;
}

void karl_domain_mark(const karl_state *state, const karl_domains *domains, karl_id domain,
                      karl_bits bits, bool is_in) {
    if (domains->masks) {
        (is_in ? karl_bits_add : karl_bits_remove)(
            bits, domains->masks + (size_t)domain * state->words, state->words);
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
    if (domains->masks && end - start > state->words &&
        !karl_bits_has(bits, domains->members[start])) {
        return karl_bits_count_common(domains->masks + (size_t)domain * state->words, bits,
                                      state->words) > 0;
    }
    while (start < end && !karl_bits_has(bits, domains->members[start])) {
        start++;
    }
    return start < end;
}

static void drop_by_name(const karl_state *state, const karl_label_test *test, karl_bits chosen,
                         karl_bits scratch) {
    karl_bits_fill(scratch, test->op == KARL_IN, state->words);
    KARL_EACH (const karl_id, name, test->values) {
        karl_id node = karl_directory_find(&state->cluster->node_directory, *name);
        if (node != KARL_NO_ID) {
            karl_bits_put(scratch, node, test->op != KARL_IN);
        }
    }
    karl_bits_remove(chosen, scratch, state->words);
}

bool karl_state_select_nodes(karl_state *state, const karl_matcher *matcher, karl_bits chosen,
                             karl_bits scratch) {
    karl_bits_fill(chosen, !matcher->is_none, state->words);
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        if (test->key == KARL_NO_ID) {
            drop_by_name(state, test, chosen, scratch);
            continue;
        }
        const karl_domains *domains = karl_state_domains(state, test->key);
        if (!domains) {
            return false;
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
