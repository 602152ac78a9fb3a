#include "cluster/demand.h"

// Amounts here are in thousandths, and -1 where nothing names the resource.

// Which of a container's numbers count.
typedef enum {
    REQUESTS,
    LIMITS,
    RESIZED, // the most of what it asks for, runs with and is granted
    ACTUAL,
    ALLOCATED,
} source;

typedef struct {
    const karl_pod_spec *spec;
    karl_release release;
    karl_id resource;
    int64_t fallback; // for a container that does not name it
} question;

static int64_t most_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t sum_of(int64_t a, int64_t b) {
    return a < 0 || b < 0 ? most_of(a, b) : a > INT64_MAX - b ? INT64_MAX : a + b;
}

static int64_t own_amount(const question *ask, const karl_resources *own, source from) {
    int64_t wanted =
        karl_quantity_of(from == LIMITS ? &own->limits : &own->requests, ask->resource);
    if (from == REQUESTS || from == LIMITS || (from == RESIZED && !own->has_actual)) {
        return wanted;
    }
    int64_t actual = karl_quantity_of(&own->actual, ask->resource);
    int64_t allocated = karl_quantity_of(&own->allocated, ask->resource);
    wanted = ask->spec->is_resize_infeasible ? -1 : wanted;
    return from == RESIZED                           ? most_of(wanted, most_of(actual, allocated))
           : from == ACTUAL && own->actual.count > 0 ? actual
           : own->allocated.count > 0                ? allocated
                                                     : wanted;
}

// A pod needs the most of: all that run side by side, and each init container with the sidecars
// that began before it.
static int64_t total(const question *ask, source from) {
    int64_t running = -1;
    int64_t starting = -1;
    KARL_EACH (const karl_container, container, ask->spec->containers) {
        bool keeps_running = container->role != KARL_INIT_CONTAINER;
        int64_t own = own_amount(ask, &container->resources,
                                 from == RESIZED && !keeps_running ? REQUESTS : from);
        int64_t together = sum_of(running, own < 0 ? ask->fallback : own);
        running = keeps_running ? together : running;
        starting = most_of(starting, together);
    }
    return starting;
}

int64_t karl_containers_total(const karl_pod_spec *spec, karl_id resource, bool of_limits) {
    return total(&(question){spec, .resource = resource, .fallback = -1},
                 of_limits ? LIMITS : REQUESTS);
}

static bool has(const question *ask, karl_feature feature) {
    return karl_release_has(ask->release, feature);
}

static int64_t containers_request(const question *ask) {
    const karl_pod_spec *spec = ask->spec;
    if (!spec->is_resized || !has(ask, KARL_CONTAINER_RESIZE)) {
        return total(ask, REQUESTS);
    }
    if (!has(ask, KARL_RESIZE_BY_POD_TOTALS)) {
        return total(ask, RESIZED);
    }
    const karl_resources *own = &spec->pod_level;
    int64_t held = own->actual.count > 0 && own->allocated.count > 0
                       ? most_of(own_amount(ask, own, ACTUAL), own_amount(ask, own, ALLOCATED))
                       : most_of(total(ask, ACTUAL), total(ask, ALLOCATED));
    return spec->is_resize_infeasible ? held : most_of(held, total(ask, REQUESTS));
}

static bool has_pod_level(const question *ask) {
    return karl_has_pod_level_resources(ask->spec) && has(ask, KARL_POD_LEVEL_RESOURCES);
}

static int64_t with_overhead(const question *ask, int64_t amount) {
    return sum_of(amount, karl_quantity_of(&ask->spec->overhead, ask->resource));
}

// The pod's own request stands for its containers'. Until resizes went by the pod's totals, its
// status counted only for what its spec names.
static int64_t pod_request(const question *ask) {
    bool is_basic = ask->resource == KARL_SYMBOL_CPU || ask->resource == KARL_SYMBOL_MEMORY;
    bool is_own = has_pod_level(ask) &&
                  ((is_basic && has(ask, KARL_RESIZE_BY_POD_TOTALS)) ||
                   karl_quantity_of(&ask->spec->pod_level.requests, ask->resource) >= 0);
    int64_t own = is_own ? own_amount(ask, &ask->spec->pod_level,
                                      has(ask, KARL_POD_LEVEL_RESIZE) ? RESIZED : REQUESTS)
                         : -1;
    return with_overhead(ask, own >= 0 ? own : containers_request(ask));
}

static int64_t pod_limit(const question *ask) {
    int64_t own = has_pod_level(ask) ? own_amount(ask, &ask->spec->pod_level, LIMITS) : -1;
    own = own >= 0 ? own : total(ask, LIMITS);
    return own > 0 ? with_overhead(ask, own) : own;
}

// Before sidecars added to the containers, the larger of the two counted.
static int64_t scored_with_sidecars_apart(const question *ask) {
    int64_t mains = 0;
    int64_t sidecars = -1;
    int64_t starting = 0;
    KARL_EACH (const karl_container, container, ask->spec->containers) {
        int64_t own = own_amount(ask, &container->resources, REQUESTS);
        if (container->role == KARL_MAIN_CONTAINER) {
            mains = sum_of(mains, own < 0 ? ask->fallback : own);
            continue;
        }
        own = sum_of(sidecars, own);
        sidecars = container->role == KARL_SIDECAR ? own : sidecars;
        starting = most_of(starting, own < 0 ? ask->fallback : own);
    }
    return with_overhead(ask, most_of(mains, starting));
}

// Once a pod with resources of its own is bound, no default adds to what it names.
static int64_t scored_once_bound(question ask) {
    if (!has(&ask, KARL_SIDECARS_ADD_TO_SCORE)) {
        return scored_with_sidecars_apart(&ask);
    }
    question plain = {ask.spec, ask.release, ask.resource, -1};
    int64_t named = has_pod_level(&ask) ? pod_request(&plain) : -1;
    return named >= 0 ? named : pod_request(&ask);
}

static void add_amounts(karl_arena *arena, question ask, const karl_quantities *named,
                        karl_quantities *seen, karl_demand *demand) {
    KARL_EACH (const karl_quantity, each, *named) {
        ask.resource = each->name;
        if (ask.resource == KARL_SYMBOL_PODS || karl_quantity_of(seen, ask.resource) >= 0) {
            continue;
        }
        int64_t request = pod_request(&ask);
        int64_t limit = pod_limit(&ask);
        (void)KARL_APPEND(arena, seen, *each);
        (void)(request > 0 &&
               KARL_APPEND(arena, &demand->requests,
                           ((karl_amount){ask.resource, karl_in_units(ask.resource, request)})));
        (void)(limit > 0 &&
               KARL_APPEND(arena, &demand->limits,
                           ((karl_amount){ask.resource, karl_in_units(ask.resource, limit)})));
    }
}

static bool names_cpu_or_memory(const karl_resources *own) {
    return karl_quantity_of(&own->requests, KARL_SYMBOL_CPU) > 0 ||
           karl_quantity_of(&own->requests, KARL_SYMBOL_MEMORY) > 0 ||
           karl_quantity_of(&own->limits, KARL_SYMBOL_CPU) > 0 ||
           karl_quantity_of(&own->limits, KARL_SYMBOL_MEMORY) > 0;
}

static karl_demand demand_in(karl_arena *arena, const karl_pod_spec *spec, karl_release release) {
    static const karl_quantity SCORED[] = {{KARL_SYMBOL_CPU, 100},
                                           {KARL_SYMBOL_MEMORY, (200LL << 20) * 1000}};
    karl_demand demand = spec->demand;
    question ask = {spec, release, .fallback = -1};
    karl_quantities seen = {0};
    bool has_any = has_pod_level(&ask) && names_cpu_or_memory(&spec->pod_level);
    KARL_EACH (const karl_container, container, spec->containers) {
        add_amounts(arena, ask, &container->resources.requests, &seen, &demand);
        add_amounts(arena, ask, &container->resources.actual, &seen, &demand);
        add_amounts(arena, ask, &container->resources.allocated, &seen, &demand);
        has_any = has_any || names_cpu_or_memory(&container->resources);
        KARL_EACH (const karl_host_port, port, container->ports) {
            (void)((container->role == KARL_MAIN_CONTAINER || has(&ask, KARL_SIDECAR_HOST_PORTS)) &&
                   KARL_APPEND(arena, &demand.ports, *port));
        }
        (void)(container->image != KARL_NO_ID &&
               KARL_APPEND(arena, &demand.images, container->image));
    }
    add_amounts(arena, ask, &spec->pod_level.requests, &seen, &demand);
    add_amounts(arena, ask, &spec->overhead, &seen, &demand);
    demand.container_count = demand.images.count;
    KARL_EACH (const karl_id, image, spec->image_volumes) {
        (void)(has(&ask, KARL_IMAGE_VOLUMES_SCORE) && KARL_APPEND(arena, &demand.images, *image));
    }
    demand.traits |= has_any ? 0 : KARL_IS_BEST_EFFORT;
    for (size_t i = 0; i < KARL_COUNT(SCORED); i++) {
        ask = (question){spec, release, SCORED[i].name, SCORED[i].thousandths};
        demand.scored[i] = karl_in_units(ask.resource, most_of(scored_once_bound(ask), 0));
        demand.scored_incoming[i] =
            karl_in_units(ask.resource, most_of(with_overhead(&ask, total(&ask, REQUESTS)), 0));
    }
    return demand;
}

void karl_fill_pod_level_requests(karl_arena *arena, karl_pod_spec *spec) {
    karl_resources *own = &spec->pod_level;
    for (karl_id resource = KARL_SYMBOL_CPU; resource <= KARL_SYMBOL_MEMORY; resource++) {
        karl_quantity together = {resource, karl_containers_total(spec, resource, false)};
        karl_quantities_default(arena, &own->requests,
                                &(karl_quantities){&together, together.thousandths >= 0, 1});
    }
    karl_quantities_default(arena, &own->requests, &own->limits);
}

void karl_default_pod_level(karl_arena *arena, karl_pod_spec *spec) {
    if (spec->pod_level.limits.count > 0) {
        karl_fill_pod_level_requests(arena, spec);
    }
}

static void add_bytes(karl_buffer *key, const void *bytes, size_t size) {
    karl_buffer_add(key, (karl_str){bytes, size});
}

static void add_amounts_key(karl_buffer *key, const karl_amounts *amounts) {
    KARL_EACH (const karl_amount, amount, *amounts) {
        add_bytes(key, &amount->name, sizeof amount->name);
        add_bytes(key, &amount->amount, sizeof amount->amount);
    }
}

static void add_key(karl_buffer *key, const karl_demand *demand) {
    uint32_t head[] = {demand->notes,
                       demand->traits,
                       demand->ports.count,
                       demand->images.count,
                       demand->container_count,
                       demand->requests.count,
                       demand->limits.count,
                       demand->scheduler_name,
                       demand->priority_class,
                       demand->runtime_class,
                       (uint32_t)demand->priority};
    add_bytes(key, head, sizeof head);
    add_bytes(key, demand->scored, sizeof demand->scored);
    add_bytes(key, demand->scored_incoming, sizeof demand->scored_incoming);
    add_bytes(key, demand->ports.items, demand->ports.count * sizeof(karl_host_port));
    add_bytes(key, demand->images.items, demand->images.count * sizeof(karl_id));
    add_amounts_key(key, &demand->requests);
    add_amounts_key(key, &demand->limits);
}

// Of one demand, or of one for each release.
static bool keep(karl_call *call, karl_cluster *cluster, karl_demand *demands, size_t count,
                 karl_id *id) {
    karl_buffer key = karl_buffer_in(&call->arena);
    karl_buffer_reserve(&key, 256 * count);
    for (size_t i = 0; i < count; i++) {
        add_key(&key, &demands[i]);
    }
    *id = karl_cluster_intern(cluster, &cluster->demand_keys, karl_buffer_str(&key));
    if (*id == cluster->demands.count) {
        for (size_t i = 0; i < count; i++) {
            KARL_DETACH(cluster->store, &demands[i].requests);
            KARL_DETACH(cluster->store, &demands[i].limits);
            KARL_DETACH(cluster->store, &demands[i].ports);
            KARL_DETACH(cluster->store, &demands[i].images);
        }
        KARL_PAGED_APPEND(&cluster->tables, &cluster->demands,
                          demands[count > 1 ? cluster->release.minor - KARL_OLDEST_MINOR : 0]);
        if (count > 1) {
            karl_varying_demand varying = {
                *id, karl_array_copy(cluster->store, demands, count * sizeof *demands)};
            KARL_PAGED_APPEND(&cluster->tables, &cluster->varying_demands, varying);
        }
    }
    return !karl_cluster_exhausted(cluster) && !call->arena.exhausted;
}

bool karl_requests_are_equal(const karl_demand *a, const karl_demand *b) {
    bool are_equal = a->scored_incoming[0] == b->scored_incoming[0] &&
                     a->scored_incoming[1] == b->scored_incoming[1] &&
                     a->requests.count == b->requests.count;
    for (uint32_t i = 0; are_equal && i < a->requests.count; i++) {
        are_equal = a->requests.items[i].name == b->requests.items[i].name &&
                    a->requests.items[i].amount == b->requests.items[i].amount;
    }
    return are_equal;
}

bool karl_demand_keep(karl_call *call, karl_cluster *cluster, karl_demand *demand, karl_id *id) {
    return keep(call, cluster, demand, 1, id);
}

// The release may not be known yet, as it can come from nodes that are loaded later.
bool karl_demand_make(karl_call *call, karl_cluster *cluster, const karl_pod_spec *spec,
                      karl_id *id) {
    bool varies =
        spec->is_resized || karl_has_pod_level_resources(spec) || spec->image_volumes.count > 0;
    KARL_EACH (const karl_container, container, spec->containers) {
        varies = varies || container->role == KARL_SIDECAR;
    }
    karl_demand demands[KARL_RELEASE_COUNT];
    size_t count = varies ? KARL_RELEASE_COUNT : 1;
    for (size_t i = 0; i < count; i++) {
        demands[i] =
            demand_in(&call->arena, spec,
                      (karl_release){(uint16_t)(KARL_OLDEST_MINOR + i), KARL_LATEST_PATCH});
    }
    return keep(call, cluster, demands, count, id);
}

bool karl_demand_of_unknown(karl_call *call, karl_cluster *cluster, unsigned notes, karl_id *id) {
    karl_container container = {.role = KARL_MAIN_CONTAINER, .image = KARL_NO_ID};
    karl_pod_spec spec = {
        {&container, 1, 1},
        .demand = {.scheduler_name = KARL_SYMBOL_DEFAULT_SCHEDULER, .notes = notes}};
    return karl_demand_make(call, cluster, &spec, id);
}
