// The DaemonSet controller, for a template that is applied. control/daemons.h has it for new nodes.
#include "control/apply.h"
#include "control/daemons.h"
#include "sched/domains.h"

typedef struct {
    karl_id node, old, fresh; // KARL_NO_ID for a pod that it lacks
} station;

typedef KARL_ARRAY(station) stations;

typedef struct {
    stations waiting; // each has an old pod that is ready, and no new one
    stations begun;   // each lacks its new pod, or still has its old one
} daemon_set;

// A NoSchedule taint keeps new pods off a node, but leaves the one that is there.
static bool may_stay(const karl_rollout *rollout, karl_bits unselected, karl_id node) {
    const karl_cluster *cluster = rollout->sim->cluster;
    bool stays = node != KARL_NO_ID && !karl_bits_has(unselected, node);
    for (uint32_t i = 0; stays && i < cluster->nodes.items[node].taints.count; i++) {
        const karl_taint *taint = &cluster->nodes.items[node].taints.items[i];
        stays = taint->effect != KARL_NAME_NO_EXECUTE ||
                !karl_taint_repels(karl_rules_at(cluster, rollout->template.pod.rules), taint);
    }
    return stays;
}

// `all` is by place among the template's nodes, and `places` by node, from 1.
static bool assign_pods(karl_rollout *rollout, station *all, const uint32_t *places) {
    karl_state *state = rollout->sim->state;
    bool replaces = rollout->template.strategy.type == KARL_ROLLING_UPDATE;
    karl_bits unselected = KARL_NEW(state->arena, uint64_t, state->chunks);
    if (!unselected || !karl_reject_unselected(state, &rollout->template.pod, unselected)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, rollout->pods) {
        karl_id node =
            karl_directory_find(&state->cluster->node_directory,
                                karl_daemon_host(state->cluster, karl_state_pod(state, *pod)));
        bool is_old = karl_rollout_is_old(rollout, *pod);
        station *own = node == KARL_NO_ID || places[node] == 0 ? NULL : &all[places[node] - 1];
        karl_id *slot = !own ? NULL : is_old && replaces ? &own->old : &own->fresh;
        if (slot ? *slot != KARL_NO_ID
                 : (is_old && replaces) || !may_stay(rollout, unselected, node)) {
            karl_rollout_delete(rollout, *pod, false);
        } else {
            rollout->lasting += is_old && !replaces;
            if (slot) {
                *slot = *pod;
            }
        }
    }
    return true;
}

static void set_limits(karl_rollout *rollout) {
    const karl_strategy *strategy = &rollout->template.strategy;
    rollout->max_surge = karl_share_in_pods(strategy->max_surge, rollout->template.count, true);
    rollout->max_unavailable =
        karl_share_in_pods(strategy->max_unavailable, rollout->template.count, true);
    rollout->max_unavailable += rollout->max_surge == 0 && rollout->max_unavailable == 0;
}

static bool begin(karl_rollout *rollout) {
    karl_arena *arena = rollout->sim->state->arena;
    karl_ids *nodes = &rollout->template.daemon_nodes;
    uint32_t *places = rollout->applied->crowds;
    daemon_set *set = rollout->own = KARL_ZEROS(arena, daemon_set, 1);
    station *all = KARL_NEW(arena, station, nodes->count + 1);
    if (!set || !all) {
        return false;
    }
    set_limits(rollout);
    karl_race_shuffle(rollout->sim, nodes);
    for (uint32_t i = 0; i < nodes->count; i++) {
        all[i] = (station){nodes->items[i], KARL_NO_ID, KARL_NO_ID};
        places[nodes->items[i]] = i + 1;
    }
    bool is_assigned = assign_pods(rollout, all, places);
    for (uint32_t i = 0; i < nodes->count; i++) {
        // Waiting ones are taken from the end.
        const station *late = &all[nodes->count - 1 - i];
        places[nodes->items[i]] = 0;
        if (late->fresh == KARL_NO_ID && karl_rollout_is_ready(rollout, late->old)) {
            (void)KARL_APPEND(arena, &set->waiting, *late);
        }
        if (all[i].fresh != KARL_NO_ID || !karl_rollout_is_ready(rollout, all[i].old)) {
            (void)KARL_APPEND(arena, &set->begun, all[i]);
        }
    }
    return is_assigned && !arena->exhausted;
}

// With a surge the old pod goes when the new one is ready, and without one before that is made.
static bool advance(karl_rollout *rollout, station *at) {
    if (at->old != KARL_NO_ID &&
        (rollout->max_surge == 0 || karl_rollout_is_ready(rollout, at->fresh))) {
        karl_rollout_delete(rollout, at->old, rollout->max_surge > 0);
        at->old = KARL_NO_ID;
    }
    rollout->template.pod.daemon_node = rollout->sim->cluster->nodes.items[at->node].name;
    return at->fresh != KARL_NO_ID || karl_rollout_add(rollout, true, &at->fresh);
}

static bool sync(karl_rollout *rollout) {
    daemon_set *set = rollout->own;
    uint32_t kept = 0;
    uint32_t busy = 0; // nodes that have a spare pod, or else that lack a ready one
    for (uint32_t i = 0; i < set->begun.count; i++) {
        station *at = &set->begun.items[i];
        if (!advance(rollout, at)) {
            return false;
        }
        if (!karl_rollout_is_ready(rollout, at->fresh)) {
            busy += rollout->max_surge == 0 || at->old != KARL_NO_ID;
            set->begun.items[kept++] = *at;
        }
    }
    set->begun.count = kept;
    for (; set->waiting.count > 0 && busy < rollout->max_surge + rollout->max_unavailable; busy++) {
        station next = set->waiting.items[--set->waiting.count];
        if (!advance(rollout, &next) ||
            !KARL_APPEND(rollout->sim->state->arena, &set->begun, next)) {
            return false;
        }
    }
    return true;
}

const karl_rollout_controller KARL_DAEMON_SETS = {begin, sync};
