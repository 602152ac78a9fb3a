#include "lint/trial.h"

#include "kube/lower.h"
#include "sched/place.h"
#include "sched/reasons.h"

// Trying a pod costs one for each rule. This allows for a pod on each node, and many besides.
enum { BASE_EFFORT = 200000, EFFORT_PER_NODE = 16 };

static karl_bits new_node_set(karl_linter *linter) {
    return KARL_ZEROS(&linter->call->arena, uint64_t, linter->survey->state->words);
}

// Bare rules may say `self` without labels. Any label will do that no other pod has.
static bool make_up_self(karl_linter *linter, karl_subject *subject) {
    karl_arena *arena = &linter->call->arena;
    karl_word word = {KARL_STR("karl-self"), NULL};
    karl_requirement *label = karl_selector_add(arena, &subject->given_labels, word, KARL_EQUALS);
    return label && KARL_APPEND(arena, &label->values, word) &&
           karl_lower(linter->call, &subject->program->rules, &subject->given_labels,
                      &subject->placement);
}

static bool read_template(karl_linter *linter, karl_trial *trial) {
    karl_call *call = linter->call;
    karl_cluster *cluster = linter->survey->state->cluster;
    karl_subject *subject = &trial->subject;
    karl_template_options options = {KARL_STR("pod"),
                                     karl_symbol(cluster, linter->own.namespace_name), &KARL_ABSENT,
                                     .replicas = 1};
    *subject = *linter->subject;
    if (subject->program && subject->given_labels.requirements.count == 0 &&
        !make_up_self(linter, subject)) {
        return false;
    }
    if (karl_template_read(call, cluster, subject, &options, &trial->template)) {
        return true;
    }
    // What stands beside the rules in Helm values need be no pod spec, so take the rules alone.
    if (subject->workload.kind || !karl_lint_take_error(linter)) {
        return false;
    }
    subject->workload = (karl_workload){0};
    return karl_template_read(call, cluster, subject, &options, &trial->template);
}

static bool has_own_labels(const karl_linter *linter, const karl_label_set *labels) {
    const karl_survey *survey = linter->survey;
    KARL_EACH (const karl_range, label, linter->own.labels.ranges) {
        karl_id value = karl_label_value(labels, karl_survey_symbol(survey, label->key));
        if (value == KARL_NO_ID ||
            !karl_range_admits(label, karl_symbol_text(survey->given, value))) {
            return false;
        }
    }
    return linter->own.labels.ranges.count > 0;
}

bool karl_trial_replaces(const karl_linter *linter, const karl_pod *pod) {
    const karl_cluster *cluster = linter->survey->state->cluster;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    if (identity.namespace_name != linter->trial->home) {
        return false;
    }
    // Where both are of one kind the name decides, since a canary has all the labels too.
    const karl_object *object = linter->subject->workload.object;
    karl_str title =
        pod->workload == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(cluster, pod->workload);
    if (object && object->name.size > 0 && title.size > object->kind.size &&
        karl_str_starts_with(title, object->kind) && title.data[object->kind.size] == '/') {
        return karl_str_equal(
            karl_str_between(title.data + object->kind.size + 1, karl_str_end(title)),
            object->name);
    }
    return has_own_labels(linter, &identity.labels);
}

static void take_out_own_pods(karl_linter *linter, karl_trial *trial) {
    karl_state *state = linter->survey->state;
    for (karl_id id = 0; id < linter->survey->given->pods.count; id++) {
        const karl_pod *pod = karl_state_pod(state, id);
        if (!pod->is_deleted && pod->node != KARL_NO_ID && karl_trial_replaces(linter, pod) &&
            KARL_APPEND(&linter->call->arena, &trial->replaced, id)) {
            karl_bits_put(trial->vacated, pod->node, true);
            karl_state_unbind(state, id);
        }
    }
}

static bool is_node_rule(karl_check_kind kind) {
    return kind == KARL_CHECK_NAMED_NODES || kind == KARL_CHECK_NODE_SELECTOR ||
           kind == KARL_CHECK_NODE_AFFINITY;
}

static bool is_taint_or_cordon(karl_check_kind kind) {
    return kind == KARL_CHECK_TAINTS || kind == KARL_CHECK_CORDON;
}

static bool is_own_pod_rule(karl_check_kind kind) {
    return kind == KARL_CHECK_ANTI_AFFINITY || kind == KARL_CHECK_SPREAD_SKEW;
}

static bool is_any_pod_rule(karl_check_kind kind) {
    return is_own_pod_rule(kind) || kind == KARL_CHECK_OTHERS_ANTI_AFFINITY;
}

static void remove_rejected(const karl_fit *fit, karl_check_filter *is_wanted, karl_bits nodes) {
    KARL_EACH (const karl_check, check, fit->checks) {
        if (is_wanted(check->kind)) {
            karl_bits_remove(nodes, check->rejected, fit->state->words);
        }
    }
}

// Only the cluster can tell whether a namespaceSelector takes in the workload's own namespace.
static void resolve_namespace_selectors(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (rule->term && rule->term->namespace_selector) {
            karl_affinity_term term = karl_trial_term(linter, rule);
            if (karl_affinity_term_reaches(linter->survey->state->cluster, &term,
                                           linter->trial->home, true)) {
                rule->matches_own = rule->matches_own_labels;
            }
        }
    }
}

bool karl_trial_begin(karl_linter *linter, karl_trial *trial) {
    if (!karl_survey_renew(linter->survey)) {
        return false;
    }
    karl_state *state = linter->survey->state;
    *trial = (karl_trial){.effort = BASE_EFFORT + (size_t)state->node_count * EFFORT_PER_NODE,
                          .selected = new_node_set(linter),
                          .tainted = new_node_set(linter),
                          .vacated = new_node_set(linter),
                          .open = new_node_set(linter)};
    if (linter->call->arena.exhausted ||
        !karl_check_memory(linter->call, read_template(linter, trial))) {
        karl_lint_take_error(linter); // karl_lint_refusals() reports it
        return false;
    }
    // Its pods are for no node in particular, and take the place of no other by name.
    trial->template.is_daemon_set = trial->template.keeps_name = false;
    trial->rules = state->cluster->rules.items[trial->template.pod.rules];
    trial->home = karl_namespace_of(state->cluster, &trial->template.pod);
    const karl_fit *fit = karl_fit_pod(state, &trial->template.pod);
    if (!fit) {
        return karl_check_memory(linter->call, false);
    }
    karl_bits_copy(trial->selected, state->present, state->words);
    remove_rejected(fit, is_node_rule, trial->selected);
    karl_bits_copy(trial->open, trial->selected, state->words);
    remove_rejected(fit, is_taint_or_cordon, trial->open);
    karl_bits_copy(trial->tainted, fit->tainted, state->words);
    linter->trial = trial;
    take_out_own_pods(linter, trial);
    resolve_namespace_selectors(linter);
    return true;
}

void karl_trial_end(karl_linter *linter) {
    const karl_survey *survey = linter->survey;
    KARL_EACH (const karl_id, id, linter->trial->replaced) {
        karl_state_bind(survey->state, *id, survey->given->pods.items[*id].node);
    }
    linter->trial = NULL;
}

karl_affinity_term karl_trial_term(const karl_linter *linter, const karl_lint_rule *rule) {
    const karl_placement *placement = &linter->subject->placement;
    const karl_pod_rules *rules = linter->trial->rules;
    if (rule->spread) {
        const karl_spread_term *spread =
            &rules->spreads.items[rule->spread - placement->spreads.items];
        return (karl_affinity_term){spread->pods,
                                    {&linter->trial->home, 1, 1},
                                    .namespace_selector.is_none = true,
                                    .key = spread->key};
    }
    ptrdiff_t index = rule->term - placement->pod_terms[rule->rule->verb].items;
    for (karl_verb verb = 0; verb < rule->rule->verb; verb++) {
        index += placement->pod_terms[verb].count;
    }
    return rules->affinity_terms.items[index];
}

karl_placement karl_trial_without_pod_rules(const karl_linter *linter) {
    // It does nothing, but a pod without any spread rule would get the cluster's default ones.
    static const karl_spread IDLE = {.selector.is_none = true,
                                     .topology.key.text = KARL_STR_INIT("kubernetes.io/hostname"),
                                     .max_skew.value = 1};
    karl_placement placement = linter->trial->template.placement;
    memset(placement.pod_terms, 0, sizeof placement.pod_terms);
    placement.spreads = (karl_spreads){0};
    (void)KARL_APPEND(&linter->call->arena, &placement.spreads, IDLE);
    return placement;
}

// Pods that are tried, and then taken out again.
typedef struct {
    karl_linter *linter;
    karl_template template;
    karl_ids pods;
} attempt;

// `placement` is NULL for the workload's own.
static bool begin_attempt(karl_linter *linter, const karl_placement *placement, attempt *tried) {
    *tried = (attempt){linter, .template = linter->trial->template};
    karl_pod *pod = &tried->template.pod;
    if (placement) {
        tried->template.placement = *placement;
    }
    return !placement || karl_pod_rules_keep(linter->call, linter->survey->state->cluster,
                                             placement, pod->identity, false, &pod->rules);
}

// KARL_NO_ID when the effort is spent, the cluster is full or memory ran out.
static karl_id add_pod(attempt *tried) {
    karl_linter *linter = tried->linter;
    karl_state *state = linter->survey->state;
    karl_id pod = KARL_NO_ID;
    if (!karl_effort_spend(&linter->trial->effort, linter->rules.count)) {
        return KARL_NO_ID;
    }
    if (!karl_check_memory(linter->call,
                           karl_template_add_pod(linter->call, state, &tried->template, &pod) &&
                               KARL_APPEND(&linter->call->arena, &tried->pods, pod))) {
        karl_lint_take_error(linter);
        return KARL_NO_ID;
    }
    return pod;
}

static void end_attempt(attempt *tried) {
    for (uint32_t i = tried->pods.count; i > 0; i--) {
        karl_state_remove_pod(tried->linter->survey->state, tried->pods.items[i - 1]);
    }
}

static karl_fit *fit_next_pod(attempt *tried, karl_id *pod) {
    karl_state *state = tried->linter->survey->state;
    *pod = add_pod(tried);
    return *pod == KARL_NO_ID ? NULL : karl_fit_pod(state, karl_state_pod(state, *pod));
}

// Another pod's rule comes first, since the workload's author has not seen it.
static bool find_blocker(karl_linter *linter, karl_fit *fit, karl_check_filter *is_wanted,
                         karl_blocker *blocker) {
    const karl_objections *objections =
        karl_fit_objections_to(linter->call, fit, blocker->node, is_wanted);
    for (uint32_t i = 0; objections && i < objections->count && !blocker->its_rule.data; i++) {
        const karl_objection *objection = &objections->items[i];
        bool is_its_rule = !is_own_pod_rule(objection->check->kind);
        if (is_its_rule || blocker->pod == KARL_NO_ID) {
            blocker->pod = objection->pod;
            blocker->its_rule = is_its_rule ? objection->rule : (karl_str){0};
        }
    }
    return blocker->pod != KARL_NO_ID;
}

bool karl_trial_close_avoided(karl_linter *linter, const karl_placement *placement,
                              karl_blocker *blocker) {
    karl_bits open = linter->trial->open;
    karl_check_filter *is_wanted =
        linter->own.labels.ranges.count > 0 ? is_any_pod_rule : is_own_pod_rule;
    *blocker =
        (karl_blocker){KARL_NO_ID, .node = karl_survey_first_node(linter->survey, open, open)};
    attempt tried;
    karl_id pod = KARL_NO_ID;
    karl_fit *fit = begin_attempt(linter, placement, &tried) ? fit_next_pod(&tried, &pod) : NULL;
    if (fit) {
        remove_rejected(fit, is_wanted, open);
    }
    bool is_blocked = fit && karl_survey_count(linter->survey, open) == 0 &&
                      find_blocker(linter, fit, is_wanted, blocker);
    end_attempt(&tried);
    return is_blocked;
}

long long karl_trial_room(karl_linter *linter, const karl_placement *placement, long long most) {
    karl_state *state = linter->survey->state;
    karl_bits allowed = new_node_set(linter);
    attempt tried;
    bool is_begun = begin_attempt(linter, placement, &tried) && allowed;
    long long room = most;
    for (long long placed = 0; is_begun && placed < room; placed++) {
        karl_id pod = KARL_NO_ID;
        const karl_fit *fit = fit_next_pod(&tried, &pod);
        if (!fit) {
            break;
        }
        karl_bits_copy(allowed, linter->trial->open, state->words);
        remove_rejected(fit, is_own_pod_rule, allowed);
        karl_id node = karl_survey_first_node(linter->survey, allowed, allowed);
        if (node == KARL_NO_ID) {
            room = placed;
        } else {
            karl_state_bind(state, pod, node);
        }
    }
    end_attempt(&tried);
    return room;
}

bool karl_trial_runs_more_than(karl_linter *linter, long long count) {
    karl_state *state = linter->survey->state;
    attempt tried;
    bool runs = begin_attempt(linter, NULL, &tried);
    for (long long placed = 0; runs && placed <= count; placed++) {
        karl_id pod = add_pod(&tried);
        runs = pod != KARL_NO_ID && karl_schedule_pod(state, pod) &&
               karl_state_pod(state, pod)->node != KARL_NO_ID;
    }
    end_attempt(&tried);
    return runs;
}
