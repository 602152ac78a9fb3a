// The nodes that can be drained and removed together.
//
// Draining them one after another costs only each node's own pods, and so finds them quickly. But
// the answer is a promise about draining them at once, so that has the last word.
#include "cluster/change.h"
#include "whatif/moves.h"
#include "whatif/sizing.h"

#include <stdlib.h>

// Second chances stop once they have moved this many pods, which takes a second or two.
enum { BUDGET = 200000, MOST_OBSTACLES = 3 };

typedef struct {
    karl_id node;
    double load, size;
    bool can_go;
    karl_moves obstacles; // the pods that would not run, in its last trial
    karl_doubts doubts;   // of that trial, if they alone made it fail
} candidate;

typedef struct {
    karl_simulation *sim;
    karl_drainer drainer;
    karl_race race;
    size_t spent; // in pods and nodes that were drained
    KARL_ARRAY(candidate) candidates;
    karl_ids chosen; // indexes of candidates
    // Of the last drain.
    karl_ids nodes;
    karl_moves moves, victims;
    bool survives;
} shrinker;

static bool have_all_moved(const karl_moves *moves) {
    KARL_EACH (const karl_move, move, *moves) {
        if (move->outcome != KARL_MOVED) {
            return false;
        }
    }
    return true;
}

// Drains and removes the chosen candidates from `first` up to `end`.
static bool drain(shrinker *s, uint32_t first, uint32_t end, uint32_t run) {
    karl_simulation *sim = s->sim;
    sim->doubts = (karl_doubts){.assumed = sim->doubts.assumed};
    karl_race_begin_run(sim, karl_race_seed(&s->race, run));
    s->nodes.count = s->moves.count = s->victims.count = sim->victims.count = 0;
    for (uint32_t i = first; i < end; i++) {
        (void)KARL_APPEND(sim->state->arena, &s->nodes,
                          s->candidates.items[s->chosen.items[i]].node);
    }
    if (!karl_drain_nodes(&s->drainer, &s->nodes, &s->moves) || !karl_judge_moves(sim, &s->moves) ||
        !karl_judge_moves(sim, &s->drainer.unsettled) ||
        !karl_judge_victims(sim, &s->victims, &s->survives)) {
        return false;
    }
    // These nodes don't come back, so a Pending pod that has room today must keep some.
    s->survives = s->survives && have_all_moved(&s->moves) &&
                  have_all_moved(&s->drainer.unsettled) && karl_is_certain(sim);
    s->spent += s->moves.count + s->nodes.count;
    return s->survives || karl_explain_moves(&s->drainer, &s->moves, s->candidates.count + 1);
}

static void add_obstacles(karl_arena *arena, const karl_moves *moves, karl_moves *obstacles) {
    KARL_EACH (const karl_move, move, *moves) {
        (void)(move->outcome != KARL_MOVED && obstacles->count < MOST_OBSTACLES &&
               KARL_APPEND(arena, obstacles, *move));
    }
}

// Holds the failure of the last drain against a candidate.
static void blame(const shrinker *s, candidate *kept) {
    kept->obstacles.count = 0;
    add_obstacles(s->sim->state->arena, &s->moves, &kept->obstacles);
    add_obstacles(s->sim->state->arena, &s->drainer.unsettled, &kept->obstacles);
    add_obstacles(s->sim->state->arena, &s->victims, &kept->obstacles);
    kept->doubts = karl_is_certain(s->sim) ? (karl_doubts){0} : s->sim->doubts;
}

// Whether the first `count` of the chosen can go together, in each run that `drain` would play. If
// not, that is the last one's fault.
static bool try_together(shrinker *s, uint32_t count) {
    karl_state *state = s->sim->state;
    karl_race race = s->race;
    for (uint32_t run = 0; run == 0 || (s->survives && run < race.runs); run++) {
        karl_state_mark mark = karl_state_mark_here(state);
        if (!drain(s, 0, count, run)) {
            return false;
        }
        karl_state_roll_back(state, mark);
        karl_race_size(&race, state, s->moves.count, 0);
    }
    if (!s->survives) {
        blame(s, &s->candidates.items[s->chosen.items[count - 1]]);
    }
    return true;
}

static bool choose_in_turn(shrinker *s) {
    karl_state *state = s->sim->state;
    KARL_ARRAY(karl_state_mark) marks = {0};
    for (karl_id i = 0; i < s->candidates.count; i++) {
        if (!KARL_APPEND(state->arena, &marks, karl_state_mark_here(state)) ||
            !KARL_APPEND(state->arena, &s->chosen, i) ||
            !drain(s, s->chosen.count - 1, s->chosen.count, 0)) {
            return false;
        }
        if (!s->survives) {
            blame(s, &s->candidates.items[i]);
            s->chosen.count--;
            karl_state_roll_back(state, marks.items[--marks.count]);
        }
    }
    while (marks.count > 0) {
        karl_state_roll_back(state, marks.items[--marks.count]);
    }
    return true;
}

// Keeps as many of the first as can go together.
static bool confirm(shrinker *s) {
    uint32_t good = 0;
    uint32_t bad = s->chosen.count + 1;
    for (uint32_t count = s->chosen.count; good + 1 < bad; count = (good + bad) / 2) {
        if (!try_together(s, count)) {
            return false;
        }
        *(s->survives ? &good : &bad) = count;
    }
    for (uint32_t i = 0; i < s->chosen.count; i++) {
        candidate *each = &s->candidates.items[s->chosen.items[i]];
        const candidate *first_kept = &s->candidates.items[s->chosen.items[i < good ? i : good]];
        each->can_go = i < good;
        if (i > good) {
            each->obstacles = first_kept->obstacles;
            KARL_DETACH(s->sim->state->arena, &each->obstacles);
        }
    }
    s->chosen.count = good;
    return true;
}

// Pods that moved early may have taken room that they would not take in one drain.
static bool give_second_chances(shrinker *s) {
    s->spent = 0;
    for (karl_id i = 0; i < s->candidates.count && s->spent < BUDGET; i++) {
        if (s->candidates.items[i].can_go) {
            continue;
        }
        if (!KARL_APPEND(s->sim->state->arena, &s->chosen, i) ||
            !try_together(s, s->chosen.count)) {
            return false;
        }
        s->candidates.items[i].can_go = s->survives;
        s->chosen.count -= !s->survives;
    }
    return true;
}

static int by_node(const void *first, const void *second) {
    return karl_compare_ids(&((const candidate *)first)->node, &((const candidate *)second)->node);
}

// The smallest first, as that lets the most go; and of those the emptiest.
static int by_ease(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return a->load != b->load ? (a->load < b->load ? -1 : 1) : by_node(a, b);
}

static void sort_candidates(shrinker *s, int (*compare)(const void *, const void *)) {
    if (s->candidates.count > 0) {
        qsort(s->candidates.items, s->candidates.count, sizeof(candidate), compare);
    }
}

static void emit(const karl_whatif *ask, const shrinker *s) {
    const karl_cluster *cluster = s->sim->cluster;
    karl_sink *sink = ask->sink;
    karl_sink_open_list(sink, KARL_NAME_NODES, s->chosen.count);
    KARL_EACH (const candidate, each, s->candidates) {
        if (each->can_go) {
            karl_emit_symbol(sink, KARL_NO_NAME, cluster, cluster->nodes.items[each->node].name);
        }
    }
    karl_sink_close(sink);
    karl_emit_moves(sink, KARL_NAME_PODS, cluster, &s->moves);
    karl_emit_moves(sink, KARL_NAME_PREEMPTED, cluster, &s->victims);
    karl_sink_open_list(sink, KARL_NAME_KEPT, s->candidates.count - s->chosen.count);
    KARL_EACH (const candidate, each, s->candidates) {
        if (!each->can_go) {
            karl_sink_open_map(sink, KARL_NO_NAME, 2);
            karl_emit_symbol(sink, KARL_NAME_NODE, cluster, cluster->nodes.items[each->node].name);
            karl_emit_moves(sink, KARL_NAME_PODS, cluster, &each->obstacles);
            karl_sink_close(sink);
            karl_doubts_merge(&s->sim->doubts, &each->doubts);
        }
    }
    karl_sink_close(sink);
    karl_emit_certainty(ask);
}

bool karl_whatif_shrink(karl_whatif *ask, const karl_ids *candidates, karl_race race) {
    karl_state *state = ask->sim->state;
    shrinker s = {ask->sim, {ask->sim, .deletes = true}, .race = race};
    ask->sim->doubts.assumed |= KARL_NOTE_NODE_POOL; // a node that must be replaced can't go
    const karl_usage *cpu = state->usages.items[KARL_USAGE_CPU];
    KARL_EACH (const karl_id, node, *candidates) {
        candidate added = {*node, cpu->requested[*node], .size = cpu->allocatable[*node]};
        (void)KARL_APPEND(state->arena, &s.candidates, added);
    }
    sort_candidates(&s, by_ease);
    if (!karl_drainer_begin(&s.drainer) || !choose_in_turn(&s) || !confirm(&s) ||
        !give_second_chances(&s) || !drain(&s, 0, s.chosen.count, 0) ||
        karl_state_exhausted(state) || !karl_progress_end(&ask->sim->progress)) {
        return false;
    }
    sort_candidates(&s, by_node);
    emit(ask, &s);
    karl_cluster_remove(state->cluster, &s.nodes, &(karl_ids){0});
    return karl_cluster_seal(state->cluster);
}
