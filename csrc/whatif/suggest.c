// The smallest changes that would let a Pending pod run.
//
// Each node's objections make one remedy. Nodes that need the same changes share theirs. The
// smallest are tried, and those that work are cut down until every change in them is needed.
#include "cluster/notes.h"
#include "sched/place.h"
#include "whatif/remedy.h"

#include <stdlib.h>

// Each change of a remedy is tried on its own, and nobody would make more than these.
enum { MOST_FAILED_TRIALS = 32, MOST_CHANGES = 32 };

typedef KARL_ARRAY(karl_remedy) remedies;

typedef struct {
    karl_whatif *ask;
    karl_id pod;
    const karl_fit *fit;
    karl_arena *arena;
    karl_intern kinds;
    remedies candidates; // by kind
    remedies proven;
} search;

// Changes are of a kind if they differ only in how much, or in the node or pod.
static karl_amendment kind_of(karl_amendment change) {
    bool is_local = change.kind == KARL_UNCORDON_NODE || change.kind == KARL_EVICT_POD;
    return (karl_amendment){change.kind, is_local ? 0 : change.which, .taint = change.taint};
}

static bool has_kind(const karl_remedy *remedy, karl_amendment change) {
    KARL_EACH (const karl_amendment, each, remedy->changes) {
        if (each->kind == change.kind && kind_of(*each).which == kind_of(change).which &&
            memcmp(&each->taint, &change.taint, sizeof change.taint) == 0) {
            return true;
        }
    }
    return false;
}

static bool add(const search *hunt, karl_remedy *remedy, karl_amendment change) {
    return has_kind(remedy, change) || (remedy->changes.count < MOST_CHANGES &&
                                        KARL_APPEND(hunt->arena, &remedy->changes, change));
}

static bool relax_tests(const search *hunt, karl_remedy *remedy, karl_amendment_kind kind,
                        const karl_matcher *matcher) {
    const karl_cluster *cluster = hunt->ask->state->cluster;
    const karl_node *node = &cluster->nodes.items[remedy->target];
    bool is_added = true;
    for (karl_id i = 0; is_added && i < matcher->tests.count; i++) {
        const karl_label_test *test = &matcher->tests.items[i];
        karl_id value =
            test->key == KARL_NO_ID ? node->name : karl_label_value(&node->labels, test->key);
        is_added = karl_label_test_passes(cluster, test, value) ||
                   add(hunt, remedy, (karl_amendment){kind, .which = i});
    }
    return is_added;
}

static bool relax_node_terms(const search *hunt, karl_remedy *remedy) {
    const karl_fit *fit = hunt->fit;
    const karl_matcher *first = fit->rules->required_nodes.items;
    if (fit->pod.daemon_node != KARL_NO_ID ||
        (fit->unnamed && karl_pod_is_daemon(fit->state->cluster, &fit->pod))) {
        return false; // it was made for one node
    }
    return fit->rules->required_nodes.count == 1 && !first->is_none
               ? relax_tests(hunt, remedy, KARL_RELAX_NODE_TEST, first)
               : add(hunt, remedy, (karl_amendment){.kind = KARL_RELAX_NODES});
}

static bool reduce(const search *hunt, karl_remedy *remedy, karl_id resource) {
    const karl_stock *stock = karl_state_stock(hunt->ask->state, resource);
    double left = stock->allocatable[remedy->target] - stock->requested[remedy->target];
    return resource != KARL_SYMBOL_PODS && left > 0 &&
           add(hunt, remedy, (karl_amendment){KARL_REDUCE_REQUEST, resource, .amount = left});
}

static bool loosen(const search *hunt, karl_remedy *remedy, const karl_check *check,
                   bool stays_hard) {
    const karl_spread_count *spread = &hunt->fit->spreads.items[check->which];
    karl_amendment change = {KARL_RELAX_SPREAD, .which = check->which};
    if (stays_hard && check->kind == KARL_CHECK_SPREAD_SKEW) {
        int32_t excess =
            spread->counts[spread->domains->of_node[remedy->target]] - spread->most_allowed;
        change.kind = KARL_RAISE_SKEW;
        change.amount = (double)(spread->words->max_skew.value + excess);
    }
    // The cluster's default constraints are not the pod's to change.
    return hunt->fit->rules->spreads.count > 0 && add(hunt, remedy, change);
}

// Whether a running replica objects under a rule that this pod has too.
static bool is_shared_rule(const search *hunt, const karl_objections *all,
                           const karl_objection *objection) {
    const karl_state *state = hunt->ask->state;
    KARL_EACH (const karl_objection, own, *all) {
        if (own->check->kind == KARL_CHECK_ANTI_AFFINITY &&
            karl_str_equal(own->rule, objection->rule)) {
            return karl_pods_are_siblings(state->cluster, karl_state_pod(state, objection->pod),
                                          &hunt->fit->pod);
        }
    }
    return false;
}

// Adds what meets an objection that names no pod to evict. False if nothing does.
static bool meet(const search *hunt, karl_remedy *remedy, const karl_objection *objection,
                 bool stays_hard) {
    const karl_check *check = objection->check;
    karl_amendment uncordon = {KARL_UNCORDON_NODE, .which = remedy->target};
    switch (check->kind) {
    case KARL_CHECK_CORDON:
        return add(hunt, remedy, uncordon);
    case KARL_CHECK_TAINTS:
        return add(hunt, remedy,
                   objection->taint->key == KARL_SYMBOL_CORDON
                       ? uncordon
                       : (karl_amendment){KARL_TOLERATE_TAINT, .taint = *objection->taint});
    case KARL_CHECK_NODE_SELECTOR:
        return relax_tests(hunt, remedy, KARL_RELAX_LABEL, &hunt->fit->rules->node_selector);
    case KARL_CHECK_NAMED_NODES:
    case KARL_CHECK_NODE_AFFINITY:
        return relax_node_terms(hunt, remedy);
    case KARL_CHECK_RESOURCE:
        return reduce(hunt, remedy, check->which);
    case KARL_CHECK_SPREAD_KEY:
    case KARL_CHECK_SPREAD_SKEW:
        return loosen(hunt, remedy, check, stays_hard);
    case KARL_CHECK_AFFINITY:
    case KARL_CHECK_ANTI_AFFINITY:
        return add(hunt, remedy, (karl_amendment){KARL_RELAX_PEER, .which = check->which});
    default:
        return false;
    }
}

static bool make_remedy(const search *hunt, const karl_objections *objections, bool stays_hard,
                        karl_remedy *remedy) {
    bool evicts = false;
    KARL_EACH (const karl_objection, objection, *objections) {
        karl_check_kind kind = objection->check->kind;
        if (kind == KARL_CHECK_OTHERS_ANTI_AFFINITY &&
            is_shared_rule(hunt, objections, objection)) {
            remedy->recreates = true;
        } else if (kind == KARL_CHECK_OTHERS_ANTI_AFFINITY || kind == KARL_CHECK_PORTS) {
            evicts = true;
        } else if (!meet(hunt, remedy, objection, stays_hard)) {
            return false;
        }
    }
    return (!evicts || add(hunt, remedy, (karl_amendment){KARL_EVICT_POD, .which = KARL_NO_ID})) &&
           remedy->changes.count > 0;
}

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

static void consider(search *hunt, const karl_remedy *remedy) {
    karl_buffer key = karl_buffer_in(hunt->arena);
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        karl_id parts[] = {change->kind, kind_of(*change).which, change->taint.key,
                           change->taint.value, change->taint.effect};
        karl_buffer_add(&key, (karl_str){(const char *)parts, sizeof parts});
    }
    karl_id kind = karl_intern_add(hunt->arena, &hunt->kinds, karl_buffer_str(&key));
    if (hunt->arena->exhausted) {
        return;
    }
    if (kind == hunt->candidates.count) {
        (void)KARL_APPEND(hunt->arena, &hunt->candidates, *remedy);
    } else if (is_gentler(remedy, &hunt->candidates.items[kind])) {
        hunt->candidates.items[kind] = *remedy;
    }
}

static int compare_sizes(const void *first, const void *second) {
    const karl_remedy *pair[] = {first, second};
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

static void sort(remedies *all) {
    if (all->count > 1) {
        qsort(all->items, all->count, sizeof *all->items, compare_sizes);
    }
}

static bool find_candidates(search *hunt, karl_fit *fit) {
    const karl_objections *by_node = karl_fit_objections(hunt->ask->call, fit);
    hunt->fit = fit;
    for (karl_id node = 0; by_node && node < fit->state->node_count; node++) {
        for (int stays_hard = fit->spreads.count > 0; stays_hard >= 0; stays_hard--) {
            karl_remedy remedy = {.target = node};
            if (make_remedy(hunt, &by_node[node], stays_hard, &remedy)) {
                consider(hunt, &remedy);
            }
        }
    }
    sort(&hunt->candidates);
    return by_node && !karl_state_exhausted(fit->state);
}

// Whether it holds all the changes of a remedy that works without it.
static bool is_needless(const search *hunt, const karl_remedy *remedy) {
    KARL_EACH (const karl_remedy, known, hunt->proven) {
        bool has_all = true;
        KARL_EACH (const karl_amendment, change, known->changes) {
            has_all = has_all && has_kind(remedy, *change);
        }
        if (has_all) {
            return true;
        }
    }
    return false;
}

// Rules act on each other: without one REQUIRE pods, say, the others may all be met.
static bool cut_down(const search *hunt, karl_remedy *remedy) {
    for (uint32_t i = remedy->changes.count; i-- > 0 && remedy->changes.count > 1;) {
        karl_remedy less = *remedy;
        if (less.changes.items[i].kind == KARL_EVICT_POD) {
            continue; // each was seen to be in the way
        }
        KARL_DETACH(hunt->arena, &less.changes);
        if (hunt->arena->exhausted) {
            return false;
        }
        karl_amendment *dropped = &less.changes.items[i];
        memmove(dropped, dropped + 1, (--less.changes.count - i) * sizeof *dropped);
        if (!karl_remedy_try(hunt->ask, hunt->pod, &less)) {
            return false;
        }
        *remedy = less.node == KARL_NO_ID ? *remedy : less;
    }
    return true;
}

static bool prove(search *hunt, uint32_t limit) {
    uint32_t failures = 0;
    KARL_EACH (karl_remedy, remedy, hunt->candidates) {
        if (hunt->proven.count == limit || failures == MOST_FAILED_TRIALS) {
            break;
        }
        if (is_needless(hunt, remedy)) {
            continue;
        }
        if (!karl_remedy_try(hunt->ask, hunt->pod, remedy) ||
            (remedy->node != KARL_NO_ID && !cut_down(hunt, remedy))) {
            return false;
        }
        failures += remedy->node == KARL_NO_ID;
        if (remedy->node != KARL_NO_ID && !KARL_APPEND(hunt->arena, &hunt->proven, *remedy)) {
            return false;
        }
    }
    sort(&hunt->proven);
    return true;
}

static bool emit_remedy(karl_whatif *ask, const karl_remedy *remedy,
                        const karl_placement *written) {
    const karl_cluster *cluster = ask->state->cluster;
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    karl_sink_open_list(ask->sink, KARL_NAME_CHANGES, remedy->changes.count);
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        if (!karl_emit_amendment(ask, change, written)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_sink_boolean(ask->sink, KARL_NAME_RECREATE, remedy->recreates);
    karl_emit_symbol(ask->sink, KARL_NAME_NODE, cluster, cluster->nodes.items[remedy->node].name);
    karl_sink_integer(ask->sink, KARL_NAME_FEASIBLE, remedy->feasible_count);
    karl_sink_close(ask->sink);
    return true;
}

bool karl_whatif_suggest(karl_whatif *ask, karl_id pod, const karl_placement *written,
                         uint32_t limit) {
    karl_state *state = ask->state;
    search hunt = {ask, pod, .arena = state->arena};
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_str message = {0};
    if (!karl_pending_message(state, pod, &scratch, &message) ||
        (message.data && !(find_candidates(&hunt, state->fit) && prove(&hunt, limit))) ||
        !karl_progress_end(&ask->progress)) {
        return false;
    }
    karl_sink_open_map(ask->sink, KARL_NAME_POD, 3);
    karl_emit_pod_identity(ask->sink, state->cluster, pod);
    karl_sink_close(ask->sink);
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
    karl_sink_open_list(ask->sink, KARL_NAME_SUGGESTIONS, hunt.proven.count);
    KARL_EACH (const karl_remedy, remedy, hunt.proven) {
        if (!emit_remedy(ask, remedy, written)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_emit_notes(&ask->call->arena, state->cluster,
                    karl_notes_of_pod(state->cluster, karl_state_pod(state, pod)), ask->sink);
    return true;
}
