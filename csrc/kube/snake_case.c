#include "kube/snake_case.h"

#include "base/compiler.h"

#define HAS(map, key) (karl_value_find(map, KARL_STR(key)) != NULL)

bool karl_is_snake_case(const karl_value *object) {
    if (object->kind != KARL_MAP || HAS(object, "apiVersion")) {
        return false;
    }
    return HAS(object, "api_version") ||
           (HAS(object, "node_selector") && HAS(object, "topology_spread_constraints")) ||
           (HAS(object, "node_affinity") && HAS(object, "pod_affinity") &&
            HAS(object, "pod_anti_affinity")) ||
           karl_is_snake_case(KARL_GET(object, "spec")) ||
           karl_is_snake_case(KARL_GET(object, "template"));
}

karl_str karl_kind_of_snake_case(const karl_value *object) {
    // In order: each field rules out only the kinds that come after it.
    static const char *const MARKS[][2] = {
        {"containers", "Pod"},
        {"progress_deadline_seconds", "Deployment"},
        {"service_name", "StatefulSet"},
        {"update_strategy", "DaemonSet"},
        {"job_template", "CronJob"},
        {"parallelism", "Job"},
        {"pod_cidr", "Node"},
        {"cluster_ip", "Service"},
        {"finalizers", "Namespace"},
    };
    const karl_value *spec = KARL_GET(object, "spec");
    for (size_t i = 0; HAS(object, "kind") && i < KARL_COUNT(MARKS); i++) {
        if (karl_value_find(spec, karl_str_of(MARKS[i][0]))) {
            return karl_str_of(MARKS[i][1]);
        }
    }
    if (!HAS(spec, "min_ready_seconds")) {
        return KARL_STR("");
    }
    return HAS(KARL_GET(spec, "selector"), "match_labels") ? KARL_STR("ReplicaSet")
                                                           : KARL_STR("ReplicationController");
}

static bool holds_data(const karl_member *member) {
    static const char *const FIELDS[] = {"labels",   "annotations", "node_selector", "match_labels",
                                         "requests", "limits",      "capacity",      "allocatable",
                                         "overhead", "data"};
    for (size_t i = 0; i < KARL_COUNT(FIELDS); i++) {
        if (karl_value_is_text(&member->key, karl_str_of(FIELDS[i]))) {
            return true;
        }
    }
    return karl_value_is_text(&member->key, KARL_STR("selector")) &&
           !HAS(&member->value, "match_labels") && !HAS(&member->value, "match_expressions");
}

static bool to_camel_case(karl_arena *arena, karl_value *key) {
    if (key->kind != KARL_STRING || !karl_str_has(karl_value_str(key), '_')) {
        return true;
    }
    char *camel = karl_arena_alloc(arena, key->count);
    if (!camel) {
        return false;
    }
    uint32_t size = 0;
    for (uint32_t i = 0; i < key->count; i++) {
        char byte = key->text[i];
        bool begins_word = size > 0 && key->text[i - 1] == '_' && byte >= 'a' && byte <= 'z';
        camel[size] = (char)(begins_word ? byte ^ 0x20 : byte);
        size += byte != '_';
    }
    if (karl_str_ends_with(karl_value_str(key), KARL_STR("_ip"))) {
        camel[size - 1] = 'P';
    }
    key->text = camel;
    key->count = size;
    return true;
}

static bool convert_items(karl_arena *arena, karl_value *list) {
    karl_value *items = KARL_NEW(arena, karl_value, list->count);
    for (uint32_t i = 0; items && i < list->count; i++) {
        items[i] = list->items[i];
        if (!karl_from_snake_case(arena, &items[i])) {
            return false;
        }
    }
    list->items = items;
    return items != NULL;
}

static bool convert_members(karl_arena *arena, karl_value *map) {
    karl_member *members = KARL_NEW(arena, karl_member, map->count);
    uint32_t count = 0;
    for (uint32_t i = 0; members && i < map->count; i++) {
        karl_member member = map->members[i];
        if (member.value.kind == KARL_NULL) {
            continue;
        }
        if ((!holds_data(&member) && !karl_from_snake_case(arena, &member.value)) ||
            !to_camel_case(arena, &member.key)) {
            return false;
        }
        members[count++] = member;
    }
    map->members = members;
    map->count = count;
    return members != NULL;
}

bool karl_from_snake_case(karl_arena *arena, karl_value *value) {
    return value->kind == KARL_LIST ? convert_items(arena, value)
                                    : value->kind != KARL_MAP || convert_members(arena, value);
}
