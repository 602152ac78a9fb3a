// Good text, cut short or changed at random, compiles or gets a well-formed error.
#include "harness.h"

enum { MUTANTS = 20000, MOST_EDITS = 3, MUTANT_CAPACITY = 1024 };

static const karl_str SAMPLES[] = {
    KARL_STR_INIT("REQUIRE pods(app=database) on node"),
    KARL_STR_INIT("PREFER pods(self, a in [b,'c'], !d, e!=\"\") on \"cell\" weight = 80 # why"),
    KARL_STR_INIT("AVOID pods(*) on a.io/b namespaces=[x,y,] namespaceSelector=(has t)"),
    KARL_STR_INIT("REPEL pods(k notin (v)) on rack matchLabelKeys=[m] mismatchLabelKeys=[n]"),
    KARL_STR_INIT(
        "REQUIRE nodes(a > 8, @name in [n1,n2]) # one\n or nodes(none); SELECT nodes(a==1)"),
    KARL_STR_INIT("AVOID nodes(a=1, @name not in [x,y])\nREPEL nodes(not has b, c=2) on zone"),
    KARL_STR_INIT("SPREAD pods(none) on zone minDomains=2 nodeTaintsPolicy=Honor\n\n"
                  "BALANCE pods(a=b) on zone maxSkew=3"),
    KARL_STR_INIT("TOLERATE taints(k=v:NoExecute, *:NoExecute) seconds=-1;TOLERATE taints(k)"),
    KARL_STR_INIT("\xEF\xBB\xBF# \xF0\x9F\x98\x80\r\nselect\xC2\xA0nodes(\r\n\ta=b, # in\r\n)\r\n"),
    KARL_STR_INIT(
        "\xFF\xFE#\0\x3D\xD8\x00\xDE\n\0S\0E\0L\0E\0C\0T\0 \0n\0o\0d\0e\0s\0(\0a\0=\0b\0)\0"),
};

static const char *const FRAGMENTS[] = {
    "(",
    ")",
    "[",
    "]",
    ",",
    ";",
    "\n",
    "\r",
    "#",
    "=",
    "!",
    "*",
    ":",
    "\"",
    "'",
    "\\",
    "{{",
    "${",
    "@",
    "-",
    "/",
    "0",
    " ",
    "<",
    " or ",
    " in ",
    " on ",
    "not ",
    "has ",
    "self",
    "none",
    "\x1B",
    "\xE2\x80\x9C",
    "\xF0\x9F",
    "9223372036854775808",
};

static karl_str random_insertion(uint64_t *seed, char *byte) {
    karl_str sample = SAMPLES[random_below(seed, COUNT_OF(SAMPLES))];
    size_t start = random_below(seed, sample.size);
    *byte = (char)random_below(seed, 256);
    switch (random_below(seed, 5)) {
    case 0:
        return KARL_STR("");
    case 1:
        return (karl_str){byte, 1};
    case 2:
        return (karl_str){sample.data + start, random_below(seed, sample.size - start + 1)};
    default:
        return karl_str_of(FRAGMENTS[random_below(seed, COUNT_OF(FRAGMENTS))]);
    }
}

// Replaces a few bytes, or none. Returns the new size.
static size_t edit(uint64_t *seed, char *text, size_t size) {
    char byte = 0;
    karl_str inserted = random_insertion(seed, &byte);
    size_t start = random_below(seed, size + 1);
    size_t end = start + random_below(seed, 4);
    end = end < size ? end : size;
    assert_true(size + inserted.size <= MUTANT_CAPACITY);
    memmove(text + start + inserted.size, text + end, size - end);
    memcpy(text + start, inserted.data, inserted.size);
    return start + inserted.size + size - end;
}

static void test_the_samples_compile(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        assert_int_equal(check_laws(SAMPLES[i]), KARL_NO_ERROR);
    }
    outcome result = run(call_compile, SAMPLES[COUNT_OF(SAMPLES) - 1]);
    assert_string_equal(result.json, "{\"nodeSelector\":{\"a\":\"b\"}}");
    outcome_free(&result);
}

static void test_every_prefix_and_suffix(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        karl_str sample = SAMPLES[i];
        for (size_t cut = 0; cut < sample.size; cut++) {
            check_laws((karl_str){sample.data, cut});
            check_laws((karl_str){sample.data + cut, sample.size - cut});
        }
    }
}

static void test_mutants(void **state) {
    (void)state;
    uint64_t seed = 1;
    size_t compiled = 0;
    for (size_t i = 0; i < MUTANTS; i++) {
        karl_str sample = SAMPLES[i % COUNT_OF(SAMPLES)];
        char text[MUTANT_CAPACITY];
        memcpy(text, sample.data, sample.size);
        size_t size = sample.size;
        for (size_t edits = 1 + random_below(&seed, MOST_EDITS); edits > 0; edits--) {
            size = edit(&seed, text, size);
        }
        compiled += check_laws((karl_str){text, size}) == KARL_NO_ERROR;
    }
    // Both outcomes must be common, or half of the laws go untried.
    assert_in_range(compiled, MUTANTS / 50, MUTANTS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_samples_compile),
        cmocka_unit_test(test_every_prefix_and_suffix),
        cmocka_unit_test(test_mutants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
