// Dumps: a cluster that loads can be asked every question, and gives the same answer twice.
#include "laws.h"

#include "doc/json_sink.h"
#include "doc/tree.h"
#include "karl.h"
#include "sched/load.h"

#define TEXT(literal) \
    { KARL_STRING, .count = sizeof(literal) - 1, .text = (literal) }

static const karl_value RULES = TEXT("AVOID pods(self) on node; SPREAD pods(self) on zone; "
                                     "PREFER pods(app=web) on zone; REPEL nodes(has gpu)");
static const karl_member THREE = {TEXT("replicas"), {KARL_INTEGER, .integer = 3}};
static const karl_member EACH_NODE = {TEXT("each"), TEXT("node")};

static void ask(karl_call *call, karl_sink *sink, karl_arg cluster, int question) {
    static const karl_value NO_OPTIONS = {.kind = KARL_MAP};
    if (question == 0) {
        karl_cluster_explain(call, sink, cluster, &RULES, &NO_OPTIONS);
    } else if (question == 1) {
        karl_cluster_place(call, sink, cluster, &RULES,
                           &(karl_value){KARL_MAP, .count = 1, .members = &THREE});
    } else if (question == 2) {
        karl_cluster_drain(call, sink, cluster, &(karl_value){.kind = KARL_LIST},
                           &(karl_value){KARL_MAP, .count = 1, .members = &EACH_NODE});
    } else if (question == 3) {
        karl_cluster_violations(call, sink, cluster, &NO_OPTIONS);
    } else {
        karl_cluster_describe(call, sink, cluster, &KARL_ABSENT);
    }
}

static karl_str answer_to(karl_arena *owner, karl_arg cluster, int question) {
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_json_sink json;
    karl_json_sink_init(&json, owner, KARL_JSON_COMPACT);
    ask(&call, &json.sink, cluster, question);
    LAW(&call, !call.arena.exhausted);
    karl_arena_free(&call.arena);
    return karl_buffer_str(&json.text);
}

void fuzz(karl_call *call, karl_str text) {
    enum { QUESTIONS = 5 };
    karl_value dump = karl_value_of_str(text);
    karl_cluster *draft = karl_cluster_draft(call, NULL);
    if (is_refused(call, karl_settle(
                             call, draft && karl_cluster_load(call, draft, &dump, &KARL_ABSENT)))) {
        return;
    }
    karl_value cluster = {KARL_HANDLE, .handle = &draft->handle};
    for (int question = 0; question < QUESTIONS; question++) {
        karl_str first = answer_to(&call->arena, &cluster, question);
        LAW(call, karl_str_equal(first, answer_to(&call->arena, &cluster, question)));
    }
}
