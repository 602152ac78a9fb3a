#include "kube/operator_pods.h"

karl_str karl_object_label(const karl_object *object, karl_str key) {
    const karl_value *labels = KARL_GET(KARL_GET(object->path->value, "metadata"), "labels");
    return karl_value_str_or_empty(karl_value_get(labels, key));
}

static karl_str section_name(const karl_workload *workload) {
    const karl_path *section = karl_operand_section(workload);
    return section->key.data
               ? section->key
               : karl_value_str_or_empty(karl_operand_field(workload, "groupName|name"));
}

static karl_str part_of(const karl_workload *workload, char letter, karl_str home) {
    const karl_object *object = workload->object;
    switch (letter) {
    case 'N':
        return object->name;
    case 'S':
        return object->namespace_name.size > 0 ? object->namespace_name : home;
    case 'G':
        return section_name(workload);
    case 'K':
        return karl_object_label(object, KARL_STR("strimzi.io/cluster"));
    default:
        return karl_object_label(object, KARL_STR("app.kubernetes.io/name"));
    }
}

// False if a part is unknown.
static bool expand(karl_buffer *out, const karl_workload *workload, karl_str pattern,
                   karl_str home) {
    bool is_known = true;
    for (size_t i = 0; i < pattern.size; i++) {
        karl_str part = pattern.data[i] == '$' ? part_of(workload, pattern.data[++i], home)
                                               : (karl_str){pattern.data + i, 1};
        karl_buffer_add(out, part);
        is_known = is_known && part.size > 0;
    }
    return is_known;
}

// An empty alternative makes the pair optional.
static bool set_pair(karl_arena *arena, const karl_workload *workload, karl_str alternatives,
                     karl_str home, karl_draft *map) {
    enum { LONGEST_LABEL = 63 }; // operators cut longer ones short, each in its own way
    KARL_EACH_PART(pair, alternatives, '|') {
        karl_str key = pair;
        karl_str pattern = karl_str_cut(&key, '=');
        karl_buffer text = karl_buffer_in(arena);
        if (key.size == 0) {
            return true;
        }
        if (expand(&text, workload, pattern, home) && text.size <= LONGEST_LABEL) {
            karl_value value = karl_value_of_str(karl_buffer_str(&text));
            karl_draft_set(karl_draft_field(arena, map, key), &value);
            return true;
        }
    }
    return false;
}

bool karl_operand_set_pairs(karl_arena *arena, const karl_workload *workload, const char *pattern,
                            karl_str home, karl_draft *map) {
    bool is_whole = true;
    KARL_EACH_PART(pair, karl_column(pattern), ',') {
        is_whole &= set_pair(arena, workload, pair, home, map);
    }
    return is_whole;
}

void karl_draft_set_members(karl_arena *arena, karl_draft *map, const karl_value *members) {
    for (uint32_t i = 0; members->kind == KARL_MAP && i < members->count; i++) {
        const karl_member *member = &members->members[i];
        karl_draft_set(karl_draft_field(arena, map, karl_value_str_or_empty(&member->key)),
                       &member->value);
    }
}

bool karl_operand_find_labels(karl_arena *arena, const karl_workload *workload,
                              karl_operand *operand) {
    const karl_operand_kind *kind = operand->kind;
    karl_draft *self = karl_draft_of(arena, NULL);
    karl_draft *all = karl_draft_of(arena, NULL);
    if (!self || !all) {
        return false;
    }
    KARL_EACH_PART(field, karl_column(kind->user_labels), ',') {
        karl_draft_set_members(arena, kind->self ? all : self, karl_operand_get(workload, field));
    }
    // With only some of its labels, `self` would be the pods of others too.
    bool is_whole = karl_operand_set_pairs(arena, workload, kind->self, KARL_STR(""), self);
    if (!karl_draft_settle(arena, self)) {
        return false;
    }
    karl_draft_set_members(arena, all, &self->value);
    karl_operand_set_pairs(arena, workload, kind->labels, KARL_STR(""), all);
    bool is_settled = karl_draft_settle(arena, all);
    operand->self = is_whole ? self->value : KARL_ABSENT;
    operand->labels = all->value;
    return is_settled;
}

karl_str karl_operand_name(karl_arena *arena, const karl_workload *workload) {
    karl_buffer name = karl_buffer_in(arena);
    karl_buffer_add(&name, workload->object->name);
    expand(&name, workload, karl_column(workload->operand->kind->suffix), KARL_STR(""));
    return karl_buffer_str(&name);
}

static long long number_in(const karl_workload *workload, const char *field, long long usual,
                           const karl_value **fault) {
    const karl_value *value = karl_operand_field(workload, field);
    long long number = usual;
    if (value->kind != KARL_NULL &&
        !(karl_value_to_integer(value, &number) && number >= 0 && number <= INT32_MAX)) {
        *fault = value;
        return 0;
    }
    return number;
}

long long karl_operand_count(const karl_workload *workload, const karl_value **fault) {
    const karl_operand *operand = workload->operand;
    const karl_operand_kind *kind = operand->kind;
    *fault = NULL;
    if (kind->pods != KARL_COUNTED || operand->has_no_pods || operand->runs_on_each_node) {
        return KARL_NO_COUNT;
    }
    long long count = number_in(workload, kind->count, kind->usual_count, fault);
    long long least = number_in(workload, kind->least, 0, fault);
    long long most = number_in(workload, kind->most, INT32_MAX, fault);
    long long times = number_in(workload, kind->times, 1, fault);
    if (*fault || count == KARL_NO_COUNT) {
        return KARL_NO_COUNT;
    }
    count = count < least ? least : count > most ? most : count;
    return karl_operand_is_set(workload, kind->suspended_by) ? 0 : count * (times > 0 ? times : 1);
}
