#include "kube/autoscalers.h"

// One repository may use a name again in each of its folders.
static karl_str key_of(karl_arena *arena, const karl_object *beside, karl_str home, karl_str kind,
                       karl_str name) {
    karl_str folder = beside->text ? beside->text->input.file : KARL_STR("");
    karl_str_take_last(&folder, '/');
    karl_str parts[] = {folder, beside->namespace_name.size > 0 ? beside->namespace_name : home,
                        kind, name};
    karl_buffer key = karl_buffer_in(arena);
    for (size_t i = 0; i < KARL_COUNT(parts); i++) {
        karl_buffer_add(&key, parts[i]);
        karl_buffer_add_byte(&key, '\0');
    }
    return karl_buffer_str(&key);
}

void karl_autoscalers_add(karl_arena *arena, const karl_source *source, karl_str home,
                          karl_autoscalers *autoscalers) {
    KARL_EACH (const karl_object, object, source->objects) {
        if (!karl_str_equal(object->kind, KARL_STR("HorizontalPodAutoscaler"))) {
            continue;
        }
        const karl_value *spec = KARL_GET(object->path->value, "spec");
        const karl_value *target = KARL_GET(spec, "scaleTargetRef");
        const karl_value *least = KARL_GET(spec, "minReplicas");
        long long count = 0;
        karl_str key =
            key_of(arena, object, home, karl_value_str_or_empty(KARL_GET(target, "kind")),
                   karl_value_str_or_empty(KARL_GET(target, "name")));
        if (karl_value_to_integer(least, &count) &&
            karl_intern_add(arena, &autoscalers->targets, key) == autoscalers->least.count) {
            (void)KARL_APPEND(arena, &autoscalers->least, least);
        }
    }
}

const karl_value *karl_scaled_replicas(karl_arena *arena, const karl_autoscalers *autoscalers,
                                       karl_str home, const karl_workload *workload) {
    const karl_value *own = karl_workload_replicas(arena, workload);
    const karl_object *object = workload->object;
    long long count = 0;
    long long least = 0;
    // An autoscaler leaves a workload at zero alone.
    if (autoscalers->least.count == 0 || !karl_value_to_integer(own, &count) || count == 0) {
        return own;
    }
    karl_id id = karl_intern_find(&autoscalers->targets,
                                  key_of(arena, object, home, object->kind, object->name));
    return id < autoscalers->least.count &&
                   karl_value_to_integer(autoscalers->least.items[id], &least) && least > count
               ? autoscalers->least.items[id]
               : own;
}
