// Spread rules that count the wrong pods, or have too few domains to spread over.
#include "lint/checks.h"
#include "lint/fix.h"

static void report_mismatch(karl_linter *linter, const karl_lint_rule *rule) {
    KARL_EACH (const karl_range, test, rule->pods.ranges) {
        if (karl_own_passes(&linter->own, test) == KARL_NO) {
            const karl_rule *fix = karl_fix_select_self(&linter->call->arena, rule->rule);
            karl_lint_report(
                linter, rule,
                (karl_finding){KARL_FAULT_SPREAD_OF_OTHERS, .words = {test->key}, .fix = fix});
            return;
        }
    }
}

// Below minDomains the scheduler takes the emptiest domain to hold no pod.
static bool check_min_domains(karl_linter *linter, const karl_lint_rule *rule, long long domains) {
    long long running = domains * rule->spread->max_skew.value;
    long long pending = linter->own.replicas - running;
    if (domains >= rule->spread->min_domains.value || rule->matches_own != KARL_YES ||
        pending <= 0) {
        return false;
    }
    karl_rule *fix = karl_fix_copy(&linter->call->arena, rule->rule);
    karl_lint_report(linter, rule,
                     (karl_finding){KARL_FAULT_TOO_FEW_DOMAINS, rule->spread->min_domains.origin,
                                    .numbers = {domains, running, pending},
                                    .fix = karl_fix_drop_option(fix, KARL_OPTION_MIN_DOMAINS)});
    return true;
}

static void report_one_domain(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_spread *spread = rule->spread;
    long long pending = linter->own.replicas - spread->max_skew.value;
    bool is_unknown = linter->own.replicas == KARL_UNKNOWN_COUNT;
    if (!spread->is_hard || spread->node_affinity_policy != KARL_NAME_IGNORE ||
        rule->matches_own != KARL_YES || (pending <= 0 && !is_unknown)) {
        karl_lint_report(linter, rule, (karl_finding){.fault = KARL_FAULT_ONE_DOMAIN});
        return;
    }
    karl_buffer rest = karl_buffer_in(&linter->call->arena);
    karl_buffer_printf(&rest, "%lld will", pending);
    karl_rule *fix = karl_fix_copy(&linter->call->arena, rule->rule);
    karl_lint_report(
        linter, rule,
        (karl_finding){KARL_FAULT_ONE_DOMAIN_OF_MANY, .numbers = {spread->max_skew.value},
                       .words = {is_unknown ? KARL_STR("the rest") : karl_buffer_str(&rest)},
                       .fix = karl_fix_drop_option(fix, KARL_OPTION_NODE_AFFINITY_POLICY)});
}

static void check_domains(karl_linter *linter, const karl_lint_rule *rule) {
    long long domains = karl_lint_most_domains(linter, rule->spread->topology.key.text);
    bool is_honoured = rule->spread->node_affinity_policy != KARL_NAME_IGNORE;
    if (domains > 0 && !(is_honoured && check_min_domains(linter, rule, domains)) && domains == 1) {
        report_one_domain(linter, rule);
    }
}

void karl_lint_spread_rules(karl_linter *linter) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!rule->spread || rule->is_void) {
            continue;
        }
        if (rule->matches_own == KARL_NO) {
            report_mismatch(linter, rule);
        }
        if (linter->live_terms.count > 0) {
            check_domains(linter, rule);
        }
    }
}
