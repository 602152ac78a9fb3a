// Chooses scenarios, and questions about them. Running pods may well break their rules.
#include "scenario.h"

const int PRIORITIES[] = {10, 100, 100, -10};
const char *const EFFECTS[] = {"NoSchedule", "NoExecute", "PreferNoSchedule"};

// C leaves the order of an initializer's parts open, so each choice is a statement.
node_sketch choose_node(choices *from) {
    node_sketch node = {0};
    node.zone = one_in(from, 12) ? NONE : choose(from, ZONES);
    node.pool = choose(from, POOLS);
    node.cpus = 2 + choose(from, 6);
    node.most_pods = 2 + choose(from, 8);
    node.taint = maybe_choose(from, 5, EFFECT_COUNT);
    node.most_volumes = 1 + choose(from, 4);
    node.is_cordoned = one_in(from, 12);
    return node;
}

static pod_rule choose_rule(choices *from, int odds, int own_app, int app_count) {
    pod_rule rule = {NONE, choose(from, TOPOLOGY_COUNT)};
    if (one_in(from, odds)) {
        rule.app = one_in(from, 2) ? own_app : choose(from, app_count);
    }
    return rule;
}

static pod_shape choose_shape(choices *from, const scenario *world, int app) {
    bool is_vm = world->workloads[app].kind == VM;
    pod_shape shape = {0};
    shape.cpus = choose(from, 3);
    shape.pool = maybe_choose(from, 6, POOLS);
    shape.banned_zone = maybe_choose(from, 8, ZONES);
    shape.pinned_node = is_vm ? NONE : maybe_choose(from, 24, world->node_count);
    shape.tolerance = maybe_choose(from, 5, TOLERANCE_COUNT);
    shape.priority_class = maybe_choose(from, 2, CLASS_COUNT);
    shape.avoids = choose_rule(from, 4, app, world->workload_count);
    shape.requires = choose_rule(from, 8, app, world->workload_count);
    shape.prefers = choose_rule(from, 4, app, world->workload_count);
    shape.spreads.app = one_in(from, 4) ? app : NONE;
    shape.spreads.on = choose(from, TOPOLOGY_COUNT);
    shape.max_skew = 1 + choose(from, 2);
    shape.disk_zone = is_vm ? NONE : maybe_choose(from, 8, ZONES);
    shape.has_host_port = !is_vm && one_in(from, 8);
    shape.packs = one_in(from, 6);
    return shape;
}

static void choose_workload(choices *from, scenario *world, int app) {
    workload_sketch *own = &world->workloads[app];
    own->kind = one_in(from, 3) ? DEPLOYMENT : choose(from, KIND_COUNT);
    for (int revision = 0; revision < 2; revision++) {
        own->shapes[revision] = choose_shape(from, world, app);
        own->replicas[revision] = own->kind >= POD ? 1 : choose(from, MOST_REPLICAS + 1);
    }
    own->is_released = own->kind == VM || one_in(from, 2);
    own->is_stored = own->kind < POD && !one_in(from, 4);
    own->has_claim_template = own->kind == STATEFUL_SET && one_in(from, 2);
    own->strategy = choose(from, 3);
    bool has_pods = own->kind != VM && !(own->is_released && one_in(from, 2));
    own->is_stored &= has_pods;
    for (int ordinal = 0; has_pods && ordinal < own->replicas[0]; ordinal++) {
        pod_sketch pod = {app, ordinal, .app = app};
        pod.node = one_in(from, 8) ? NONE : choose(from, world->node_count);
        pod.condition = one_in(from, 6) ? choose(from, CONDITION_COUNT) : READY;
        world->pods[world->pod_count++] = pod;
    }
}

budget_sketch choose_budget(choices *from, const scenario *world) {
    budget_sketch budget = {.app = maybe_choose(from, 2, world->workload_count)};
    budget.count = choose(from, MOST_REPLICAS);
    budget.is_of_unready = one_in(from, 2);
    return budget;
}

scenario choose_scenario(choices *from) {
    scenario world = {0};
    world.node_count = 1 + choose(from, MOST_NODES);
    world.workload_count = 1 + choose(from, MOST_WORKLOADS);
    world.release = 31 + choose(from, 7);
    world.most_pods = maybe_choose(from, 8, MOST_PODS);
    world.most_cpus = one_in(from, 12) ? 1 : NONE;
    world.storage = choose(from, 4);
    world.vm_eviction = choose(from, 3);
    for (int node = 0; node < world.node_count; node++) {
        world.nodes[node] = choose_node(from);
    }
    for (int app = 0; app < world.workload_count; app++) {
        choose_workload(from, &world, app);
    }
    for (size_t i = 0; i < KARL_COUNT(world.budgets); i++) {
        world.budgets[i] = choose_budget(from, &world);
    }
    return world;
}

static question choose_drain(karl_call *call, choices *from, const scenario *world) {
    static const char *const TURNS[] = {"", "", "each: node,", "each: node, rolling: true,",
                                        "each: zone, rolling: true,"};
    const char *turns = TURNS[choose(from, KARL_COUNT(TURNS))];
    int node = choose(from, world->node_count);
    int other = choose(from, world->node_count);
    bool crashes = one_in(from, 4);
    bool deletes = one_in(from, 4);
    return (question){
        "cluster_drain", *turns ? yaml(call, "[]") : yaml(call, "[n%d, n%d]", node, other),
        yaml(call, "{%s crash: %s, delete: %s, runs: 2, seed: %d}", turns,
             crashes ? "true" : "false", deletes ? "true" : "false", choose(from, 3))};
}

question choose_question(karl_call *call, choices *from, const scenario *world) {
    int seed = choose(from, 3);
    karl_value one = object_of_workload(call, world, choose(from, world->workload_count), 1);
    karl_value seeded = yaml(call, "{seed: %d}", seed);
    switch (choose(from, 13)) {
    case 0:
        return (question){"cluster_explain", one, NO_OPTIONS};
    case 1:
        return (question){"cluster_suggest", one, yaml(call, "{limit: 2}")};
    case 2:
        return (question){"cluster_violations", NO_OPTIONS, KARL_ABSENT};
    case 3:
        return (question){"cluster_capacity", one, yaml(call, "{seed: %d, limit: 12}", seed)};
    case 4:
        return (question){"cluster_rollout", one, yaml(call, "{seed: %d, runs: 2}", seed)};
    case 5:
        return (question){"cluster_grow", objects_of_release(call, world), seeded};
    case 6:
        return (question){"cluster_shrink", yaml(call, "[]"), seeded};
    case 7:
    case 8:
        return (question){"cluster_place", objects_of_release(call, world), seeded};
    case 9:
        return (question){"cluster_deploy", objects_of_release(call, world),
                          yaml(call, "{seed: %d, runs: 2}", seed)};
    default:
        return choose_drain(call, from, world);
    }
}
