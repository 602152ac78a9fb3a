// Every rule that a node fails, with the pod or taint that is in the way.
#include "cluster/demand.h"
#include "kube/lift.h"
#include "lang/printer.h"
#include "sched/plugins.h"
#include "sched/reasons.h"

typedef struct {
    karl_call *call;
    karl_fit *fit;
    const karl_cluster *cluster;
    karl_id first, end;       // the nodes in question
    karl_objections *by_node; // from the first
    karl_objection common;    // what all objections of the present check share
    karl_intern blamed;       // rules and domains that have their objection
    const karl_affinity_term *printed_term;
    karl_str printed_rule;
} inquiry;

static karl_str print_first(karl_call *call, const karl_rules *rules) {
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_print_rule(&text, rules->items);
    return karl_buffer_str(&text);
}

static bool lift_spread(karl_call *call, const karl_fit *fit, const karl_spread_count *spread,
                        karl_rules *rules) {
    karl_spread words = *spread->words;
    return (fit->rules->spreads.count > 0 ||
            karl_matcher_to_selector(&call->arena, fit->state->cluster, spread->pods,
                                     &words.selector)) &&
           karl_lift_spread(call, &words, rules);
}

static bool lift_check(karl_call *call, const karl_fit *fit, const karl_check *check,
                       karl_rules *rules) {
    const karl_placement *placement = &fit->rules->placement;
    switch (check->kind) {
    case KARL_CHECK_NODE_SELECTOR:
        return karl_lift(call, &(karl_placement){.node_selector = placement->node_selector}, rules);
    case KARL_CHECK_NAMED_NODES:
    case KARL_CHECK_NODE_AFFINITY:
        return fit->pod.daemon_node != KARL_NO_ID ||
               karl_lift(call, &(karl_placement){.required_nodes = placement->required_nodes},
                         rules);
    case KARL_CHECK_SPREAD_KEY:
    case KARL_CHECK_SPREAD_SKEW:
        return lift_spread(call, fit, &fit->spreads.items[check->which], rules);
    case KARL_CHECK_AFFINITY:
    case KARL_CHECK_ANTI_AFFINITY:
        return karl_lift_pod_term(call, fit->rules->affinity_terms.items[check->which].verb,
                                  fit->rules->affinity_terms.items[check->which].words, rules);
    default:
        return true;
    }
}

// In KARL, in the call's arena. Its data is NULL if no rule is behind the check.
static bool rule_behind(karl_call *call, const karl_fit *fit, const karl_check *check,
                        karl_str *rule) {
    karl_rules rules = {0};
    if (!lift_check(call, fit, check, &rules)) {
        return false;
    }
    *rule = rules.count > 0 ? print_first(call, &rules) : (karl_str){0};
    return !call->arena.exhausted;
}

KARL_PRINTF(2) static karl_objection with_detail(const inquiry *ask, const char *format, ...) {
    karl_objection objection = ask->common;
    karl_buffer detail = karl_buffer_in(&ask->call->arena);
    va_list arguments;
    va_start(arguments, format);
    karl_buffer_vprintf(&detail, format, arguments);
    va_end(arguments);
    objection.detail = karl_buffer_str(&detail);
    return objection;
}

static void object(const inquiry *ask, karl_id node, karl_objection objection) {
    if (node >= ask->first && node < ask->end) {
        (void)KARL_APPEND(&ask->call->arena, &ask->by_node[node - ask->first], objection);
    }
}

static const char *text_of(const inquiry *ask, karl_id symbol) {
    return karl_printable(ask->call, karl_symbol_text(ask->cluster, symbol));
}

static const char *name_of(const inquiry *ask, karl_id pod) {
    return karl_printable(ask->call, karl_pod_full_name(ask->cluster, pod));
}

// "on this node", "in zone a", or "in example.com/row=3".
static const char *where(const inquiry *ask, karl_id key, karl_id node) {
    if (key == KARL_SYMBOL_HOSTNAME) {
        return "on this node";
    }
    const char *short_name = key == KARL_SYMBOL_ZONE     ? "zone"
                             : key == KARL_SYMBOL_REGION ? "region"
                             : key == KARL_SYMBOL_RACK   ? "rack"
                                                         : NULL;
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    karl_buffer_printf(
        &text, "in %s%c%s", short_name ? short_name : text_of(ask, key), short_name ? ' ' : '=',
        text_of(ask, karl_label_value(&ask->cluster->nodes.items[node].labels, key)));
    return karl_buffer_text(&text);
}

static void blame_taints(const inquiry *ask, karl_id node) {
    KARL_EACH (const karl_taint, taint, ask->cluster->nodes.items[node].taints) {
        if (karl_taint_repels(ask->fit->rules, taint)) {
            karl_buffer text = karl_buffer_in(&ask->call->arena);
            karl_taint_add_text(&text, ask->cluster, taint);
            karl_objection objection =
                with_detail(ask, "the taint %s is not tolerated",
                            karl_printable(ask->call, karl_buffer_str(&text)));
            objection.taint = taint;
            object(ask, node, objection);
        }
    }
}

static karl_objection lacks_label(const inquiry *ask, karl_id key) {
    return with_detail(ask, "the node has no label %s", text_of(ask, key));
}

// Names the first test that fails, if there is only one term to pass.
static karl_objection mismatch(const inquiry *ask, const karl_matcher *terms, uint32_t count,
                               karl_id node) {
    for (uint32_t i = 0; count == 1 && i < terms->tests.count; i++) {
        const karl_label_test *test = &terms->tests.items[i];
        karl_id value = karl_label_value(&ask->cluster->nodes.items[node].labels, test->key);
        if (test->key != KARL_NO_ID && !karl_label_test_passes(ask->cluster, test, value)) {
            return value == KARL_NO_ID ? lacks_label(ask, test->key)
                                       : with_detail(ask, "the node has %s=%s",
                                                     text_of(ask, test->key), text_of(ask, value));
        }
    }
    return with_detail(ask,
                       count == 1 ? "the node does not match" : "the node matches no alternative");
}

static karl_objection shortage(const inquiry *ask, karl_id resource, karl_id node) {
    const karl_stock *stock = karl_state_stock(ask->fit->state, resource);
    if (resource == KARL_SYMBOL_PODS) {
        return with_detail(ask, "the node runs %.0f of its %.0f pods", stock->requested[node],
                           stock->allocatable[node]);
    }
    double free = stock->allocatable[node] - stock->requested[node];
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    karl_amount_add_text(
        &text, (karl_amount){resource, karl_amount_of(&ask->fit->demand.requests, resource)});
    karl_buffer_printf(&text, " %s, and ", text_of(ask, resource));
    karl_amount_add_text(&text, (karl_amount){resource, free > 0 ? free : 0});
    return with_detail(ask, "the pod requests %s is free", karl_buffer_text(&text));
}

static karl_objection skew(const inquiry *ask, const karl_spread_count *spread, karl_id node) {
    int count = spread->counts[spread->domains->of_node[node]];
    const char *pods = count == 1 ? "pod runs" : "pods run";
    if (spread->domain_count < spread->words->min_domains.value) {
        return with_detail(
            ask,
            "%d matching %s %s, and there are only %u of the %lld domains that minDomains asks for",
            count, pods, where(ask, spread->key, node), (unsigned)spread->domain_count,
            spread->words->min_domains.value);
    }
    return with_detail(ask, "%d matching %s %s, and %d in the emptiest domain", count, pods,
                       where(ask, spread->key, node), (int)spread->least);
}

static karl_objection loneliness(const inquiry *ask, karl_id key, karl_id node) {
    if (karl_label_value(&ask->cluster->nodes.items[node].labels, key) == KARL_NO_ID) {
        return lacks_label(ask, key);
    }
    return with_detail(ask, "no %s runs %s",
                       ask->fit->affinities.count > 1 ? "pod that matches every REQUIRE"
                                                      : "matching pod",
                       where(ask, key, node));
}

static karl_objection objection_to(const inquiry *ask, const karl_check *check, karl_id node) {
    const karl_fit *fit = ask->fit;
    const karl_pod_rules *rules = fit->rules;
    switch (check->kind) {
    case KARL_CHECK_NAMED_NODES:
        return with_detail(ask, fit->pod.daemon_node == KARL_NO_ID
                                    ? "the rule does not name this node"
                                    : "the pod is a DaemonSet's for another node");
    case KARL_CHECK_NODE_NAME:
        return with_detail(ask, "the pod's nodeName is %s", text_of(ask, fit->pod.wanted_node));
    case KARL_CHECK_NODE_SELECTOR:
        return mismatch(ask, &rules->node_selector, 1, node);
    case KARL_CHECK_NODE_AFFINITY:
        return mismatch(ask, rules->required_nodes.items, rules->required_nodes.count, node);
    case KARL_CHECK_RESOURCE:
        return shortage(ask, check->which, node);
    case KARL_CHECK_SPREAD_KEY:
        return lacks_label(ask, fit->spreads.items[check->which].key);
    case KARL_CHECK_SPREAD_SKEW:
        return skew(ask, &fit->spreads.items[check->which], node);
    case KARL_CHECK_AFFINITY:
        return loneliness(ask, rules->affinity_terms.items[check->which].key, node);
    default:
        return with_detail(ask, "the node is cordoned");
    }
}

static void blame_ports(const inquiry *ask) {
    const karl_state *state = ask->fit->state;
    KARL_EACH (const karl_host_port, wanted, ask->fit->demand.ports) {
        KARL_EACH_POSTING(user, &state->port_users, wanted->number) {
            const karl_pod *pod = karl_state_pod(state, user->item);
            if (karl_state_runs(state, pod) &&
                karl_ports_clash(
                    wanted, &ask->cluster->demands.items[pod->demand].ports.items[user->part])) {
                karl_objection objection =
                    with_detail(ask, "%s has the host port %u/%s", name_of(ask, user->item),
                                (unsigned)wanted->number, text_of(ask, wanted->protocol));
                objection.pod = user->item;
                object(ask, pod->node, objection);
            }
        }
    }
}

// Objects to each node in the pod's domain, unless another pod has already done so under this rule.
static void blame_pod(inquiry *ask, karl_id pod, karl_id key, karl_str rule) {
    karl_arena *arena = &ask->call->arena;
    const karl_domains *domains = karl_state_domains(ask->fit->state, key);
    karl_id node = ask->cluster->pods.items[pod].node;
    karl_id domain = domains->of_node[node];
    if (ask->end - ask->first == 1 && domains->of_node[ask->first] != domain) {
        return;
    }
    karl_id known = karl_intern_add(arena, &ask->blamed, rule);
    karl_id pair[] = {KARL_NO_ID, known, domain}; // no rule's text begins like this
    uint32_t count = ask->blamed.strings.count;
    if (domain == domains->count ||
        karl_intern_keep(arena, &ask->blamed, arena, (karl_str){(const char *)pair, sizeof pair}) !=
            count) {
        return;
    }
    bool is_own = ask->common.check->kind == KARL_CHECK_ANTI_AFFINITY;
    karl_objection objection =
        with_detail(ask, "%s runs %s%s", name_of(ask, pod), where(ask, key, node),
                    is_own ? "" : ", and the rule is its own");
    objection.pod = pod;
    objection.rule = rule;
    for (uint32_t i = domains->starts[domain]; i < domains->starts[domain + 1]; i++) {
        object(ask, domains->members[i], objection);
    }
}

// One node needs one pod to blame under the rule at hand.
static bool is_settled(const inquiry *ask) {
    return ask->end - ask->first == 1 && ask->blamed.strings.count > 0;
}

static void visit_avoided(void *context, karl_id pod) {
    inquiry *ask = context;
    const karl_affinity_term *term =
        &ask->fit->rules->affinity_terms.items[ask->common.check->which];
    if (!is_settled(ask) && karl_affinity_term_matches(
                                ask->cluster, term, ask->cluster->pods.items[pod].identity, true)) {
        blame_pod(ask, pod, term->key, ask->common.rule);
    }
}

static void visit_avoider(void *context, karl_id pod, const karl_affinity_term *term) {
    inquiry *ask = context;
    karl_rules rules = {0};
    if (term->verb != KARL_AVOID || term->key != ask->common.check->which) {
        return;
    }
    if (term != ask->printed_term) {
        if (!karl_lift_pod_term(ask->call, term->verb, term->words, &rules)) {
            return;
        }
        ask->printed_term = term;
        ask->printed_rule = print_first(ask->call, &rules);
    }
    blame_pod(ask, pod, term->key, ask->printed_rule);
}

static void blame_nodes(const inquiry *ask, const karl_check *check) {
    const karl_fit *fit = ask->fit;
    for (karl_id node = ask->first; node < ask->end; node++) {
        bool is_said = check->kind == KARL_CHECK_NODE_AFFINITY && fit->unnamed &&
                       karl_bits_has(fit->unnamed, node);
        if (!karl_bits_has(check->rejected, node) || is_said) {
            continue;
        }
        if (check->kind == KARL_CHECK_TAINTS) {
            blame_taints(ask, node);
        } else {
            object(ask, node, objection_to(ask, check, node));
        }
    }
}

static karl_objections *inquire(karl_call *call, karl_fit *fit, karl_id first, karl_id end,
                                karl_check_filter *is_wanted) {
    const karl_state *state = fit->state;
    inquiry ask = {call,  fit, state->cluster,
                   first, end, .by_node = KARL_ZEROS(&call->arena, karl_objections, end - first)};
    KARL_EACH (const karl_check, check, fit->checks) {
        if ((is_wanted && !is_wanted(check->kind)) ||
            (end - first == 1 && !karl_bits_has(check->rejected, first))) {
            continue;
        }
        ask.common = (karl_objection){check, .pod = KARL_NO_ID};
        ask.blamed = (karl_intern){0};
        if (!ask.by_node || !rule_behind(call, fit, check, &ask.common.rule)) {
            return NULL;
        }
        if (check->kind == KARL_CHECK_PORTS) {
            blame_ports(&ask);
        } else if (check->kind == KARL_CHECK_ANTI_AFFINITY) {
            karl_state_each_match(state, &fit->rules->affinity_terms.items[check->which].pods,
                                  visit_avoided, &ask);
        } else if (check->kind == KARL_CHECK_OTHERS_ANTI_AFFINITY) {
            karl_state_each_watcher(state, fit->pod.identity, visit_avoider, &ask);
        } else {
            blame_nodes(&ask, check);
        }
    }
    return karl_call_failed(call) ? NULL : ask.by_node;
}

karl_objections *karl_fit_objections(karl_call *call, karl_fit *fit) {
    return inquire(call, fit, 0, fit->state->node_count, NULL);
}

karl_objections *karl_fit_objections_to(karl_call *call, karl_fit *fit, karl_id node,
                                        karl_check_filter *is_wanted) {
    return inquire(call, fit, node, node + 1, is_wanted);
}
