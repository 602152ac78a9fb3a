// The scheduler's own words.
#include "doc/json_sink.h"
#include "sched/reasons.h"

#include <stdlib.h>

#define NODE_AFFINITY \
    { "NodeAffinity", "node(s) didn't match Pod's node affinity/selector" }
#define SPREAD "node(s) didn't match pod topology spread constraints"

static const struct {
    const char *plugin;
    const char *reason;
} CHECKS[] = {
    [KARL_CHECK_NAMED_NODES] = {"NodeAffinity", "node(s) didn't satisfy plugin(s) [NodeAffinity]"},
    [KARL_CHECK_CORDON] = {"NodeUnschedulable", "node(s) were unschedulable"},
    [KARL_CHECK_NODE_NAME] = {"NodeName", "node(s) didn't match the requested node name"},
    [KARL_CHECK_TAINTS] = {"TaintToleration", "node(s) had untolerated taint(s)"},
    [KARL_CHECK_NODE_SELECTOR] = NODE_AFFINITY,
    [KARL_CHECK_NODE_AFFINITY] = NODE_AFFINITY,
    [KARL_CHECK_PORTS] = {"NodePorts",
                          "node(s) didn't have free ports for the requested pod ports"},
    [KARL_CHECK_RESOURCE] = {"NodeResourcesFit", "Insufficient "},
    [KARL_CHECK_SPREAD_KEY] = {"PodTopologySpread", SPREAD " (missing required label)"},
    [KARL_CHECK_SPREAD_SKEW] = {"PodTopologySpread", SPREAD},
    [KARL_CHECK_AFFINITY] = {"InterPodAffinity", "node(s) didn't match pod affinity rules"},
    [KARL_CHECK_ANTI_AFFINITY] = {"InterPodAffinity",
                                  "node(s) didn't match pod anti-affinity rules"},
    [KARL_CHECK_OTHERS_ANTI_AFFINITY] =
        {"InterPodAffinity", "node(s) didn't satisfy existing pods anti-affinity rules"},
};

const char *karl_check_plugin(const karl_check *check) {
    return CHECKS[check->kind].plugin;
}

void karl_check_add_reason(karl_buffer *out, const karl_cluster *cluster, const karl_check *check) {
    bool is_resource = check->kind == KARL_CHECK_RESOURCE;
    if (is_resource && check->which == KARL_SYMBOL_PODS) {
        karl_buffer_add_text(out, "Too many pods");
        return;
    }
    karl_buffer_add_text(out, CHECKS[check->kind].reason);
    karl_buffer_add(out, is_resource ? karl_symbol_text(cluster, check->which) : KARL_STR(""));
}

typedef struct {
    const karl_check *check; // the first with this reason
    uint32_t count;
    karl_str text;
} reason_count;

typedef KARL_ARRAY(reason_count) reason_counts;

static void count_reason(karl_arena *arena, reason_counts *counts, const karl_check *check,
                         uint32_t count) {
    KARL_EACH (reason_count, known, *counts) {
        if (check->kind != KARL_CHECK_RESOURCE &&
            strcmp(CHECKS[known->check->kind].reason, CHECKS[check->kind].reason) == 0) {
            known->count += count;
            return;
        }
    }
    (void)KARL_APPEND(arena, counts, ((reason_count){check, .count = count}));
}

// A node counts for its first failure only, but for all of its shortages.
static reason_counts count_reasons(karl_arena *arena, karl_fit *fit) {
    uint32_t words = fit->state->words;
    karl_bits counted = fit->spare[0];
    karl_bits passed = fit->spare[1];
    karl_bits_copy(passed, fit->state->present, words);
    reason_counts counts = {0};
    bool follows_resource = false;
    KARL_EACH (const karl_check, check, fit->checks) {
        if (!follows_resource || check->kind != KARL_CHECK_RESOURCE) {
            karl_bits_copy(counted, passed, words);
        }
        follows_resource = check->kind == KARL_CHECK_RESOURCE;
        uint32_t count = karl_bits_count_common(counted, check->rejected, words);
        if (count > 0) {
            count_reason(arena, &counts, check, count);
        }
        karl_bits_remove(passed, check->rejected, words);
    }
    return counts;
}

static int compare_texts(const void *a, const void *b) {
    return karl_str_compare(((const reason_count *)a)->text, ((const reason_count *)b)->text);
}

static void add_reasons(karl_buffer *out, karl_fit *fit) {
    karl_arena_mark mark = karl_arena_mark_here(fit->arena);
    reason_counts counts = count_reasons(fit->arena, fit);
    KARL_EACH (reason_count, reason, counts) {
        karl_buffer text = karl_buffer_in(fit->arena);
        karl_buffer_printf(&text, "%u ", (unsigned)reason->count);
        karl_check_add_reason(&text, fit->state->cluster, reason->check);
        reason->text = karl_buffer_str(&text);
    }
    if (counts.count > 1) {
        qsort(counts.items, counts.count, sizeof *counts.items, compare_texts);
    }
    KARL_EACH (const reason_count, reason, counts) {
        karl_buffer_add_text(out, reason == counts.items ? "" : ", ");
        karl_buffer_add(out, reason->text);
    }
    karl_arena_rewind(fit->arena, mark);
}

static bool has_bad_bound(const karl_requirement *test) {
    long long bound = 0;
    return karl_operator_compares(test->op) &&
           !karl_str_to_integer(test->values.items->text, &bound);
}

// The scheduler's words for the first bound that is no integer; ours for any other fault.
static void add_fault(karl_buffer *out, const karl_node_terms *terms) {
    for (unsigned term = 0; term < terms->count; term++) {
        unsigned index = 0;
        KARL_EACH (const karl_requirement, test, terms->items[term].selector.requirements) {
            if (has_bad_bound(test)) {
                karl_buffer_printf(
                    out, "[%u].matchExpressions[%u].values[0]: Invalid value: ", term, index);
                karl_json_add_string(out, test->values.items->text);
                karl_buffer_add_text(out,
                                     ": for 'Gt', 'Lt' operators, the value must be an integer");
                return;
            }
            index += !test->on_name;
        }
    }
    karl_buffer_add_text(out, "a preferred term has a value that no label can have");
}

bool karl_fit_add_message(karl_buffer *out, karl_fit *fit) {
    if (karl_fit_is_unscorable(fit)) {
        karl_buffer_add_text(out, "running PreScore plugin \"NodeAffinity\": ");
        add_fault(out, &fit->rules->placement.preferred_nodes);
    } else if (fit->feasible_count > 0) {
        return false;
    } else if (fit->state->present_count == 0) {
        karl_buffer_add_text(out, "no nodes available to schedule pods");
    } else {
        karl_buffer_printf(out, "0/%u nodes are available: ", (unsigned)fit->state->present_count);
        if (fit->names_conflict) {
            karl_buffer_add_text(out, "pod affinity terms conflict");
        } else {
            add_reasons(out, fit);
        }
        karl_buffer_add_byte(out, '.');
    }
    return true;
}

void karl_taint_add_text(karl_buffer *out, const karl_cluster *cluster, const karl_taint *taint) {
    karl_buffer_add(out, karl_symbol_text(cluster, taint->key));
    karl_buffer_add_text(out, taint->value == KARL_SYMBOL_EMPTY ? "" : "=");
    karl_buffer_add(out, karl_symbol_text(cluster, taint->value));
    karl_buffer_add_byte(out, ':');
    karl_buffer_add(out, KARL_NAME_TEXTS[taint->effect]);
}

karl_taint_pattern karl_taint_as_pattern(const karl_cluster *cluster, const karl_taint *taint) {
    return (karl_taint_pattern){.key.text = karl_symbol_text(cluster, taint->key),
                                .value.text = karl_symbol_text(cluster, taint->value),
                                .effect = taint->effect,
                                .any_value = taint->value == KARL_SYMBOL_EMPTY};
}

void karl_amount_add_text(karl_buffer *out, karl_amount amount) {
    static const char *const SUFFIXES[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"};
    long long number = amount.amount < 0x1p63 ? (long long)amount.amount : INT64_MAX;
    if (amount.name == KARL_SYMBOL_CPU) {
        bool is_whole = number % 1000 == 0;
        karl_buffer_printf(out, "%lld%s", is_whole ? number / 1000 : number, is_whole ? "" : "m");
        return;
    }
    size_t step = 0;
    for (; amount.name != KARL_SYMBOL_PODS && number > 0 && number % 1024 == 0 &&
           step + 1 < KARL_COUNT(SUFFIXES);
         step++) {
        number /= 1024;
    }
    karl_buffer_printf(out, "%lld%s", number, SUFFIXES[step]);
}
