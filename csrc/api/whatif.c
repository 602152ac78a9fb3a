// What all questions share, and the smaller ones.
#include "api/whatif.h"

#include "base/limits.h"
#include "cluster/change.h"
#include "control/backlog.h"
#include "control/compare.h"
#include "doc/packed.h"
#include "lang/topology.h"

static bool answer(karl_whatif *ask, karl_question *question, karl_arg cluster, karl_arg subject,
                   karl_arg options) {
    karl_cluster *copy = karl_read_cluster_copy(ask->call, cluster);
    if (!copy || !question(ask, copy, subject, options) || karl_state_exhausted(ask->sim->state)) {
        return false;
    }
    karl_sink_close(ask->sink);
    return !ask->call->arena.exhausted;
}

void karl_ask(karl_call *call, karl_sink *result, karl_question *question, const char *const *known,
              karl_arg cluster, karl_arg subject, karl_arg options) {
    karl_packer packer;
    bool packs = call->host && call->host->unpacks_reports;
    karl_whatif ask = {call, .sink = packs ? &packer.sink : result};
    call->listener = KARL_GET(options, "progress");
    if (karl_check_memory(call, karl_check_options(call, options, known) &&
                                    (!packs || karl_packer_init(&packer, call)) &&
                                    answer(&ask, question, cluster, subject, options)) &&
        packs) {
        karl_sink_handle(result, KARL_NO_NAME, karl_packer_handle(&packer));
    }
}

KARL_FUNCTION(report_read, karl_arg report, karl_arg key) {
    const karl_packed *packed = karl_packed_of(report);
    karl_str name;
    if (!packed) {
        karl_fail_argument(call, report, "report", "a report");
    } else if (key->kind == KARL_NULL) {
        karl_unpack(packed, result);
    } else if (karl_read_string(call, key, "key", &name)) {
        karl_unpack_member(packed, name, result);
    }
}

// One code, or a list of them.
static bool read_assumed(karl_call *call, karl_arg given, unsigned *notes) {
    bool is_read =
        given->kind == KARL_NULL || karl_value_is_list(given) || karl_note_read(call, given, notes);
    for (uint32_t i = 0; is_read && given->kind == KARL_LIST && i < given->count; i++) {
        is_read = karl_note_read(call, &given->items[i], notes);
    }
    return is_read;
}

bool karl_whatif_begin(karl_whatif *ask, karl_cluster *cluster, karl_arg options,
                       const char *stage) {
    karl_call *call = ask->call;
    karl_arg seed = KARL_GET(options, "seed");
    long long number = 0;
    if (!karl_read_integer(call, seed, "seed", INT64_MIN, INT64_MAX, &number) ||
        !(ask->sim = karl_simulation_new(call, cluster)) ||
        !read_assumed(call, KARL_GET(options, "assume"), &ask->sim->doubts.assumed) ||
        !karl_progress_begin(call, KARL_GET(options, "progress"), stage, &ask->sim->progress)) {
        return false;
    }
    if (seed->kind != KARL_NULL) {
        karl_state_seed(ask->sim->state, number);
    }
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 8);
    return true;
}

bool karl_read_race(karl_call *call, karl_arg options, karl_race *race) {
    karl_arg seed = KARL_GET(options, "seed");
    long long runs = seed->kind != KARL_NULL;
    *race = (karl_race){0};
    bool is_read =
        karl_read_integer(call, seed, "seed", INT64_MIN, INT64_MAX, &race->first_seed) &&
        karl_read_integer(call, KARL_GET(options, "runs"), "runs", 1, KARL_MOST_RUNS, &runs);
    race->runs = (uint32_t)runs;
    return is_read && karl_read_threads(call, options, &race->threads);
}

bool karl_whatif_add_cluster(const karl_whatif *ask) {
    return karl_cluster_hand_over(ask->call, ask->sim->cluster, ask->sink, KARL_NAME_CLUSTER);
}

static bool explain(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    karl_asked_pod asked;
    return karl_read_one_pod(ask->call, cluster, subject, options, &asked) &&
           karl_whatif_begin(ask, cluster, options, "explain") && karl_whatif_explain(ask, asked);
}

KARL_FUNCTION(cluster_explain, karl_arg cluster, karl_arg subject, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_POD_OPTIONS, "assume", NULL};
    karl_ask(call, result, explain, OPTIONS, cluster, subject, options);
}

static bool place(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    karl_templates templates = {0};
    return (cluster = karl_schedule_backlog(ask->call, cluster)) &&
           karl_read_templates(ask->call, cluster, subject, options, &templates) &&
           karl_compare_templates(ask->call, cluster, &templates, KARL_KEEP_ALIKE) &&
           karl_whatif_begin(ask, cluster, options, "place") &&
           karl_whatif_place(ask, &templates) && karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_place, karl_arg cluster, karl_arg subject, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_POD_OPTIONS, "replicas", "seed",
                                          "progress",       "assume",   NULL};
    karl_ask(call, result, place, OPTIONS, cluster, subject, options);
}

static bool capacity(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    enum { DEFAULT_LIMIT = 100000 };
    long long limit = DEFAULT_LIMIT;
    karl_templates templates = {0};
    return karl_read_integer(ask->call, KARL_GET(options, "limit"), "limit", 1, KARL_MAX_REPLICAS,
                             &limit) &&
           (cluster = karl_schedule_backlog(ask->call, cluster)) &&
           karl_read_templates(ask->call, cluster, subject, options, &templates) &&
           karl_check_one_template(ask->call, cluster, &templates) &&
           karl_whatif_begin(ask, cluster, options, "capacity") &&
           karl_whatif_capacity(ask, templates.items, (uint32_t)limit) &&
           karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_capacity, karl_arg cluster, karl_arg subject, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_POD_OPTIONS, "limit",  "seed",
                                          "progress",       "assume", NULL};
    karl_ask(call, result, capacity, OPTIONS, cluster, subject, options);
}

static bool read_each(karl_call *call, karl_cluster *cluster, karl_arg each, karl_drain *drain) {
    karl_word key = {0};
    karl_topology topology;
    if (each->kind == KARL_NULL) {
        return true;
    }
    if (!karl_read_string(call, each, "each", &key.text)) {
        return false;
    }
    // Any label of the cluster's will do, even one without a dot.
    bool is_known = karl_topology_find(key.text) == KARL_NO_NAME &&
                    karl_find_symbol(cluster, key.text) != KARL_NO_ID;
    if (!is_known && !karl_topology_read(call, key, &topology)) {
        return false;
    }
    drain->each = karl_symbol(cluster, is_known ? key.text : topology.key.text);
    drain->by_node = karl_str_is_keyword(key.text, KARL_STR("node"));
    return true;
}

static bool read_nodes(karl_call *call, karl_cluster *cluster, karl_arg targets,
                       karl_drain *drain) {
    karl_ids picked = {0};
    uint32_t chunks = karl_bits_chunks(cluster->nodes.count);
    bool has_targets = !karl_value_is_list(targets) || targets->count > 0;
    if (!has_targets && drain->each == KARL_NO_ID) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL, "nothing says which nodes to lose");
        return karl_hint(call, "give nodes, or " KARL_ARGUMENT(
                                   "each") " to lose every node, rack, zone or region "
                                           "in turn");
    }
    if (!karl_cluster_pick(call, cluster, targets, &picked, NULL) ||
        !(drain->nodes = KARL_NEW(&call->arena, uint64_t, chunks))) {
        return false;
    }
    karl_bits_fill(drain->nodes, !has_targets, chunks);
    KARL_EACH (const karl_id, node, picked) {
        karl_bits_put(drain->nodes, *node, true);
    }
    return (has_targets ? picked.count : cluster->nodes.count) > 0 ||
           karl_fail(call, KARL_NOT_FOUND, NULL, "there is no node to lose");
}

static bool drain(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    karl_call *call = ask->call;
    karl_drain asked = {.each = KARL_NO_ID};
    return read_each(call, cluster, KARL_GET(options, "each"), &asked) &&
           karl_read_flag(call, KARL_GET(options, "delete"), "delete", &asked.deletes) &&
           karl_read_flag(call, KARL_GET(options, "crash"), "crash", &asked.crashes) &&
           karl_read_flag(call, KARL_GET(options, "rolling"), "rolling", &asked.rolls) &&
           (!asked.rolls || asked.each != KARL_NO_ID ||
            karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                      KARL_ARGUMENT("rolling") " needs " KARL_ARGUMENT(
                          "each") ", to say what goes down together")) &&
           karl_read_race(call, options, &asked.race) &&
           read_nodes(call, cluster, subject, &asked) &&
           karl_whatif_begin(ask, cluster, options, "drain") && karl_whatif_drain(ask, &asked) &&
           karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_drain, karl_arg cluster, karl_arg targets, karl_arg options) {
    static const char *const OPTIONS[] = {"each", "delete",  "crash",    "rolling", "runs",
                                          "seed", "threads", "progress", "assume",  NULL};
    karl_ask(call, result, drain, OPTIONS, cluster, targets, options);
}

static bool violations(karl_whatif *ask, karl_cluster *cluster, karl_arg subject,
                       karl_arg options) {
    (void)subject;
    return karl_whatif_begin(ask, cluster, options, "violations") && karl_whatif_violations(ask);
}

KARL_FUNCTION(cluster_violations, karl_arg cluster, karl_arg options) {
    static const char *const OPTIONS[] = {"progress", "assume", NULL};
    karl_ask(call, result, violations, OPTIONS, cluster, &KARL_ABSENT, options);
}

static bool suggest(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    enum { DEFAULT_LIMIT = 5, MOST = 100 };
    long long limit = DEFAULT_LIMIT;
    karl_asked_pod asked;
    return karl_read_integer(ask->call, KARL_GET(options, "limit"), "limit", 1, MOST, &limit) &&
           karl_read_one_pod(ask->call, cluster, subject, options, &asked) &&
           karl_whatif_begin(ask, cluster, options, "suggest") &&
           karl_whatif_suggest(ask, asked, (uint32_t)limit);
}

KARL_FUNCTION(cluster_suggest, karl_arg cluster, karl_arg subject, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_POD_OPTIONS, "limit", "assume", NULL};
    karl_ask(call, result, suggest, OPTIONS, cluster, subject, options);
}
