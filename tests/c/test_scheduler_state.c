// A fit that has followed any run of changes must equal one that is made afresh.
#include "harness.h"

#include "api/cluster.h"
#include "doc/tree.h"
#include "load/generate.h"
#include "sched/fit.h"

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

static karl_state *make_state(karl_call *call) {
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
    karl_state *state = karl_state_new(call, cluster);
    assert_non_null(state);
    for (karl_id id = 0, pod = 0; id < PODS; id++) {
        assert_true(karl_template_add_pod(call, state, &templates.items[id / PODS_A_KIND], &pod));
    }
    return state;
}

typedef struct {
    uint64_t feasible;
    int32_t totals[NODES];
} verdict;

static verdict judge(karl_state *state, const karl_pod *pod) {
    karl_fit *fit = karl_fit_pod(state, pod);
    karl_fit_filter(fit);
    verdict found = {.feasible = fit->feasible_set[0]};
    if (fit->feasible_count > 0) {
        int32_t *by_scorer[KARL_SCORER_COUNT];
        assert_true(karl_fit_score(fit, state->arena, by_scorer));
        memcpy(found.totals, fit->totals, fit->feasible_count * sizeof *fit->totals);
        // Choosing takes short cuts, and must still find the first node with the best total.
        uint32_t best = 0;
        for (uint32_t i = 0; i < fit->feasible_count; i++) {
            best = found.totals[i] > found.totals[best] ? i : best;
        }
        karl_id expected = karl_fit_list_feasible(fit)[best];
        karl_id chosen = KARL_NO_ID;
        assert_true(karl_fit_choose(fit, &chosen));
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

static void test_a_fit_follows_changes(void **unused) {
    (void)unused;
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_state *state = make_state(&call);
    uint64_t seed = 1;
    for (karl_id kind = 0; kind < KINDS; kind++) {
        karl_pod probe = *karl_state_pod(state, kind * PODS_A_KIND);
        for (int step = 0; step < STEPS; step++) {
            for (uint32_t left = random_below(&seed, 20); left > 0; left--) {
                change(state, &seed);
            }
            verdict followed = judge(state, &probe);
            state->fit->is_current = false;
            verdict fresh = judge(state, &probe);
            assert_int_equal(followed.feasible, fresh.feasible);
            assert_memory_equal(followed.totals, fresh.totals, sizeof fresh.totals);
        }
    }
    karl_arena_free(&call.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_fit_follows_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
