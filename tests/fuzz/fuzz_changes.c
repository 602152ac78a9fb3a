// A chain of changes gives the cluster that loading its result does, whatever was asked on the way.
#include "scenario.h"

typedef struct {
    karl_call *call;
    choices from;
    scenario world;
    karl_value cluster;
} chain;

static void step(chain *own, const char *function, const karl_value *arguments) {
    own->cluster = report_of(own->call, function, arguments).cluster;
    LAW(own->call, own->cluster.kind == KARL_HANDLE);
}

static void change(chain *own, const char *action, karl_value target, karl_value changes) {
    step(own, "cluster_change",
         (karl_value[]){own->cluster, karl_value_of_str(karl_str_of(action)), target, changes});
}

static void add(chain *own, karl_value objects) {
    step(own, "cluster_add", (karl_value[]){own->cluster, objects, NO_OPTIONS});
}

static void remove_node(chain *own, int index, karl_value name) {
    own->world.nodes[index].is_removed = true;
    for (int i = 0; i < own->world.pod_count; i++) {
        own->world.pods[i].is_removed |= own->world.pods[i].node == index;
    }
    change(own, "remove", name, KARL_ABSENT);
}

static void change_node(chain *own, int index) {
    karl_call *call = own->call;
    node_sketch *node = &own->world.nodes[index];
    node_sketch other = choose_node(&own->from);
    karl_value name = yaml(call, "n%d", index);
    switch (choose(&own->from, 6)) {
    case 0:
        node->pool = other.pool;
        change(own, "label", name, yaml(call, "[pool=p%d]", node->pool));
        break;
    case 1:
        node->zone = other.zone;
        change(own, "label", name,
               node->zone == NONE ? yaml(call, "[topology.kubernetes.io/zone-]")
                                  : yaml(call, "[topology.kubernetes.io/zone=z%d]", node->zone));
        break;
    case 2: // a cordon's taint comes last in a dump
        if (node->taint != NONE) {
            node->taint = NONE;
            change(own, "taint", name, yaml(call, "[t-]"));
        } else if (!node->is_cordoned) {
            node->taint = choose(&own->from, EFFECT_COUNT);
            change(own, "taint", name, yaml(call, "['t:%s']", EFFECTS[node->taint]));
        }
        break;
    case 3:
        node->is_cordoned = !node->is_cordoned;
        change(own, node->is_cordoned ? "cordon" : "uncordon", name, KARL_ABSENT);
        break;
    case 4:
        *node = other;
        add(own, objects_of_node(call, &own->world, index));
        break;
    default:
        if (index > 0) {
            remove_node(own, index, name);
        }
    }
}

static void change_pod(chain *own, pod_sketch *pod) {
    karl_value name = name_of_pod(own->call, &own->world, pod);
    if (one_in(&own->from, 2)) {
        pod->is_removed = true;
        change(own, "remove", name, KARL_ABSENT);
    } else {
        pod->app = choose(&own->from, own->world.workload_count);
        change(own, "label", name, yaml(own->call, "[app=w%d]", pod->app));
    }
}

static void change_something(chain *own) {
    scenario *world = &own->world;
    int node = choose(&own->from, world->node_count);
    int pod = choose(&own->from, MOST_PODS);
    int budget = maybe_choose(&own->from, 8, KARL_COUNT(world->budgets));
    if (budget != NONE) {
        world->budgets[budget] = choose_budget(&own->from, world);
        add(own, objects_of_budget(own->call, world, budget));
    } else if (pod < world->pod_count && !world->pods[pod].is_removed) {
        change_pod(own, &world->pods[pod]);
    } else if (!world->nodes[node].is_removed) {
        change_node(own, node);
    }
}

// The order of pods means nothing, nor which of several a reason names.
static karl_str gist_of(karl_call *call, const karl_value *value, bool is_unordered) {
    if (value->kind != KARL_MAP && value->kind != KARL_LIST) {
        return json_of(call, value);
    }
    karl_str *parts = KARL_NEW(&call->arena, karl_str, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        const karl_value *key = value->kind == KARL_MAP ? &value->members[i].key : &KARL_ABSENT;
        bool is_example =
            karl_value_is_text(key, KARL_STR("pod")) || karl_value_is_text(key, KARL_STR("detail"));
        parts[i] = is_example ? KARL_STR("")
                              : gist_of(call,
                                        value->kind == KARL_MAP ? &value->members[i].value
                                                                : &value->items[i],
                                        karl_value_is_text(key, KARL_STR("pods")));
    }
    qsort(parts, is_unordered ? value->count : 0, sizeof *parts, karl_compare_strs);
    karl_buffer all = karl_buffer_in(&call->arena);
    for (uint32_t i = 0; i < value->count; i++) {
        karl_buffer_printf(&all, "(%.*s)", KARL_STR_ARGS(parts[i]));
    }
    return karl_buffer_str(&all);
}

// With the cluster that it leaves.
static report gist_of_answer(karl_call *call, karl_value cluster, const question *asked) {
    report given = report_on(call, cluster, asked);
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_buffer_add(&text, gist_of(call, &given.fields, false));
    if (given.cluster.kind == KARL_HANDLE) {
        report left = description_of(call, given.cluster);
        karl_buffer_add(&text, gist_of(call, &left.fields, false));
    }
    return (report){.text = karl_buffer_str(&text)};
}

// The name of a restart's revision, and the pod that stands for the stuck ones, are arbitrary.
static question choose_comparable_question(chain *own) {
    question asked = choose_question(own->call, &own->from, &own->world);
    return strcmp(asked.function, "cluster_rollout") == 0 ||
                   strcmp(asked.function, "cluster_grow") == 0
               ? choose_comparable_question(own)
               : asked;
}

void fuzz(karl_call *call, karl_str text) {
    chain own = {call, .from = choices_of(text)};
    own.world = choose_scenario(&own.from);
    own.cluster = load(call, objects_of_cluster(call, &own.world)).cluster;
    question asked = choose_comparable_question(&own);
    for (int left = 1 + choose(&own.from, 6); left > 0; left--) {
        (void)report_on(call, own.cluster, &asked);
        change_something(&own);
    }
    report changed = {KARL_STR("null"), .cluster = own.cluster};
    report loaded = load(call, objects_of_cluster(call, &own.world));
    LAW(call, are_same_reports(call, &changed, &loaded));
    report of_changed = gist_of_answer(call, changed.cluster, &asked);
    report of_loaded = gist_of_answer(call, loaded.cluster, &asked);
    LAW(call, are_same_reports(call, &of_changed, &of_loaded));
}
