// Making, changing and describing clusters.
#include "api/cluster.h"

#include "base/label.h"
#include "base/limits.h"
#include "cluster/change.h"
#include "cluster/quantity.h"
#include "control/new_nodes.h"
#include "control/recorded.h"
#include "kube/fields.h"
#include "load/generate.h"
#include "load/load.h"
#include "load/origin.h"
#include "sched/baseline.h"
#include "whatif/overview.h"
#include "whatif/report.h"

static bool read_handle(karl_call *call, karl_arg argument, const karl_cluster **cluster) {
    if (argument->kind != KARL_HANDLE) {
        return karl_fail_argument(call, argument, "cluster", "a Cluster");
    }
    *cluster = (const karl_cluster *)argument->handle;
    return true;
}

// For a change, which needs no nodes.
static karl_cluster *copy_handle(karl_call *call, karl_arg argument) {
    const karl_cluster *parent = NULL;
    return read_handle(call, argument, &parent) ? karl_cluster_copy(call, parent) : NULL;
}

bool karl_read_cluster(karl_call *call, karl_arg argument, const karl_cluster **cluster) {
    return read_handle(call, argument, cluster) && karl_check_has_nodes(call, *cluster);
}

karl_cluster *karl_read_cluster_copy(karl_call *call, karl_arg argument) {
    const karl_cluster *parent = NULL;
    return karl_read_cluster(call, argument, &parent) ? karl_cluster_copy_to_ask(call, parent)
                                                      : NULL;
}

static bool read_default_spreads(karl_call *call, karl_cluster *copy, karl_arg options) {
    karl_arg given = KARL_GET(options, "default_constraints");
    return given->kind == KARL_NULL || karl_cluster_set_default_spreads(call, copy, given);
}

KARL_FUNCTION(cluster_add, karl_arg cluster, karl_arg sources, karl_arg options) {
    static const char *const OPTIONS[] = {
        "kubernetes",        "default_constraints", "progress",       KARL_INTERNAL,
        "default_namespace", "unlisted_kinds",      "server_version", NULL};
    if (!karl_check_options(call, options, OPTIONS)) {
        return;
    }
    const karl_cluster *parent = NULL;
    karl_cluster *copy = cluster->kind == KARL_NULL || read_handle(call, cluster, &parent)
                             ? karl_cluster_copy(call, parent)
                             : NULL;
    if (karl_check_memory(
            call, copy && read_default_spreads(call, copy, options) &&
                      karl_cluster_set_origin(call, copy, options) &&
                      karl_cluster_load(call, copy, sources, KARL_GET(options, "progress")) &&
                      karl_check_recorded_verdicts(call, copy) &&
                      karl_start_new_nodes(call, copy, parent))) {
        karl_cluster_hand_over(call, copy, result, KARL_NO_NAME);
    }
}

static bool read_size(karl_call *call, karl_arg options, const char *name, long long least,
                      uint32_t *size) {
    karl_arg given = karl_value_get(options, karl_str_of(name));
    long long number = *size;
    if (karl_value_to_integer(given, &number) && number > KARL_MAX_NODES) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, given,
                         KARL_ARGUMENT("%s") " is past the limit of 100,000 nodes", name);
    }
    bool is_read = karl_read_integer(call, given, name, least, KARL_MAX_NODES, &number);
    *size = (uint32_t)number;
    return is_read;
}

// A number, or a list of names.
static bool read_domains(karl_call *call, karl_arg options, const char *name, uint32_t *count,
                         karl_words *names) {
    karl_arg given = karl_value_get(options, karl_str_of(name));
    if (given->kind != KARL_LIST || given->count == 0) {
        return read_size(call, options, name, 1, count);
    }
    *count = given->count;
    for (uint32_t i = 0; i < given->count; i++) {
        karl_word word = {0};
        if (!karl_read_word(call, &given->items[i], "a name", &word) ||
            !karl_check_value(call, &word, "label value") ||
            !KARL_APPEND(&call->arena, names, word)) {
            return false;
        }
    }
    return true;
}

static bool read_shape(karl_call *call, karl_arg options, karl_blueprint *blueprint) {
    if (!read_domains(call, options, "regions", &blueprint->regions, &blueprint->region_names)) {
        return false;
    }
    blueprint->zones = blueprint->regions;
    if (!read_domains(call, options, "zones", &blueprint->zones, &blueprint->zone_names) ||
        !read_size(call, options, "nodes_per_zone", 0, &blueprint->nodes_per_zone) ||
        !read_size(call, options, "racks_per_zone", 0, &blueprint->racks_per_zone)) {
        return false;
    }
    unsigned long long count = (unsigned long long)blueprint->zones * blueprint->nodes_per_zone;
    if (count > KARL_MAX_NODES) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                         "%llu nodes are past the limit of 100,000", count);
    }
    if (blueprint->regions > blueprint->zones) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                         "there are more regions than zones, which counts those of all regions");
    }
    return blueprint->racks_per_zone <= blueprint->nodes_per_zone ||
           karl_fail(
               call, KARL_INVALID_ARGUMENT, NULL,
               KARL_ARGUMENT("racks_per_zone") " is more than " KARL_ARGUMENT("nodes_per_zone"));
}

static bool read_capacity(karl_call *call, karl_cluster *copy, karl_arg options,
                          karl_amounts *allocatable) {
    enum { DEFAULT_PODS = 110 };
    static const karl_amount DEFAULTS[] = {
        {KARL_SYMBOL_CPU, 8000}, {KARL_SYMBOL_MEMORY, 0x1p35}, {KARL_SYMBOL_PODS, DEFAULT_PODS}};
    long long max_pods = -1;
    if (!karl_read_integer(call, KARL_GET(options, "max_pods"), "max_pods", 0, KARL_MAX_PODS,
                           &max_pods) ||
        !karl_amounts_read(call, copy, KARL_GET(options, "capacity"), allocatable)) {
        return false;
    }
    for (size_t i = 0; i < KARL_COUNT(DEFAULTS); i++) {
        karl_amount *amount = NULL;
        KARL_EACH (karl_amount, given, *allocatable) {
            amount = given->name == DEFAULTS[i].name ? given : amount;
        }
        if (!amount) {
            if (!(amount = KARL_PUSH(&call->arena, allocatable))) {
                return false;
            }
            *amount = DEFAULTS[i];
        }
        amount->amount =
            amount->name == KARL_SYMBOL_PODS && max_pods >= 0 ? (double)max_pods : amount->amount;
    }
    return true;
}

static bool generate(karl_call *call, karl_cluster *copy, karl_arg options) {
    karl_blueprint blueprint = {.regions = 1, .nodes_per_zone = 3};
    karl_arg labels = KARL_GET(options, "labels");
    karl_selector checked;
    return read_shape(call, options, &blueprint) &&
           read_capacity(call, copy, options, &blueprint.allocatable) &&
           ((karl_value_is_map(labels) && labels->count == 0) ||
            karl_read_labels(call, labels, &checked)) &&
           karl_labels_read(call, copy, labels, &blueprint.labels) &&
           karl_check_change_count(call, blueprint.labels.count) &&
           read_default_spreads(call, copy, options) &&
           karl_cluster_set_origin(call, copy, options) &&
           karl_generate_nodes(call, copy, &blueprint);
}

KARL_FUNCTION(cluster_generate, karl_arg options) {
    static const char *const OPTIONS[] = {
        "regions",  "zones",  "racks_per_zone",      "nodes_per_zone", "capacity",
        "max_pods", "labels", "default_constraints", "kubernetes",     NULL};
    if (!karl_check_options(call, options, OPTIONS)) {
        return;
    }
    karl_cluster *copy = karl_cluster_copy(call, NULL);
    if (karl_check_memory(call, copy && generate(call, copy, options))) {
        karl_cluster_hand_over(call, copy, result, KARL_NO_NAME);
    }
}

KARL_FUNCTION(cluster_change, karl_arg cluster, karl_arg action, karl_arg targets,
              karl_arg changes) {
    static const char *const ACTIONS[] = {"label", "taint", "cordon", "uncordon", "remove", NULL};
    int change = 0;
    karl_cluster *copy = copy_handle(call, cluster);
    if (karl_check_memory(
            call, copy && karl_read_one_of(call, action, "action", ACTIONS, &change) &&
                      karl_cluster_apply(call, copy, (karl_change)change, targets, changes))) {
        karl_cluster_hand_over(call, copy, result, KARL_NO_NAME);
    }
}

KARL_FUNCTION(cluster_describe, karl_arg cluster, karl_arg briefly) {
    const karl_cluster *read = NULL;
    bool is_brief = false;
    if (!read_handle(call, cluster, &read) ||
        !karl_read_flag(call, briefly, "briefly", &is_brief)) {
        return;
    }
    karl_sink_open_map(result, KARL_NO_NAME, 4);
    if (is_brief) {
        karl_sink_integer(result, KARL_NAME_NODES, read->nodes.count);
        karl_sink_integer(result, KARL_NAME_PODS, read->pod_count);
    } else {
        karl_emit_cluster_fields(&call->arena, result, read);
    }
    karl_sink_close(result);
}

KARL_FUNCTION(cluster_overview, karl_arg cluster, karl_arg color_by) {
    const karl_cluster *read = NULL;
    karl_str key = {0};
    if (read_handle(call, cluster, &read) && karl_read_string(call, color_by, "color_by", &key)) {
        karl_sink_open_map(result, KARL_NO_NAME, 12);
        if (karl_emit_overview(call, result, read, key)) {
            karl_sink_close(result);
        }
    }
}

KARL_FUNCTION(cluster_has_pod, karl_arg cluster, karl_arg name) {
    const karl_cluster *read = NULL;
    karl_str text = KARL_STR("");
    if (read_handle(call, cluster, &read) && karl_read_string(call, name, "name", &text)) {
        karl_sink_boolean(result, KARL_NO_NAME, karl_cluster_find_pod(read, text) != KARL_NO_ID);
    }
}
