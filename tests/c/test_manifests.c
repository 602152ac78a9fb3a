// Damaged and pathological manifests, read and edited. A quadratic step shows as a run that hangs.
#include "repetition.h"

#define STRING_VALUE(literal) \
    { .kind = KARL_STRING, .count = sizeof(literal) - 1, .text = (literal) }

static const karl_value RULES = STRING_VALUE(
    "SELECT nodes(a=z); REQUIRE nodes(has b); TOLERATE taints(t); REPEL pods(c=d) on zone");
static const karl_member ADD[] = {{STRING_VALUE("mode"), STRING_VALUE("add")}};
static const karl_member REPLACE[] = {{STRING_VALUE("mode"), STRING_VALUE("replace")}};
static const karl_member REMOVE[] = {{STRING_VALUE("mode"), STRING_VALUE("remove")}};
static const karl_member MERGE[] = {{STRING_VALUE("format"), STRING_VALUE("merge")}};
static const karl_value NO_OPTIONS = {.kind = KARL_MAP};

#define EDITOR(name, function, option)                                            \
    static void name(karl_call *call, karl_sink *result, karl_arg input) {        \
        karl_value options = {.kind = KARL_MAP, .count = 1, .members = (option)}; \
        function(call, result, input, &RULES, &options);                          \
    }
EDITOR(call_add, karl_apply, ADD)
EDITOR(call_replace, karl_apply, REPLACE)
EDITOR(call_remove, karl_apply, REMOVE)
EDITOR(call_json_patch, karl_patch, ADD)
EDITOR(call_merge_patch, karl_patch, MERGE)

static void call_decompile(karl_call *call, karl_sink *result, karl_arg input) {
    karl_decompile(call, result, input, &NO_OPTIONS);
}

static void call_workloads(karl_call *call, karl_sink *result, karl_arg input) {
    karl_workloads(call, result, input, &NO_OPTIONS);
}

static void check_edit(entry_point *edit, karl_str text) {
    outcome once = run(edit, text);
    if (once.code == KARL_NO_ERROR) {
        karl_str edited = {once.bytes, once.byte_count};
        outcome twice = run(edit, edited);
        if (!karl_str_equal(edited, (karl_str){twice.bytes, twice.byte_count})) {
            fail_msg("twice is not once\ninput: %.*s\nonce: %.900s\ntwice: %.900s%.500s",
                     (int)(text.size < 900 ? text.size : 900), text.data, once.bytes, twice.bytes,
                     twice.json);
        }
        outcome_free(&twice);
    }
    outcome_free(&once);
}

// Passes the text to every function, and gives the code of decompiling it.
static karl_error_code check_manifest(karl_str text) {
    entry_point *const readers[] = {call_workloads, call_json_patch, call_merge_patch,
                                    call_decompile};
    karl_error_code code = KARL_NO_ERROR;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        outcome result = run(readers[i], text);
        code = result.code;
        outcome_free(&result);
    }
    if (code == KARL_NO_ERROR) {
        check_edit(call_add, text);
        check_edit(call_replace, text);
        check_edit(call_remove, text);
    }
    return code;
}

static const char *const SAMPLES[] = {
    "# \xC3\xA9\nkind: Pod\nx: &x {a: z}\nspec:\n  nodeSelector:\n    <<: *x\n    k: 'v' # c\n"
    "  tolerations: &t\n  - key: t\n    operator: Exists\n  - {key: u}\n  s: |+\n    text\n\n"
    "  affinity: {}\ny: *t\n",
    "---\r\nnodeAffinity:\r\n---\r\n",
    ("{\"kind\": \"Pod\", \"spec\": {\"nodeSelector\": {\"a\": \"\\u007a\"},\n"
     "  \"tolerations\": [{\"key\": \"t\", \"operator\": \"Exists\"}], \"affinity\": null}}"),
    "{nodeSelector: {a: z, k}, ? tolerations : [key: u, {key: t, operator: Exists},], affinity: }",
};

static void test_each_cut_and_each_wrong_byte(void **state) {
    (void)state;
    static const char WRONG[] = " \n\r\t#:-,?&*!|'\"{}[]\\\xFF";
    size_t accepted = 0;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        char text[256];
        size_t size = strlen(SAMPLES[i]);
        assert_true(size <= sizeof text);
        for (size_t at = 0; at < size; at++) {
            memcpy(text, SAMPLES[i], size);
            check_manifest((karl_str){text, at + 1});
            for (size_t wrong = 0; wrong < sizeof WRONG; wrong++) {
                text[at] = WRONG[wrong];
                accepted += check_manifest((karl_str){text, size}) == KARL_NO_ERROR;
            }
        }
    }
    assert_true(accepted > 500);
}

static const repetition CASES[] = {
    {"JSON depth", "", "{\"a\":", 200000, "", KARL_LIMIT_EXCEEDED},
    {"flow depth", "a: ", "[", 200000, "", KARL_LIMIT_EXCEEDED},
    {"block depth", "", "- ", 200000, "", KARL_LIMIT_EXCEEDED},
    {"alias depth", "a0: &a0 []\n", "a%: &a% [*a^]\n", 1000, "", KARL_LIMIT_EXCEEDED},
    {"doubling aliases", "a0: &a0 []\n", "a%: &a% [*a^, *a^]\n", 100, "", KARL_LIMIT_EXCEEDED},
    {"a chain of merges", "a0: &a0 {}\n", "a%: &a% {<<: *a^, k%: v}\n", 20000, "",
     KARL_LIMIT_EXCEEDED},
    {"many anchors", "nodeSelector:\n", "a%: &a% v\nb%: *a%\n", 20000, "", KARL_NO_ERROR},
    {"many aliases of the edited value", "nodeSelector: &s {k: v}\n", "a%: *s\n", 20000, "",
     KARL_NO_ERROR},
    {"many documents", "nodeSelector:\n", "---\n", 50000, "", KARL_NO_ERROR},
    {"many workloads", "", "kind: Pod\n---\n", 20000, "", KARL_AMBIGUOUS},
    {"many bad workloads on a line", "[", "{\"kind\":\"Pod\",\"spec\":%},", 20000, "null]",
     KARL_AMBIGUOUS},
    {"many comments", "nodeSelector:\n  k: v\n", "  # %\n", 50000, "", KARL_NO_ERROR},
    {"many labels", "nodeSelector:\n", "  k%: v\n", 20000, "", KARL_NO_ERROR},
    {"many labels on a line", "nodeSelector: {", "k%: v, ", 20000, "}", KARL_NO_ERROR},
    {"many tolerations", "tolerations:\n", "- key: k%\n", 9000, "", KARL_NO_ERROR},
    {"too many tolerations", "tolerations:\n", "- key: k%\n", 10001, "", KARL_LIMIT_EXCEEDED},
    {"a long key", "{\"nodeSelector\":{\"", "k", 500000, "\":\"v\"}}", KARL_INVALID_KEY},
    {"a long field", "{\"affinity\":{\"", "n", 500000, "\":{}}}", KARL_UNKNOWN_FIELD},
    {"a long number", "{\"tolerations\":[{\"tolerationSeconds\":", "9", 500000, "}]}",
     KARL_INVALID_FIELD},
};

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_cut_and_each_wrong_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_repetitions(CASES, COUNT_OF(CASES), check_manifest);
}
