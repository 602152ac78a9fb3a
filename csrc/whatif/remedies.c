// Each node's objections make one remedy. Nodes that need the same changes share theirs. The
// mildest are tried, and those that work are cut down until every change in them is needed.
#include "whatif/remedies.h"

#include "cluster/node_copy.h"
#include "cluster/owners.h"
#include "cluster/policies.h"
#include "whatif/pools.h"

#include <stdlib.h>

enum { MOST_FAILED_TRIALS = 32, MOST_NODES_TRIED = 16 };

typedef struct {
    karl_simulation *sim;
    karl_id pod;
    karl_arena *arena;
    karl_intern kinds;
    karl_remedy_trials candidates; // by kind
    karl_remedy_trials proven;
} remedies;

// Of remedies of one kind, the best asks for the least skew and keeps the most of each request.
static bool is_gentler(const karl_remedy *a, const karl_remedy *b) {
    for (uint32_t i = 0; i < a->changes.count; i++) {
        double more = a->changes.items[i].amount - b->changes.items[i].amount;
        if (more < 0 || more > 0) {
            return (more < 0) == (a->changes.items[i].kind == KARL_RAISE_SKEW);
        }
    }
    return b->recreates && !a->recreates;
}

static void consider(remedies *found, const karl_remedy *remedy) {
    karl_buffer key = karl_buffer_in(found->arena);
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        karl_id parts[] = {change->kind, karl_amendment_kind_of(*change).which, change->taint.key,
                           change->taint.value, change->taint.effect};
        karl_buffer_add(&key, (karl_str){(const char *)parts, sizeof parts});
    }
    karl_id kind = karl_intern_add(found->arena, &found->kinds, karl_buffer_str(&key));
    if (found->arena->exhausted) {
        return;
    }
    if (kind == found->candidates.count) {
        (void)KARL_APPEND(found->arena, &found->candidates, (karl_remedy_trial){.remedy = *remedy});
    } else if (is_gentler(remedy, &found->candidates.items[kind].remedy)) {
        found->candidates.items[kind].remedy = *remedy;
    }
}

// The worst change decides, and then how many there are.
static int compare_harm(const void *first, const void *second) {
    enum { HARM, COUNT, KINDS, PRIORITY, NODE, CRITERION_COUNT };
    const karl_remedy *pair[] = {&((const karl_remedy_trial *)first)->remedy,
                                 &((const karl_remedy_trial *)second)->remedy};
    long long costs[2][CRITERION_COUNT] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        long long *cost = costs[side];
        cost[COUNT] = (long long)pair[side]->changes.count + pair[side]->recreates;
        KARL_EACH (const karl_amendment, change, pair[side]->changes) {
            karl_harm harm = karl_amendment_harm(change);
            cost[HARM] = harm > cost[HARM] ? harm : cost[HARM];
            cost[KINDS] += change->kind;
            cost[PRIORITY] += change->kind == KARL_RAISE_PRIORITY ? (long long)change->amount : 0;
        }
        cost[NODE] = pair[side]->rank;
    }
    size_t at = 0;
    while (at < NODE && costs[0][at] == costs[1][at]) {
        at++;
    }
    return (costs[0][at] > costs[1][at]) - (costs[0][at] < costs[1][at]);
}

static void sort(karl_remedy_trials *all) {
    if (all->count > 1) {
        qsort(all->items, all->count, sizeof *all->items, compare_harm);
    }
}

// Of like remedies, those that are proposed first are tried first.
static void propose(remedies *found, karl_id target, karl_amendment change) {
    karl_remedy remedy = {found->arena, target, .rank = found->candidates.count};
    (void)(KARL_APPEND(found->arena, &remedy.changes, change) &&
           KARL_APPEND(found->arena, &found->candidates, (karl_remedy_trial){.remedy = remedy}));
}

// Whether the node is large enough for the pod alone.
static bool could_hold(const remedies *found, karl_id id) {
    const karl_node *node = &found->sim->cluster->nodes.items[id];
    KARL_EACH (const karl_amount, request, found->sim->cycle->demand.requests) {
        if (!node->has_unknown_capacity &&
            request->amount > karl_amount_of(&node->allocatable, request->name)) {
            return false;
        }
    }
    return true;
}

// Whether what keeps the pod off the node would keep it off an empty copy too.
static bool copy_would_object(const karl_cluster *cluster, const karl_objections *objections) {
    KARL_EACH (const karl_objection, objection, *objections) {
        if (objection->check->type->cause == KARL_CAUSE_NODE_RULE ||
            (objection->taint && karl_taint_lasts(cluster, objection->taint))) {
            return true;
        }
    }
    return false;
}

static bool propose_new_nodes(remedies *found, const karl_objections *by_node) {
    const karl_state *state = found->sim->state;
    const karl_cluster *cluster = state->cluster;
    karl_ids models = {0};
    karl_pools pools = {0};
    KARL_EACH_COMMON (node, state->present, state->present, state->chunks) {
        (void)(karl_node_is_control_plane(cluster, &cluster->nodes.items[node]) ||
               copy_would_object(cluster, &by_node[node]) ||
               KARL_APPEND(found->arena, &models, node));
    }
    if (!karl_find_pools(found->arena, cluster, &models, &pools)) {
        return false;
    }
    uint32_t end = found->candidates.count + MOST_NODES_TRIED;
    KARL_EACH (const karl_pool, pool, pools) {
        karl_id model = karl_directory_find(&cluster->node_directory, pool->model);
        if (found->candidates.count < end && could_hold(found, model)) {
            propose(found, model, (karl_amendment){KARL_ADD_NODE, .which = model});
        }
    }
    return true;
}

static void propose_moves(remedies *found, const karl_objections *by_node) {
    const karl_state *state = found->sim->state;
    uint32_t end = found->candidates.count + MOST_NODES_TRIED;
    for (karl_id node = 0; node < state->node_count && found->candidates.count < end; node++) {
        bool pods_are_to_blame = by_node[node].count > 0;
        KARL_EACH (const karl_objection, objection, by_node[node]) {
            pods_are_to_blame = pods_are_to_blame && objection->check->type->preemption_helps;
        }
        if (pods_are_to_blame && could_hold(found, node)) {
            propose(found, node, (karl_amendment){KARL_MOVE_POD, .which = KARL_NO_ID});
        }
    }
}

// The system's own classes are not for workloads.
static void propose_priorities(remedies *found) {
    const karl_cluster *cluster = found->sim->cluster;
    KARL_EACH_OBJECT (id, cluster, KARL_PRIORITY_CLASS, KARL_SYMBOL_EMPTY) {
        const karl_stored_object *object = karl_object_at(cluster, id);
        const karl_priority_class *class = object->record;
        if (class->value > found->sim->cycle->demand.priority && !class->never_preempts &&
            !karl_str_starts_with(karl_symbol_text(cluster, object->name), KARL_STR("system-"))) {
            propose(found, KARL_NO_ID,
                    (karl_amendment){KARL_RAISE_PRIORITY, object->name, .amount = class->value});
        }
    }
}

static bool find_candidates(remedies *found) {
    const karl_simulation *sim = found->sim;
    if (!karl_cycle_begin(sim->cycle, found->pod)) {
        return false;
    }
    karl_cycle_filter(sim->cycle);
    const karl_objections *by_node =
        karl_cycle_objections(sim->call, sim->cycle, sim->state->present);
    if (!by_node) {
        return false;
    }
    for (karl_id node = 0; node < sim->state->node_count; node++) {
        for (int keeps_hard = sim->cycle->rules->spreads.count > 0; keeps_hard >= 0; keeps_hard--) {
            karl_remedy remedy = {found->arena, node, &by_node[node],
                                  .keeps_rules_hard = keeps_hard, .rank = node};
            if (karl_remedy_make(&remedy)) {
                consider(found, &remedy);
            }
        }
    }
    propose_moves(found, by_node);
    propose_priorities(found);
    // A DaemonSet's pod is for one node.
    if (!karl_pod_is_daemon(sim->cluster, &sim->cycle->pod) && !propose_new_nodes(found, by_node)) {
        return false;
    }
    sort(&found->candidates);
    return !karl_state_exhausted(sim->state);
}

// Whether it holds all the changes of a remedy that works without it.
static bool is_needless(const remedies *found, const karl_remedy *remedy) {
    KARL_EACH (const karl_remedy_trial, known, found->proven) {
        bool has_all = true;
        KARL_EACH (const karl_amendment, change, known->remedy.changes) {
            has_all = has_all && karl_remedy_has_kind(remedy, *change);
        }
        if (has_all) {
            return true;
        }
    }
    return false;
}

// Rules act on each other: without one REQUIRE pods, say, the others may all be met.
static bool cut_down(const remedies *found, karl_remedy_trial *trial) {
    for (uint32_t i = trial->remedy.changes.count; i-- > 0 && trial->remedy.changes.count > 1;) {
        karl_remedy_trial less = *trial;
        karl_amendments *changes = &less.remedy.changes;
        if (changes->items[i].kind == KARL_EVICT_POD || changes->items[i].kind == KARL_MOVE_POD) {
            continue; // each was seen to be in the way
        }
        KARL_DETACH(found->arena, changes);
        if (found->arena->exhausted) {
            return false;
        }
        karl_amendment *dropped = &changes->items[i];
        memmove(dropped, dropped + 1, (--changes->count - i) * sizeof *dropped);
        if (!karl_remedy_try(found->sim, found->pod, &less)) {
            return false;
        }
        *trial = less.node == KARL_NO_ID ? *trial : less;
    }
    return true;
}

// One change can put another rule in the way: with a node rule relaxed, say, a spread counts more
// domains. So this relaxes every hard rule about pods too, for cut_down() to keep what is needed.
static bool widen(const remedies *found, karl_remedy *remedy) {
    const karl_cluster *cluster = found->sim->cluster;
    const karl_pod_rules *rules = karl_rules_at(cluster, karl_pod_at(cluster, found->pod)->rules);
    karl_amendments own = remedy->changes;
    bool is_added = !karl_remedy_finds_room(remedy);
    remedy->changes = (karl_amendments){0};
    for (karl_id i = 0; is_added && i < rules->spreads.count; i++) {
        is_added = !rules->placement.spreads.items[i].is_hard ||
                   karl_remedy_add(remedy, (karl_amendment){KARL_RELAX_SPREAD, .which = i});
    }
    for (karl_id i = 0; is_added && i < rules->affinity_terms.count; i++) {
        is_added = karl_verb_has_weight(rules->affinity_terms.items[i].verb) ||
                   karl_remedy_add(remedy, (karl_amendment){KARL_RELAX_POD_TERM, .which = i});
    }
    KARL_EACH (const karl_amendment, change, own) {
        is_added =
            is_added && (change->kind == KARL_RAISE_SKEW || karl_remedy_add(remedy, *change));
    }
    return is_added;
}

static bool try_candidate(const remedies *found, karl_remedy_trial *trial) {
    karl_remedy_trial wider = *trial;
    bool can_widen = widen(found, &wider.remedy);
    if (!karl_remedy_try(found->sim, found->pod, trial)) {
        return false;
    }
    if (trial->node == KARL_NO_ID && can_widen) {
        *trial = wider;
        if (!karl_remedy_try(found->sim, found->pod, trial)) {
            return false;
        }
    }
    return trial->node == KARL_NO_ID || cut_down(found, trial);
}

static bool prove(remedies *found, uint32_t limit) {
    uint32_t failures = 0;
    KARL_EACH (karl_remedy_trial, trial, found->candidates) {
        if (found->proven.count == limit || failures == MOST_FAILED_TRIALS) {
            break;
        }
        if (is_needless(found, &trial->remedy)) {
            continue;
        }
        karl_amendment_kind kind = trial->remedy.changes.items->kind;
        if (!try_candidate(found, trial)) {
            return false;
        }
        if (trial->node == KARL_NO_ID || is_needless(found, &trial->remedy)) {
            failures += kind != KARL_ADD_NODE && kind != KARL_MOVE_POD; // which are few
        } else if (!KARL_APPEND(found->arena, &found->proven, *trial)) {
            return false;
        }
    }
    sort(&found->proven);
    return true;
}

bool karl_find_remedies(karl_simulation *sim, karl_id pod, uint32_t limit,
                        karl_remedy_trials *proven) {
    remedies found = {sim, pod, .arena = sim->state->arena};
    bool is_done = find_candidates(&found) && prove(&found, limit);
    *proven = found.proven;
    return is_done;
}
