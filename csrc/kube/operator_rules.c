// The rules that operators make.
#include "kube/operator_rules.h"

#include "kube/fields.h"
#include "kube/node_terms.h"
#include "kube/operator_pods.h"
#include "kube/read.h"

// The origin of a rule that no setting calls for.
static const karl_value *origin_in(const karl_workload *workload, const karl_value *setting) {
    return setting->kind != KARL_NULL ? setting : KARL_GET(workload->object->path->value, "kind");
}

static karl_topology topology_or(const karl_value *key, karl_name usual, karl_origin origin) {
    return karl_topology_of_key(karl_value_str_or_empty(key).size > 0
                                    ? (karl_word){karl_value_str(key), key}
                                    : (karl_word){KARL_NAME_TEXTS[usual], origin});
}

// Keeps the pods apart. A weight of 0 makes that a hard rule.
static bool add_anti_affinity(karl_call *call, karl_pod_term term, long long weight,
                              karl_placement *placement) {
    term.selector.origin = term.origin;
    term.weight = (karl_number){weight, weight > 0 ? term.origin : NULL};
    return term.selector.requirements.count == 0 ||
           KARL_APPEND(&call->arena, &placement->pod_terms[weight > 0 ? KARL_REPEL : KARL_AVOID],
                       term);
}

// A constraint of the user's on that key takes its place, and may leave the selector to it.
static bool add_spread(karl_call *call, const karl_workload *workload, karl_spread spread,
                       karl_placement *placement) {
    if (!karl_workload_self(call, workload, &spread.selector)) {
        return false;
    }
    KARL_EACH (karl_spread, own, placement->spreads) {
        if (karl_str_equal(own->topology.key.text, spread.topology.key.text)) {
            own->selector = own->selector.requirements.count > 0 ? own->selector : spread.selector;
            return true;
        }
    }
    spread.max_skew = (karl_number){1, spread.origin};
    spread.min_domains = (karl_number){1, NULL};
    return spread.selector.requirements.count == 0 ||
           KARL_APPEND(&call->arena, &placement->spreads, spread);
}

// Demands of each node that it has the label, and if `values` lists any, one of those.
static bool require_label(karl_call *call, karl_word key, const karl_value *values,
                          karl_placement *placement) {
    karl_node_term term = {.selector.origin = key.origin};
    karl_requirement *test = karl_selector_add(&call->arena, &term.selector, key, KARL_EXISTS);
    if (!test || !karl_read_words(call, values, KARL_NAME_ZONES, &test->values)) {
        return false;
    }
    test->op = test->values.count > 0 ? KARL_IN : KARL_EXISTS;
    karl_node_terms own = placement->required_nodes;
    karl_node_terms added = {0};
    karl_node_product product = {0};
    placement->required_nodes = (karl_node_terms){0};
    return KARL_APPEND(&call->arena, &added, term) &&
           (own.count == 0 || karl_node_product_add(call, &product, &own, key.origin)) &&
           karl_node_product_add(call, &product, &added, key.origin) &&
           karl_node_product_expand(call, &product, &placement->required_nodes);
}

bool karl_add_cloudnative_pg_rules(karl_call *call, const karl_workload *workload,
                                   karl_placement *placement) {
    const karl_value *affinity = KARL_GET(workload->holder->value, "affinity");
    const karl_value *is_enabled = KARL_GET(affinity, "enablePodAntiAffinity");
    const karl_value *type = KARL_GET(affinity, "podAntiAffinityType");
    karl_pod_term term = {.origin = origin_in(workload, type)};
    term.topology =
        topology_or(KARL_GET(affinity, "topologyKey"), KARL_NAME_HOSTNAME_LABEL, term.origin);
    return (is_enabled->kind == KARL_BOOLEAN && !is_enabled->boolean) ||
           (karl_workload_self(call, workload, &term.selector) &&
            add_anti_affinity(call, term, karl_value_is_text(type, KARL_STR("required")) ? 0 : 100,
                              placement));
}

bool karl_add_eck_default(karl_call *call, const karl_workload *workload,
                          karl_placement *placement) {
    karl_pod_term term = {.origin = origin_in(workload, &KARL_ABSENT)};
    term.topology = topology_or(&KARL_ABSENT, KARL_NAME_HOSTNAME_LABEL, term.origin);
    if (!karl_workload_self(call, workload, &term.selector)) {
        return false;
    }
    // It is about the whole cluster, whose label sorts before the node set's.
    term.selector.requirements.count = term.selector.requirements.count > 0;
    return add_anti_affinity(call, term, 100, placement);
}

// One node set's zone awareness demands the label for the others too.
bool karl_add_eck_rules(karl_call *call, const karl_workload *workload, karl_placement *placement) {
    const karl_path *section = karl_operand_section(workload);
    const karl_value *sets = section->parent->value;
    const karl_member *aware = karl_value_find(section->value, KARL_STR("zoneAwareness"));
    bool is_own = aware && aware->value.kind != KARL_NULL;
    for (uint32_t i = 0;
         sets->kind == KARL_LIST && i < sets->count && !(aware && aware->value.kind != KARL_NULL);
         i++) {
        aware = karl_value_find(&sets->items[i], KARL_STR("zoneAwareness"));
    }
    if (!aware || aware->value.kind == KARL_NULL) {
        return true;
    }
    karl_spread spread = {.origin = &aware->key, .is_hard = true};
    spread.topology =
        topology_or(KARL_GET(&aware->value, "topologyKey"), KARL_NAME_ZONE_LABEL, spread.origin);
    return require_label(call, spread.topology.key,
                         is_own ? KARL_GET(&aware->value, "zones") : &KARL_ABSENT, placement) &&
           (!is_own || add_spread(call, workload, spread, placement));
}

static bool spreads_each_shard(const karl_workload *workload, const karl_value *constraint) {
    long long shards = 1;
    return karl_value_is_text(KARL_GET(constraint, "additionalLabelSelectors"),
                              KARL_STR("OnShard")) &&
           karl_value_to_integer(karl_operand_field(workload, "shards"), &shards) && shards > 1;
}

// The shards are played as one set of pods, so a constraint on each must not hold any back.
bool karl_add_prometheus_rules(karl_call *call, const karl_workload *workload,
                               karl_placement *placement) {
    (void)call;
    uint32_t kept = 0;
    KARL_EACH (const karl_spread, spread, placement->spreads) {
        if (!spreads_each_shard(workload, spread->origin)) {
            placement->spreads.items[kept++] = *spread;
        }
    }
    placement->spreads.count = kept;
    return true;
}

bool karl_add_rabbitmq_rules(karl_call *call, const karl_workload *workload,
                             karl_placement *placement) {
    const karl_value *is_off = KARL_GET(karl_operand_field(workload, "/metadata.annotations"),
                                        "rabbitmq.com/disable-default-topology-spread-constraints");
    karl_spread spread = {.origin = origin_in(workload, &KARL_ABSENT)};
    spread.topology = topology_or(&KARL_ABSENT, KARL_NAME_ZONE_LABEL, spread.origin);
    return karl_value_is_text(is_off, KARL_STR("true")) ||
           add_spread(call, workload, spread, placement);
}

static bool separate_daemons(karl_call *call, const karl_workload *workload, bool is_hard,
                             karl_placement *placement) {
    const karl_value *count = karl_operand_field(workload, workload->operand->kind->count);
    karl_pod_term term = {.origin = origin_in(workload, count)};
    term.topology = topology_or(&KARL_ABSENT, KARL_NAME_HOSTNAME_LABEL, term.origin);
    return karl_workload_self(call, workload, &term.selector) &&
           add_anti_affinity(call, term, is_hard ? 0 : 50, placement);
}

bool karl_add_rook_mon_rules(karl_call *call, const karl_workload *workload,
                             karl_placement *placement) {
    bool uses_host_network =
        karl_operand_is_set(workload, "network.hostNetwork") ||
        karl_value_is_text(karl_operand_field(workload, "network.provider"), KARL_STR("host"));
    return separate_daemons(
        call, workload,
        uses_host_network || !karl_operand_is_set(workload, "mon.allowMultiplePerNode"), placement);
}

bool karl_add_rook_mgr_rules(karl_call *call, const karl_workload *workload,
                             karl_placement *placement) {
    const karl_value *fault = NULL;
    return karl_operand_count(workload, &fault) < 2 ||
           separate_daemons(call, workload,
                            !karl_operand_is_set(workload, "mgr.allowMultiplePerNode"), placement);
}

bool karl_add_strimzi_rules(karl_call *call, const karl_workload *workload,
                            karl_placement *placement) {
    const karl_object *kafka = workload->operand->kafka;
    const karl_value *key =
        kafka ? karl_value_at_keys(kafka->path->value, KARL_STR("spec.kafka.rack.topologyKey"))
              : karl_operand_field(workload, "rack.topologyKey");
    return key->kind != KARL_STRING ||
           require_label(call, (karl_word){karl_value_str(key), key}, &KARL_ABSENT, placement);
}

bool karl_operator_rules_are_unsure(const karl_workload *workload) {
    const karl_operand *operand = workload->operand;
    const karl_value *spreads = KARL_GET(workload->holder->value, "topologySpreadConstraints");
    for (uint32_t i = 0; spreads->kind == KARL_LIST && i < spreads->count; i++) {
        if (spreads_each_shard(workload, &spreads->items[i]) &&
            karl_value_is_text(KARL_GET(&spreads->items[i], "whenUnsatisfiable"),
                               KARL_STR("DoNotSchedule"))) {
            return true;
        }
    }
    // With this annotation, a Kafka's own count of brokers is ignored.
    const karl_value *pools =
        KARL_GET(karl_operand_field(workload, "/metadata.annotations"), "strimzi.io/node-pools");
    return karl_operand_is_set(workload, operand->kind->unmodelled) ||
           (karl_operand_is_kafka(operand) && karl_value_is_text(pools, KARL_STR("enabled"))) ||
           (operand->kind->inherits == KARL_INHERITS_KAFKA && !operand->kafka) ||
           (operand->kind->self && operand->self.kind == KARL_NULL);
}
