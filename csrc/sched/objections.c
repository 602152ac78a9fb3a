#include "sched/objections.h"

#include "lang/printer.h"
#include "sched/message.h"

karl_str karl_say_rule(karl_call *call, const karl_rules *rules) {
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_print_rule(&text, rules->items);
    return karl_buffer_str(&text);
}

const char *karl_say(const karl_inquiry *ask, karl_id symbol) {
    return karl_printable(ask->call, karl_symbol_text(ask->cluster, symbol));
}

const char *karl_say_pod(const karl_inquiry *ask, karl_id pod) {
    return karl_printable(ask->call, karl_pod_full_name(ask->cluster, pod));
}

const char *karl_say_domain(const karl_inquiry *ask, karl_id key, karl_id node) {
    if (key == KARL_SYMBOL_HOSTNAME) {
        return "on this node";
    }
    const char *short_name = key == KARL_SYMBOL_ZONE     ? "zone"
                             : key == KARL_SYMBOL_REGION ? "region"
                             : key == KARL_SYMBOL_RACK   ? "rack"
                                                         : NULL;
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    karl_buffer_printf(
        &text, "in %s%c%s", short_name ? short_name : karl_say(ask, key), short_name ? ' ' : '=',
        karl_say(ask, karl_label_value(&ask->cluster->nodes.items[node].labels, key)));
    return karl_buffer_text(&text);
}

karl_objection karl_objection_of(const karl_inquiry *ask, const char *format, ...) {
    karl_buffer detail = karl_buffer_in(&ask->call->arena);
    va_list arguments;
    va_start(arguments, format);
    karl_buffer_vprintf(&detail, format, arguments);
    va_end(arguments);
    return (karl_objection){ask->check, KARL_NO_ID, ask->rule,
                            KARL_NO_ID, NULL,       karl_buffer_str(&detail)};
}

static bool is_in_question(const karl_inquiry *ask, karl_id node) {
    return node >= ask->first && node < ask->end &&
           (!ask->nodes || karl_bits_has(ask->nodes, node));
}

void karl_object_to(const karl_inquiry *ask, karl_id node, karl_objection objection) {
    objection.node = node;
    if (is_in_question(ask, node)) {
        (void)KARL_APPEND(&ask->call->arena, &ask->by_node[node - ask->first], objection);
    }
}

karl_objection *karl_recall_objection(karl_inquiry *ask, const void *subject, size_t size) {
    karl_arena *arena = &ask->call->arena;
    karl_id id = karl_intern_keep(arena, &ask->subjects, arena, (karl_str){subject, size});
    (void)(id == ask->made.count && KARL_APPEND(arena, &ask->made, (karl_objection){0}));
    return id < ask->made.count ? &ask->made.items[id] : NULL;
}

// The value is KARL_NO_ID if the node has no such label.
static void object_to_label(karl_inquiry *ask, karl_id node, karl_label label) {
    karl_objection *known = karl_recall_objection(ask, &label, sizeof label);
    if (known && !known->check) {
        *known = label.value == KARL_NO_ID
                     ? karl_objection_of(ask, "the node has no label %s", karl_say(ask, label.key))
                     : karl_objection_of(ask, "the node has %s=%s", karl_say(ask, label.key),
                                         karl_say(ask, label.value));
    }
    if (known) {
        karl_object_to(ask, node, *known);
    }
}

void karl_object_to_lack(karl_inquiry *ask, karl_id node, karl_id key) {
    object_to_label(ask, node, (karl_label){key, KARL_NO_ID});
}

void karl_object_to_mismatch(karl_inquiry *ask, karl_id node, const karl_matcher *terms,
                             uint32_t count) {
    for (uint32_t i = 0; count == 1 && i < terms->tests.count; i++) {
        const karl_label_test *test = &terms->tests.items[i];
        karl_id value = karl_label_value(&ask->cluster->nodes.items[node].labels, test->key);
        if (test->key != KARL_NO_ID && !karl_label_test_passes(ask->cluster, test, value)) {
            object_to_label(ask, node, (karl_label){test->key, value});
            return;
        }
    }
    karl_object(ask, node,
                count == 1 ? "the node does not match" : "the node matches no alternative");
}

static void object_with_reason(karl_inquiry *ask, karl_id node) {
    karl_buffer reason = karl_buffer_in(&ask->call->arena);
    karl_check_add_reason(&reason, ask->check, node);
    karl_object(ask, node, "%s", karl_printable(ask->call, karl_buffer_str(&reason)));
}

static bool hear(karl_inquiry *ask, const karl_check *check) {
    const karl_check_type *type = check->type;
    karl_rules rules = {0};
    if (type->lift && !type->lift(ask->call, check, &rules)) {
        return false;
    }
    ask->check = check;
    ask->subjects = (karl_intern){0};
    ask->made.count = 0;
    ask->rule = rules.count > 0 ? karl_say_rule(ask->call, &rules) : (karl_str){0};
    if (type->object_to_all) {
        type->object_to_all(ask);
        return true;
    }
    void (*object)(karl_inquiry *, karl_id) = type->object ? type->object : object_with_reason;
    if (!ask->nodes) {
        object(ask, ask->first);
        return true;
    }
    KARL_EACH_COMMON (node, check->rejected, ask->nodes, ask->cycle->state->chunks) {
        object(ask, node);
    }
    return true;
}

// About `nodes`, or without those about the `first` alone.
static karl_objections *inquire(karl_call *call, karl_cycle *cycle, karl_id first,
                                const uint64_t *nodes, uint32_t causes) {
    karl_id end = nodes ? cycle->state->node_count : first + 1;
    karl_inquiry ask = {call,
                        cycle,
                        cycle->state->cluster,
                        first,
                        end,
                        nodes,
                        .by_node = KARL_ZEROS(&call->arena, karl_objections, end - first)};
    karl_checks checks = karl_cycle_checks(cycle);
    for (uint32_t i = 0; ask.by_node && i < checks.count; i++) {
        const karl_check *check = checks.items[i];
        bool is_wanted =
            causes >> check->type->cause & 1 &&
            (nodes ? karl_bits_next(check->rejected, nodes, cycle->state->chunks, 0) != KARL_NO_ID
                   : karl_bits_has(check->rejected, first));
        if (is_wanted && !hear(&ask, check)) {
            return NULL;
        }
    }
    return karl_call_failed(call) || karl_state_exhausted(cycle->state) ? NULL : ask.by_node;
}

karl_objections *karl_cycle_objections_to(karl_call *call, karl_cycle *cycle, karl_id node,
                                          uint32_t causes) {
    return inquire(call, cycle, node, NULL, causes);
}

karl_objections *karl_cycle_objections(karl_call *call, karl_cycle *cycle, const uint64_t *nodes) {
    karl_state *state = cycle->state;
    karl_objections *by_node = inquire(call, cycle, 0, nodes, KARL_EVERY_CAUSE);
    karl_bits contested = KARL_NEW(&call->arena, uint64_t, state->chunks);
    if (!by_node || !contested) {
        return NULL;
    }
    karl_cycle_find_contested(cycle, contested);
    KARL_EACH_COMMON (node, contested, nodes, state->chunks) {
        karl_state_mark mark;
        karl_cycle_judge(cycle, node, &mark);
        const karl_objections *own = karl_cycle_objections_to(call, cycle, node, KARL_EVERY_CAUSE);
        karl_state_roll_back(state, mark);
        if (!own) {
            return NULL;
        }
        by_node[node] = *own;
    }
    return by_node;
}
