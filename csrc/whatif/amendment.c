#include "whatif/amendment.h"
#include "cluster/demand.h"
#include "cluster/node_copy.h"
#include "kube/lift.h"
#include "lang/printer.h"

#define DEFAULT_WEIGHT ((karl_number){KARL_DEFAULT_WEIGHT, NULL})

static void prefer_nodes(karl_arena *arena, karl_selector selector, karl_placement *added) {
    (void)(selector.is_none || KARL_APPEND(arena, &added->preferred_nodes,
                                           ((karl_node_term){selector, DEFAULT_WEIGHT})));
}

static void relax_nodes(karl_arena *arena, const karl_amendment *change,
                        const karl_placement *placement, karl_placement *removed,
                        karl_placement *added) {
    if (change->kind == KARL_RELAX_NODES) {
        removed->required_nodes = placement->required_nodes;
        KARL_EACH (const karl_node_term, term, placement->required_nodes) {
            prefer_nodes(arena, term->selector, added);
        }
        return;
    }
    const karl_selector *all = change->kind == KARL_RELAX_LABEL
                                   ? &placement->node_selector
                                   : &placement->required_nodes.items->selector;
    karl_selector part = {.requirements = {&all->requirements.items[change->which], 1, 1}};
    if (change->kind == KARL_RELAX_LABEL) {
        removed->node_selector = part;
    } else {
        (void)KARL_APPEND(arena, &removed->required_nodes, (karl_node_term){.selector = part});
    }
    prefer_nodes(arena, part, added);
}

// A rule's `affinity_terms` are its pod terms, verb after verb.
static void relax_pod_term(karl_arena *arena, karl_id index, const karl_placement *placement,
                           karl_placement *removed, karl_placement *added) {
    int verb = 0;
    for (; index >= placement->pod_terms[verb].count; verb++) {
        index -= placement->pod_terms[verb].count;
    }
    karl_pod_term term = placement->pod_terms[verb].items[index];
    (void)KARL_APPEND(arena, &removed->pod_terms[verb], term);
    term.weight = DEFAULT_WEIGHT;
    (void)KARL_APPEND(arena, &added->pod_terms[karl_verb_relaxed((karl_verb)verb)], term);
}

static karl_spread loosened(karl_spread spread, const karl_amendment *change) {
    if (change->kind == KARL_RAISE_SKEW) {
        spread.max_skew = (karl_number){(long long)change->amount, &KARL_ABSENT};
    } else {
        spread.is_hard = false;
        spread.min_domains = (karl_number){0};
    }
    return spread;
}

// The rules that a change takes from a placement, and those that it adds. A lack of memory shows in
// the arena.
static void rules_of_change(karl_arena *arena, const karl_cluster *cluster,
                            const karl_amendment *change, const karl_placement *placement,
                            karl_placement *removed, karl_placement *added) {
    if (change->kind == KARL_TOLERATE_TAINT) {
        karl_taint_pattern taint = karl_taint_as_pattern(cluster, &change->taint);
        (void)KARL_APPEND(arena, &added->tolerations, (karl_toleration){.taint = taint});
    } else if (change->kind == KARL_RAISE_SKEW || change->kind == KARL_RELAX_SPREAD) {
        karl_spread spread = placement->spreads.items[change->which];
        (void)KARL_APPEND(arena, &removed->spreads, spread);
        (void)KARL_APPEND(arena, &added->spreads, loosened(spread, change));
    } else if (change->kind == KARL_RELAX_POD_TERM) {
        relax_pod_term(arena, change->which, placement, removed, added);
    } else if (change->kind >= KARL_RELAX_LABEL && change->kind <= KARL_RELAX_NODES) {
        relax_nodes(arena, change, placement, removed, added);
    }
}

static bool has_change(const karl_amendments *changes, karl_amendment_kind kind, karl_id which) {
    KARL_EACH (const karl_amendment, change, *changes) {
        if (change->kind == kind && change->which == which) {
            return true;
        }
    }
    return false;
}

static void drop_tests(karl_arena *arena, const karl_amendments *changes, karl_amendment_kind kind,
                       karl_selector *selector) {
    karl_requirements all = selector->requirements;
    selector->requirements = (karl_requirements){0};
    for (karl_id i = 0; i < all.count; i++) {
        (void)(has_change(changes, kind, i) ||
               KARL_APPEND(arena, &selector->requirements, all.items[i]));
    }
}

static void keep_node_rules(karl_arena *arena, const karl_amendments *changes,
                            const karl_placement *from, karl_placement *to) {
    to->node_selector = from->node_selector;
    drop_tests(arena, changes, KARL_RELAX_LABEL, &to->node_selector);
    for (uint32_t i = 0; i < from->required_nodes.count; i++) {
        karl_node_term term = from->required_nodes.items[i];
        drop_tests(arena, changes, KARL_RELAX_NODE_TEST, &term.selector);
        bool is_left = term.selector.is_none || term.selector.requirements.count > 0;
        (void)(is_left && !has_change(changes, KARL_RELAX_NODES, 0) &&
               KARL_APPEND(arena, &to->required_nodes, term));
    }
    KARL_EACH (const karl_node_term, term, from->preferred_nodes) {
        (void)KARL_APPEND(arena, &to->preferred_nodes, *term);
    }
}

// A new constraint takes the place of one on its key that is as hard.
static void keep_spreads(karl_arena *arena, const karl_amendments *changes,
                         const karl_placement *from, karl_placement *to) {
    uint32_t new_count = to->spreads.count;
    for (karl_id i = 0; i < from->spreads.count; i++) {
        const karl_spread *spread = &from->spreads.items[i];
        bool is_dropped = has_change(changes, KARL_RELAX_SPREAD, i);
        for (uint32_t j = 0; j < new_count; j++) {
            const karl_spread *other = &to->spreads.items[j];
            is_dropped =
                is_dropped || (other->is_hard == spread->is_hard &&
                               karl_str_equal(other->topology.key.text, spread->topology.key.text));
        }
        (void)(is_dropped || KARL_APPEND(arena, &to->spreads, *spread));
    }
}

void karl_placement_amend(karl_arena *arena, const karl_cluster *cluster,
                          const karl_amendments *changes, karl_placement *placement) {
    karl_placement amended = {0};
    KARL_EACH (const karl_amendment, change, *changes) {
        rules_of_change(arena, cluster, change, placement, &(karl_placement){0}, &amended);
    }
    keep_node_rules(arena, changes, placement, &amended);
    keep_spreads(arena, changes, placement, &amended);
    karl_id index = 0;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, placement->pod_terms[verb]) {
            (void)(has_change(changes, KARL_RELAX_POD_TERM, index++) ||
                   KARL_APPEND(arena, &amended.pod_terms[verb], *term));
        }
    }
    KARL_EACH (const karl_toleration, toleration, placement->tolerations) {
        (void)KARL_APPEND(arena, &amended.tolerations, *toleration);
    }
    *placement = amended;
}

static void reduce_request(const karl_amendment *change, karl_demand *demand) {
    KARL_EACH (karl_amount, request, demand->requests) {
        request->amount = request->name == change->which ? change->amount : request->amount;
    }
    if (change->which == KARL_SYMBOL_CPU || change->which == KARL_SYMBOL_MEMORY) {
        demand->scored_incoming[change->which == KARL_SYMBOL_MEMORY] = change->amount;
    }
}

bool karl_demand_amend(karl_call *call, karl_cluster *cluster, const karl_amendments *changes,
                       karl_id *id) {
    karl_demand demand = *karl_demand_at(cluster, *id);
    bool is_changed = false;
    KARL_DETACH(&call->arena, &demand.requests);
    KARL_EACH (const karl_amendment, change, *changes) {
        if (change->kind == KARL_REDUCE_REQUEST) {
            reduce_request(change, &demand);
            is_changed = true;
        } else if (change->kind == KARL_RAISE_PRIORITY) {
            demand.priority_class = change->which;
            demand.priority = (int32_t)change->amount;
            demand.traits &= ~(unsigned)(KARL_NEVER_PREEMPTS | KARL_HAS_NO_PRIORITY);
            is_changed = true;
        }
    }
    return !is_changed || karl_demand_keep(call, cluster, &demand, id);
}

static bool emit_rules(karl_whatif *ask, karl_name key, const karl_placement *placement) {
    karl_rules rules = {0};
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    if (!karl_lift(ask->call, placement, &rules)) {
        return false;
    }
    KARL_EACH (const karl_rule, rule, rules) {
        karl_buffer_add_text(&text, rule == rules.items ? "" : "\n");
        karl_print_rule(&text, rule);
    }
    karl_sink_string_or_null(ask->sink, key, (karl_str){text.data, text.size});
    return true;
}

static void add_symbol(karl_buffer *out, const char *before, const karl_cluster *cluster,
                       karl_id symbol) {
    if (symbol != KARL_NO_ID) {
        karl_buffer_add_text(out, before);
        karl_buffer_add(out, karl_symbol_text(cluster, symbol));
    }
}

static void describe_new_node(karl_buffer *out, const karl_cluster *cluster,
                              const karl_amendment *change) {
    const karl_node *model = &cluster->nodes.items[change->which];
    if (change->amount > 1) {
        karl_buffer_printf(out, "add %.0f nodes", change->amount);
    }
    add_symbol(out, change->amount > 1 ? " like " : "add a node like ", cluster, model->name);
    add_symbol(out, " to the pool ", cluster, karl_node_pool(cluster, model));
    add_symbol(out, " in the zone ", cluster, karl_label_value(&model->labels, KARL_SYMBOL_ZONE));
}

static void describe_priority(karl_buffer *out, const karl_cluster *cluster,
                              const karl_amendment *change) {
    add_symbol(out, "set priorityClassName to ", cluster, change->which);
    KARL_EACH (const karl_id, victim, change->victims) {
        karl_buffer_add_text(out,
                             victim == change->victims.items ? ", so that it preempts " : ", ");
        karl_buffer_add(out, karl_pod_full_name(cluster, *victim));
    }
}

// Returns the action.
static const char *describe(karl_buffer *out, const karl_cluster *cluster,
                            const karl_amendment *change) {
    switch (change->kind) {
    case KARL_RAISE_SKEW:
        karl_buffer_printf(out, "allow a skew of %lld", (long long)change->amount);
        return "relax";
    case KARL_TOLERATE_TAINT:
        karl_buffer_add_text(out, "tolerate the taint ");
        karl_taint_add_text(out, cluster, &change->taint);
        return "tolerate";
    case KARL_UNCORDON_NODE:
        add_symbol(out, "uncordon ", cluster, cluster->nodes.items[change->which].name);
        return "uncordon";
    case KARL_ADD_NODE:
        describe_new_node(out, cluster, change);
        return "add-node";
    case KARL_MOVE_POD:
        karl_buffer_add_text(out, "move ");
        karl_buffer_add(out, karl_pod_full_name(cluster, change->which));
        add_symbol(out, " off ", cluster, karl_pod_at(cluster, change->which)->node_name);
        add_symbol(out, "; once evicted, it runs on ", cluster,
                   cluster->nodes.items[change->to].name);
        return "move";
    case KARL_RAISE_PRIORITY:
        describe_priority(out, cluster, change);
        return "prioritize";
    case KARL_REDUCE_REQUEST:
        karl_buffer_add_text(out, "request at most ");
        karl_amount_add_text(out, (karl_amount){change->which, change->amount});
        karl_buffer_add_byte(out, ' ');
        karl_buffer_add(out, karl_symbol_text(cluster, change->which));
        return "reduce";
    case KARL_EVICT_POD:
        karl_buffer_add_text(out, "evict ");
        karl_buffer_add(out, karl_pod_full_name(cluster, change->which));
        return "evict";
    default:
        karl_buffer_add_text(out, "make the rule a preference");
        return "relax";
    }
}

void karl_emit_plain_change(karl_sink *sink, const char *action, karl_str detail) {
    karl_sink_open_map(sink, KARL_NO_NAME, 4);
    karl_sink_string(sink, KARL_NAME_ACTION, karl_str_of(action));
    karl_sink_null(sink, KARL_NAME_REMOVE);
    karl_sink_null(sink, KARL_NAME_ADD);
    karl_sink_string(sink, KARL_NAME_DETAIL, detail);
    karl_sink_close(sink);
}

bool karl_emit_amendment(karl_whatif *ask, const karl_amendment *change,
                         const karl_placement *placement, bool is_vm) {
    const karl_cluster *cluster = ask->sim->cluster;
    karl_buffer detail = karl_buffer_in(&ask->call->arena);
    karl_placement removed = {0};
    karl_placement added = {0};
    rules_of_change(&ask->call->arena, cluster, change, placement, &removed, &added);
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    karl_sink_string(ask->sink, KARL_NAME_ACTION, karl_str_of(describe(&detail, cluster, change)));
    if (is_vm && change->kind == KARL_REDUCE_REQUEST) {
        karl_buffer_add_text(&detail, ", KubeVirt's overhead included");
    }
    if (!emit_rules(ask, KARL_NAME_REMOVE, &removed) || !emit_rules(ask, KARL_NAME_ADD, &added)) {
        return false;
    }
    karl_sink_string(ask->sink, KARL_NAME_DETAIL, karl_buffer_str(&detail));
    karl_sink_close(ask->sink);
    return true;
}
