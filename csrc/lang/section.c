#include "lang/section.h"

#include "base/label.h"
#include "base/limits.h"
#include "base/spelling.h"

const karl_str KARL_WORKLOAD_FIELDS[KARL_AT_COUNT] = {
    [KARL_AT_KIND] = KARL_STR_INIT("@kind"),
    [KARL_AT_NAMESPACE] = KARL_STR_INIT("@namespace"),
    [KARL_AT_NAME] = KARL_STR_INIT("@name"),
    [KARL_AT_REPLICAS] = KARL_STR_INIT("@replicas"),
};

karl_workload_field karl_workload_field_find(karl_str word) {
    karl_workload_field field = 0;
    while (field < KARL_AT_COUNT && !karl_str_is_keyword(word, KARL_WORKLOAD_FIELDS[field])) {
        field++;
    }
    return field;
}

const karl_str *karl_workload_field_like(karl_str key) {
    for (karl_workload_field field = 0; field < KARL_AT_COUNT; field++) {
        const karl_str *name = &KARL_WORKLOAD_FIELDS[field];
        if (field != KARL_AT_NAME &&
            karl_str_is_keyword(key, (karl_str){name->data + 1, name->size - 1})) {
            return name;
        }
    }
    return NULL;
}

karl_section *karl_sections_add(karl_call *call, karl_sections *sections, karl_origin origin) {
    if (sections->count == KARL_MAX_SECTIONS) {
        karl_error_set(call, KARL_LIMIT_EXCEEDED, origin,
                       "this section is past the limit of 1,000 sections");
        return NULL;
    }
    karl_section *section = KARL_PUSH(&call->arena, sections);
    if (section) {
        *section = (karl_section){{.origin = origin}, origin, origin};
    }
    return section;
}

static bool check_count(karl_call *call, const karl_word *word) {
    long long count = 0;
    return (karl_str_to_integer(word->text, &count) &&
            KARL_BYTE_CLASS[(unsigned char)*word->text.data] == KARL_BYTE_LOWER_OR_DIGIT) ||
           karl_fail(call, KARL_INVALID_NUMBER, word->origin,
                     "expected a whole number from 0 up, found %s", karl_quote(call, word->text));
}

// The built-in kind of which this is the plural, the short name or a misspelling; or NULL. Any
// other may be a custom resource, such as a TFJob or an XDeployment.
static const char *kind_meant_by(karl_str word) {
    static const struct {
        const char *kind, *other_name;
        bool is_long; // so that no custom kind is one slip away
    } KINDS[] = {
        {"Deployment", "deploy", true}, {"StatefulSet", "sts", true},   {"DaemonSet", "ds", true},
        {"ReplicaSet", "rs", true},     {"CronJob", "cronjobs", false}, {"Job", "jobs", false},
        {"Pod", "pods", false},
    };
    for (size_t i = 0; i < KARL_COUNT(KINDS); i++) {
        karl_str kind = karl_str_of(KINDS[i].kind);
        bool is_slip = KINDS[i].is_long && (*word.data | 0x20) == (*kind.data | 0x20) &&
                       !karl_str_is_keyword(word, kind) && karl_spelling_is_within(word, kind, 1);
        if (is_slip || karl_str_is_keyword(word, karl_str_of(KINDS[i].other_name))) {
            return KINDS[i].kind;
        }
    }
    return NULL;
}

static bool check_kind(karl_call *call, const karl_word *kind) {
    bool is_word = kind->text.size > 0;
    for (size_t i = 0; i < kind->text.size; i++) {
        is_word = is_word && KARL_BYTE_CLASS[(unsigned char)kind->text.data[i]] &
                                 (KARL_BYTE_LOWER_OR_DIGIT | KARL_BYTE_UPPER | KARL_BYTE_DASH);
    }
    if (!is_word) {
        karl_error_set(call, KARL_INVALID_NAME, kind->origin, "invalid kind %s",
                       karl_quote(call, kind->text));
        return karl_hint(call, "write the kind alone, without its group, as in @kind=Deployment");
    }
    const char *meant = kind_meant_by(kind->text);
    if (meant) {
        karl_error_set(call, KARL_INVALID_NAME, kind->origin, "unknown kind %s",
                       karl_quote(call, kind->text));
        return karl_hint(call, "did you mean \"%s\"?", meant);
    }
    return true;
}

static bool check_value(karl_call *call, karl_workload_field field, const karl_word *value) {
    switch (field) {
    case KARL_AT_KIND:
        return check_kind(call, value);
    case KARL_AT_NAMESPACE:
        return karl_check_namespace(call, value);
    case KARL_AT_NAME:
        return karl_check_object_name(call, value);
    case KARL_AT_REPLICAS:
        return check_count(call, value);
    default:
        return karl_check_value(call, value, "label value");
    }
}

static bool check_test(karl_call *call, const karl_requirement *test) {
    if (test->op == KARL_SELF) {
        karl_error_set(call, KARL_INVALID_SELECTOR, test->key.origin,
                       "\"self\" selects pods, so it belongs in pods(...)");
        return karl_hint(call, "workloads(*) is every workload");
    }
    // Without its "@" a field would match nothing, and every check of the policy would pass.
    const karl_str *like = karl_workload_field_like(test->key.text);
    if (like && test->key.origin == test->key.text.data) {
        const char *key = karl_quote(call, test->key.text);
        karl_error_set(call, KARL_INVALID_SELECTOR, test->key.origin,
                       "without \"@\", %s is a label of the pods", key);
        return karl_hint(call, "write %s; or, for such a label, %s in quotes", like->data, key);
    }
    if (!test->on_name && !karl_check_key(call, &test->key, "label key")) {
        return false;
    }
    karl_workload_field field = karl_workload_field_find(test->key.text);
    if (karl_operator_compares(test->op)) {
        return field == KARL_AT_REPLICAS || field == KARL_AT_COUNT
                   ? check_count(call, test->values.items)
                   : karl_fail(call, KARL_INVALID_SELECTOR, test->key.origin,
                               "%s is no number, so test it with \"=\", \"in\" or \"not in\"",
                               KARL_WORKLOAD_FIELDS[field].data);
    }
    KARL_EACH (const karl_word, value, test->values) {
        if (!check_value(call, field, value)) {
            return false;
        }
    }
    return true;
}

bool karl_section_check(karl_call *call, const karl_section *section) {
    KARL_EACH (const karl_requirement, test, section->workloads.requirements) {
        if (!check_test(call, test)) {
            return false;
        }
    }
    return true;
}
