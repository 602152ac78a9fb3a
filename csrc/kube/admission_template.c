// Checks the rules on the templates of an object.
#include "kube/admission_update.h"

// NULL if the object has nothing there.
static const karl_value *value_at(karl_call *call, const karl_value *object, karl_str pointer) {
    const karl_path *found = NULL;
    const karl_path *root = karl_path_keep(&call->arena, (karl_path){.value = object});
    return root && karl_path_follow(call, root, pointer, &found) && found ? found->value : NULL;
}

bool karl_same_template(karl_call *call, const karl_workload *workload, const karl_value *a,
                        const karl_value *b) {
    const karl_path *root = workload->object->path;
    const karl_path *template = workload->holder;
    while (template != root && template->parent != root && template->parent->parent != root) {
        template = template->parent;
    }
    karl_buffer pointer = karl_buffer_in(&call->arena);
    karl_path_add_pointer(&pointer, root, template);
    const karl_value *first = value_at(call, a, karl_buffer_str(&pointer));
    const karl_value *second = value_at(call, b, karl_buffer_str(&pointer));
    return first && second && karl_value_equal(first, second);
}

// Rules on a template are added to each pod as it is created. A bad one would leave the workload
// without pods, with nobody there to be told.
static bool check_template(karl_call *call, const karl_value *request, const karl_workload *sent,
                           karl_subject *outcome) {
    const karl_workload *placed = &outcome->workload;
    bool is_placed = placed->object && karl_is_same_place(placed, sent);
    karl_workload workload = is_placed ? *placed : *sent;
    const karl_value *annotation = NULL;
    if (!karl_add_template_rules(call, &workload, &annotation)) {
        // One that is stored already must not stand in the way of scaling down.
        karl_error error;
        return karl_same_template(call, sent, KARL_GET(request, "object"),
                                  KARL_GET(request, "oldObject")) &&
               karl_call_recover(call, &error);
    }
    if (!annotation || (placed->object && !is_placed)) {
        return true;
    }
    outcome->workload = workload;
    return karl_workload_read(call, &workload, KARL_ACCEPTED, &outcome->placement);
}

bool karl_check_templates(karl_call *call, const karl_value *request, const karl_source *source,
                          karl_subject *outcome) {
    karl_workload_list workloads = {0};
    if (!karl_find_workloads(call, source, (karl_choice){0}, &workloads)) {
        return false;
    }
    KARL_EACH (const karl_workload, workload, workloads) {
        if (!check_template(call, request, workload, outcome)) {
            return false;
        }
    }
    return true;
}
