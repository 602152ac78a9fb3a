#include "kube/operators.h"

#include "base/intern.h"
#include "base/limits.h"
#include "kube/operator_pods.h"
#include "kube/operator_table.h"

static bool is_of(const karl_operand_kind *kind, const karl_object *object) {
    return karl_str_equal(object->kind, karl_str_of(kind->kind)) &&
           karl_str_equal(object->group, karl_str_of(kind->group));
}

bool karl_is_operated(const karl_object *object) {
    for (const karl_operand_kind *kind = KARL_OPERAND_KINDS; object->group.size > 0 && kind->group;
         kind++) {
        if (is_of(kind, object)) {
            return true;
        }
    }
    return false;
}

// Found from the holder, which an edit in memory moves to the new object.
const karl_path *karl_operand_section(const karl_workload *workload) {
    const karl_path *section = workload->holder;
    KARL_EACH_PART(key, karl_str_of(workload->operand->kind->holder), '.') {
        section = key.size > 0 ? section->parent : section;
    }
    return section;
}

static const karl_value *get_one(const karl_workload *workload, karl_str field) {
    return karl_str_starts_with(field, KARL_STR("/"))
               ? karl_value_at_keys(workload->object->path->value, karl_str_from(field, 1))
               : karl_value_at_keys(karl_operand_section(workload)->value, field);
}

const karl_value *karl_operand_get(const karl_workload *workload, karl_str field) {
    KARL_EACH_PART(each, field, '|') {
        const karl_value *value = get_one(workload, each);
        if (value->kind != KARL_NULL) {
            return value;
        }
    }
    return &KARL_ABSENT;
}

bool karl_operand_is_set(const karl_workload *workload, const char *field) {
    KARL_EACH_PART(each, karl_column(field), '|') {
        const karl_value *value = get_one(workload, each);
        if (value->kind == KARL_BOOLEAN ? value->boolean
            : value->kind == KARL_LIST  ? value->count > 0
                                        : value->kind != KARL_NULL) {
            return true;
        }
    }
    return false;
}

// Stops counting once it is past the limit.
static size_t count_values(const karl_value *value, size_t count) {
    bool has_parts = value->kind == KARL_LIST || value->kind == KARL_MAP;
    for (uint32_t i = 0; has_parts && i < value->count && count <= KARL_MAX_SHARED_VALUES; i++) {
        count = count_values(value->kind == KARL_LIST ? &value->items[i] : &value->members[i].value,
                             count + 1);
    }
    return count;
}

bool karl_check_shared(karl_call *call, const karl_object *object, const karl_value *value) {
    if (count_values(value, 0) <= KARL_MAX_SHARED_VALUES) {
        return true;
    }
    karl_error_set(call, KARL_LIMIT_EXCEEDED, value,
                   "what an operator's workloads share is past the limit of 1,000 values");
    karl_object_locate(call, object, object->path, &call->error);
    return false;
}

typedef struct {
    karl_call *call;
    const karl_object *object;
    const karl_operand_kind *kind;
    karl_workload_list *found;
    uint32_t first; // of the object's in `found`
} finder;

static bool is_found_already(const finder *find, const karl_path *holder) {
    for (uint32_t i = find->first; holder->value != &KARL_ABSENT && i < find->found->count; i++) {
        const karl_workload *other = &find->found->items[i];
        // Through an alias, other places may share the value.
        if (other->holder->value == holder->value && other->operand->kind != find->kind &&
            karl_str_equal(other->holder->key, holder->key)) {
            return true;
        }
    }
    return false;
}

static bool has_mode(const karl_workload *workload, karl_str mode) {
    return karl_str_is_keyword(
        karl_value_str_or_empty(karl_operand_field(workload, workload->operand->kind->mode)), mode);
}

static bool add_operand(const finder *find, const karl_path *section) {
    static const karl_layout SIDECAR = {.fields = {KARL_NO_NAME}};
    karl_call *call = find->call;
    const karl_operand_kind *kind = find->kind;
    karl_operand *operand = KARL_ZEROS(&call->arena, karl_operand, 1);
    karl_workload workload = {
        find->object,       NULL,
        kind->layout,       karl_path_to_keys(&call->arena, section, kind->holder),
        .operand = operand, .nature = find->object->is_patch ? KARL_PATCH : KARL_WHOLE};
    if (!operand || !workload.holder) {
        return false;
    }
    operand->kind = kind;
    operand->runs_on_each_node = has_mode(&workload, KARL_STR("DAEMONSET"));
    operand->has_no_pods = kind->pods == KARL_NO_PODS;
    if (has_mode(&workload, KARL_STR("SIDECAR"))) {
        // It runs in other pods, and counts only if it has placement that the operator refuses.
        operand->has_no_pods = true;
        workload.layout = &SIDECAR;
        if (!karl_operand_is_set(&workload, "affinity|tolerations")) {
            return true;
        }
    }
    if ((kind->needs && !karl_operand_is_set(&workload, kind->needs)) ||
        is_found_already(find, workload.holder)) {
        return true;
    }
    KARL_EACH_PART(field, karl_column(kind->user_labels), ',') {
        if (!karl_check_shared(call, find->object, karl_operand_get(&workload, field))) {
            return false;
        }
    }
    return karl_check_placement_count(call, find->object, find->found) &&
           karl_operand_find_labels(&call->arena, &workload, operand) &&
           KARL_APPEND(&call->arena, find->found, workload);
}

// Follows `keys`, of which only the last may be "*".
static bool add_sections(const finder *find, const karl_path *path, karl_str keys) {
    karl_arena *arena = &find->call->arena;
    if (!path || !keys.data) {
        // Even without a spec there are pods, as the defaults have them.
        return path && ((path->value->kind == KARL_NULL && path->parent != find->object->path) ||
                        add_operand(find, path));
    }
    karl_str rest = karl_str_cut(&keys, '.');
    if (!karl_str_equal(keys, KARL_STR("*"))) {
        return add_sections(find, karl_path_to_key(arena, path, keys), rest);
    }
    const karl_value *all = path->value;
    for (uint32_t i = 0; (all->kind == KARL_LIST || all->kind == KARL_MAP) && i < all->count; i++) {
        if (!add_sections(find, karl_path_keep(arena, karl_path_part(path, i)), rest)) {
            return false;
        }
    }
    return true;
}

bool karl_find_operands(karl_call *call, const karl_object *object, karl_workload_list *found) {
    finder find = {call, object, KARL_OPERAND_KINDS, found, found->count};
    for (; object->group.size > 0 && find.kind->group; find.kind++) {
        if (is_of(find.kind, object) &&
            !add_sections(&find, object->path, karl_str_of(find.kind->section))) {
            return false;
        }
    }
    return true;
}

static bool is_strimzi(const karl_object *object, karl_str kind) {
    return karl_str_equal(object->kind, kind) &&
           karl_str_equal(object->group, KARL_STR("kafka.strimzi.io"));
}

// The namespace and name of the Kafka that the object is, or belongs to.
static karl_str kafka_key(karl_arena *arena, const karl_object *object) {
    karl_buffer key = karl_buffer_in(arena);
    karl_buffer_add(&key, object->namespace_name);
    karl_buffer_add_byte(&key, '/');
    karl_buffer_add(&key, is_strimzi(object, KARL_STR("Kafka"))
                              ? object->name
                              : karl_object_label(object, KARL_STR("strimzi.io/cluster")));
    return karl_buffer_str(&key);
}

typedef struct {
    const karl_object *kafka;
    bool has_pools;
} kafka_family;

typedef struct {
    karl_intern keys;
    KARL_ARRAY(kafka_family) families; // by key
} kafka_index;

static bool index_kafkas(karl_arena *arena, const karl_source *source, kafka_index *index) {
    KARL_EACH (const karl_object, object, source->objects) {
        bool is_kafka = is_strimzi(object, KARL_STR("Kafka"));
        if (!is_kafka && !is_strimzi(object, KARL_STR("KafkaNodePool"))) {
            continue;
        }
        karl_id id = karl_intern_add(arena, &index->keys, kafka_key(arena, object));
        if (id == KARL_NO_ID || (id == index->families.count &&
                                 !KARL_APPEND(arena, &index->families, (kafka_family){0}))) {
            return false;
        }
        kafka_family *family = &index->families.items[id];
        family->kafka = is_kafka ? object : family->kafka;
        family->has_pools |= !is_kafka;
    }
    return true;
}

bool karl_link_node_pools(karl_call *call, const karl_source *source,
                          const karl_workload_list *found) {
    kafka_index index = {0};
    KARL_EACH (const karl_workload, workload, *found) {
        karl_operand *operand = workload->operand;
        bool is_pool = operand && operand->kind->inherits == KARL_INHERITS_KAFKA;
        if (!is_pool && !(operand && karl_operand_is_kafka(operand))) {
            continue;
        }
        if (index.families.count == 0 && !index_kafkas(&call->arena, source, &index)) {
            return false;
        }
        karl_id id = karl_intern_find(&index.keys, kafka_key(&call->arena, workload->object));
        if (id < index.families.count) {
            operand->kafka = is_pool ? index.families.items[id].kafka : NULL;
            operand->has_no_pods = !is_pool && index.families.items[id].has_pools;
        }
    }
    return !call->arena.exhausted;
}
