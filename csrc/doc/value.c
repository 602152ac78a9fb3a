#include "doc/value.h"

#include "base/limits.h"

const karl_value *karl_value_get(const karl_value *map, karl_str key) {
    static const karl_value ABSENT = {.kind = KARL_NULL};
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_member *member = &map->members[i];
        if (member->key.kind == KARL_STRING && karl_str_equal(karl_value_str(&member->key), key)) {
            return &member->value;
        }
    }
    return &ABSENT;
}

const char *karl_value_describe(karl_call *call, const karl_value *value) {
    karl_buffer text = karl_buffer_in(&call->arena);
    switch (value->kind) {
    case KARL_NULL:
        return "null";
    case KARL_BOOLEAN:
        return value->boolean ? "the boolean true" : "the boolean false";
    case KARL_LIST:
        return "a list";
    case KARL_MAP:
        return "a mapping";
    case KARL_EMPTY_TABLE:
        return "an empty table";
    case KARL_INTEGER:
        karl_buffer_printf(&text, "the number %lld", value->integer);
        break;
    case KARL_FLOAT:
        karl_buffer_printf(&text, "the number %g", value->number);
        break;
    case KARL_STRING:
        karl_buffer_printf(&text, "the string %s", karl_quote(call, karl_value_str(value)));
        break;
    case KARL_FOREIGN:
        karl_buffer_printf(&text, "a value of type %s",
                           karl_printable(call, karl_value_str(value)));
        break;
    }
    return karl_buffer_text(&text);
}

bool karl_value_to_integer(const karl_value *value, long long *integer) {
    if (value->kind == KARL_INTEGER) {
        *integer = value->integer;
        return true;
    }
    // Past 2^53 a float may already be another number than the one that was written.
    if (value->kind != KARL_FLOAT || !(value->number >= -0x1p53 && value->number <= 0x1p53)) {
        return false;
    }
    *integer = (long long)value->number;
    return (double)*integer == value->number;
}

void karl_error_set_type(karl_call *call, karl_error_code code, const karl_value *value,
                         const char *role, const char *expected) {
    karl_error_set(call, code, value, "%s must be %s, not %s", role, expected,
                   karl_value_describe(call, value));
}

bool karl_value_budget_add(karl_call *call, karl_value_budget *budget, size_t values) {
    budget->values += values;
    return budget->values <= KARL_MAX_VALUES ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                     "the input is past the limit of 10,000,000 values");
}

bool karl_value_budget_enter(karl_call *call, karl_value_budget *budget, size_t children) {
    if (++budget->depth > KARL_MAX_DEPTH) {
        karl_error_set(call, KARL_LIMIT_EXCEEDED, NULL,
                       "values are nested past the limit of 256 levels");
        return karl_hint(call, "does a list or mapping contain itself?");
    }
    return karl_value_budget_add(call, budget, children);
}

bool karl_value_set_string(karl_call *call, karl_value *value, karl_str text) {
    *value = (karl_value){.kind = KARL_STRING, .count = (uint32_t)text.size, .text = text.data};
    return text.size < UINT32_MAX ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL, "a string is past the limit of 4 GiB");
}
