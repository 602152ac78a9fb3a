// Anti-affinity among a workload's own pods, which allows one replica in each domain.
#include "kube/known_keys.h"
#include "lint/checks.h"
#include "lint/fix.h"

static bool is_spread_on(const karl_linter *linter, karl_str key) {
    KARL_EACH (const karl_spread, spread, linter->subject->placement.spreads) {
        if (spread->is_hard && karl_str_equal(spread->topology.key.text, key)) {
            return true;
        }
    }
    return false;
}

// SPREAD puts a second replica in a domain only when every domain has one. So it can stand for an
// AVOID of the replicas, but not for one that also keeps them from other pods.
static void report_cap(karl_linter *linter, const karl_lint_rule *avoid, karl_finding finding) {
    const karl_layout *layout = linter->subject->workload.layout;
    if (layout && layout->fields[KARL_FIELD_SPREAD] == KARL_NO_NAME && !layout->overlay) {
        finding.advice = KARL_ADVICE_REPEL;
    } else if (!karl_lint_selects_only_own(linter, avoid)) {
        finding.advice = KARL_ADVICE_SPREAD_ONLY_OWN;
    } else if (!is_spread_on(linter, avoid->term->topology.key.text)) {
        finding.fix =
            karl_fix_set_verb(karl_fix_copy(&linter->call->arena, avoid->rule), KARL_SPREAD);
    }
    karl_lint_report(linter, avoid, finding);
}

static void check_count(karl_linter *linter, karl_lint_rule *avoid) {
    const karl_topology *topology = &avoid->term->topology;
    long long domains = avoid->room;
    // A node that lacks the label takes any number of replicas, but none lacks its hostname.
    if (domains == 0 && (topology->well_known == KARL_NAME_HOSTNAME_LABEL ||
                         karl_lint_most_values(linter, topology->key.text) > 0)) {
        domains = karl_lint_most_domains(linter, topology->key.text);
    }
    long long replicas = linter->own.replicas;
    avoid->has_no_spare_domain = domains > 0 && replicas >= domains;
    if (domains > 0 && replicas > domains) {
        report_cap(linter, avoid,
                   (karl_finding){KARL_FAULT_TOO_MANY_REPLICAS,
                                  .numbers = {domains, replicas, replicas - domains}});
    }
}

static void check_wide_topology(karl_linter *linter, const karl_lint_rule *avoid) {
    long long replicas = linter->own.replicas;
    if (replicas != 0 && replicas != 1 && karl_topology_holds_many_nodes(&avoid->term->topology)) {
        report_cap(linter, avoid, (karl_finding){.fault = KARL_FAULT_CAPPED_BY_DOMAINS});
    }
}

void karl_lint_replica_caps(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_AVOID) && rule->matches_own == KARL_YES) {
            check_count(linter, rule);
            check_wide_topology(linter, rule);
        }
    }
}
