#include "sched/standings.h"

#include "cluster/demand.h"

enum { MOST_KEPT = 64, NODES_AT_ONCE = 512 };

// Rescoring one node costs about as much as this many do in a pass over all.
enum { COST_OF_ONE = 8 };

typedef struct {
    const karl_profile *profile;
    karl_demand demand;
    size_t change_count; // that it has followed
    size_t last_use;
    karl_node_numbers *numbers;
} standing;

struct karl_standings {
    karl_state *state;
    standing *kept;
    uint32_t count;
    standing *latest;
    size_t use_count;

    karl_id *changed; // the latest nodes to have changed, in a ring
    uint32_t ring_size;
    size_t change_count, followed_count;
};

static void follow_pod(void *context, karl_id pod, int sign) {
    (void)sign;
    karl_standings *all = context;
    karl_id node = karl_state_pod(all->state, pod)->node;
    bool is_noted = all->change_count > all->followed_count &&
                    all->changed[(all->change_count - 1) & (all->ring_size - 1)] == node;
    if (!is_noted) {
        all->changed[all->change_count++ & (all->ring_size - 1)] = node;
    }
}

karl_standings *karl_standings_new(karl_state *state) {
    karl_standings *all = KARL_ZEROS(state->arena, karl_standings, 1);
    if (!all) {
        return NULL;
    }
    all->state = state;
    all->kept = KARL_NEW(state->arena, standing, MOST_KEPT);
    for (all->ring_size = 1; all->ring_size < state->node_count / COST_OF_ONE;) {
        all->ring_size *= 2;
    }
    all->changed = KARL_NEW(state->arena, karl_id, all->ring_size);
    return all->changed && karl_state_observe(state, (karl_observer){follow_pod, NULL, all, true})
               ? all
               : NULL;
}

static KARL_INLINE void add_up(const karl_cycle *cycle, karl_id first, uint32_t count,
                               int32_t *restrict sums) {
    int32_t scores[NODES_AT_ONCE];
    KARL_EACH_SLOT (slot, cycle, KARL_SCORES_REQUESTS) {
        if (slot->plugin->score_requests(slot, first, count, scores)) {
            for (size_t i = 0; i < count; i++) {
                sums[i] += slot->weight * scores[i];
            }
        }
    }
}

KARL_WIDE static void score_all(const karl_cycle *cycle, karl_node_numbers *numbers) {
    for (karl_id first = 0; first < cycle->state->node_count; first += NODES_AT_ONCE) {
        uint32_t left = cycle->state->node_count - first;
        uint32_t count = left < NODES_AT_ONCE ? left : NODES_AT_ONCE;
        int32_t sums[NODES_AT_ONCE];
        memset(sums, 0, ((size_t)count + 63) / 64 * 64 * sizeof *sums);
        add_up(cycle, first, count, sums);
        for (uint32_t at = 0; at < count; at += 64) {
            karl_numbers_put_chunk(numbers, (first + at) / 64, sums + at);
        }
    }
}

static bool is_for(const standing *own, const karl_cycle *cycle) {
    return own->profile == cycle->profile && karl_requests_are_equal(&own->demand, &cycle->demand);
}

// Takes the place of the one that was used longest ago.
static standing *add(karl_standings *all, const karl_cycle *cycle) {
    standing *own = &all->kept[all->count < MOST_KEPT ? all->count : 0];
    for (uint32_t i = 1; all->count == MOST_KEPT && i < MOST_KEPT; i++) {
        own = all->kept[i].last_use < own->last_use ? &all->kept[i] : own;
    }
    uint64_t largest = 0;
    KARL_EACH_SLOT (slot, cycle, KARL_SCORES_REQUESTS) {
        largest += 100 * (uint64_t)slot->weight;
    }
    if (all->count < MOST_KEPT) {
        own->numbers = karl_numbers_new(all->state->arena, all->state->chunks);
    }
    if (!own->numbers || !karl_numbers_widen(own->numbers, largest)) {
        return NULL;
    }
    all->count += all->count < MOST_KEPT;
    *own = (standing){cycle->profile, cycle->demand, all->change_count, .numbers = own->numbers};
    score_all(cycle, own->numbers);
    return own;
}

static standing *find(karl_standings *all, const karl_cycle *cycle) {
    if (all->latest && is_for(all->latest, cycle)) {
        return all->latest;
    }
    for (uint32_t i = 0; i < all->count; i++) {
        if (is_for(&all->kept[i], cycle)) {
            return &all->kept[i];
        }
    }
    return add(all, cycle);
}

const karl_node_numbers *karl_standings_for(karl_standings *all, const karl_cycle *cycle) {
    standing *own = all->latest = find(all, cycle);
    if (!own) {
        return NULL;
    }
    if (all->change_count - own->change_count > all->ring_size) {
        score_all(cycle, own->numbers);
        own->change_count = all->change_count;
    }
    for (; own->change_count < all->change_count; own->change_count++) {
        karl_id node = all->changed[own->change_count & (all->ring_size - 1)];
        int32_t sum = 0;
        add_up(cycle, node, 1, &sum);
        karl_number_put(own->numbers, node, (uint64_t)sum);
    }
    all->followed_count = all->change_count;
    own->last_use = ++all->use_count;
    return own->numbers;
}
