#include "cluster/quota.h"

#include "cluster/pod_rules.h"
#include "cluster/workloads.h"

#include <math.h>

static bool has_cross_namespace_term(const karl_pod_rules *rules) {
    KARL_EACH (const karl_affinity_term, term, rules->affinity_terms) {
        if (term->spec->namespaces.count > 0 || term->spec->namespace_selector) {
            return true;
        }
    }
    return false;
}

bool karl_quota_covers(const karl_cluster *cluster, const karl_quota *quota, const karl_pod *pod) {
    const karl_demand *demand = karl_demand_of(cluster, pod);
    karl_id class =
        demand->priority_class == KARL_SYMBOL_EMPTY ? KARL_NO_ID : demand->priority_class;
    KARL_EACH (const karl_label_test, test, quota->priority_class.tests) {
        if (!karl_label_test_passes(cluster, test, class)) {
            return false;
        }
    }
    return (demand->traits & quota->needed_traits) == quota->needed_traits &&
           !(demand->traits & quota->barred_traits) &&
           (!quota->needs_cross_namespace_terms ||
            has_cross_namespace_term(karl_rules_at(cluster, pod->rules)));
}

double karl_quota_use_of_pod(const karl_cluster *cluster, const karl_quota_item *item,
                             const karl_pod *pod) {
    const karl_demand *demand = karl_demand_of(cluster, pod);
    return item->counts == KARL_QUOTA_REQUESTS ? karl_amount_of(&demand->requests, item->of)
           : item->counts == KARL_QUOTA_LIMITS ? karl_amount_of(&demand->limits, item->of)
                                               : item->counts == KARL_QUOTA_PODS;
}

double karl_quota_use_of_claim(const karl_quota *quota, const karl_quota_item *item,
                               const karl_claim *claim) {
    if (claim->is_applied || quota->has_scopes ||
        (item->of != KARL_NO_ID && item->of != claim->class_name)) {
        return 0;
    }
    return item->counts == KARL_QUOTA_STORAGE ? claim->request : item->counts == KARL_QUOTA_CLAIMS;
}

static bool counts_workload(const karl_cluster *cluster, const karl_quota_item *item,
                            karl_id name) {
    karl_str kind = karl_symbol_text(cluster, name);
    (void)karl_str_cut(&kind, '/');
    return item->counts == KARL_QUOTA_WORKLOADS &&
           karl_str_equal(kind, karl_symbol_text(cluster, item->of));
}

void karl_quota_ledger_count_object(void *ledger, karl_id object, int sign) {
    const karl_cluster *cluster = ((karl_quota_ledger *)ledger)->cluster;
    const karl_stored_object *counted = karl_object_at(cluster, object);
    bool is_claim = counted->type == KARL_PERSISTENT_VOLUME_CLAIM;
    if (!(is_claim || counted->type == KARL_WORKLOAD) || !counted->record) {
        return;
    }
    KARL_EACH_OBJECT (place, cluster, KARL_RESOURCE_QUOTA, counted->namespace_name) {
        const karl_quota *quota = karl_object_at(cluster, place)->record;
        double *used = ((karl_quota_ledger *)ledger)->used[place];
        for (uint32_t i = 0; i < quota->items.count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            used[i] += sign * (is_claim ? karl_quota_use_of_claim(quota, item, counted->record)
                                        : counts_workload(cluster, item, counted->name));
        }
    }
}

void karl_quota_ledger_count(void *ledger, karl_id pod, int sign) {
    const karl_cluster *cluster = ((karl_quota_ledger *)ledger)->cluster;
    const karl_pod *counted = karl_pod_at(cluster, pod);
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, karl_namespace_of(cluster, counted)) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        double *used = ((karl_quota_ledger *)ledger)->used[object];
        uint32_t count = karl_quota_covers(cluster, quota, counted) ? quota->items.count : 0;
        for (uint32_t i = 0; i < count; i++) {
            used[i] += sign * karl_quota_use_of_pod(cluster, &quota->items.items[i], counted);
        }
    }
}

static const karl_quota *quota_at(const karl_cluster *cluster, karl_id object) {
    return karl_object_at(cluster, object)->type == KARL_RESOURCE_QUOTA
               ? karl_object_at(cluster, object)->record
               : NULL;
}

karl_quota_ledger *karl_quota_ledger_new(karl_arena *arena, const karl_cluster *cluster) {
    karl_quota_ledger ledger = {cluster, KARL_ZEROS(arena, double *, cluster->objects.count)};
    if (!ledger.used) {
        return NULL;
    }
    for (karl_id object = 0; object < cluster->objects.count; object++) {
        if (quota_at(cluster, object)) {
            ledger.used[object] = KARL_ZEROS(arena, double, quota_at(cluster, object)->items.count);
        }
    }
    for (karl_id pod = 0; !arena->exhausted && pod < cluster->pods.count; pod++) {
        if (!karl_pod_at(cluster, pod)->is_deleted) {
            karl_quota_ledger_count(&ledger, pod, 1);
        }
    }
    for (karl_id object = 0; !arena->exhausted && object < cluster->objects.count; object++) {
        karl_quota_ledger_count_object(&ledger, object, 1);
    }
    return karl_array_copy(arena, &ledger, sizeof ledger);
}

static bool has_unseen_use(const karl_quota *quota) {
    for (uint32_t i = 0; quota && i < quota->items.count; i++) {
        if (quota->items.items[i].unseen > 0) {
            return true;
        }
    }
    return false;
}

// The pods that a status counts may come in a later load, so `unseen` can shrink again.
bool karl_reconcile_quotas(karl_arena *scratch, karl_cluster *cluster) {
    const karl_quota_ledger *ledger = NULL;
    uint32_t count = karl_has_quotas(cluster) ? cluster->objects.count : 0;
    for (karl_id object = 0; object < count; object++) {
        if (!has_unseen_use(quota_at(cluster, object))) {
            continue;
        }
        karl_quota quota = *quota_at(cluster, object);
        bool has_shrunk = false;
        KARL_DETACH(scratch, &quota.items);
        if (!ledger && !(ledger = karl_quota_ledger_new(scratch, cluster))) {
            return false;
        }
        for (uint32_t i = 0; i < quota.items.count; i++) {
            karl_quota_item *item = &quota.items.items[i];
            double unseen = fmax(item->recorded - ledger->used[object][i], 0);
            has_shrunk = has_shrunk || unseen < item->unseen;
            item->unseen = fmin(item->unseen, unseen);
        }
        if (has_shrunk) {
            KARL_DETACH(cluster->store, &quota.items);
            karl_cluster_set_record(cluster, object,
                                    karl_array_copy(cluster->store, &quota, sizeof quota));
        }
    }
    return !karl_cluster_exhausted(cluster) && !scratch->exhausted;
}
