// The what-ifs, apart from rollouts.
#include "api/whatif.h"

#include "base/limits.h"
#include "cluster/change.h"
#include "lang/topology.h"

bool karl_whatif_begin(karl_whatif *ask, karl_cluster *copy, karl_arg options, const char *stage) {
    if (!karl_progress_begin(ask->call, KARL_GET(options, "progress"), stage, &ask->progress) ||
        !(ask->state || (ask->state = karl_state_new(ask->call, copy))) ||
        !karl_read_seed(ask->call, options, ask->state)) {
        return false;
    }
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 8);
    return true;
}

bool karl_whatif_end(karl_whatif *ask) {
    karl_sink_handle(ask->sink, KARL_NAME_CLUSTER, &ask->state->cluster->handle);
    karl_sink_close(ask->sink);
    return !karl_state_exhausted(ask->state);
}

static bool capacity(karl_whatif *ask, karl_cluster *copy, karl_arg subject, karl_arg options) {
    enum { DEFAULT_LIMIT = 100000 };
    long long limit = DEFAULT_LIMIT;
    karl_templates templates = {0};
    return karl_read_integer(ask->call, KARL_GET(options, "limit"), "limit", 1, KARL_MAX_REPLICAS,
                             &limit) &&
           karl_read_templates(ask->call, copy, subject, options, &templates) &&
           karl_check_one_template(ask->call, copy, &templates) &&
           karl_whatif_begin(ask, copy, options, "capacity") &&
           karl_whatif_capacity(ask, templates.items, (uint32_t)limit) && karl_whatif_end(ask);
}

KARL_FUNCTION(cluster_capacity, karl_arg cluster, karl_arg subject, karl_arg options) {
    karl_whatif ask = {call, .sink = result};
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    karl_check_memory(call, copy && capacity(&ask, copy, subject, options));
}

static bool read_each(karl_call *call, karl_cluster *copy, karl_arg each, karl_drain *drain) {
    karl_word word = {0};
    karl_topology topology;
    if (each->kind == KARL_NULL) {
        return true;
    }
    if (!karl_read_string(call, each, "each", &word.text)) {
        return false;
    }
    // Any label of the cluster's will do, even one without a dot.
    bool is_known = karl_topology_find(word.text) == KARL_NO_NAME &&
                    karl_intern_find(&copy->symbols, word.text) != KARL_NO_ID;
    if (!is_known && !karl_topology_read(call, word, &topology)) {
        return false;
    }
    drain->each = karl_symbol(copy, is_known ? word.text : topology.key.text);
    drain->by_node = karl_str_is_keyword(word.text, KARL_STR("node"));
    return true;
}

static bool read_nodes(karl_call *call, karl_cluster *copy, karl_arg targets, karl_drain *drain) {
    karl_ids picked = {0};
    uint32_t words = karl_bits_words(copy->nodes.count);
    bool has_targets = !karl_value_is_list(targets) || targets->count > 0;
    if (!has_targets && drain->each == KARL_NO_ID) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL, "nothing says which nodes to lose");
        return karl_hint(call, "give nodes, or \"each\" to lose every node, rack, zone or region "
                               "in turn");
    }
    if (!karl_cluster_pick(call, copy, targets, &picked, NULL) ||
        !(drain->nodes = KARL_NEW(&call->arena, uint64_t, words))) {
        return false;
    }
    karl_bits_fill(drain->nodes, !has_targets, words);
    KARL_EACH (const karl_id, node, picked) {
        karl_bits_put(drain->nodes, *node, true);
    }
    return (has_targets ? picked.count : copy->nodes.count) > 0 ||
           karl_fail(call, KARL_NOT_FOUND, NULL, "there is no node to lose");
}

KARL_FUNCTION(cluster_drain, karl_arg cluster, karl_arg targets, karl_arg options) {
    karl_whatif ask = {call, .sink = result};
    karl_drain drain = {.each = KARL_NO_ID};
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    karl_check_memory(
        call, copy && read_each(call, copy, KARL_GET(options, "each"), &drain) &&
                  karl_read_flag(call, KARL_GET(options, "delete"), "delete", &drain.deletes) &&
                  read_nodes(call, copy, targets, &drain) &&
                  karl_whatif_begin(&ask, copy, options, "drain") &&
                  karl_whatif_drain(&ask, &drain) && karl_whatif_end(&ask));
}

KARL_FUNCTION(cluster_violations, karl_arg cluster, karl_arg options) {
    karl_whatif ask = {call, .sink = result};
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    if (karl_check_memory(call, copy && karl_whatif_begin(&ask, copy, options, "violations") &&
                                    karl_whatif_violations(&ask))) {
        karl_sink_close(result);
    }
}

KARL_FUNCTION(cluster_suggest, karl_arg cluster, karl_arg subject, karl_arg options) {
    enum { DEFAULT_LIMIT = 5, MOST = 100 };
    karl_whatif ask = {call, .sink = result};
    long long limit = DEFAULT_LIMIT;
    karl_template *template = NULL;
    karl_id pod = KARL_NO_ID;
    karl_cluster *copy = karl_read_cluster_copy(call, cluster);
    if (!karl_check_memory(
            call,
            copy && karl_read_integer(call, KARL_GET(options, "limit"), "limit", 1, MOST, &limit) &&
                karl_read_one_pod(call, copy, subject, options, &ask.state, &template, &pod) &&
                karl_whatif_begin(&ask, copy, options, "suggest"))) {
        return;
    }
    const karl_placement *written =
        template ? &template->placement
                 : &copy->rules.items[copy->pods.items[pod].rules]->placement;
    if (karl_check_memory(call, karl_whatif_suggest(&ask, pod, written, (uint32_t)limit))) {
        karl_sink_close(result);
    }
}
