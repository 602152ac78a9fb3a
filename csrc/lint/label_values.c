// Well-known node labels with a value that no node has, such as kubernetes.io/arch=x86_64.
#include "base/spelling.h"
#include "cluster/labels.h"
#include "lint/checks.h"
#include "lint/survey.h"

typedef struct {
    karl_str key;
    const char *values[8];
} known_label;

#define SYSTEMS \
    { "linux", "windows" }
#define ARCHITECTURES \
    { "amd64", "arm64", "arm", "ppc64le", "s390x", "riscv64", "386" }

static const known_label LABELS[] = {
    {KARL_STR_INIT("kubernetes.io/os"), SYSTEMS},
    {KARL_STR_INIT("kubernetes.io/arch"), ARCHITECTURES},
    {KARL_STR_INIT("beta.kubernetes.io/os"), SYSTEMS},
    {KARL_STR_INIT("beta.kubernetes.io/arch"), ARCHITECTURES},
    {KARL_STR_INIT("karpenter.sh/capacity-type"), {"spot", "on-demand", "reserved"}},
    {KARL_STR_INIT("eks.amazonaws.com/capacityType"), {"SPOT", "ON_DEMAND", "CAPACITY_BLOCK"}},
};

// The kubelet uses Go's names, and these are what uname, Debian and others say.
static const struct {
    const char *written, *meant;
} SYNONYMS[] = {
    {"x86_64", "amd64"}, {"x64", "amd64"},  {"x86", "amd64"},       {"aarch64", "arm64"},
    {"armv8", "arm64"},  {"armv7", "arm"},  {"armv7l", "arm"},      {"armhf", "arm"},
    {"i386", "386"},     {"i686", "386"},   {"ppc64el", "ppc64le"}, {"ubuntu", "linux"},
    {"debian", "linux"}, {"rhel", "linux"}, {"centos", "linux"},    {"win", "windows"},
};

static bool is_value_of(const known_label *label, karl_str text) {
    const char *const *value = label->values;
    while (*value && !karl_str_equal(text, karl_str_of(*value))) {
        value++;
    }
    return *value != NULL;
}

// A value that is like no known one may be that of a rare platform, and gives "".
static karl_str value_meant(const known_label *label, karl_str written) {
    if (is_value_of(label, written)) {
        return KARL_STR("");
    }
    for (size_t i = 0; i < KARL_COUNT(SYNONYMS); i++) {
        karl_str meant = karl_str_of(SYNONYMS[i].meant);
        if (is_value_of(label, meant) &&
            karl_spelling_is_within(written, karl_str_of(SYNONYMS[i].written), 0)) {
            return meant;
        }
    }
    for (const char *const *value = label->values; *value; value++) {
        if (karl_spelling_is_within(written, karl_str_of(*value), strlen(*value) > 4)) {
            return karl_str_of(*value);
        }
    }
    return KARL_STR("");
}

// A rule that names the right value too only makes doubly sure.
static bool names_value(karl_linter *linter, const karl_rule *rule, karl_str key, karl_str value) {
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        KARL_EACH (const karl_requirement, test, selector->requirements) {
            if (!karl_effort_spend(&linter->effort, test->values.count) ||
                (karl_str_equal(test->key.text, key) && karl_words_have(&test->values, value))) {
                return true;
            }
        }
    }
    return false;
}

static bool is_on_a_node(const karl_survey *survey, karl_str key, karl_str value) {
    karl_id key_symbol = karl_survey_symbol(survey, key);
    karl_id symbol = karl_survey_symbol(survey, value);
    KARL_EACH (const karl_node, node, survey->given->nodes) {
        if (symbol != KARL_NO_ID && karl_label_value(&node->labels, key_symbol) == symbol) {
            return true;
        }
    }
    return false;
}

static void check_test(karl_linter *linter, const karl_lint_rule *rule,
                       const karl_requirement *test, const known_label *label) {
    KARL_EACH (const karl_word, value, test->values) {
        karl_str meant = value_meant(label, value->text);
        if (meant.size > 0 && !names_value(linter, rule->rule, label->key, meant) &&
            !(linter->survey && is_on_a_node(linter->survey, label->key, value->text))) {
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_IMPOSSIBLE_VALUE, value->origin,
                                            .words = {label->key, value->text, meant}});
        }
    }
}

void karl_lint_label_values(karl_linter *linter, const karl_lint_rule *rule,
                            const karl_requirement *test) {
    for (size_t i = 0; i < KARL_COUNT(LABELS); i++) {
        if (karl_str_equal(test->key.text, LABELS[i].key)) {
            check_test(linter, rule, test, &LABELS[i]);
        }
    }
}
