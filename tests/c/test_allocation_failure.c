// Fails each allocation in turn, libyaml's too. A call must then report that, or give the answer
// that it gives otherwise; the sanitizers see any crash or leak. Under them each piece of an arena
// is an allocation of its own.
#include "harness.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "sched/load.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer's names for its own allocator
void *__interceptor_malloc(size_t size);
void *__interceptor_realloc(void *block, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

// The allocation that brings this to 0 fails. It is read before the sanitizers have started.
static long countdown;
#define UNCHECKED __attribute__((visibility("default"), no_sanitize("address", "undefined")))

UNCHECKED void *malloc(size_t size) {
    return countdown > 0 && --countdown == 0 ? NULL : __interceptor_malloc(size);
}

UNCHECKED void *realloc(void *ptr, size_t size) {
    return countdown > 0 && --countdown == 0 ? NULL : __interceptor_realloc(ptr, size);
}

typedef void caller(karl_call *call, karl_sink *result, const karl_value *a);

#define CALLER(name, ...)                                                              \
    static void name##_with(karl_call *call, karl_sink *result, const karl_value *a) { \
        karl_##name(call, result, __VA_ARGS__);                                        \
    }
CALLER(compile, &a[0], &a[1], &a[2])
CALLER(affinity, &a[0], &a[1], &a[2])
CALLER(to_json, &a[0], &a[1], &a[2], &a[3], &a[4])
CALLER(to_yaml, &a[0], &a[1], &a[2], &a[3])
CALLER(parse, &a[0], &a[1])
CALLER(build, &a[0])
CALLER(format, &a[0], &a[1], &a[2])
CALLER(decompile, &a[0], &a[1])
CALLER(workloads, &a[0], &a[1])
CALLER(equivalent, &a[0], &a[1], &a[2])
CALLER(apply, &a[0], &a[1], &a[2])
CALLER(patch, &a[0], &a[1], &a[2])
CALLER(lint, &a[0], &a[1])
CALLER(review, &a[0])

// The first argument is the cluster's objects.
#define ASKER(name, ...)                                                                       \
    static void name##_with(karl_call *call, karl_sink *result, const karl_value *a) {         \
        karl_cluster *draft = karl_cluster_draft(call, NULL);                                  \
        if (karl_settle(call, draft && karl_cluster_load(call, draft, &a[0], &KARL_ABSENT))) { \
            karl_value cluster = {KARL_HANDLE, .handle = &draft->handle};                      \
            karl_cluster_##name(call, result, &cluster, __VA_ARGS__);                          \
        }                                                                                      \
    }
ASKER(explain, &a[1], &a[2])
ASKER(place, &a[1], &a[2])
ASKER(capacity, &a[1], &a[2])
ASKER(rollout, &a[1], &a[2])
ASKER(drain, &a[1], &a[2])
ASKER(violations, &a[1])
ASKER(suggest, &a[1], &a[2])

// The arguments are written as JSON, with ` for its quotes.
#define AFFINITY                                                                                \
    "AVOID pods(self, b=1, a=2) on node matchLabelKeys=[r]; REPEL nodes(a=1, @name in [x,y]); " \
    "REQUIRE nodes(has a) or nodes(b > 1); AVOID nodes(c=1, d=2)"
#define RULES                                                                                \
    "`" AFFINITY "; SELECT nodes(z=1, y=2); TOLERATE taints(k:NoExecute) seconds=5 # why\\n" \
    "SPREAD pods(self) on zone; BALANCE pods(self) on zone`"
#define LABELS "{`own`: `1`, `app`: `web`}"
#define POD_SPEC                                                                               \
    "{`containers`: [], `nodeSelector`: {`z`: `0`}, `tolerations`: [{`operator`: `Exists`}], " \
    "`affinity`: {`nodeAffinity`: {`requiredDuringSchedulingIgnoredDuringExecution`: "         \
    "{`nodeSelectorTerms`: [{`matchExpressions`: [{`key`: `a`, `operator`: `Exists`}]}]}}}}"
#define POD "{`kind`: `Pod`, `metadata`: {`labels`: " LABELS "}, `spec`: " POD_SPEC "}"
#define YAML                                                                                     \
    "`kind: Pod\\nmetadata: {name: p, labels: {app: web}}\\nx: &x {nodeSelector: {z: '0'}}\\n"   \
    "spec: &s\\n  <<: *x\\n  containers: [1_0]\\n  tolerations:\\n  - {key: t}\\ny: *s\\n---\\n" \
    "kind: Pod\\nmetadata: {name: bad}\\nspec: {affinty: {}}`"
#define PICK(more) "{`name`: `p`" more "}"
#define NODE(name, spec)                           \
    "{`kind`: `Node`, `metadata`: {`name`: `" name \
    "`, `labels`: {`kubernetes.io/hostname`: `" name "`}}, `spec`: {" spec "}}"
#define RUNNING(name, node)                                                                       \
    "{`kind`: `Pod`, `metadata`: {`name`: `" name "`, `labels`: " LABELS                          \
    ", `ownerReferences`: [{`kind`: `Job`, `name`: `j`, `controller`: true}]}, `spec`: "          \
    "{`nodeName`: `" node                                                                         \
    "`, `nodeSelector`: {`kubernetes.io/hostname`: `a`}, `tolerations`: [{`key`: `t`, `effect`: " \
    "`NoExecute`, `tolerationSeconds`: 5}], `affinity`: {`podAntiAffinity`: "                     \
    "{`requiredDuringSchedulingIgnoredDuringExecution`: [{`topologyKey`: "                        \
    "`kubernetes.io/hostname`, `labelSelector`: {`matchLabels`: {`own`: `1`}}}]}}}}"
#define CLUSTER                                                                              \
    "[" NODE("a", "") "," NODE(                                                              \
        "b",                                                                                 \
        "`taints`: [{`key`: `t`, `effect`: `NoExecute`}]") "," RUNNING("p",                  \
                                                                       "a") "," RUNNING("q", \
                                                                                        "b") "]"
#define WEB                                                                                   \
    "{`kind`: `Deployment`, `metadata`: {`name`: `w`}, `spec`: {`selector`: {`matchLabels`: " \
    "{`w`: `1`}}, `template`: {`metadata`: {`labels`: {`w`: `1`}}, `spec`: {`containers`: []}}}}"
#define APART "{`rules`: `AVOID pods(self) on node`}"

static const struct {
    caller *function;
    karl_error_code code;
    const char *arguments;
} CASES[] = {
    {compile_with, KARL_NO_ERROR, "[" RULES "," LABELS ", true]"},
    {compile_with, KARL_UNKNOWN_TOPOLOGY, "[`AVOID pods(a=b) on zoen`, null, null]"},
    {affinity_with, KARL_NO_ERROR, "[`" AFFINITY "`," LABELS ", null]"},
    {to_json_with, KARL_NO_ERROR, "[" RULES "," LABELS ", null, null, 4]"},
    {to_yaml_with, KARL_NO_ERROR, "[" RULES "," LABELS ", null, null]"},
    {parse_with, KARL_NO_ERROR, "[" RULES ", true]"},
    {format_with, KARL_NO_ERROR, "[" RULES ", null, true]"},
    {build_with, KARL_NO_ERROR,
     "[{`verb`: `prefer`, `options`: {`weight`: 5}, `targets`: [{`target`: `nodes`, `selectors`: "
     "[{`labels`: {`b`: [`1`], `a`: `2`}}, {`test`: `gt`, `key`: `c`, `values`: [3]}]}]}]"},
    {decompile_with, KARL_NO_ERROR, "[" POD ", {}]"},
    {decompile_with, KARL_NO_ERROR, "[{`api_version`: `v1`, `spec`: {`node_selector`: {}}}, {}]"},
    {decompile_with, KARL_AMBIGUOUS, "[" YAML ", {}]"},
    {decompile_with, KARL_NOT_FOUND, "[{`kind`: `X`, `a`: {`affinity`: {}}}, {`at`: `/b`}]"},
    {decompile_with, KARL_INVALID_DOCUMENT, "[`{\\`a\\`: [`, {}]"},
    {workloads_with, KARL_NO_ERROR, "[" YAML ", {}]"},
    {equivalent_with, KARL_NO_ERROR, "[" RULES "," RULES ", {`labels`: " LABELS "}]"},
    {apply_with, KARL_NO_ERROR, "[" YAML "," RULES "," PICK("") "]"},
    {apply_with, KARL_NO_ERROR, "[" YAML ", `SELECT nodes(z=0)`," PICK(", `mode`: `remove`") "]"},
    {apply_with, KARL_NO_ERROR, "[" POD "," RULES ", {`mode`: `replace`}]"},
    {patch_with, KARL_NO_ERROR, "[" POD "," RULES ", {`format`: `merge`}]"},
    {patch_with, KARL_NO_ERROR, "[" POD ", `REQUIRE nodes(has a)`, {`mode`: `remove`}]"},
    {lint_with, KARL_NO_ERROR, "[" YAML ", {`rules`: [" RULES ", `AVOID nodes(has a)`]}]"},
    {explain_with, KARL_NO_ERROR, "[" CLUSTER "," WEB "," APART "]"},
    {place_with, KARL_NO_ERROR, "[" CLUSTER "," WEB "," APART "]"},
    {capacity_with, KARL_NO_ERROR, "[" CLUSTER "," WEB "," APART "]"},
    {rollout_with, KARL_NO_ERROR, "[" CLUSTER "," WEB "," APART "]"},
    {rollout_with, KARL_NO_ERROR, "[" CLUSTER "," WEB ", {`old`: " WEB ", `replicas`: 2}]"},
    {drain_with, KARL_NO_ERROR, "[" CLUSTER ", [], {`each`: `node`}]"},
    {drain_with, KARL_NO_ERROR, "[" CLUSTER ", [`a`], {`delete`: true}]"},
    {violations_with, KARL_NO_ERROR, "[" CLUSTER ", {}]"},
    {suggest_with, KARL_NO_ERROR,
     "[" CLUSTER ", `SELECT nodes(a=1); SPREAD pods(self) on zone`, {`labels`: " LABELS "}]"},
    {review_with, KARL_NO_ERROR,
     "[`{\\`apiVersion\\`: \\`admission.k8s.io/v1\\`, \\`kind\\`: \\`AdmissionReview\\`, "
     "\\`request\\`: {\\`uid\\`: \\`1\\`, \\`object\\`: {\\`kind\\`: \\`Pod\\`, \\`metadata\\`: "
     "{\\`annotations\\`: {\\`karl/rules\\`: \\`SELECT nodes(a=1); AVOID nodes(a=1)\\`}}}}}`]"},
};

static const karl_value *read_arguments(karl_call *owner, const char *written) {
    karl_buffer text = karl_buffer_in(&owner->arena);
    for (; *written; written++) {
        karl_buffer_add_byte(&text, (char)(*written == '`' ? '"' : *written));
    }
    karl_json_reader json = {.call = owner, .text = karl_buffer_str(&text), .cursor = text.data};
    karl_value list;
    assert_true(karl_json_read(&json, &list));
    return list.items;
}

// Calls with the allocation `failing` refused. False if the call did not get that far.
static bool check_call(size_t index, const karl_value *arguments, long failing,
                       karl_buffer *answer) {
    karl_call call;
    karl_call_init(&call, NULL, 0);
    karl_json_sink json;
    karl_json_sink_init(&json, answer->arena, KARL_JSON_COMPACT);
    assert_non_null(karl_buffer_reserve(&json.text, 1 << 15));

    countdown = failing;
    CASES[index].function(&call, &json.sink, arguments);
    bool is_reached = countdown == 0;
    countdown = 0;

    if (failing == 0) {
        *answer = json.text;
    }
    if (!call.arena.exhausted &&
        (call.error.code != CASES[index].code ||
         !karl_str_equal(karl_buffer_str(&json.text), karl_buffer_str(answer)))) {
        fail_msg("case %zu went wrong without allocation %ld: %s", index, failing,
                 call.error.code ? call.error.message : karl_buffer_text(&json.text));
    }
    assert_true(!call.arena.exhausted || (is_reached && failing > 0));
    karl_arena_free(&call.arena);
    return is_reached;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        karl_call owner;
        karl_call_init(&owner, NULL, 0);
        const karl_value *arguments = read_arguments(&owner, CASES[i].arguments);
        karl_buffer answer = karl_buffer_in(&owner.arena);
        long failing = 0;
        while (check_call(i, arguments, failing, &answer)) {
            failing++;
        }
        assert_true(failing > 3);
        karl_arena_free(&owner.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
