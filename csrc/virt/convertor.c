// The pod in which Forklift converts a VM's disks.
#include "virt/launcher.h"

#define GI (1000LL << 30) // in thousandths

static const karl_str KEY = KARL_STR_INIT("forklift.app");
static const karl_str VALUE = KARL_STR_INIT("virt-v2v");

static void spread_over_nodes(const karl_virt_pod *pod) {
    static const karl_selector ALL_NAMESPACES = {0};
    karl_pod_term *term = karl_add_host_term(pod->arena, pod->placement, KARL_REPEL, KEY, VALUE);
    if (term) {
        term->weight = (karl_number){100, &KARL_ABSENT};
        term->namespace_selector = &ALL_NAMESPACES;
    }
}

void karl_make_convertor(const karl_virt_pod *pod, const karl_value *plan) {
    karl_quantity kvm = {karl_symbol(pod->cluster, KARL_STR("devices.kubevirt.io/kvm")), 1000};
    karl_quantity requests[] = {{KARL_SYMBOL_CPU, 1000}, {KARL_SYMBOL_MEMORY, GI}, kvm};
    karl_quantity limits[] = {{KARL_SYMBOL_CPU, 4000}, {KARL_SYMBOL_MEMORY, 8 * GI}, kvm};
    uint32_t count = KARL_COUNT(requests) - !pod->installation->is_installed;
    karl_container container = {
        VALUE, KARL_MAIN_CONTAINER, .image = KARL_NO_ID,
        .resources = {.requests = {requests, count, count}, .limits = {limits, count, count}}};
    KARL_DETACH(pod->arena, &container.resources.requests);
    KARL_DETACH(pod->arena, &container.resources.limits);
    *pod->spec = (karl_pod_spec){.demand = pod->spec->demand};
    (void)KARL_APPEND(pod->arena, &pod->spec->containers, container);
    if (pod->installation->is_installed) {
        karl_require_node_label(pod->arena, pod->placement, KARL_STR("kubevirt.io/schedulable"),
                                KARL_STR("true"), true);
    }
    if (KARL_GET(plan, "convertorAffinity")->kind == KARL_NULL) {
        spread_over_nodes(pod);
    }
}

bool karl_may_have_convertors(const karl_cluster *cluster) {
    return karl_find_symbol(cluster, VALUE) != KARL_NO_ID;
}

bool karl_pod_is_convertor(const karl_cluster *cluster, const karl_pod *pod) {
    karl_label_set labels = karl_identity_at(cluster, pod->identity).labels;
    karl_id value = karl_label_value(&labels, karl_find_symbol(cluster, KEY));
    return value != KARL_NO_ID && karl_str_equal(karl_symbol_text(cluster, value), VALUE);
}
