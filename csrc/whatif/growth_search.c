// Starts from plenty of every pool, and takes away what the pods can do without. That is quick, but
// may miss a better mix, so while the budget lasts it trades pools for others, and then tries every
// choice that could be better.
#include "whatif/growth.h"

// Work is counted in pods that a trial copies, which makes the budget a second or two.
enum { BUDGET = 20000000, COST_OF_TRIAL = 2000, COST_OF_BINDING = 20 };

typedef struct {
    const karl_growth *growth;
    uint32_t pool_count;
    uint32_t *counts;         // the best so far
    karl_shortfall shortfall; // with those
    uint32_t *candidate, *saved;
    double spent, last_cost;
} search;

// Pools, from `first` up to `end`.
typedef struct {
    karl_id first, end;
} range;

static void copy_counts(const search *s, uint32_t *to, const uint32_t *from) {
    memcpy(to, from, s->pool_count * sizeof *to);
}

static uint32_t total_of(const uint32_t *counts, range pools) {
    uint32_t total = 0;
    for (karl_id pool = pools.first; pool < pools.end; pool++) {
        total += counts[pool];
    }
    return total;
}

static uint32_t most_of(const uint32_t *counts, range pools) {
    uint32_t most = 0;
    for (karl_id pool = pools.first; pool < pools.end; pool++) {
        most = counts[pool] > most ? counts[pool] : most;
    }
    return most;
}

// Fewer nodes, or as many smaller ones.
static bool is_better(const search *s, const uint32_t *a, const uint32_t *b) {
    static const double ROUNDING = 1e-6;
    double more_nodes = 0;
    double more_size = 0;
    for (karl_id pool = 0; pool < s->pool_count; pool++) {
        double more = (double)a[pool] - b[pool];
        more_nodes += more;
        more_size += more * s->growth->pools.items[pool].size;
    }
    return more_nodes == 0 ? more_size < -ROUNDING : more_nodes < 0;
}

// Makes the candidate the best so far, if it leaves no more pods behind.
static bool try_candidate(search *s, bool *is_taken) {
    karl_arena *arena = &s->growth->base->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_growth_trial trial;
    if (!karl_growth_try(s->growth, s->candidate, &trial)) {
        return false;
    }
    s->last_cost =
        COST_OF_TRIAL + (double)trial.sim->cluster->pods.count +
        COST_OF_BINDING * ((double)trial.sim->queued_count + trial.sim->state->node_count);
    s->spent += s->last_cost;
    *is_taken = trial.shortfall.others <= s->shortfall.others &&
                trial.shortfall.daemons <= s->shortfall.daemons;
    if (*is_taken) {
        copy_counts(s, s->counts, s->candidate);
        s->shortfall = trial.shortfall;
    }
    karl_arena_rewind(arena, mark);
    return true;
}

static bool try_cap(search *s, range pools, uint32_t cap, bool *is_taken) {
    copy_counts(s, s->candidate, s->counts);
    for (karl_id pool = pools.first; pool < pools.end; pool++) {
        s->candidate[pool] = s->counts[pool] < cap ? s->counts[pool] : cap;
    }
    return try_candidate(s, is_taken);
}

// Lowers the pools together, which keeps zones even, and then each half on its own.
static bool trim(search *s, range pools) {
    uint32_t low = 0;
    uint32_t high = most_of(s->counts, pools);
    // Most often none is needed, or all are.
    for (unsigned guess = 0; low < high; guess++) {
        uint32_t cap = guess == 0 ? low : guess == 1 ? high - 1 : low + (high - low) / 2;
        bool is_taken = false;
        if (!try_cap(s, pools, cap, &is_taken)) {
            return false;
        }
        *(is_taken ? &high : &low) = cap + !is_taken;
    }
    karl_id middle = pools.first + (pools.end - pools.first) / 2;
    return high == 0 || middle == pools.first ||
           (trim(s, (range){middle, pools.end}) && trim(s, (range){pools.first, middle}));
}

// The pools from `first` on that have its size. None, past the last.
static range same_size(const search *s, karl_id first) {
    const karl_pool *pools = s->growth->pools.items;
    karl_id end = first;
    while (end < s->pool_count && pools[end].size == pools[first].size) {
        end++;
    }
    return (range){first, end};
}

static bool trim_smallest_first(search *s) {
    bool is_done = true;
    for (range size = same_size(s, 0); is_done && size.first < size.end;
         size = same_size(s, size.end)) {
        is_done = trim(s, size);
    }
    return is_done;
}

static bool trade(search *s, range from, range to) {
    karl_shortfall before = s->shortfall;
    uint32_t share = (total_of(s->counts, from) - 1) / (to.end - to.first) + 1;
    uint32_t most = most_of(s->counts, from);
    bool is_taken = false;
    copy_counts(s, s->saved, s->counts);
    copy_counts(s, s->candidate, s->counts);
    for (karl_id pool = to.first; pool < to.end; pool++) {
        s->candidate[pool] += share > most ? share : most;
    }
    if (!try_candidate(s, &is_taken) || (is_taken && !(trim(s, from) && trim(s, to)))) {
        return false;
    }
    if (!is_better(s, s->counts, s->saved)) {
        copy_counts(s, s->counts, s->saved);
        s->shortfall = before;
    }
    return true;
}

static bool trade_all(search *s) {
    for (range from = same_size(s, 0); from.first < from.end; from = same_size(s, from.end)) {
        for (range to = same_size(s, 0);
             to.first < to.end && total_of(s->counts, from) > 0 && s->spent < BUDGET;
             to = same_size(s, to.end)) {
            if (to.first != from.first && !trade(s, from, to)) {
                return false;
            }
        }
    }
    return true;
}

static bool can_afford_all(const search *s, uint32_t total) {
    double cost = s->last_cost;
    for (uint32_t pools = 1; pools < s->pool_count; pools++) {
        cost = cost * (total + pools) / pools;
    }
    return s->spent + cost <= BUDGET;
}

// Steps through the ways to share out the nodes, from all in the first pool to all in the last.
static bool next_choice(uint32_t *counts, uint32_t pool_count) {
    karl_id pool = 0;
    while (pool + 1 < pool_count && counts[pool] == 0) {
        pool++;
    }
    if (pool + 1 >= pool_count) {
        return false;
    }
    uint32_t rest = counts[pool] - 1;
    counts[pool] = 0;
    counts[0] = rest;
    counts[pool + 1]++;
    return true;
}

static bool try_all(search *s, uint32_t total) {
    memset(s->candidate, 0, s->pool_count * sizeof *s->candidate);
    s->candidate[0] = total;
    do {
        bool is_taken = false;
        if (is_better(s, s->candidate, s->counts) && !try_candidate(s, &is_taken)) {
            return false;
        }
    } while (next_choice(s->candidate, s->pool_count));
    return true;
}

static bool prove(search *s, bool *is_fewest) {
    range all = {0, s->pool_count};
    uint32_t total = total_of(s->counts, all);
    *is_fewest = total == 0;
    while (!*is_fewest && can_afford_all(s, total - 1)) {
        if (!try_all(s, total - 1)) {
            return false;
        }
        uint32_t found = total_of(s->counts, all);
        *is_fewest = found == total || found == 0;
        total = found;
    }
    return !can_afford_all(s, total) || try_all(s, total);
}

// Doubles each pool until it has a spare. A pod that is left then would fit no further copy.
static bool find_plenty(search *s, karl_growth_trial *plenty) {
    karl_arena *arena = &s->growth->base->call->arena;
    for (;;) {
        karl_arena_mark mark = karl_arena_mark_here(arena);
        if (!karl_growth_try(s->growth, s->counts, plenty)) {
            return false;
        }
        s->shortfall = plenty->shortfall;
        bool has_grown = false;
        for (karl_id pool = 0;
             s->shortfall.others + s->shortfall.daemons > 0 && pool < s->pool_count; pool++) {
            if (karl_growth_spare(plenty, pool) == KARL_NO_ID) {
                s->counts[pool] = s->counts[pool] > 0 ? 2 * s->counts[pool] : 1;
                has_grown = true;
            }
        }
        if (!has_grown) {
            return true;
        }
        karl_arena_rewind(arena, mark);
    }
}

// A pool whose nodes can't even run their own pods is the last resort.
static bool drop_unsound_pools(search *s, const karl_growth_trial *plenty) {
    bool is_taken = false;
    copy_counts(s, s->candidate, s->counts);
    KARL_EACH (const karl_new_node, node, plenty->nodes) {
        if (node->pod_count == 0 && node->strands_daemon) {
            s->candidate[node->pool] = 0;
        }
    }
    return s->shortfall.daemons == 0 || try_candidate(s, &is_taken);
}

bool karl_growth_search(const karl_growth *growth, karl_growth_answer *answer) {
    karl_arena *arena = &growth->base->call->arena;
    uint32_t count = growth->pools.count;
    search s = {growth, count, KARL_ZEROS(arena, uint32_t, count),
                .candidate = KARL_NEW(arena, uint32_t, count),
                .saved = KARL_NEW(arena, uint32_t, count)};
    answer->counts = s.counts;
    if (!s.counts || !s.candidate || !s.saved || !find_plenty(&s, &answer->plenty) ||
        !drop_unsound_pools(&s, &answer->plenty) || !trim_smallest_first(&s)) {
        return false;
    }
    s.spent = 0;
    return trade_all(&s) && prove(&s, &answer->is_fewest);
}
