// Mistakes that only KubeVirt's VMs and Forklift's Plans can make.
#include "lint/checks.h"
#include "lint/migrations.h"
#include "virt/plan.h"

static void check_reserved_labels(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_value *labels = karl_workload_labels(&linter->subject->workload);
    KARL_EACH (const karl_range, test, rule->pods.ranges) {
        const karl_value *given = karl_controller_sets(linter->own.controller, test->key)
                                      ? karl_value_get(labels, test->key)
                                      : &KARL_ABSENT;
        if (given->kind == KARL_STRING && test->is_listed &&
            karl_range_admits(test, karl_value_str(given))) {
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_RESERVED_LABEL, .words = {test->key}});
            return;
        }
    }
}

static void check_vm_only_labels(karl_linter *linter, const karl_lint_rule *rule) {
    static const char *const KEYS[] = {"migration", "plan", "plan-name", "plan-namespace", "vmID"};
    const karl_value *labels = karl_workload_labels(&linter->subject->workload);
    // Convertors do have them.
    for (size_t i = 0;
         i < KARL_COUNT(KEYS) && !karl_set_range(&rule->pods, KARL_STR("forklift.app")); i++) {
        const karl_range *test = karl_set_range(&rule->pods, karl_str_of(KEYS[i]));
        if (test && !test->may_be_absent && !karl_value_find(labels, test->key)) {
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_VM_ONLY_LABEL, .words = {test->key}});
            return;
        }
    }
}

// The names that a Plan's VMs lose, and that none of them takes on.
typedef struct {
    karl_intern before, after;
    karl_ids successors; // by name before
} renamings;

static renamings renamings_of(karl_linter *linter) {
    karl_call *call = linter->call;
    const karl_value *items = KARL_GET(linter->subject->workload.holder->value, "vms");
    renamings names = {0};
    for (uint32_t i = 0; items->kind == KARL_LIST && i < items->count; i++) {
        const karl_source_vm *source = NULL;
        if (!karl_inventory_find(call, linter->inventory, &items->items[i], &source)) {
            karl_lint_take_error(linter);
        }
        karl_id before = karl_intern_add(&call->arena, &names.before,
                                         karl_source_vm_name(&items->items[i], source));
        karl_id after =
            karl_intern_add(&call->arena, &names.after,
                            karl_target_vm_name(&call->arena, &items->items[i], source));
        (void)(before == names.successors.count &&
               KARL_APPEND(&call->arena, &names.successors, after));
    }
    return call->arena.exhausted ? (renamings){0} : names;
}

static void check_old_names(karl_linter *linter, const karl_lint_rule *rule,
                            const renamings *names) {
    static const char *const KEYS[] = {"app", "vm.kubevirt.io/name", "vmi.kubevirt.io/id"};
    for (size_t i = 0; i < KARL_COUNT(KEYS); i++) {
        const karl_range *test = karl_set_range(&rule->pods, karl_str_of(KEYS[i]));
        for (uint32_t at = 0; test && at < test->values.count; at++) {
            karl_str value = test->values.items[at];
            karl_id old = value.size > 0 ? karl_intern_find(&names->before, value) : KARL_NO_ID;
            if (old < names->successors.count &&
                karl_intern_find(&names->after, value) == KARL_NO_ID) {
                karl_str name = names->after.strings.items[names->successors.items[old]];
                karl_lint_report(
                    linter, rule,
                    (karl_finding){KARL_FAULT_RENAMED_VM, .words = {value, name, test->key}});
                return;
            }
        }
    }
}

static void check_plan(karl_linter *linter) {
    renamings names = renamings_of(linter);
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_live(rule, KARL_PODS)) {
            check_reserved_labels(linter, rule);
            check_vm_only_labels(linter, rule);
            check_old_names(linter, rule, &names);
        }
    }
}

static bool names_nodes(const karl_lint_rule *rule) {
    const karl_selector_set *set = rule->alternatives.items;
    return karl_set_range(set, KARL_NODE_NAME_KEY) ||
           karl_set_range(set, KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]);
}

static const karl_lint_rule *node_rule_to_blame(const karl_linter *linter) {
    const karl_lint_rule *blamed = NULL;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_hard_node_rule(rule) && (!blamed || names_nodes(rule))) {
            blamed = rule;
        }
    }
    return blamed;
}

static bool is_per_node(const karl_lint_rule *rule) {
    return karl_str_equal(rule->rule->topology.key.text, KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]);
}

// One that ties the VM to its node comes first, and one that only needs a spare node last.
static const karl_lint_rule *pod_rule_to_blame(const karl_linter *linter) {
    const karl_lint_rule *blamed = NULL;
    int worst = 0;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        int guilt = karl_lint_is_pod_rule(rule, KARL_REQUIRE) ? (is_per_node(rule) ? 5 : 1)
                    : karl_lint_is_pod_rule(rule, KARL_AVOID) ? (is_per_node(rule) ? 3 : 4)
                    : rule->spread && rule->spread->is_hard   ? 2
                                                              : 0;
        blamed = guilt > worst ? rule : blamed;
        worst = guilt > worst ? guilt : worst;
    }
    return blamed;
}

static void report_stuck(karl_linter *linter, const karl_stuck_vm *stuck) {
    karl_finding finding = {KARL_FAULT_UNMOVABLE_VM, .words = {stuck->name, stuck->message}};
    const karl_lint_rule *rule = NULL;
    if (stuck->lacks_target) {
        finding.fault = stuck->is_held_by_pod_rules ? KARL_FAULT_STUCK_VM : KARL_FAULT_STRANDED_VM;
        rule = (stuck->is_held_by_pod_rules ? pod_rule_to_blame : node_rule_to_blame)(linter);
    } else {
        finding.origin = linter->subject->workload.holder->value;
    }
    if (rule || finding.origin) {
        karl_lint_report(linter, rule, finding);
    }
}

// Without a cluster, only what holds in every one is reported.
static void check_migration(karl_linter *linter) {
    const karl_lint_rule *pin = node_rule_to_blame(linter);
    const karl_lint_rule *tie = pod_rule_to_blame(linter);
    if (pin && (linter->most_nodes == 1 || linter->usable_nodes == 1)) {
        karl_lint_report(linter, pin, (karl_finding){.fault = KARL_FAULT_PINNED_VM});
    } else if (tie && tie->rule->verb == KARL_REQUIRE && is_per_node(tie) &&
               tie->matches_own == KARL_YES) {
        karl_lint_report(linter, tie, (karl_finding){.fault = KARL_FAULT_TIED_VM});
    } else if (linter->survey && karl_stuck_vm_of(linter->survey, linter->subject)) {
        report_stuck(linter, karl_stuck_vm_of(linter->survey, linter->subject));
    }
}

void karl_lint_virtual_machines(karl_linter *linter) {
    if (!linter->own.is_vm) {
        return;
    }
    const karl_value *strategy =
        KARL_GET(linter->subject->workload.holder->value, "evictionStrategy");
    if (linter->live_terms.count > 0 && !karl_value_is_text(strategy, KARL_STR("None"))) {
        check_migration(linter);
    }
    if (karl_is_plan_target(linter->subject)) {
        check_plan(linter);
    }
}
