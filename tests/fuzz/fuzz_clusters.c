// Dumps: a file that is read piece by piece gives the cluster that its whole text does, and a
// cluster that loads can be asked any question, and gives the same answer twice.
#include "laws.h"

#define RULES_TEXT                                                                             \
    TEXT("AVOID pods(self) on node; SPREAD pods(self) on zone; PREFER pods(app=web) on zone; " \
         "REQUIRE nodes(!has gpu)")

static const karl_value RULES = RULES_TEXT;
static const karl_value WEB =
    TEXT("{kind: Deployment, metadata: {name: web}, spec: {replicas: 2, template: "
         "{metadata: {labels: {app: web}}, spec: {containers: [{image: i}]}}}}");

static void ask_one_question(karl_call *call, karl_value cluster, size_t choice) {
    const karl_member rules[] = {{TEXT("rules"), RULES_TEXT}};
    const karl_member limited[] = {*rules, {TEXT("limit"), {KARL_INTEGER, .integer = 9}}};
    const karl_member raced[] = {{TEXT("runs"), {KARL_INTEGER, .integer = 2}}, *rules};
    const karl_member each[] = {*raced, {TEXT("each"), TEXT("node")}};
    const karl_member crash[] = {*each, each[1], {TEXT("crash"), {KARL_BOOLEAN, .boolean = true}}};
    const karl_member linted[] = {*rules, {TEXT("cluster"), cluster}};
    const struct {
        const char *function;
        karl_value arguments[4];
    } questions[] = {
        {"cluster_explain", {cluster, RULES, NO_OPTIONS}},
        {"cluster_explain", {cluster, TEXT("pod/p"), NO_OPTIONS}},
        {"cluster_place", {cluster, WEB, MAP_OF(rules)}},
        {"cluster_capacity", {cluster, WEB, MAP_OF(limited)}},
        {"cluster_rollout", {cluster, WEB, MAP_OF(raced)}},
        {"cluster_deploy", {cluster, TEXT("sts/db"), MAP_OF(raced)}},
        {"cluster_drain", {cluster, {.kind = KARL_LIST}, MAP_OF(each)}},
        {"cluster_drain", {cluster, {.kind = KARL_LIST}, MAP_OF(crash)}},
        {"cluster_suggest", {cluster, WEB, MAP_OF(limited)}},
        {"cluster_suggest", {cluster, TEXT("pod/p"), NO_OPTIONS}},
        {"cluster_violations", {cluster, NO_OPTIONS}},
        {"cluster_change", {cluster, TEXT("remove"), TEXT("a"), KARL_ABSENT}},
        {"lint", {WEB, MAP_OF(linted)}},
    };
    choice %= KARL_COUNT(questions);
    check_call(call, questions[choice].function, questions[choice].arguments, NULL);
}

void fuzz(karl_call *call, karl_str text) {
    karl_value dump = karl_value_of_str(text);
    karl_value arguments[] = {KARL_ABSENT, dump, NO_OPTIONS};
    karl_handle *cluster = NULL;
    answer whole = check_call(call, "cluster_add", arguments, &cluster);

    const karl_member file[] = {{TEXT("$read"), {KARL_CALLBACK, .callback = &dump}}};
    arguments[1] = MAP_OF(file);
    answer streamed =
        ask(core_function_named(KARL_STR("cluster_add")), arguments, (fault){0}, NULL);
    LAW(call, cluster ? is_same_answer(&whole, &streamed) : streamed.code != KARL_NO_ERROR);
    if (cluster) {
        ask_one_question(call, (karl_value){KARL_HANDLE, .handle = cluster}, text.size);
        karl_handle_release(cluster);
    }
}
