#include "plugins/default_spread.h"

#define SYSTEM_DEFAULT(label, name, skew)                                            \
    {                                                                                \
        .topology = {{KARL_STR_INIT(label), NULL}, name}, .max_skew = { skew, NULL } \
    }

static const karl_spread SYSTEM_DEFAULTS[] = {
    SYSTEM_DEFAULT("kubernetes.io/hostname", KARL_NAME_HOSTNAME_LABEL, 3),
    SYSTEM_DEFAULT("topology.kubernetes.io/zone", KARL_NAME_ZONE_LABEL, 5),
};

static const karl_spread_term SYSTEM_TERMS[] = {{.key = KARL_SYMBOL_HOSTNAME},
                                                {.key = KARL_SYMBOL_ZONE}};

const karl_pod_rules KARL_SYSTEM_SPREADS = {
    .placement.spreads = {(karl_spread *)SYSTEM_DEFAULTS, 2, 2},
    .spreads = {(karl_spread_term *)SYSTEM_TERMS, 2, 2},
};

const karl_pod_rules *karl_default_spreads(const karl_slot *slot) {
    const karl_pod_rules *given = slot->state->cluster->default_spreads;
    given = given ? given : slot->settings->default_spreads;
    return given ? given : &KARL_SYSTEM_SPREADS;
}

static void add_tests(const karl_slot *slot, karl_matcher *matcher, const karl_matcher *more) {
    KARL_EACH (const karl_label_test, test, more->tests) {
        (void)KARL_APPEND(slot->arena, &matcher->tests, *test);
    }
}

const karl_matcher *karl_default_spread_selector(const karl_slot *slot) {
    const karl_cycle *cycle = slot->cycle;
    const karl_cluster *cluster = cycle->state->cluster;
    karl_matcher matcher = {0};
    KARL_EACH (const karl_label, label, cycle->identity.labels) {
        KARL_EACH_POSTING (entry, &cycle->state->index.services, label->value) {
            const karl_pod_group *service = karl_group_at(cluster, entry->item);
            if (entry->key == label->key &&
                service->namespace_name == cycle->identity.namespace_name &&
                karl_matcher_matches(cluster, &service->selector, &cycle->identity.labels)) {
                add_tests(slot, &matcher, &service->selector);
            }
        }
    }
    karl_id owner = karl_directory_find(&cluster->group_directory, cycle->pod.owner);
    if (owner != KARL_NO_ID) {
        add_tests(slot, &matcher, &karl_group_at(cluster, owner)->selector);
    }
    return karl_array_copy(slot->arena, &matcher, sizeof matcher);
}
