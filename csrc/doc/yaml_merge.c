#include "doc/yaml_merge.h"

#include "base/intern.h"

typedef struct {
    karl_call *call;
    KARL_ARRAY(karl_member) members;
    karl_intern keys;
    KARL_ARRAY(uint32_t) newest; // by key: its place in `members`
} merger;

static bool add_member(merger *merge, karl_member member) {
    karl_arena *arena = &merge->call->arena;
    if (member.key.kind != KARL_STRING) {
        return KARL_APPEND(arena, &merge->members, member);
    }
    karl_id id = karl_intern_add(arena, &merge->keys, karl_value_str(&member.key));
    if (id < merge->newest.count) {
        karl_member *earlier = &merge->members.items[merge->newest.items[id]];
        if (earlier->key.style & KARL_MERGED) {
            member.key.style |= member.key.style & KARL_MERGED ? 0 : KARL_OVERRIDES;
            *earlier = member;
            return true;
        }
    } else if (id == KARL_NO_ID || !KARL_APPEND(arena, &merge->newest, 0)) {
        return false;
    }
    merge->newest.items[id] = merge->members.count;
    return KARL_APPEND(arena, &merge->members, member);
}

static bool add_merged(merger *merge, karl_str text, const karl_member *entry,
                       const karl_value *source) {
    if (source->kind != KARL_MAP) {
        return karl_fail(merge->call, KARL_INVALID_DOCUMENT, text.data + source->start,
                         "invalid YAML: \"<<\" merges mappings, not %s",
                         karl_value_describe(merge->call, source));
    }
    for (uint32_t i = 0; i < source->count; i++) {
        karl_member member = source->members[i];
        member.key.style = KARL_MERGED;
        member.key.start = entry->key.start;
        member.key.end = entry->value.end;
        if (!add_member(merge, member)) {
            return false;
        }
    }
    return true;
}

bool karl_yaml_merge(karl_call *call, karl_str text, karl_value *map) {
    merger merge = {.call = call};
    for (uint32_t i = 0; i < map->count; i++) {
        const karl_member *entry = &map->members[i];
        bool is_merge = entry->key.style & KARL_MERGED;
        if (!is_merge && !add_member(&merge, *entry)) {
            return false;
        }
        bool is_list = entry->value.kind == KARL_LIST;
        const karl_value *sources = is_list ? entry->value.items : &entry->value;
        // Backwards, as the first mapping of a list wins.
        for (uint32_t left = is_list ? entry->value.count : 1; is_merge && left > 0; left--) {
            if (!add_merged(&merge, text, entry, &sources[left - 1])) {
                return false;
            }
        }
    }
    map->members = merge.members.items;
    map->count = merge.members.count;
    return true;
}
