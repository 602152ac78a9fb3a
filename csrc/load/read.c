#include "load/read.h"

#include "kube/decode.h"
#include "kube/fields.h"
#include "kube/validate.h"

static const karl_value *field(const karl_value *map, const char *key) {
    return karl_value_get(map, karl_str_of(key));
}

// Or else the field would pass for absent.
static bool check_holder(const karl_loader *loader, const karl_value *map, const char *key) {
    return map->kind == KARL_NULL || karl_value_is_map(map) ||
           karl_fail(loader->call, KARL_INVALID_FIELD, map, "expected a mapping with %s, not %s",
                     key, karl_value_describe(loader->call, map));
}

bool karl_load_symbol(const karl_loader *loader, const karl_value *map, const char *key,
                      karl_id *symbol) {
    const karl_value *value = field(map, key);
    if (!check_holder(loader, map, key)) {
        return false;
    }
    if (value->kind == KARL_STRING) {
        *symbol = karl_symbol(loader->cluster, karl_value_str(value));
    }
    return value->kind == KARL_STRING || value->kind == KARL_NULL ||
           karl_fail_type(loader->call, KARL_INVALID_FIELD, value, key, "a string");
}

bool karl_load_symbols(const karl_loader *loader, const karl_value *map, const char *key,
                       karl_ids *symbols) {
    karl_values items;
    karl_ids read = {0};
    if (!karl_load_list(loader, map, key, &items)) {
        return false;
    }
    KARL_EACH (const karl_value, item, items) {
        karl_word word = {0};
        if (!karl_read_word(loader->call, item, key, &word) ||
            !KARL_APPEND(&loader->call->arena, &read, karl_symbol(loader->cluster, word.text))) {
            return false;
        }
    }
    if (read.count > 0) {
        read.count = karl_ids_sort_distinct(read.items, read.count);
        KARL_SHARE(loader->cluster, &read);
        *symbols = read;
    }
    return !karl_cluster_exhausted(loader->cluster);
}

bool karl_load_flag(const karl_loader *loader, const karl_value *map, const char *key, bool *flag) {
    const karl_value *value = field(map, key);
    if (!check_holder(loader, map, key)) {
        return false;
    }
    *flag = value->kind == KARL_BOOLEAN ? value->boolean : *flag;
    return value->kind == KARL_BOOLEAN || value->kind == KARL_NULL ||
           karl_fail_type(loader->call, KARL_INVALID_FIELD, value, key, "true or false");
}

bool karl_load_integer(const karl_loader *loader, const karl_value *map, const char *key,
                       int32_t least, int32_t most, int32_t *number) {
    const karl_value *value = field(map, key);
    long long read = *number;
    if (!check_holder(loader, map, key)) {
        return false;
    }
    if (value->kind != KARL_NULL &&
        !(karl_value_to_integer(value, &read) && read >= least && read <= most)) {
        return karl_fail(loader->call, KARL_INVALID_NUMBER, value,
                         "%s must be a whole number from %d to %d, not %s", key, (int)least,
                         (int)most, karl_value_describe(loader->call, value));
    }
    *number = (int32_t)read;
    return true;
}

bool karl_load_bytes(const karl_loader *loader, const karl_value *map, const char *key,
                     double *bytes) {
    const karl_value *value = field(map, key);
    int64_t thousandths = 0;
    if (!check_holder(loader, map, key) || !karl_read_quantity(loader->call, value, &thousandths)) {
        return false;
    }
    *bytes = value->kind == KARL_NULL ? *bytes : karl_in_units(KARL_SYMBOL_MEMORY, thousandths);
    return true;
}

bool karl_load_quantities(const karl_loader *loader, const karl_value *map, const char *key,
                          karl_quantities *quantities) {
    return check_holder(loader, map, key) &&
           karl_quantities_read(loader->call, loader->cluster, loader->cluster->store,
                                field(map, key), key, quantities);
}

bool karl_load_choice(const karl_loader *loader, const karl_value *map, const char *key,
                      const char *const *choices, int *index) {
    if (!check_holder(loader, map, key)) {
        return false;
    }
    return field(map, key)->kind == KARL_NULL ||
           karl_match_choice(loader, field(map, key), key, choices, index);
}

bool karl_match_choice(const karl_loader *loader, const karl_value *value, const char *role,
                       const char *const *choices, int *index) {
    for (int i = 0; choices[i]; i++) {
        if (karl_value_is_text(value, karl_str_of(choices[i]))) {
            *index = i;
            return true;
        }
    }
    karl_buffer expected = karl_buffer_in(&loader->call->arena);
    for (int i = 0; choices[i]; i++) {
        karl_buffer_printf(&expected, "%s%s",
                           i == 0           ? ""
                           : choices[i + 1] ? ", "
                                            : " or ",
                           choices[i]);
    }
    return karl_fail_type(loader->call, KARL_INVALID_FIELD, value, role,
                          karl_buffer_text(&expected));
}

bool karl_load_selector(const karl_loader *loader, const karl_value *map, const char *key,
                        karl_matcher *matcher) {
    karl_selector selector = {0};
    return check_holder(loader, map, key) &&
           karl_decode_label_selector(loader->call, field(map, key), &selector) &&
           karl_matcher_make(loader->cluster, &selector, matcher);
}

bool karl_load_list(const karl_loader *loader, const karl_value *map, const char *key,
                    karl_values *items) {
    const karl_value *value = field(map, key);
    *items = value->kind == KARL_LIST
                 ? (karl_values){(karl_value *)value->items, value->count, value->count}
                 : (karl_values){0};
    if (!check_holder(loader, map, key)) {
        return false;
    }
    return value->kind == KARL_NULL || karl_value_is_list(value) ||
           karl_fail_type(loader->call, KARL_INVALID_FIELD, value, key, "a list");
}

bool karl_load_map(const karl_loader *loader, const karl_value *map, const char *key,
                   const karl_value **found) {
    *found = field(map, key);
    if (!check_holder(loader, map, key)) {
        return false;
    }
    return (*found)->kind == KARL_NULL || karl_value_is_map(*found) ||
           karl_fail_type(loader->call, KARL_INVALID_FIELD, *found, key, "a mapping");
}

bool karl_load_rules(const karl_loader *loader, const karl_value *spec,
                     const karl_pod_rules **rules) {
    karl_path holder = {.value = spec};
    karl_workload workload = {&(karl_object){.path = &holder}, NULL, &KARL_POD_SPEC_LAYOUT,
                              .holder = &holder};
    karl_placement placement;
    return karl_decode_placement(loader->call, &workload, &placement) &&
           karl_validate_placement(loader->call, &placement, KARL_ACCEPTED) &&
           (*rules =
                karl_pod_rules_make(loader->cluster, &placement,
                                    (karl_identity){.namespace_name = KARL_SYMBOL_DEFAULT}, true));
}

// The copy of `value` stands in no document, so a fault of its own is blamed on the original.
bool karl_load_rules_at(const karl_loader *loader, const char *const *keys, const karl_value *value,
                        const karl_pod_rules **rules) {
    enum { MOST_KEYS = 3 };
    karl_member members[MOST_KEYS];
    size_t count = 0;
    for (; keys[count]; count++) {
        members[count] = (karl_member){
            karl_value_of_str(karl_str_of(keys[count])),
            keys[count + 1] ? (karl_value){KARL_MAP, .count = 1, .members = &members[count + 1]}
                            : *value};
    }
    if (value->kind == KARL_NULL ||
        karl_load_rules(loader, &(karl_value){KARL_MAP, .count = 1, .members = members}, rules)) {
        return true;
    }
    karl_error *error = &loader->call->error;
    error->origin = count > 0 && error->origin == &members[count - 1].value ? value : error->origin;
    return false;
}

static uint32_t digits_at(const karl_value *text, size_t start, size_t count) {
    uint32_t number = 0;
    for (size_t i = start; i < start + count; i++) {
        number = number * 10 + (unsigned char)(text->text[i] - '0');
    }
    return number;
}

// The server writes 2025-01-31T23:59:59Z.
uint32_t karl_time_of(const karl_value *timestamp) {
    if (timestamp->kind != KARL_STRING || timestamp->count < strlen("2025-01-31T23:59:59")) {
        return KARL_NOW;
    }
    // Years begin in March, so that a leap day comes last.
    uint32_t month = (digits_at(timestamp, 5, 2) + 9) % 12;
    uint32_t year = digits_at(timestamp, 0, 4) - month / 10;
    uint32_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 +
                    digits_at(timestamp, 8, 2) - 719469;
    return ((days * 24 + digits_at(timestamp, 11, 2)) * 60 + digits_at(timestamp, 14, 2)) * 60 +
           digits_at(timestamp, 17, 2);
}

static bool put(const karl_loader *loader, const karl_object *object, karl_object_type type,
                karl_id namespace_name, const void *record, size_t size) {
    return karl_require_name(loader->call, object) &&
           karl_cluster_put(loader->cluster, type, namespace_name,
                            karl_symbol(loader->cluster, object->name), record, size);
}

bool karl_load_check_count(const karl_loader *loader, const karl_object *object,
                           karl_object_type type, karl_id namespace_name, size_t most,
                           const char *what) {
    size_t count = 0;
    KARL_EACH_OBJECT (each, loader->cluster, type, namespace_name) {
        count++;
    }
    return count <= most || karl_fail(loader->call, KARL_LIMIT_EXCEEDED, object->path->value,
                                      "there are more than the limit of %s", what);
}

bool karl_load_put(const karl_loader *loader, const karl_object *object, karl_object_type type,
                   const void *record, size_t size) {
    return put(loader, object, type, KARL_SYMBOL_EMPTY, record, size);
}

bool karl_load_put_namespaced(const karl_loader *loader, const karl_object *object,
                              karl_object_type type, const void *record, size_t size) {
    return put(loader, object, type,
               karl_object_namespace(loader->cluster, object, loader->default_namespace), record,
               size);
}
