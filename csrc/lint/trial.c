#include "lint/trial.h"

#include "kube/lower.h"
#include "lint/update.h"
#include "sched/domains.h"
#include "sched/objections.h"

// Trying a pod costs one for each rule. This allows for a pod on each node, and many besides.
enum { BASE_EFFORT = 200000, EFFORT_PER_NODE = 16 };

// Sets of the causes for which the scheduler rejects a node.
enum {
    NODE_RULES = 1 << KARL_CAUSE_NODE_RULE,
    TAINTS = 1 << KARL_CAUSE_TAINT,
    CORDON = 1 << KARL_CAUSE_CORDON,
    POD_RULES = 1 << KARL_CAUSE_POD_RULE,
    OTHERS_RULES = 1 << KARL_CAUSE_OTHERS_RULE,
};

static karl_bits new_node_set(karl_linter *linter) {
    return KARL_ZEROS(&linter->call->arena, uint64_t, linter->survey->sim->state->chunks);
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
    karl_cluster *cluster = linter->survey->sim->cluster;
    karl_subject *subject = &trial->subject;
    karl_template_options options = {KARL_STR("pod"),
                                     karl_symbol(cluster, linter->own.namespace_name), &KARL_ABSENT,
                                     .replicas = 1, .inventory = linter->inventory};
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

static bool has_labels(const karl_survey *survey, const karl_value *map,
                       const karl_label_set *labels) {
    for (uint32_t i = 0; i < map->count; i++) {
        const karl_member *label = &map->members[i];
        karl_id value =
            karl_label_value(labels, karl_survey_symbol(survey, karl_value_str(&label->key)));
        if (value == KARL_NO_ID ||
            value != karl_survey_symbol(survey, karl_value_str_or_empty(&label->value))) {
            return false;
        }
    }
    return map->count > 0;
}

bool karl_trial_replaces(const karl_linter *linter, const karl_pod *pod) {
    const karl_cluster *cluster = linter->survey->sim->cluster;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    if (identity.namespace_name != linter->trial->home) {
        return false;
    }
    if (linter->subject->workload.operand) {
        return has_labels(linter->survey, &linter->subject->workload.operand->self,
                          &identity.labels);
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

// At least the pods of the given cluster that have all the workload's labels.
static karl_ids find_look_alikes(karl_linter *linter, karl_trial *trial) {
    karl_arena *arena = &linter->call->arena;
    karl_affinity_term term = {.namespaces = {&trial->home, 1, 1},
                               .namespace_selector.is_none = true};
    KARL_EACH (const karl_range, label, linter->own.labels.ranges) {
        karl_label_test test = {karl_survey_symbol(linter->survey, label->key), .op = KARL_IN};
        if (karl_range_is_single(label) &&
            KARL_APPEND(arena, &test.values,
                        karl_survey_symbol(linter->survey, *label->values.items))) {
            term.pods.is_none |= *test.values.items == KARL_NO_ID;
            (void)KARL_APPEND(arena, &term.pods.tests, test);
        }
    }
    term.pods.is_none |= linter->own.labels.ranges.count == 0;
    return karl_survey_match(arena, linter->survey, &term);
}

static void take_out_own_pods(karl_linter *linter, karl_trial *trial) {
    karl_state *state = linter->survey->sim->state;
    karl_ids pods = find_look_alikes(linter, trial);
    KARL_EACH_LISTED (at, &state->index, KARL_BY_WORKLOAD, trial->template.pod.workload) {
        (void)KARL_APPEND(&linter->call->arena, &pods, at.pod);
    }
    KARL_EACH (const karl_id, id, pods) {
        const karl_pod *pod = karl_state_pod(state, *id);
        if (!pod->is_deleted && karl_trial_replaces(linter, pod)) {
            if (pod->node != KARL_NO_ID) {
                karl_bits_put(trial->vacated, pod->node, true);
            }
            karl_state_remove_pod(state, *id);
        }
    }
}

// Pods that are tried, and then taken out again.
typedef struct {
    karl_linter *linter;
    karl_simulation *sim;
    karl_template template;
    karl_state_mark start;
} attempt;

// `placement` is NULL for the workload's own.
static attempt begin_attempt(karl_linter *linter, const karl_placement *placement) {
    karl_simulation *sim = linter->survey->sim;
    attempt tried = {linter, sim, linter->trial->template, karl_state_mark_here(sim->state)};
    karl_pod *pod = &tried.template.pod;
    if (placement) {
        tried.template.placement = *placement;
        karl_check_memory(linter->call, karl_pod_rules_keep(linter->call, sim->cluster, placement,
                                                            pod->identity, false, &pod->rules));
    }
    return tried;
}

static void end_attempt(attempt *tried) {
    karl_state_roll_back(tried->sim->state, tried->start);
    karl_queue_clear(&tried->sim->queue);
    tried->sim->victims.count = 0;
}

// KARL_NO_ID if the pod is refused or past a limit, the effort is spent, or memory ran out.
static karl_id add_pod(attempt *tried) {
    karl_linter *linter = tried->linter;
    karl_id pod = KARL_NO_ID;
    karl_error past_limit;
    if (linter->call->arena.exhausted ||
        !karl_effort_spend(&linter->trial->effort, linter->rules.count)) {
        return KARL_NO_ID;
    }
    if (!karl_template_add_pod(tried->sim, &tried->template, &pod)) {
        karl_call_recover(tried->sim->call, &past_limit);
        return KARL_NO_ID;
    }
    return pod;
}

// Turns the scheduler to one more pod, and gives that. Or KARL_NO_ID.
static karl_id consider_next_pod(attempt *tried) {
    karl_id pod = add_pod(tried);
    return pod != KARL_NO_ID && karl_cycle_begin(tried->sim->cycle, pod) ? pod : KARL_NO_ID;
}

static void remove_rejected(const attempt *tried, unsigned causes, karl_bits nodes) {
    karl_checks checks = karl_cycle_checks(tried->sim->cycle);
    for (uint32_t i = 0; i < checks.count; i++) {
        if (causes >> checks.items[i]->type->cause & 1) {
            karl_bits_remove(nodes, checks.items[i]->rejected, tried->sim->state->chunks);
        }
    }
}

// Admission may give a pod more rules than its template has. If it makes none, those will do.
static bool find_open_nodes(karl_linter *linter, karl_trial *trial) {
    karl_state *state = linter->survey->sim->state;
    attempt tried = begin_attempt(linter, NULL);
    bool is_considered = consider_next_pod(&tried) != KARL_NO_ID ||
                         karl_cycle_begin_with(tried.sim->cycle, &trial->template.pod);
    if (is_considered) {
        karl_bits_copy(trial->selected, state->present, state->chunks);
        remove_rejected(&tried, NODE_RULES, trial->selected);
        karl_bits_copy(trial->open, trial->selected, state->chunks);
        remove_rejected(&tried, TAINTS | CORDON, trial->open);
        karl_reject_tainted(state, tried.sim->cycle->rules, trial->tainted);
    }
    end_attempt(&tried);
    return karl_check_memory(linter->call, is_considered);
}

// Only the cluster can tell whether a namespaceSelector takes in the workload's own namespace.
static void resolve_namespace_selectors(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (rule->term && rule->term->namespace_selector) {
            karl_affinity_term term = karl_trial_term(linter, rule);
            if (karl_affinity_term_reaches(linter->survey->sim->cluster, &term, linter->trial->home,
                                           true)) {
                rule->matches_own = rule->matches_own_labels;
            }
        }
    }
}

// This is far cheaper than playing an update, and spares most workloads that.
static bool has_room_to_spare(karl_linter *linter) {
    long long replicas = linter->own.replicas;
    size_t effort = linter->trial->effort;
    bool has_room = karl_has_strategy(&linter->subject->workload) && replicas > 0 &&
                    replicas <= KARL_MOST_REPLICAS_PLAYED &&
                    karl_trial_runs_more_than(linter, 2 * replicas - 1);
    linter->trial->effort = effort;
    return has_room;
}

bool karl_trial_begin(karl_linter *linter, karl_trial *trial) {
    if (!karl_survey_renew(linter->survey)) {
        return false;
    }
    karl_state *state = linter->survey->sim->state;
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
    trial->template.is_daemon_set = false; // so that its pods are for no node in particular
    trial->rules = karl_rules_at(state->cluster, trial->template.pod.rules);
    trial->home = karl_namespace_of(state->cluster, &trial->template.pod);
    trial->start = karl_state_mark_here(state);
    linter->trial = trial;
    linter->has_room_to_spare = has_room_to_spare(linter);
    take_out_own_pods(linter, trial);
    resolve_namespace_selectors(linter);
    if (!find_open_nodes(linter, trial)) {
        karl_trial_end(linter);
    }
    return linter->trial != NULL;
}

void karl_trial_end(karl_linter *linter) {
    karl_state_roll_back(linter->survey->sim->state, linter->trial->start);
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

// Another pod's rule comes first, since the workload's author has not seen it.
static bool find_blocker(const attempt *tried, unsigned causes, karl_blocker *blocker) {
    const karl_objections *objections =
        karl_cycle_objections_to(tried->linter->call, tried->sim->cycle, blocker->node, causes);
    for (uint32_t i = 0; objections && i < objections->count && !blocker->its_rule.data; i++) {
        const karl_objection *objection = &objections->items[i];
        bool is_its_rule = objection->check->type->cause == KARL_CAUSE_OTHERS_RULE;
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
    unsigned causes = POD_RULES | (linter->own.labels.ranges.count > 0 ? OTHERS_RULES : 0);
    attempt tried = begin_attempt(linter, placement);
    *blocker =
        (karl_blocker){KARL_NO_ID, .node = karl_bits_next(open, open, tried.sim->state->chunks, 0)};
    bool is_blocked = false;
    if (consider_next_pod(&tried) != KARL_NO_ID) {
        remove_rejected(&tried, causes, open);
        is_blocked =
            karl_survey_count(linter->survey, open) == 0 && find_blocker(&tried, causes, blocker);
    }
    end_attempt(&tried);
    return is_blocked;
}

long long karl_trial_room(karl_linter *linter, const karl_placement *placement, long long most) {
    karl_state *state = linter->survey->sim->state;
    karl_bits allowed = new_node_set(linter);
    attempt tried = begin_attempt(linter, placement);
    long long room = most;
    for (long long placed = 0; allowed && placed < room; placed++) {
        karl_id pod = consider_next_pod(&tried);
        if (pod == KARL_NO_ID) {
            break;
        }
        karl_bits_copy(allowed, linter->trial->open, state->chunks);
        remove_rejected(&tried, POD_RULES, allowed);
        karl_id node = karl_bits_next(allowed, allowed, state->chunks, 0);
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
    attempt tried = begin_attempt(linter, NULL);
    bool runs = true;
    for (long long placed = 0; runs && placed <= count; placed++) {
        karl_id pod = add_pod(&tried);
        runs = pod != KARL_NO_ID && karl_schedule_pod(tried.sim, pod) &&
               karl_state_pod(tried.sim->state, pod)->node != KARL_NO_ID;
    }
    end_attempt(&tried);
    return runs;
}
