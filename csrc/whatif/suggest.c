// The smallest changes that would let a Pending pod run.
//
// Each node's objections make one remedy. Nodes that need the same changes share theirs. The
// smallest are tried, and those that work are cut down until every change in them is needed.
#include "whatif/amendment.h"
#include "whatif/remedy_trial.h"

#include <stdlib.h>

enum { MOST_FAILED_TRIALS = 32 };

typedef KARL_ARRAY(karl_remedy_trial) trials;

typedef struct {
    karl_simulation *sim;
    karl_id pod;
    karl_arena *arena;
    karl_intern kinds;
    trials candidates; // by kind
    trials proven;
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

static int compare_sizes(const void *first, const void *second) {
    const karl_remedy *pair[] = {&((const karl_remedy_trial *)first)->remedy,
                                 &((const karl_remedy_trial *)second)->remedy};
    long long sizes[2][3] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        sizes[side][0] = (long long)pair[side]->changes.count + pair[side]->recreates;
        KARL_EACH (const karl_amendment, change, pair[side]->changes) {
            sizes[side][1] += change->kind;
        }
        sizes[side][2] = pair[side]->target;
    }
    size_t at = 0;
    while (at < 2 && sizes[0][at] == sizes[1][at]) {
        at++;
    }
    return (sizes[0][at] > sizes[1][at]) - (sizes[0][at] < sizes[1][at]);
}

static void sort(trials *all) {
    if (all->count > 1) {
        qsort(all->items, all->count, sizeof *all->items, compare_sizes);
    }
}

static bool find_candidates(remedies *found) {
    const karl_simulation *sim = found->sim;
    const karl_objections *by_node = karl_cycle_objections(sim->call, sim->cycle);
    for (karl_id node = 0; by_node && node < sim->state->node_count; node++) {
        for (int keeps_hard = sim->cycle->rules->spreads.count > 0; keeps_hard >= 0; keeps_hard--) {
            karl_remedy remedy = {found->arena, node, &by_node[node],
                                  .keeps_rules_hard = keeps_hard};
            if (karl_remedy_make(&remedy)) {
                consider(found, &remedy);
            }
        }
    }
    sort(&found->candidates);
    return by_node && !karl_state_exhausted(sim->state);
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
        if (changes->items[i].kind == KARL_EVICT_POD) {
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

static bool prove(remedies *found, uint32_t limit) {
    uint32_t failures = 0;
    KARL_EACH (karl_remedy_trial, trial, found->candidates) {
        if (found->proven.count == limit || failures == MOST_FAILED_TRIALS) {
            break;
        }
        if (is_needless(found, &trial->remedy)) {
            continue;
        }
        if (!karl_remedy_try(found->sim, found->pod, trial) ||
            (trial->node != KARL_NO_ID &&
             !(cut_down(found, trial) && KARL_APPEND(found->arena, &found->proven, *trial)))) {
            return false;
        }
        failures += trial->node == KARL_NO_ID;
    }
    sort(&found->proven);
    return true;
}

static bool emit_remedy(karl_whatif *ask, const karl_remedy_trial *trial,
                        const karl_placement *written) {
    const karl_cluster *cluster = ask->sim->cluster;
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    karl_sink_open_list(ask->sink, KARL_NAME_CHANGES, trial->remedy.changes.count);
    KARL_EACH (const karl_amendment, change, trial->remedy.changes) {
        if (!karl_emit_amendment(ask, change, written)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_sink_boolean(ask->sink, KARL_NAME_RECREATE, trial->remedy.recreates);
    karl_emit_symbol(ask->sink, KARL_NAME_NODE, cluster, cluster->nodes.items[trial->node].name);
    karl_sink_integer(ask->sink, KARL_NAME_FEASIBLE, trial->feasible_count);
    karl_sink_close(ask->sink);
    return true;
}

// Nothing need change for a pod that preempts, and no rule would help one that is refused.
static bool find_remedies(karl_whatif *ask, remedies *found, uint32_t limit) {
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_str message = {0};
    bool preempts = false;
    if (found->pod == KARL_NO_ID) {
        karl_sink_null(ask->sink, KARL_NAME_PREEMPTION);
    } else if (!karl_pending_message(ask->sim, NULL, found->pod, &scratch, &message) ||
               !karl_emit_preemption(ask, &preempts)) {
        return false;
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, preempts ? (karl_str){0} : message);
    return (preempts || !message.data || (find_candidates(found) && prove(found, limit))) &&
           karl_progress_end(&ask->sim->progress);
}

bool karl_whatif_suggest(karl_whatif *ask, karl_asked_pod asked, uint32_t limit) {
    karl_simulation *sim = ask->sim;
    if (!karl_make_pending(sim, &asked)) {
        return false;
    }
    remedies found = {sim, asked.pod, .arena = sim->state->arena};
    karl_emit_asked_pod(ask, asked, false);
    if (!find_remedies(ask, &found, limit) || !karl_doubt_asked_pod(sim, asked)) {
        return false;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_SUGGESTIONS, found.proven.count);
    KARL_EACH (const karl_remedy_trial, trial, found.proven) {
        if (!emit_remedy(ask, trial,
                         asked.template ? &asked.template->placement
                                        : &sim->cycle->rules->placement)) {
            return false;
        }
        // A suggestion is a yes of its own.
        karl_doubt_running(&sim->doubts, sim->cluster, karl_simulation_notes(sim),
                           &sim->cycle->demand, trial->node);
        sim->doubts.is_surely_no = false;
    }
    karl_sink_close(ask->sink);
    karl_emit_certainty(ask);
    return true;
}
