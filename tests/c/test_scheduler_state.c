// A cycle that has followed any run of changes must equal one that is made afresh.
#include "harness.h"

#include "api/cluster.h"
#include "doc/tree.h"
#include "load/generate.h"
#include "sched/ranking.h"

enum { ZONES = 3, NODES_A_ZONE = 3, NODES = ZONES * NODES_A_ZONE, PODS_A_KIND = 5, STEPS = 400 };

static const char *const RULES[] = {
    "REQUIRE pods(self) on zone",
    "REQUIRE pods(app=app) on rack; REQUIRE pods(has app) on zone",
    "AVOID pods(self) on node; AVOID pods(app=app) on rack",
    "PREFER pods(app=app3) on zone weight=7; REPEL pods(*) on node",
    "SPREAD pods(self) on zone; BALANCE pods(*) on rack",
    "SPREAD pods(has app) on node maxSkew=2; SPREAD pods(self) on rack minDomains=9",
    "BALANCE pods(has app) on node; BALANCE pods(self) on zone",
    "{kind: Pod, spec: {containers: [{ports: [{hostPort: 80}], resources: {requests: {cpu: 2}}}]}}",
};

enum { KINDS = COUNT_OF(RULES), PODS = KINDS * PODS_A_KIND };

static karl_simulation *simulate(karl_call *call) {
    static karl_amount room[] = {
        {KARL_SYMBOL_PODS, 4}, {KARL_SYMBOL_CPU, 3000}, {KARL_SYMBOL_MEMORY, 1e9}};
    karl_blueprint blueprint = {1, ZONES, 2, NODES_A_ZONE, .allocatable = {room, 3, 3}};
    karl_cluster *cluster = karl_cluster_copy(call, NULL);
    assert_true(cluster && karl_generate_nodes(call, cluster, &blueprint));
    karl_templates templates = {0};
    for (size_t i = 0; i < KINDS; i++) {
        karl_value text = karl_value_of_str(karl_str_of(RULES[i]));
        assert_true(
            karl_read_templates(call, cluster, &text, &(karl_value){.kind = KARL_MAP}, &templates));
    }
    karl_simulation *sim = karl_simulation_new(call, cluster);
    assert_non_null(sim);
    for (karl_id id = 0, pod = 0; id < PODS; id++) {
        assert_true(karl_template_add_pod(sim, &templates.items[id / PODS_A_KIND], &pod));
    }
    return sim;
}

typedef struct {
    uint64_t feasible;
    int32_t totals[NODES];
} verdict;

static verdict judge(karl_cycle *cycle, const karl_pod *pod) {
    assert_true(karl_cycle_begin_with(cycle, pod));
    karl_cycle_filter(cycle);
    verdict found = {.feasible = cycle->feasible_set[0]};
    if (cycle->feasible_count > 0) {
        assert_true(karl_cycle_score(cycle, cycle->state->arena, &(karl_plugin_scores){0}));
        memcpy(found.totals, cycle->totals, cycle->feasible_count * sizeof *cycle->totals);
        // Choosing takes short cuts, and must still find the first node with the best total.
        uint32_t best = 0;
        for (uint32_t i = 0; i < cycle->feasible_count; i++) {
            best = found.totals[i] > found.totals[best] ? i : best;
        }
        karl_id expected = karl_cycle_list_feasible(cycle)[best];
        karl_id chosen = KARL_NO_ID;
        assert_true(karl_cycle_choose(cycle, &chosen));
        assert_int_equal(chosen, expected);
    }
    return found;
}

static void change(karl_state *state, uint64_t *seed) {
    karl_id pod = random_below(seed, PODS);
    karl_id node = random_below(seed, NODES);
    if (random_below(seed, 50) == 0) {
        karl_state_set_present(state, node, !karl_bits_has(state->present, node));
    } else if (karl_state_pod(state, pod)->node != KARL_NO_ID) {
        karl_state_unbind(state, pod);
    } else if (karl_bits_has(state->present, node) && random_below(seed, 3) == 0) {
        karl_state_bind(state, pod, node);
    }
}

static void test_a_cycle_follows_changes(void **unused) {
    (void)unused;
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_simulation *sim = simulate(&call);
    karl_state *state = sim->state;
    uint64_t seed = 1;
    for (karl_id kind = 0; kind < KINDS; kind++) {
        karl_pod probe = *karl_state_pod(state, kind * PODS_A_KIND);
        for (int step = 0; step < STEPS; step++) {
            for (uint32_t left = random_below(&seed, 20); left > 0; left--) {
                change(state, &seed);
            }
            verdict followed = judge(sim->cycle, &probe);
            sim->cycle->is_current = false;
            verdict fresh = judge(sim->cycle, &probe);
            assert_int_equal(followed.feasible, fresh.feasible);
            assert_memory_equal(followed.totals, fresh.totals, sizeof fresh.totals);
        }
    }
    karl_arena_free(&call.arena);
}

// Turning from pod to pod prepares only some plugins anew.
static void test_a_roll_back_restores_every_verdict(void **unused) {
    (void)unused;
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_simulation *sim = simulate(&call);
    karl_state *state = sim->state;
    uint64_t seed = 2;
    for (int step = 0; step < STEPS; step++) {
        change(state, &seed);
        karl_pod probe = *karl_state_pod(state, random_below(&seed, PODS));
        sim->cycle->is_current = false;
        verdict before = judge(sim->cycle, &probe);
        karl_state_mark mark = karl_state_mark_here(state);
        for (int left = 10; left > 0; left--) {
            change(state, &seed);
            karl_id pod = random_below(&seed, PODS);
            karl_pod other = *karl_state_pod(state, random_below(&seed, PODS));
            karl_state_set_pod(state, pod, &other);
            judge(sim->cycle, &other);
        }
        karl_state_roll_back(state, mark);
        verdict after = judge(sim->cycle, &probe);
        assert_int_equal(before.feasible, after.feasible);
        assert_memory_equal(before.totals, after.totals, sizeof after.totals);
    }
    karl_arena_free(&call.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_cycle_follows_changes),
                                       cmocka_unit_test(test_a_roll_back_restores_every_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
