#include "cluster/pod_rules.h"

#include "doc/value.h"
#include "kube/validate.h"

// Copies a placement's parts into the store. A lack of memory shows in the cluster.
typedef struct {
    karl_cluster *cluster;
    karl_arena *store;
    karl_identity identity;
} copier;

// An origin also says whether a part was given at all.
static void keep_origin(karl_origin *origin) {
    *origin = *origin ? &KARL_ABSENT : NULL;
}

static void keep_word(const copier *to, karl_word *word) {
    karl_id symbol = karl_symbol(to->cluster, word->text);
    word->text = karl_symbol_text(to->cluster, symbol);
    keep_origin(&word->origin);
}

static void keep_words(const copier *to, karl_words *words) {
    KARL_DETACH(to->store, words);
    KARL_EACH (karl_word, word, *words) {
        keep_word(to, word);
    }
}

static void keep_selector(const copier *to, karl_selector *selector) {
    KARL_DETACH(to->store, &selector->requirements);
    keep_origin(&selector->origin);
    KARL_EACH (karl_requirement, requirement, selector->requirements) {
        keep_word(to, &requirement->key);
        keep_words(to, &requirement->values);
    }
}

// Whether the requirement is what merging its key would add.
static bool is_merged(const copier *to, const karl_requirement *requirement, karl_operator op) {
    karl_id key = karl_find_symbol(to->cluster, requirement->key.text);
    karl_id value = karl_label_value(&to->identity.labels, key);
    return requirement->op == op && requirement->values.count == 1 && value != KARL_NO_ID &&
           karl_str_equal(requirement->values.items->text, karl_symbol_text(to->cluster, value));
}

static void merge_keys(const copier *to, karl_selector *selector, const karl_words *keys,
                       karl_operator op) {
    if (keys->count == 0 || selector->is_none) {
        return;
    }
    _Alignas(8) char space[1024];
    karl_arena scratch;
    karl_arena_init(&scratch, space, sizeof space);
    scratch.served = to->store;
    karl_intern merged = {0};
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (is_merged(to, requirement, op)) {
            karl_intern_add(&scratch, &merged, requirement->key.text);
        }
    }
    KARL_EACH (const karl_word, key, *keys) {
        karl_id symbol = karl_symbol(to->cluster, key->text);
        karl_id value = karl_label_value(&to->identity.labels, symbol);
        karl_id new_id = merged.strings.count;
        if (value != KARL_NO_ID && karl_intern_add(&scratch, &merged, key->text) == new_id) {
            karl_word key_word = {karl_symbol_text(to->cluster, symbol), NULL};
            karl_word value_word = {karl_symbol_text(to->cluster, value), NULL};
            karl_requirement *added = karl_selector_add(to->store, selector, key_word, op);
            (void)(added && KARL_APPEND(to->store, &added->values, value_word));
        }
    }
    karl_arena_free(&scratch);
}

// The scheduler takes a term that it can't parse to match nothing.
static bool can_evaluate(const karl_selector *selector, karl_arena *store) {
    _Alignas(8) char space[1024];
    karl_call trial;
    karl_call_init(&trial, space, sizeof space);
    trial.arena.served = store;
    bool is_sound = karl_validate_node_selector(&trial, selector);
    karl_arena_free(&trial.arena);
    return is_sound;
}

static karl_matcher keep_node_term(const copier *to, karl_node_term *term, bool *is_unsound) {
    karl_matcher matcher = {0};
    keep_selector(to, &term->selector);
    keep_origin(&term->weight.origin);
    if (!karl_cluster_exhausted(to->cluster) &&
        karl_matcher_make(to->cluster, &term->selector, &matcher) &&
        !can_evaluate(&term->selector, to->store)) {
        matcher.is_none = *is_unsound = true;
    }
    return matcher;
}

static void keep_node_rules(const copier *to, karl_pod_rules *rules) {
    karl_placement *placement = &rules->placement;
    keep_selector(to, &placement->node_selector);
    karl_matcher_make(to->cluster, &placement->node_selector, &rules->node_selector);
    bool is_unsound = false;
    KARL_DETACH(to->store, &placement->required_nodes);
    KARL_EACH (karl_node_term, term, placement->required_nodes) {
        karl_matcher matcher = keep_node_term(to, term, &is_unsound);
        (void)KARL_APPEND(to->store, &rules->required_nodes, matcher);
    }
    KARL_DETACH(to->store, &placement->preferred_nodes);
    KARL_EACH (karl_node_term, term, placement->preferred_nodes) {
        karl_matcher matcher = keep_node_term(to, term, &rules->cannot_be_scored);
        (void)KARL_APPEND(to->store, &rules->preferred_nodes, matcher);
    }
}

static void keep_pod_term(const copier *to, karl_pod_term *term, bool is_stored) {
    keep_origin(&term->origin);
    keep_origin(&term->weight.origin);
    keep_selector(to, &term->selector);
    keep_word(to, &term->topology.key);
    keep_words(to, &term->namespaces);
    if (!is_stored) {
        merge_keys(to, &term->selector, &term->match_label_keys, KARL_IN);
        merge_keys(to, &term->selector, &term->mismatch_label_keys, KARL_NOT_IN);
    }
    term->match_label_keys = term->mismatch_label_keys = (karl_words){0};
    if (term->namespace_selector) {
        karl_selector *copy = karl_array_copy(to->store, term->namespace_selector, sizeof *copy);
        if (copy) {
            keep_selector(to, copy);
        }
        term->namespace_selector = copy;
    }
}

static karl_affinity_term affinity_term_of(const copier *to, karl_verb verb,
                                           const karl_pod_term *term) {
    int weight = karl_verb_has_weight(verb) ? (int)term->weight.value : verb == KARL_REQUIRE;
    karl_affinity_term made = {
        .namespace_selector.is_none = true,
        .key = karl_symbol(to->cluster, term->topology.key.text),
        .verb = verb,
        .weight = verb == KARL_REPEL ? -weight : weight,
        .spec = term,
    };
    karl_pod_matcher_make(to->cluster, &term->selector, &made.pods);
    if (term->namespace_selector) {
        karl_matcher_make(to->cluster, term->namespace_selector, &made.namespace_selector);
    }
    if (term->namespace_selector || term->namespaces.count > 0) {
        karl_ids_of_words(to->cluster, &term->namespaces, &made.namespaces);
    } else {
        (void)KARL_APPEND(to->store, &made.namespaces, to->identity.namespace_name);
    }
    return made;
}

static void keep_spreads(const copier *to, karl_pod_rules *rules) {
    KARL_DETACH(to->store, &rules->placement.spreads);
    KARL_EACH (karl_spread, spread, rules->placement.spreads) {
        keep_origin(&spread->origin);
        keep_origin(&spread->max_skew.origin);
        keep_origin(&spread->min_domains.origin);
        keep_selector(to, &spread->selector);
        keep_word(to, &spread->topology.key);
        // The scheduler merges these again itself, even for a stored pod.
        merge_keys(to, &spread->selector, &spread->match_label_keys, KARL_IN);
        spread->match_label_keys = (karl_words){0};
        karl_spread_term term = {.key = karl_symbol(to->cluster, spread->topology.key.text)};
        (void)(karl_pod_matcher_make(to->cluster, &spread->selector, &term.pods) &&
               KARL_APPEND(to->store, &rules->spreads, term));
    }
}

static void keep_tolerations(const copier *to, karl_pod_rules *rules) {
    KARL_DETACH(to->store, &rules->placement.tolerations);
    KARL_EACH (karl_toleration, toleration, rules->placement.tolerations) {
        karl_taint_pattern *taint = &toleration->taint;
        keep_word(to, &taint->key);
        keep_word(to, &taint->value);
        keep_origin(&toleration->seconds.origin);
        karl_taint_test test = {
            taint->any_key ? KARL_NO_ID : karl_symbol(to->cluster, taint->key.text),
            taint->any_value ? KARL_NO_ID : karl_symbol(to->cluster, taint->value.text),
            taint->effect,
        };
        (void)KARL_APPEND(to->store, &rules->tolerations, test);
    }
}

const karl_pod_rules *karl_pod_rules_make(karl_cluster *cluster, const karl_placement *placement,
                                          karl_identity identity, bool is_stored) {
    copier to = {cluster, cluster->store, identity};
    karl_pod_rules *rules = KARL_ZEROS(to.store, karl_pod_rules, 1);
    if (!rules) {
        return NULL;
    }
    rules->placement = *placement;
    keep_node_rules(&to, rules);
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_DETACH(to.store, &rules->placement.pod_terms[verb]);
        KARL_EACH (karl_pod_term, term, rules->placement.pod_terms[verb]) {
            keep_pod_term(&to, term, is_stored);
            karl_affinity_term made = affinity_term_of(&to, (karl_verb)verb, term);
            (void)KARL_APPEND(to.store, &rules->affinity_terms, made);
        }
    }
    keep_spreads(&to, rules);
    keep_tolerations(&to, rules);
    return karl_cluster_exhausted(cluster) ? NULL : rules;
}

bool karl_pod_rules_keep(karl_call *call, karl_cluster *cluster, const karl_placement *placement,
                         karl_id identity, bool is_stored, karl_id *id) {
    const karl_pod_rules *rules =
        call->arena.exhausted ? NULL
                              : karl_pod_rules_make(cluster, placement,
                                                    karl_identity_at(cluster, identity), is_stored);
    *id = rules ? karl_cluster_add_rules(cluster, rules) : 0;
    return *id != 0;
}

karl_id karl_find_toleration(const karl_pod_rules *rules, const karl_taint *taint) {
    for (karl_id i = 0; i < rules->tolerations.count; i++) {
        const karl_taint_test *test = &rules->tolerations.items[i];
        if ((test->key == KARL_NO_ID || test->key == taint->key) &&
            (test->value == KARL_NO_ID || test->value == taint->value) &&
            (test->effect == KARL_NO_NAME || test->effect == taint->effect)) {
            return i;
        }
    }
    return KARL_NO_ID;
}

bool karl_affinity_term_reaches(const karl_cluster *cluster, const karl_affinity_term *term,
                                karl_id home, bool is_incoming) {
    if (karl_ids_have(&term->namespaces, home)) {
        return true;
    }
    const karl_matcher *selector = &term->namespace_selector;
    karl_id place = karl_directory_find(&cluster->namespace_directory, home);
    return !selector->is_none &&
           (karl_matcher_matches(cluster, selector, &karl_namespace_at(cluster, place)->labels) ||
            (is_incoming && karl_cluster_has(cluster, KARL_NAMESPACE_SELECTOR_QUIRK) &&
             karl_matcher_matches(cluster, selector, &(karl_label_set){0})));
}

bool karl_affinity_term_matches(const karl_cluster *cluster, const karl_affinity_term *term,
                                karl_id identity, bool is_incoming) {
    karl_identity pod = karl_identity_at(cluster, identity);
    return karl_matcher_matches(cluster, &term->pods, &pod.labels) &&
           karl_affinity_term_reaches(cluster, term, pod.namespace_name, is_incoming);
}
