#include "lint/survey.h"

// Rules and fragments don't, and a Plan's conversion pods are gone before anything needs them.
static bool makes_pods(const karl_workload *workload) {
    return workload->object && workload->object->kind.size > 0 &&
           workload->layout != &KARL_PLAN_LAYOUTS[1];
}

bool karl_survey_init(karl_arena *arena, karl_survey *survey, const karl_cluster *cluster,
                      const karl_subjects *subjects, karl_str home) {
    size_t symbol_count = cluster->symbols.strings.count;
    *survey = (karl_survey){
        .cluster = cluster,
        .lasting = karl_arena_child(arena),
        .standings = karl_arena_zeros(arena, cluster->nodes.count),
        .matched = karl_arena_zeros(arena, cluster->identities.strings.count * sizeof(bool)),
        .tallies = karl_arena_zeros(arena, symbol_count * sizeof(uint32_t)),
        .marks = karl_arena_zeros(arena, symbol_count),
    };
    KARL_EACH (const karl_subject, subject, *subjects) {
        if (makes_pods(&subject->workload)) {
            karl_input_pods input = {subject,
                                     karl_own_pods_of(arena, subject, KARL_UNKNOWN_COUNT, home)};
            (void)KARL_APPEND(arena, &survey->inputs, input);
        }
    }
    return !arena->exhausted;
}

karl_id karl_survey_domain(const karl_survey *survey, karl_id node, karl_id key) {
    return node == KARL_NO_ID ? KARL_NO_ID
                              : karl_label_value(&survey->cluster->nodes.items[node].labels, key);
}

bool karl_survey_has_node_label(const karl_survey *survey, karl_str key) {
    karl_id symbol = karl_survey_symbol(survey, key);
    for (karl_id node = 0; symbol != KARL_NO_ID && node < survey->cluster->nodes.count; node++) {
        if (karl_survey_domain(survey, node, symbol) != KARL_NO_ID) {
            return true;
        }
    }
    return false;
}

bool karl_survey_label_is_mirrored(const karl_survey *survey, karl_str key, karl_str mirror) {
    karl_id first = karl_survey_symbol(survey, key);
    karl_id second = karl_survey_symbol(survey, mirror);
    KARL_EACH (const karl_node, node, survey->cluster->nodes) {
        karl_id value = karl_label_value(&node->labels, first);
        if (value != KARL_NO_ID && value != karl_label_value(&node->labels, second)) {
            return false;
        }
    }
    return true;
}

static bool labels_pass(const karl_survey *survey, const karl_label_set *labels,
                        const karl_range *range) {
    karl_id value = karl_label_value(labels, karl_survey_symbol(survey, range->key));
    return value == KARL_NO_ID ? range->may_be_absent
                               : karl_range_admits(range, karl_symbol_text(survey->cluster, value));
}

static bool labels_are_in(const karl_survey *survey, const karl_label_set *labels,
                          const karl_selector_set *set) {
    KARL_EACH (const karl_range, range, set->ranges) {
        if (!labels_pass(survey, labels, range)) {
            return false;
        }
    }
    return !set->is_empty;
}

bool karl_node_passes(const karl_survey *survey, const karl_node *node, const karl_range *range) {
    return karl_str_equal(range->key, KARL_NODE_NAME_KEY)
               ? karl_range_admits(range, karl_symbol_text(survey->cluster, node->name))
               : labels_pass(survey, &node->labels, range);
}

bool karl_node_is_in(const karl_survey *survey, const karl_node *node,
                     const karl_selector_set *set) {
    KARL_EACH (const karl_range, range, set->ranges) {
        if (!karl_node_passes(survey, node, range)) {
            return false;
        }
    }
    return !set->is_empty;
}

static bool tolerates(const karl_linter *linter, const karl_taint *taint) {
    karl_str key = karl_symbol_text(linter->survey->cluster, taint->key);
    karl_str value = karl_symbol_text(linter->survey->cluster, taint->value);
    KARL_EACH (const karl_toleration, toleration, linter->subject->placement.tolerations) {
        const karl_taint_pattern *pattern = &toleration->taint;
        if ((pattern->effect == KARL_NO_NAME || pattern->effect == taint->effect) &&
            (pattern->any_key || karl_str_equal(pattern->key.text, key)) &&
            (pattern->any_value || karl_str_equal(pattern->value.text, value))) {
            return true;
        }
    }
    // The DaemonSet controller tolerates the taints that stand for a node's conditions.
    const karl_kind_info *kind = linter->subject->workload.kind;
    return kind && kind->runs == KARL_RUNS_ON_EACH_NODE &&
           karl_str_starts_with(key, KARL_STR("node.kubernetes.io/"));
}

const karl_taint *karl_untolerated_taint(const karl_linter *linter, const karl_node *node) {
    KARL_EACH (const karl_taint, taint, node->taints) {
        if (taint->effect != KARL_NAME_PREFER_NO_SCHEDULE && !tolerates(linter, taint)) {
            return taint;
        }
    }
    return NULL;
}

bool karl_tolerates_cordon(const karl_linter *linter) {
    return tolerates(linter,
                     &(karl_taint){KARL_SYMBOL_CORDON, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE});
}

karl_scope karl_scope_of(karl_arena *arena, const karl_pod_term *term, karl_str home,
                         bool is_incoming) {
    karl_scope scope = {.home = home, .selector.is_empty = true};
    if (term && (term->namespaces.count > 0 || term->namespace_selector)) {
        scope.names = &term->namespaces;
    }
    if (term && term->namespace_selector) {
        scope.selector = karl_set_of(arena, term->namespace_selector);
        bool takes_all = is_incoming;
        KARL_EACH (const karl_range, range, scope.selector.ranges) {
            takes_all &= range->may_be_absent;
        }
        scope.selector.ranges.count = takes_all ? 0 : scope.selector.ranges.count;
    }
    return scope;
}

bool karl_scope_holds(const karl_survey *survey, const karl_scope *scope, karl_str name) {
    if (!scope->names) {
        return karl_str_equal(name, scope->home);
    }
    const karl_cluster *cluster = survey->cluster;
    karl_id symbol = karl_survey_symbol(survey, name);
    karl_id place = karl_directory_find(&cluster->namespace_directory, symbol);
    if (karl_words_have(scope->names, name)) {
        return true;
    }
    if (place != KARL_NO_ID) {
        return labels_are_in(survey, &cluster->namespaces.items[place].labels, &scope->selector);
    }
    // A namespace that is yet to be made has only the label of its name.
    bool holds = !scope->selector.is_empty;
    KARL_EACH (const karl_range, range, scope->selector.ranges) {
        bool is_name = karl_survey_symbol(survey, range->key) == KARL_SYMBOL_NAMESPACE_NAME;
        holds &= is_name ? karl_range_admits(range, name) : range->may_be_absent;
    }
    return holds;
}

void karl_survey_match(karl_survey *survey, const karl_selector_set *set, const karl_scope *scope,
                       bool narrows) {
    const karl_cluster *cluster = survey->cluster;
    for (karl_id id = 0; id < cluster->identities.strings.count; id++) {
        karl_identity identity = karl_identity_at(cluster, id);
        karl_str home = karl_symbol_text(cluster, identity.namespace_name);
        survey->matched[id] = (!narrows || survey->matched[id]) &&
                              (!scope || karl_scope_holds(survey, scope, home)) &&
                              labels_are_in(survey, &identity.labels, set);
    }
}

void karl_survey_match_rule(karl_linter *linter, const karl_lint_rule *rule, bool narrows) {
    karl_scope scope =
        karl_scope_of(&linter->call->arena, rule->term, linter->own.namespace_name, true);
    karl_survey_match(linter->survey, &rule->pods, &scope, narrows);
}

bool karl_is_own_pod(const karl_linter *linter, const karl_pod *pod) {
    const karl_cluster *cluster = linter->survey->cluster;
    const karl_own_pods *own = &linter->own;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    if (!karl_str_equal(karl_symbol_text(cluster, identity.namespace_name), own->namespace_name)) {
        return false;
    }
    // Where both are of one kind the name decides, since a canary has all the labels too.
    const karl_object *object = linter->subject->workload.object;
    karl_str owner =
        pod->workload == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(cluster, pod->workload);
    if (object && object->name.size > 0 && owner.size > object->kind.size &&
        karl_str_starts_with(owner, object->kind) && owner.data[object->kind.size] == '/') {
        return karl_str_equal(
            karl_str_between(owner.data + object->kind.size + 1, karl_str_end(owner)),
            object->name);
    }
    return own->labels.ranges.count > 0 &&
           labels_are_in(linter->survey, &identity.labels, &own->labels);
}
