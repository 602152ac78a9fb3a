// Spread rules that count the wrong pods, or have too few domains to spread over.
#include "lint/checks.h"
#include "lint/fix.h"

static void report_mismatch(karl_linter *linter, const karl_lint_rule *rule) {
    KARL_EACH (const karl_range, test, rule->pods.ranges) {
        if (karl_own_passes(&linter->own, test) == KARL_NO) {
            bool may_mean_others =
                linter->own.is_single || (linter->survey && !rule->matches_nobody);
            const karl_rule *fix =
                may_mean_others ? NULL : karl_fix_select_self(&linter->call->arena, rule->rule);
            karl_lint_report(
                linter, rule,
                (karl_finding){KARL_FAULT_SPREAD_OF_OTHERS, .words = {test->key}, .fix = fix});
            return;
        }
    }
}

void karl_lint_report_min_domains(karl_linter *linter, const karl_lint_rule *rule,
                                  long long domains, long long running) {
    karl_lint_report(linter, rule,
                     (karl_finding){KARL_FAULT_TOO_FEW_DOMAINS, rule->spread->min_domains.origin,
                                    .numbers = {domains, running, linter->own.replicas - running}});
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
    karl_lint_report(
        linter, rule,
        (karl_finding){KARL_FAULT_ONE_DOMAIN_OF_MANY, .numbers = {spread->max_skew.value},
                       .words = {is_unknown ? KARL_STR("the rest") : karl_buffer_str(&rest)}});
}

// Below minDomains the scheduler takes the emptiest domain to hold no pod.
static void check_domains(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_spread *spread = rule->spread;
    long long domains = karl_lint_most_domains(linter, spread->topology.key.text);
    long long running = domains * spread->max_skew.value;
    if (domains > 0 && domains < spread->min_domains.value && running < linter->own.replicas &&
        spread->node_affinity_policy != KARL_NAME_IGNORE && rule->matches_own == KARL_YES) {
        karl_lint_report_min_domains(linter, rule, domains, running);
    } else if (domains == 1) {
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
        if (linter->live_terms.count > 0 && !rule->lacks_domains) {
            check_domains(linter, rule);
        }
    }
}
