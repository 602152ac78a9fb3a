// Inputs that are very long, deep or repetitive. A quadratic step shows as a run that hangs.
#include "repetition.h"

static const repetition CASES[] = {
    {"semicolons", "", ";", 1000000, "", KARL_NO_ERROR},
    {"blank lines", "", "\r\n", 500000, "x", KARL_UNKNOWN_VERB},
    {"comments", "", "#\n", 100000, "", KARL_NO_ERROR},
    {"comments in a rule", "SELECT nodes(", "# %\n", 50000, "a=b)", KARL_NO_ERROR},
    {"lines before or", "REQUIRE nodes(a=b)", "\n", 500000, "or nodes(c=d)", KARL_NO_ERROR},
    {"no-break spaces", "SELECT", "\xC2\xA0", 200000, "nodes(a=b)", KARL_NO_ERROR},
    {"parentheses", "AVOID pods", "(", 500000, "", KARL_SYNTAX},
    {"brackets", "AVOID pods(a in ", "[", 500000, "", KARL_SYNTAX},
    {"negations", "AVOID pods(", "!", 500000, "a) on node", KARL_SYNTAX},
    {"commas", "AVOID pods(a=b", ",", 500000, ") on node", KARL_EMPTY_VALUE},
    {"braces", "", "{{", 200000, "", KARL_UNRENDERED_TEMPLATE},
    {"escapes in an open quote", "AVOID pods(a=\"", "\\", 500001, "", KARL_SYNTAX},
    {"stray bytes", "", "\x80", 500000, "", KARL_INVALID_ENCODING},
    {"a long verb", "", "R", 500000, " pods(a=b)", KARL_UNKNOWN_VERB},
    {"a long topology", "AVOID pods(*) on ", "z", 500000, "", KARL_UNKNOWN_TOPOLOGY},
    {"a long option", "AVOID pods(*) on node ", "w", 500000, "=1", KARL_UNKNOWN_OPTION},
    {"a long key", "SELECT nodes(", "a.", 200000, "a/b=c)", KARL_INVALID_KEY},
    {"a long value", "SELECT nodes(a='", "\\'", 200000, "')", KARL_INVALID_VALUE},
    {"a long number", "PREFER nodes(a=b) weight=", "9", 500000, "", KARL_INVALID_NUMBER},
    {"many values", "AVOID pods(a in [", "v%,", 30000, "]) on node", KARL_NO_ERROR},
    {"many selectors", "AVOID pods(", "k%=v,", 20000, ") on node", KARL_NO_ERROR},
    {"many node labels", "SELECT nodes(", "k%=v,", 20000, ")", KARL_NO_ERROR},
    {"many match keys", "AVOID pods(*) on node matchLabelKeys=[", "k%,", 30000, "]", KARL_NO_ERROR},
    {"many taints", "TOLERATE taints(", "k%,", 20000, ")", KARL_NO_ERROR},
    {"many spread keys", "", "SPREAD pods(*) on a/k%\n", 10000, "", KARL_NO_ERROR},
    {"many hard node rules", "", "REQUIRE nodes(k%=v)\n", 10000, "", KARL_NO_ERROR},
    {"too many rules", "", "SELECT nodes(a=b);", 10001, "", KARL_LIMIT_EXCEEDED},
    {"too much text", "", " ", (1 << 20) + 1, "", KARL_LIMIT_EXCEEDED},
    {"too many alternatives", "REQUIRE ", "nodes(a=%) or ", 1024, "nodes(b=c)",
     KARL_LIMIT_EXCEEDED},
    {"a vast product", "", "AVOID nodes(a=%, b=c);", 5000, "", KARL_LIMIT_EXCEEDED},
    {"a vast negation", "REPEL nodes(", "k%=v,", 20000, ")", KARL_LIMIT_EXCEEDED},
};

int main(void) {
    return run_repetitions(CASES, COUNT_OF(CASES), check_laws);
}
