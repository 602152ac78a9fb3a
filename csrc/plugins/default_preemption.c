// DefaultPreemption: finds the node on which deleting the least important pods lets this one fit.
#include "cluster/policies.h"
#include "sched/budgets.h"
#include "sched/cycle.h"

#include <stdlib.h>

// The scheduler stops looking at this many candidates, or this share of the nodes if that is more.
enum { LEAST_CANDIDATES = 100, PERCENT_OF_NODES = 10 };

typedef struct {
    karl_id pod;
    int32_t priority;
    uint32_t since;
    bool breaks_budget;
} suspect;

typedef struct {
    uint32_t demand_count;
    int32_t lowest_priority; // of that many of the cluster's demands
    karl_ids pods;           // of the node at hand
    KARL_ARRAY(suspect) suspects;
    karl_budget_index budget_index;
    karl_ids budgets;   // of the pod at hand
    karl_amounts spent; // of budgets, by their index in `objects`
    karl_ids victims, best_victims;
    karl_bits curable;
} workspace;

// Of a node. The lowest is chosen, by these in turn.
enum { VIOLATIONS, TOP_PRIORITY, PRIORITY_SUM, VICTIM_COUNT, AGE, CRITERION_COUNT };

typedef struct {
    int64_t by[CRITERION_COUNT];
} cost;

static int compare_importance(const void *first, const void *second) {
    const suspect *a = first;
    const suspect *b = second;
    if (a->priority != b->priority) {
        return a->priority > b->priority ? -1 : 1;
    }
    if (a->since != b->since) {
        return a->since < b->since ? -1 : 1;
    }
    return karl_compare_ids(&a->pod, &b->pod);
}

static int32_t priority_of(const karl_state *state, karl_id pod) {
    return karl_demand_of(state->cluster, karl_state_pod(state, pod))->priority;
}

// The node's pods of lower priority, the most important first.
static bool list_suspects(const karl_slot *slot, workspace *work, karl_id node) {
    karl_state *state = slot->state;
    work->pods.count = work->suspects.count = 0;
    karl_state_pods_on(state, node, state->arena, &work->pods);
    KARL_EACH (const karl_id, pod, work->pods) {
        suspect found = {*pod, priority_of(state, *pod), karl_state_pod(state, *pod)->since, false};
        (void)(found.priority < slot->cycle->demand.priority &&
               KARL_APPEND(state->arena, &work->suspects, found));
    }
    if (work->suspects.count > 1) {
        qsort(work->suspects.items, work->suspects.count, sizeof(suspect), compare_importance);
    }
    return work->suspects.count > 0;
}

// Takes one from each budget of the pod, and returns whether any had none left.
static bool spend_budgets(karl_state *state, workspace *work, karl_id pod) {
    const karl_cluster *cluster = state->cluster;
    karl_identity identity = karl_identity_at(cluster, karl_state_pod(state, pod)->identity);
    bool breaks = false;
    karl_find_budgets(state, &work->budget_index, identity, &work->budgets);
    KARL_EACH (const karl_id, object, work->budgets) {
        const karl_budget *budget = karl_object_at(cluster, *object)->record;
        if (identity.labels.count > 0 && budget->selector.tests.count > 0 &&
            !karl_ids_have(&budget->disrupted_pods,
                           karl_find_symbol(cluster, karl_pod_name(cluster, pod)))) {
            karl_amount spent = {*object, karl_amount_of(&work->spent, *object) + 1};
            breaks = breaks || spent.amount > budget->disruptions_allowed;
            (void)KARL_APPEND(state->arena, &work->spent, spent);
        }
    }
    return breaks;
}

static const karl_check *first_failure(karl_cycle *cycle, karl_id node) {
    karl_state_mark mark;
    const karl_check *failure = karl_cycle_judge(cycle, node, &mark);
    karl_state_roll_back(cycle->state, mark);
    return failure;
}

static void add_victim(const karl_state *state, workspace *work, const suspect *victim,
                       cost *total) {
    int64_t *by = total->by;
    bool is_top = by[VICTIM_COUNT] == 0 || victim->priority > by[TOP_PRIORITY];
    by[AGE] = is_top || (victim->priority == by[TOP_PRIORITY] && -(int64_t)victim->since > by[AGE])
                  ? -(int64_t)victim->since
                  : by[AGE];
    by[TOP_PRIORITY] = is_top ? victim->priority : by[TOP_PRIORITY];
    by[PRIORITY_SUM] += (int64_t)victim->priority - INT32_MIN;
    by[VIOLATIONS] += victim->breaks_budget;
    by[VICTIM_COUNT]++;
    (void)KARL_APPEND(state->arena, &work->victims, victim->pod);
}

// Takes all suspects off the node, and puts back each that the pod still fits beside: first those
// whose budget would break. False if it does not fit even without them.
static bool choose_victims(const karl_slot *slot, workspace *work, karl_id node, cost *total) {
    karl_state *state = slot->state;
    karl_state_mark mark = karl_state_mark_here(state);
    work->victims.count = work->spent.count = 0;
    KARL_EACH (const suspect, each, work->suspects) {
        karl_state_unbind(state, each->pod);
    }
    bool fits = !first_failure(slot->cycle, node);
    KARL_EACH (suspect, each, work->suspects) {
        each->breaks_budget = fits && spend_budgets(state, work, each->pod);
    }
    for (int breaks_budget = 1; fits && breaks_budget >= 0; breaks_budget--) {
        KARL_EACH (const suspect, each, work->suspects) {
            if (each->breaks_budget != breaks_budget) {
                continue;
            }
            karl_state_bind(state, each->pod, node);
            if (first_failure(slot->cycle, node)) {
                karl_state_unbind(state, each->pod);
                add_victim(state, work, each, total);
            }
        }
    }
    karl_state_roll_back(state, mark);
    return work->victims.count > 0;
}

static bool is_lower(const cost *a, const cost *b) {
    size_t at = 0;
    while (at + 1 < CRITERION_COUNT && a->by[at] == b->by[at]) {
        at++;
    }
    return a->by[at] < b->by[at];
}

static bool may_be_cured(karl_cycle *cycle, karl_id node) {
    const karl_check *failure =
        karl_bits_has(cycle->state->present, node) ? first_failure(cycle, node) : NULL;
    return failure && failure->type->preemption_helps;
}

// A pod that has preempted waits for its victims to go.
static bool awaits_victims(const karl_slot *slot, workspace *work) {
    const karl_cluster *cluster = slot->state->cluster;
    karl_id node = karl_directory_find(&cluster->node_directory,
                                       karl_status_of(cluster, &slot->cycle->pod)->nominated_node);
    if (node == KARL_NO_ID || !may_be_cured(slot->cycle, node) ||
        !list_suspects(slot, work, node)) {
        return false;
    }
    KARL_EACH (const suspect, each, work->suspects) {
        if (karl_state_pod(slot->state, each->pod)->is_preempted) {
            return true;
        }
    }
    return false;
}

// Sets `curable` to the nodes for which may_be_cured() holds.
static void find_curable(karl_cycle *cycle, karl_bits curable) {
    const karl_state *state = cycle->state;
    karl_checks checks = karl_cycle_checks(cycle);
    karl_bits_fill(curable, false, state->chunks);
    for (uint32_t i = checks.count; i-- > 0;) { // the first failure decides
        (checks.items[i]->type->preemption_helps ? karl_bits_add : karl_bits_remove)(
            curable, checks.items[i]->rejected, state->chunks);
    }
    for (uint32_t at = 0; at < state->chunks; at++) {
        curable[at] &= state->present[at];
    }
    KARL_EACH (const karl_rival, rival, cycle->rivals) {
        if (rival->next == KARL_NO_ID) {
            karl_bits_put(curable, rival->node, may_be_cured(cycle, rival->node));
        }
    }
}

static void search(const karl_slot *slot, workspace *work, karl_preemption *preemption) {
    karl_state *state = slot->state;
    find_curable(slot->cycle, work->curable);
    uint32_t wanted = karl_bits_count(work->curable, state->chunks) / (100 / PERCENT_OF_NODES);
    uint32_t start = karl_state_random(state, state->node_count);
    uint32_t found = 0;
    cost best = {{INT64_MAX}};
    for (uint32_t i = 0; i < state->node_count &&
                         (found < wanted || found < LEAST_CANDIDATES || best.by[VIOLATIONS] > 0);
         i++) {
        karl_id node = start + i - (start + i < state->node_count ? 0 : state->node_count);
        cost own = {{0}};
        if (!karl_bits_has(work->curable, node) || !list_suspects(slot, work, node) ||
            !choose_victims(slot, work, node, &own)) {
            continue;
        }
        found++;
        if (is_lower(&own, &best)) {
            karl_ids spare = work->best_victims;
            work->best_victims = work->victims;
            work->victims = spare;
            best = own;
            *preemption = (karl_preemption){node, work->best_victims};
        }
    }
}

// The slot's `own` is the state's `change_count` when a like pod last found no victims. Until that
// changes, the next would find none either.
static bool post_filter(karl_slot *slot, karl_preemption *preemption) {
    karl_state *state = slot->state;
    const karl_cycle *cycle = slot->cycle;
    workspace *work = slot->lasting =
        slot->lasting ? slot->lasting : KARL_ZEROS(state->arena, workspace, 1);
    if (!work ||
        (!work->curable && !(work->curable = KARL_NEW(state->arena, uint64_t, state->chunks)))) {
        return false;
    }
    for (; work->demand_count < state->cluster->demands.count; work->demand_count++) {
        int32_t priority = karl_demand_at(state->cluster, work->demand_count)->priority;
        work->lowest_priority = work->demand_count == 0 || priority < work->lowest_priority
                                    ? priority
                                    : work->lowest_priority;
    }
    // A nominated pod has one rival fewer than its like: itself.
    bool is_nominated = karl_status_of(state->cluster, &cycle->pod)->nominated_node != KARL_NO_ID;
    if (cycle->demand.priority <= work->lowest_priority ||
        cycle->demand.traits & KARL_NEVER_PREEMPTS ||
        (slot->own && !is_nominated && *(const size_t *)slot->own == state->change_count) ||
        awaits_victims(slot, work)) {
        return true;
    }
    search(slot, work, preemption);
    if (preemption->node == KARL_NO_ID &&
        (slot->own || (slot->own = KARL_NEW(slot->arena, size_t, 1)))) {
        *(size_t *)slot->own = state->change_count;
    }
    return !karl_state_exhausted(state);
}

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    return karl_has_same_rules(slot, next) && karl_has_same_demand(slot, next) &&
           karl_neither_has_mounts(slot, next) &&
           next->daemon_node == slot->cycle->pod.daemon_node &&
           next->owner == slot->cycle->pod.owner && karl_cycle_is_selected_like(slot->cycle, next);
}

const karl_plugin KARL_DEFAULT_PREEMPTION = {"DefaultPreemption", is_alike,
                                             .post_filter = post_filter};
