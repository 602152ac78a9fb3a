// Anti-affinity among a workload's own pods, which allows one replica in each domain.
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/known_keys.h"

// Adds the rule that spreads the replicas without a cap.
static void report_cap(karl_linter *linter, const karl_lint_rule *avoid, karl_finding finding) {
    const karl_layout *layout = linter->subject->workload.layout;
    bool can_spread = !layout || layout->fields[KARL_FIELD_SPREAD] != KARL_NO_NAME;
    finding.advice = can_spread ? KARL_ADVICE_USUAL : KARL_ADVICE_REPEL;
    finding.fix = karl_fix_set_verb(karl_fix_copy(&linter->call->arena, avoid->rule),
                                    can_spread ? KARL_SPREAD : KARL_REPEL);
    karl_lint_report(linter, avoid, finding);
}

static void check_count(karl_linter *linter, karl_lint_rule *avoid) {
    const karl_topology *topology = &avoid->term->topology;
    long long domains = avoid->open_domains;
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

static void check_width(karl_linter *linter, const karl_lint_rule *avoid) {
    long long replicas = linter->own.replicas;
    if (replicas != 0 && replicas != 1 && karl_topology_holds_many_nodes(&avoid->term->topology)) {
        report_cap(linter, avoid, (karl_finding){.fault = KARL_FAULT_CAPPED_BY_DOMAINS});
    }
}

void karl_lint_replica_caps(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_AVOID) && rule->matches_own == KARL_YES) {
            check_count(linter, rule);
            check_width(linter, rule);
        }
    }
}
