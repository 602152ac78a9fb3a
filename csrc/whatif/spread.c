// How pods are spread over the cluster.
#include "sched/domains.h"
#include "whatif/report.h"

static bool emit_domains(karl_whatif *ask, karl_name name, karl_id key, const uint32_t *by_node) {
    const karl_domains *domains = karl_state_domains(ask->sim->state, key);
    if (!domains) {
        return false;
    }
    karl_sink_open_map(ask->sink, name, domains->count);
    for (karl_id domain = 0; domain < domains->count; domain++) {
        uint32_t count = 0;
        for (uint32_t i = domains->starts[domain]; i < domains->starts[domain + 1]; i++) {
            count += by_node[domains->members[i]];
        }
        karl_sink_key(ask->sink,
                      karl_symbol_text(ask->sim->state->cluster, domains->values[domain]));
        karl_sink_integer(ask->sink, KARL_NO_NAME, count);
    }
    karl_sink_close(ask->sink);
    return true;
}

bool karl_emit_spread(karl_whatif *ask, const karl_ids *pods) {
    const karl_cluster *cluster = ask->sim->state->cluster;
    uint32_t *by_node = KARL_ZEROS(&ask->call->arena, uint32_t, cluster->nodes.count);
    if (!by_node) {
        return false;
    }
    KARL_EACH (const karl_id, pod, *pods) {
        if (karl_pod_at(cluster, *pod)->node != KARL_NO_ID) {
            by_node[karl_pod_at(cluster, *pod)->node]++;
        }
    }
    karl_sink_open_map(ask->sink, KARL_NAME_SPREAD, 4);
    karl_sink_open_map(ask->sink, KARL_NAME_NODES, 0);
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        if (by_node[node] > 0) {
            karl_sink_key(ask->sink, karl_symbol_text(cluster, cluster->nodes.items[node].name));
            karl_sink_integer(ask->sink, KARL_NO_NAME, by_node[node]);
        }
    }
    karl_sink_close(ask->sink);
    if (!emit_domains(ask, KARL_NAME_RACKS, KARL_SYMBOL_RACK, by_node) ||
        !emit_domains(ask, KARL_NAME_ZONES, KARL_SYMBOL_ZONE, by_node) ||
        !emit_domains(ask, KARL_NAME_REGIONS, KARL_SYMBOL_REGION, by_node)) {
        return false;
    }
    karl_sink_close(ask->sink);
    return true;
}
