#include "cluster/pod_spec.h"

#include "base/limits.h"
#include "cluster/notes.h"

typedef struct {
    karl_call *call;
    karl_cluster *cluster;
    karl_pod_spec *spec;
    bool uses_host_network;
    uint32_t port_count;
    karl_quantities named; // every resource so far
} reader;

static bool check_map(karl_call *call, const karl_value *map, const char *role) {
    return map->kind == KARL_NULL || karl_value_is_map(map) ||
           karl_fail_type(call, KARL_INVALID_FIELD, map, role, "a mapping");
}

static bool check_list(karl_call *call, const karl_value *list, const char *role) {
    return list->kind == KARL_NULL || karl_value_is_list(list) ||
           karl_fail_type(call, KARL_INVALID_FIELD, list, role, "a list");
}

static bool read_quantities(reader *in, const karl_value *map, const char *role,
                            karl_quantities *quantities) {
    if (map->kind == KARL_NULL) {
        return true;
    }
    if (!karl_quantities_read(in->call, in->cluster, &in->call->arena, map, role, quantities)) {
        return false;
    }
    KARL_EACH (const karl_quantity, each, *quantities) {
        (void)(each->name == KARL_SYMBOL_CPU || each->name == KARL_SYMBOL_MEMORY ||
               karl_quantity_of(&in->named, each->name) >= 0 ||
               KARL_APPEND(&in->call->arena, &in->named, *each));
    }
    return in->named.count <= KARL_MAX_RESOURCES ||
           karl_fail(in->call, KARL_LIMIT_EXCEEDED, map,
                     "the pod is past the limit of 256 kinds of resource");
}

static bool read_resources(reader *in, const karl_value *value, karl_resources *resources) {
    return check_map(in->call, value, "resources") &&
           read_quantities(in, KARL_GET(value, "limits"), "limits", &resources->limits) &&
           read_quantities(in, KARL_GET(value, "requests"), "requests", &resources->requests);
}

static karl_id symbol_or(reader *in, const karl_value *value, karl_id otherwise) {
    return value->kind == KARL_STRING && value->count > 0
               ? karl_symbol(in->cluster, karl_value_str(value))
               : otherwise;
}

static bool read_port(reader *in, const karl_value *port, karl_host_ports *ports) {
    const karl_value *given = KARL_GET(port, "hostPort");
    long long number = 0;
    if (in->uses_host_network &&
        (given->kind == KARL_NULL || (karl_value_to_integer(given, &number) && number == 0))) {
        given = KARL_GET(port, "containerPort");
    }
    if (given->kind != KARL_NULL &&
        !(karl_value_to_integer(given, &number) && number >= 0 && number <= UINT16_MAX)) {
        return karl_fail_type(in->call, KARL_INVALID_NUMBER, given, "a port",
                              "a whole number up to 65535");
    }
    if (number == 0) {
        return true;
    }
    if (in->port_count++ == KARL_MAX_HOST_PORTS) {
        return karl_fail(in->call, KARL_LIMIT_EXCEEDED, given,
                         "the pod is past the limit of 2,048 host ports");
    }
    karl_host_port taken = {symbol_or(in, KARL_GET(port, "hostIP"), KARL_SYMBOL_ANY_ADDRESS),
                            symbol_or(in, KARL_GET(port, "protocol"), KARL_SYMBOL_TCP),
                            (uint32_t)number};
    return KARL_APPEND(&in->call->arena, ports, taken);
}

// Nodes list their images with a tag.
static karl_id image_of(reader *in, const karl_value *name) {
    karl_str image = karl_value_str_or_empty(name);
    const char *last = karl_str_end(image);
    while (last > image.data && last[-1] != ':' && last[-1] != '/') {
        last--;
    }
    if (last == image.data || last[-1] == '/') {
        karl_buffer tagged = karl_buffer_in(&in->call->arena);
        karl_buffer_add(&tagged, image);
        karl_buffer_add(&tagged, KARL_STR(":latest"));
        image = karl_buffer_str(&tagged);
    }
    return karl_symbol(in->cluster, image);
}

static bool restarts_all_containers(const karl_value *rules) {
    for (uint32_t i = 0; rules->kind == KARL_LIST && i < rules->count; i++) {
        if (karl_value_is_text(KARL_GET(&rules->items[i], "action"),
                               KARL_STR("RestartAllContainers"))) {
            return true;
        }
    }
    return false;
}

static bool read_container(reader *in, const karl_value *value, bool is_init) {
    karl_container container = {karl_value_str_or_empty(KARL_GET(value, "name")),
                                KARL_MAIN_CONTAINER,
                                .image = image_of(in, KARL_GET(value, "image"))};
    if (is_init) {
        container.role = karl_value_is_text(KARL_GET(value, "restartPolicy"), KARL_STR("Always"))
                             ? KARL_SIDECAR
                             : KARL_INIT_CONTAINER;
    }
    const karl_value *ports = KARL_GET(value, "ports");
    if (!check_map(in->call, value, "a container") || !check_list(in->call, ports, "ports") ||
        !read_resources(in, KARL_GET(value, "resources"), &container.resources)) {
        return false;
    }
    karl_quantities_default(&in->call->arena, &container.resources.requests,
                            &container.resources.limits);
    for (uint32_t i = 0;
         container.role != KARL_INIT_CONTAINER && ports->kind == KARL_LIST && i < ports->count;
         i++) {
        if (!read_port(in, &ports->items[i], &container.ports)) {
            return false;
        }
    }
    in->spec->init_count += is_init;
    in->spec->demand.traits |= restarts_all_containers(KARL_GET(value, "restartPolicyRules"))
                                   ? KARL_RESTARTS_ALL_CONTAINERS
                                   : 0;
    return KARL_APPEND(&in->call->arena, &in->spec->containers, container);
}

static bool read_containers(reader *in, const karl_value *list, bool are_init) {
    bool is_read = check_list(in->call, list, are_init ? "initContainers" : "containers");
    for (uint32_t i = 0; is_read && list->kind == KARL_LIST && i < list->count; i++) {
        is_read = read_container(in, &list->items[i], are_init);
    }
    return is_read;
}

// A virtual machine without a request for memory asks for its guest's.
static bool read_stand_in(reader *in, const karl_value *domain, const karl_value *requests) {
    karl_container container = {KARL_STR("app"), KARL_MAIN_CONTAINER, .image = KARL_NO_ID};
    karl_quantities *own = &container.resources.requests;
    const karl_value *guest = KARL_GET(KARL_GET(domain, "memory"), "guest");
    karl_quantity memory = {.name = KARL_SYMBOL_MEMORY};
    if (!read_resources(in, KARL_GET(domain, "resources"), &container.resources) ||
        !read_quantities(in, requests, "requests", own) ||
        !karl_read_quantity(in->call, guest, &memory.thousandths)) {
        return false;
    }
    karl_quantities_default(&in->call->arena, own, &container.resources.limits);
    karl_quantities_default(&in->call->arena, own,
                            &(karl_quantities){&memory, guest->kind != KARL_NULL, 1});
    return KARL_APPEND(&in->call->arena, &in->spec->containers, container);
}

static bool is_filled(const karl_value *value) {
    return (value->kind == KARL_LIST || value->kind == KARL_STRING) && value->count > 0;
}

static bool read_scheduling(reader *in, const karl_value *value) {
    karl_pod_spec *spec = in->spec;
    karl_demand *demand = &spec->demand;
    const karl_value *priority = KARL_GET(value, "priority");
    const karl_value *policy = KARL_GET(value, "preemptionPolicy");
    long long number = 0;
    if (priority->kind != KARL_NULL &&
        !(karl_value_to_integer(priority, &number) && number >= INT32_MIN && number <= INT32_MAX)) {
        return karl_fail_type(in->call, KARL_INVALID_NUMBER, priority, "priority",
                              "a whole number of 32 bits");
    }
    spec->has_priority = priority->kind != KARL_NULL;
    spec->has_preemption_policy = is_filled(policy);
    demand->priority = (int32_t)number;
    demand->scheduler_name =
        symbol_or(in, KARL_GET(value, "schedulerName"), KARL_SYMBOL_DEFAULT_SCHEDULER);
    demand->priority_class = symbol_or(in, KARL_GET(value, "priorityClassName"), KARL_SYMBOL_EMPTY);
    demand->runtime_class = symbol_or(in, KARL_GET(value, "runtimeClassName"), KARL_SYMBOL_EMPTY);
    demand->traits |= karl_value_is_text(policy, KARL_STR("Never")) ? KARL_NEVER_PREEMPTS : 0;
    demand->traits |=
        KARL_GET(value, "activeDeadlineSeconds")->kind != KARL_NULL ? KARL_HAS_DEADLINE : 0;
    demand->traits |= !spec->has_priority && demand->priority_class != KARL_SYMBOL_EMPTY
                          ? KARL_HAS_NO_PRIORITY
                          : 0;
    demand->notes |= is_filled(KARL_GET(value, "resourceClaims")) ? KARL_NOTE_DEVICE_CLAIMS : 0;
    demand->notes |= is_filled(KARL_GET(value, "schedulingGates")) ? KARL_NOTE_SCHEDULING_GATES : 0;
    return true;
}

static void read_image_volumes(reader *in, const karl_value *volumes) {
    for (uint32_t i = 0; volumes->kind == KARL_LIST && i < volumes->count; i++) {
        const karl_value *image = KARL_GET(KARL_GET(&volumes->items[i], "image"), "reference");
        (void)(is_filled(image) &&
               KARL_APPEND(&in->call->arena, &in->spec->image_volumes, image_of(in, image)));
    }
}

bool karl_pod_spec_read(karl_call *call, karl_cluster *cluster, const karl_value *value,
                        const karl_value *requests, karl_pod_spec *spec) {
    reader in = {call, cluster, spec,
                 .uses_host_network = karl_value_is_true(KARL_GET(value, "hostNetwork"))};
    const karl_value *containers = KARL_GET(value, "containers");
    *spec = (karl_pod_spec){0};
    read_image_volumes(&in, KARL_GET(value, "volumes"));
    return read_containers(&in, KARL_GET(value, "initContainers"), true) &&
           (containers->kind == KARL_NULL ? read_stand_in(&in, KARL_GET(value, "domain"), requests)
                                          : read_containers(&in, containers, false)) &&
           read_resources(&in, KARL_GET(value, "resources"), &spec->pod_level) &&
           read_quantities(&in, KARL_GET(value, "overhead"), "overhead", &spec->overhead) &&
           read_scheduling(&in, value) && !call->arena.exhausted;
}

static bool differs(const karl_quantities *given, const karl_quantities *requests) {
    bool is_same = given->count == 0 || given->count == requests->count;
    KARL_EACH (const karl_quantity, each, *given) {
        is_same = is_same && karl_quantity_of(requests, each->name) == each->thousandths;
    }
    return !is_same;
}

static bool read_resize(reader *in, const karl_value *status, karl_resources *resources) {
    const karl_value *actual = KARL_GET(status, "resources");
    resources->has_actual = actual->kind != KARL_NULL;
    return read_quantities(in, KARL_GET(actual, "requests"), "requests", &resources->actual) &&
           read_quantities(in, KARL_GET(status, "allocatedResources"), "allocatedResources",
                           &resources->allocated);
}

static bool read_container_statuses(reader *in, const karl_value *list) {
    karl_pod_spec *spec = in->spec;
    for (uint32_t i = 0, at = 0; list->kind == KARL_LIST && i < list->count; i++) {
        const karl_value *status = &list->items[i];
        if (KARL_GET(status, "resources")->kind == KARL_NULL &&
            KARL_GET(status, "allocatedResources")->kind == KARL_NULL) {
            continue;
        }
        for (uint32_t left = spec->containers.count; left > 0;
             left--, at = (at + 1) % spec->containers.count) {
            karl_resources *own = &spec->containers.items[at].resources;
            if (karl_value_is_text(KARL_GET(status, "name"), spec->containers.items[at].name)) {
                if (!read_resize(in, status, own)) {
                    return false;
                }
                spec->is_resized |= differs(&own->actual, &own->requests) ||
                                    differs(&own->allocated, &own->requests);
                break;
            }
        }
    }
    return true;
}

bool karl_pod_spec_read_status(karl_call *call, karl_cluster *cluster, const karl_value *status,
                               karl_pod_spec *spec) {
    reader in = {call, cluster, .spec = spec};
    const karl_value *conditions = KARL_GET(status, "conditions");
    if (!read_container_statuses(&in, KARL_GET(status, "initContainerStatuses")) ||
        !read_container_statuses(&in, KARL_GET(status, "containerStatuses")) ||
        !read_resize(&in, status, &spec->pod_level)) {
        return false;
    }
    spec->is_resized |= spec->pod_level.has_actual;
    for (uint32_t i = 0; conditions->kind == KARL_LIST && i < conditions->count; i++) {
        spec->is_resize_infeasible |=
            karl_value_is_text(KARL_GET(&conditions->items[i], "type"),
                               KARL_STR("PodResizePending")) &&
            karl_value_is_text(KARL_GET(&conditions->items[i], "reason"), KARL_STR("Infeasible"));
    }
    spec->is_resized |= spec->is_resize_infeasible;
    return true;
}
