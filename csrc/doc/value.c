#include "doc/value.h"

#include "base/limits.h"

#include <math.h>

const karl_value KARL_ABSENT = {.kind = KARL_NULL};

// The member of `map` that equals `wanted`. Both maps are mostly in one order, so the search goes
// round from the last match.
static bool find_equal_member(const karl_value *map, const karl_member *wanted, uint32_t *next) {
    for (uint32_t tried = 0; tried < map->count; tried++) {
        const karl_member *member = &map->members[*next];
        *next = *next + 1 < map->count ? *next + 1 : 0;
        if (karl_value_equal(&member->key, &wanted->key) &&
            karl_value_equal(&member->value, &wanted->value)) {
            return true;
        }
    }
    return false;
}

static bool parts_equal(const karl_value *a, const karl_value *b) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!(a->kind == KARL_LIST ? karl_value_equal(&a->items[i], &b->items[i])
                                   : find_equal_member(b, &a->members[i], &next))) {
            return false;
        }
    }
    return true;
}

bool karl_value_equal(const karl_value *a, const karl_value *b) {
    if (a->kind != b->kind) {
        long long first = 0;
        long long second = 0;
        return karl_value_to_integer(a, &first) && karl_value_to_integer(b, &second) &&
               first == second;
    }
    switch (a->kind) {
    case KARL_INTEGER:
        return a->integer == b->integer;
    case KARL_BOOLEAN:
        return a->boolean == b->boolean;
    case KARL_FLOAT:
        return a->number == b->number || (isnan(a->number) && isnan(b->number));
    case KARL_STRING:
    case KARL_FOREIGN:
        return karl_str_equal(karl_value_str(a), karl_value_str(b));
    case KARL_LIST:
    case KARL_MAP:
        return a->count == b->count && (a->items == b->items || parts_equal(a, b));
    default:
        return true;
    }
}

const char *karl_value_describe(karl_call *call, const karl_value *value) {
    karl_buffer text = karl_buffer_in(&call->arena);
    switch ((karl_kind)value->kind) {
    case KARL_NULL:
        return "null";
    case KARL_BOOLEAN:
        return value->boolean ? "the boolean true" : "the boolean false";
    case KARL_LIST:
        return "a list";
    case KARL_MAP:
        return "a mapping";
    case KARL_HANDLE:
        return "a cluster";
    case KARL_CALLBACK:
        return "a value of type function";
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

bool karl_fail_depth(karl_call *call, karl_origin origin) {
    return karl_fail(call, KARL_LIMIT_EXCEEDED, origin,
                     "values are nested past the limit of 256 levels");
}

bool karl_value_budget_add(karl_call *call, karl_value_budget *budget, size_t values) {
    budget->values += values;
    return budget->values <= KARL_MAX_VALUES ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                     "the input is past the limit of 10,000,000 values");
}

bool karl_value_budget_enter(karl_call *call, karl_value_budget *budget, size_t children) {
    if (++budget->depth > KARL_MAX_DEPTH) {
        karl_fail_depth(call, NULL);
        return karl_hint(call, "does a list or mapping contain itself?");
    }
    return karl_value_budget_add(call, budget, children);
}

bool karl_fail_text_size(karl_call *call) {
    karl_error_set(call, KARL_LIMIT_EXCEEDED, NULL,
                   "the input is past the limit of 256 MiB of text");
    return karl_hint(call, "only a cluster's JSON list may be longer, and only from a file");
}

bool karl_value_budget_add_text(karl_call *call, karl_value_budget *budget, size_t bytes) {
    budget->bytes += bytes;
    return budget->bytes <= KARL_MAX_TEXT_BYTES || karl_fail_text_size(call);
}

bool karl_value_set_string(karl_call *call, karl_value *value, karl_str text) {
    *value = karl_value_of_str(text);
    return text.size <= KARL_MAX_TEXT_BYTES || karl_fail_text_size(call);
}
