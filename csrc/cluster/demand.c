#include "cluster/demand.h"

#include "base/limits.h"
#include "cluster/notes.h"
#include "cluster/quantity.h"

// A pod needs the most of: all that run side by side, and each init container with the sidecars
// that began before it. All in thousandths.
typedef struct {
    karl_id name;
    int64_t own;      // of the container being read; -1 if it names none
    int64_t running;  // sidecars so far, and in the end the containers too
    int64_t starting; // the most while an init container ran
    bool is_named;
} tally;

// The first two tallies are CPU and memory as they are scored.
enum { SCORED_COUNT = 2 };
static const karl_id SCORED[SCORED_COUNT] = {KARL_SYMBOL_CPU, KARL_SYMBOL_MEMORY};
static const int64_t SCORED_DEFAULTS[SCORED_COUNT] = {100, (200LL << 20) * 1000};

typedef struct {
    karl_call *call;
    karl_cluster *cluster;
    KARL_ARRAY(tally) tallies;
    karl_demand demand;
    bool uses_host_network;
    bool has_pod_level;
} reader;

static int64_t add_capped(int64_t a, int64_t b) {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static bool check_map(karl_call *call, const karl_value *map, const char *role) {
    return map->kind == KARL_NULL || karl_value_is_map(map) ||
           karl_fail_type(call, KARL_INVALID_FIELD, map, role, "a mapping");
}

static bool check_list(karl_call *call, const karl_value *list, const char *role) {
    return list->kind == KARL_NULL || karl_value_is_list(list) ||
           karl_fail_type(call, KARL_INVALID_FIELD, list, role, "a list");
}

static bool read_entry(karl_call *call, karl_cluster *cluster, const karl_member *entry,
                       karl_id *name, int64_t *thousandths) {
    if (entry->key.kind != KARL_STRING) {
        return karl_fail_type(call, KARL_INVALID_FIELD, &entry->key, "a resource's name",
                              "a string");
    }
    *name = karl_symbol(cluster, karl_value_str(&entry->key));
    return karl_read_quantity(call, &entry->value, thousandths);
}

bool karl_amounts_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                       karl_amounts *amounts) {
    if (!check_map(call, map, "resources")) {
        return false;
    }
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_id name = KARL_NO_ID;
        int64_t thousandths = 0;
        if (!read_entry(call, cluster, &map->members[i], &name, &thousandths) ||
            !KARL_APPEND(cluster->store, amounts,
                         ((karl_amount){name, karl_in_units(name, thousandths)}))) {
            return false;
        }
    }
    return true;
}

static tally *tally_for(reader *in, karl_id name, const karl_value *origin) {
    for (uint32_t i = SCORED_COUNT; i < in->tallies.count; i++) {
        if (in->tallies.items[i].name == name) {
            return &in->tallies.items[i];
        }
    }
    if (in->tallies.count == SCORED_COUNT + KARL_MAX_RESOURCES) {
        karl_error_set(in->call, KARL_LIMIT_EXCEEDED, origin,
                       "the pod is past the limit of 256 kinds of resource");
        return NULL;
    }
    tally *added = KARL_PUSH(&in->call->arena, &in->tallies);
    if (added) {
        *added = (tally){.name = name, .own = -1};
    }
    return added;
}

// Sets `own` in the tally of each resource that the map names.
static bool read_own(reader *in, const karl_value *map, const char *role) {
    if (!check_map(in->call, map, role)) {
        return false;
    }
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        karl_id name = KARL_NO_ID;
        int64_t thousandths = 0;
        tally *found = read_entry(in->call, in->cluster, &map->members[i], &name, &thousandths)
                           ? tally_for(in, name, map)
                           : NULL;
        if (!found) {
            return false;
        }
        found->own = thousandths;
        if (name == KARL_SYMBOL_CPU || name == KARL_SYMBOL_MEMORY) {
            in->tallies.items[name == KARL_SYMBOL_MEMORY].own = thousandths;
        }
    }
    return true;
}

// A missing request is the limit.
static bool read_resources(reader *in, const karl_value *resources) {
    return check_map(in->call, resources, "resources") &&
           read_own(in, KARL_GET(resources, "limits"), "limits") &&
           read_own(in, KARL_GET(resources, "requests"), "requests");
}

static void count_container(reader *in, bool keeps_running) {
    for (uint32_t i = 0; i < in->tallies.count; i++) {
        tally *count = &in->tallies.items[i];
        int64_t own = count->own >= 0 ? count->own : i < SCORED_COUNT ? SCORED_DEFAULTS[i] : 0;
        int64_t together = add_capped(count->running, own);
        if (keeps_running) {
            count->running = together;
        } else if (together > count->starting) {
            count->starting = together;
        }
        count->is_named |= count->own >= 0;
        count->own = -1;
    }
}

static karl_id symbol_or(reader *in, const karl_value *value, karl_id otherwise) {
    return value->kind == KARL_STRING && value->count > 0
               ? karl_symbol(in->cluster, karl_value_str(value))
               : otherwise;
}

static bool read_port(reader *in, const karl_value *port) {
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
    if (in->demand.ports.count == KARL_MAX_HOST_PORTS) {
        return karl_fail(in->call, KARL_LIMIT_EXCEEDED, given,
                         "the pod is past the limit of 2,048 host ports");
    }
    karl_host_port taken = {symbol_or(in, KARL_GET(port, "hostIP"), KARL_SYMBOL_ANY_ADDRESS),
                            symbol_or(in, KARL_GET(port, "protocol"), KARL_SYMBOL_TCP),
                            (uint32_t)number};
    return KARL_APPEND(&in->call->arena, &in->demand.ports, taken);
}

// Nodes list their images with a tag.
static bool read_image(reader *in, karl_str image) {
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
    return KARL_APPEND(&in->call->arena, &in->demand.images, karl_symbol(in->cluster, image));
}

static bool read_container(reader *in, const karl_value *container, bool keeps_running) {
    const karl_value *ports = KARL_GET(container, "ports");
    if (!check_map(in->call, container, "a container") || !check_list(in->call, ports, "ports") ||
        !read_resources(in, KARL_GET(container, "resources")) ||
        !read_image(in, karl_value_str_or_empty(KARL_GET(container, "image")))) {
        return false;
    }
    count_container(in, keeps_running);
    for (uint32_t i = 0; keeps_running && ports->kind == KARL_LIST && i < ports->count; i++) {
        if (!read_port(in, &ports->items[i])) {
            return false;
        }
    }
    return true;
}

static bool read_containers(reader *in, const karl_value *list, bool are_init) {
    if (!check_list(in->call, list, are_init ? "initContainers" : "containers")) {
        return false;
    }
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        const karl_value *container = &list->items[i];
        if (!read_container(in, container,
                            !are_init || karl_value_is_text(KARL_GET(container, "restartPolicy"),
                                                            KARL_STR("Always")))) {
            return false;
        }
    }
    return true;
}

// A virtual machine without a request for memory asks for its guest's.
static bool read_only_container(reader *in, const karl_value *domain, const karl_value *requests) {
    karl_member guest = {karl_value_of_str(KARL_STR("memory")),
                         *KARL_GET(KARL_GET(domain, "memory"), "guest")};
    karl_value memory = {KARL_MAP, .count = guest.value.kind != KARL_NULL, .members = &guest};
    if (!read_own(in, &memory, "memory") || !read_resources(in, KARL_GET(domain, "resources")) ||
        !read_own(in, requests, "requests")) {
        return false;
    }
    count_container(in, true);
    return true;
}

// A request of the whole pod stands for its containers', and so does a limit where they have none.
static bool read_pod_level(reader *in, const karl_value *resources, bool is_limit) {
    const char *field = is_limit ? "limits" : "requests";
    if (!read_own(in, karl_value_get(resources, karl_str_of(field)), field)) {
        return false;
    }
    KARL_EACH (tally, count, in->tallies) {
        bool is_scored = count - in->tallies.items < SCORED_COUNT;
        in->has_pod_level |= count->own >= 0;
        if (count->own >= 0 && !is_scored && !(is_limit && count->is_named)) {
            count->running = count->starting = count->own;
        }
        count->own = -1;
    }
    return true;
}

// The tallies' `own` is the overhead by now.
static bool total_up(reader *in) {
    for (uint32_t i = 0; i < in->tallies.count; i++) {
        const tally *count = &in->tallies.items[i];
        int64_t most = count->running > count->starting ? count->running : count->starting;
        karl_amount request = {
            count->name,
            karl_in_units(count->name, add_capped(most, count->own > 0 ? count->own : 0))};
        // Once a pod with requests of its own is bound, no default adds to what it names.
        if (in->has_pod_level &&
            (request.name == KARL_SYMBOL_CPU || request.name == KARL_SYMBOL_MEMORY)) {
            in->demand.scored[request.name == KARL_SYMBOL_MEMORY] = request.amount;
        }
        if (i < SCORED_COUNT) {
            in->demand.scored[i] = in->demand.scored_incoming[i] = request.amount;
        } else if (request.amount > 0 && request.name != KARL_SYMBOL_PODS &&
                   !KARL_APPEND(&in->call->arena, &in->demand.requests, request)) {
            return false;
        }
    }
    return true;
}

static void add_bytes(karl_buffer *key, const void *bytes, size_t size) {
    karl_buffer_add(key, (karl_str){bytes, size});
}

bool karl_demand_keep(karl_call *call, karl_cluster *cluster, karl_demand *demand, karl_id *id) {
    demand->container_count = demand->images.count;
    demand->scheduler_name = KARL_SYMBOL_DEFAULT_SCHEDULER;
    uint32_t head[] = {demand->notes, demand->ports.count, demand->images.count};
    karl_buffer key = karl_buffer_in(&call->arena);
    add_bytes(&key, head, sizeof head);
    add_bytes(&key, demand->scored, sizeof demand->scored);
    add_bytes(&key, demand->scored_incoming, sizeof demand->scored_incoming);
    add_bytes(&key, demand->ports.items, demand->ports.count * sizeof(karl_host_port));
    add_bytes(&key, demand->images.items, demand->images.count * sizeof(karl_id));
    KARL_EACH (const karl_amount, request, demand->requests) {
        add_bytes(&key, &request->name, sizeof request->name);
        add_bytes(&key, &request->amount, sizeof request->amount);
    }
    *id = karl_intern_keep(&cluster->tables, &cluster->demand_keys, cluster->store,
                           karl_buffer_str(&key));
    if (*id == cluster->demands.count) {
        KARL_DETACH(cluster->store, &demand->requests);
        KARL_DETACH(cluster->store, &demand->ports);
        KARL_DETACH(cluster->store, &demand->images);
        (void)KARL_APPEND(&cluster->tables, &cluster->demands, *demand);
    }
    return !karl_cluster_exhausted(cluster) && !call->arena.exhausted;
}

bool karl_demand_read(karl_call *call, karl_cluster *cluster, const karl_value *spec,
                      const karl_value *requests, unsigned notes, karl_id *id) {
    const karl_value *network = KARL_GET(spec, "hostNetwork");
    reader in = {call, cluster, .demand.notes = notes | karl_notes_of_spec(spec),
                 .uses_host_network = karl_value_is_true(network)};
    for (int i = 0; i < SCORED_COUNT; i++) {
        if (!KARL_APPEND(&call->arena, &in.tallies, ((tally){.name = SCORED[i], .own = -1}))) {
            return false;
        }
    }
    const karl_value *containers = KARL_GET(spec, "containers");
    const karl_value *whole_pod = KARL_GET(spec, "resources");
    return read_containers(&in, KARL_GET(spec, "initContainers"), true) &&
           (containers->kind == KARL_NULL
                ? read_only_container(&in, KARL_GET(spec, "domain"), requests)
                : read_containers(&in, containers, false)) &&
           read_pod_level(&in, whole_pod, true) && read_pod_level(&in, whole_pod, false) &&
           read_own(&in, KARL_GET(spec, "overhead"), "overhead") && total_up(&in) &&
           karl_demand_keep(call, cluster, &in.demand, id);
}
